"""`check` and `fuzz`."""

import secrets
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from importlib.util import find_spec
from typing import Literal

import typer

from ..campaign.campaign import run_campaign
from ..campaign.corpus.folder import refuse_unusable
from ..campaign.workers.pool import PoolFactory, all_cores, local_workers
from ..replay.own_config import examine_config
from ..replay.own_scenarios import as_seeds, false_claims
from ..replay.scenarios import resolve, starting_point
from ..reports.progress import announce
from ..reports.terminal import new_console, say_lines
from ..results.result import INTERRUPTED, Result
from ..scenario.config_file import load_config
from ..scenario.errors import BadInput, CannotRun, ConfigRejected
from ..search.aim import aim_at
from ..search.plan import Plan
from ..suspects.pointing import add_suspects
from ..targets.driver.source import CORE, SHIM, find_source
from ..targets.driver.toolchain import find_toolchain
from ..targets.race.build import build_race_driver
from . import common, options
from .arguments import standing_of
from .scenarios import one_scenario

CHECK_HELP = "The check for a pull request: replay the catalogue, then search for a limited number of steps."
FUZZ_HELP = "Only the search, for long runs."


def search(
    context: typer.Context,
    core: options.Core = None,
    shim: options.Shim = None,
    base: options.Base = None,
    defects: options.Defects = None,
    properties: options.Properties = None,
    config: options.ConfigFile = None,
    start: options.Start = None,
    scenarios: options.Scenarios = None,
    profile: options.Profile = options.ProfileName.SI,
    catalogues: options.Catalogues = None,
    no_catalogue: options.NoCatalogue = False,
    seed: options.Seed = None,
    max_steps: options.MaxSteps = None,
    max_time: options.MaxTime = None,
    workers: options.Workers = None,
    fail_fast: options.FailFast = False,
    fail_on_difference: options.FailOnDifference = False,
    race: options.Race = False,
    corpus: options.Corpus = None,
    cluster: options.Cluster = None,
    out: options.Out = None,
) -> Result:
    verb: Literal["check", "fuzz"] = "fuzz" if context.info_name == "fuzz" else "check"
    common.check_base_flags(base, bool(core or shim), fail_on_difference)
    if race and not (core or shim):
        raise BadInput("--race watches the real core's goroutines, so it needs --core or --shim too.")
    if start and (config or corpus):
        raise BadInput("--from gives every sequence its start, so it rules out --config and --corpus.")
    named = one_scenario(start, shim) if start else None
    catalogue = common.catalogue_from(catalogues, no_catalogue, base)
    standing = standing_of(context)
    own, seeds = resolve(str(scenarios)) if scenarios else [], as_seeds(scenarios, standing.base_scenarios)
    if corpus:
        refuse_unusable(corpus, writing=verb == "fuzz")
    same = _unchanged(core, shim, base) if verb == "check" and base is not None else None
    configs = {each: load_config(each) for each in (config, standing.later_config) if each}
    if same and not (configs or named or properties or own):
        return standing.add_to(same)
    with _workers(cluster, workers) as open_pool:
        target = common.target_from(
            core, defects, shim=shim, properties=properties, base_properties=standing.base_properties
        )
        for file, each in configs.items():
            notes, doubts = examine_config(str(file), each, target)
            standing.notes += notes
            standing.doubts += doubts
        opening, queues = None, configs[config] if config else None
        if named:
            opening, queues = starting_point(named, target)
        claims = false_claims(own, target, standing.accepted) if own else None
        if same:
            return standing.add_to(_with_claims(same, claims))
        before, race_driver = common.base_from(base, target), None
        if race and target.driver:
            race_driver = build_race_driver(target.driver, announce=announce)
        plan = Plan(
            verb=verb,
            target=target,
            base=before,
            race=race_driver,
            catalogue=catalogue,
            seeds=seeds,
            config=queues,
            start=opening,
            profile=profile.value,
            seed=seed if seed is not None else secrets.randbelow(2**32) if verb == "fuzz" else 1,
            max_steps=max_steps,
            max_seconds=max_time,
            workers=workers or all_cores(),
            fail_fast=fail_fast,
            fail_on_difference=fail_on_difference,
            corpus=corpus,
            accepted=standing.accepted,
            aim=aim_at(target, before) if before else None,
        )
        try:
            with common.progress(context) as progress:
                result = run_campaign(plan, progress, open_pool)
        except ConfigRejected as error:
            raise BadInput(f"{start or config}: {target.label} rejects it: {error}") from error
    if INTERRUPTED not in result.inconclusive:
        add_suspects(result, plan.base)
    result.comparing = (*target.flags, "--base", base) if base else ()
    result.config = start or (str(config) if config else None)
    result.notes += [f"Every sequence began with the steps of {start}."] * bool(start)
    return standing.add_to(_with_claims(result, claims))


def _with_claims(result: Result, claims: Result | None) -> Result:
    if claims:
        result.findings = claims.findings + result.findings
        result.inconclusive = list(dict.fromkeys(result.inconclusive + claims.inconclusive))
        result.note(*claims.notes)
        result.unknown_names += claims.unknown_names
        result.is_unchanged &= not (claims.findings or claims.inconclusive)
    return result


def _unchanged(core: str | None, shim: str | None, base: str) -> Result | None:
    """A passing result, if the change and its base have the same source."""
    toolchain, project = find_toolchain(), SHIM if shim else CORE
    ours = find_source(shim or core or "", toolchain, project=project)
    theirs = find_source(base, toolchain, None if ours.version else ours.folder, project)
    if ours.contents() != theirs.contents():
        return None
    if shim and core and ours.version and not find_source(core, toolchain).version:
        raise BadInput(
            "With --shim, --base names a shim and gets the same --core. To gate a core, drop --shim."
        )
    target, before = (f"{project.noun} {each.label}" for each in (ours, theirs))
    return Result(verb="check", target=target, base=before, is_unchanged=True, notes=[*theirs.notes])


def _workers(cluster: str | None, count: int | None) -> AbstractContextManager[PoolFactory]:
    """A cluster is contacted before the build, which may take a minute."""
    if cluster is None:
        return nullcontext(local_workers)
    if not find_spec("distributed"):
        raise CannotRun("--cluster needs Dask. Install yunicheck with its extra: pip install '.[cluster]'")
    from ..campaign.workers.dask_pool import connect

    return connect(cluster, count or 1, partial(say_lines, new_console(stderr=True)))
