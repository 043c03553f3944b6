"""`replay` and `shrink`."""

from collections.abc import Sequence
from itertools import product
from typing import Annotated

from typer import Argument, Context, Option

from ..catalogue.entries import built_in, look_up
from ..replay import scenarios as replaying
from ..replay.names import refuse_empty_claims
from ..replay.stuck import shrink_while_pending
from ..reports.progress import announce
from ..results.result import Result
from ..scenario.errors import BadInput, CannotRun
from ..scenario.operations import CLUSTER_OPERATIONS, name_of
from ..suspects.pointing import add_suspects
from . import common, inside, options
from .arguments import standing_of

OneScenario = Annotated[
    str, Argument(metavar="FILE|JIRA-ID", help="A scenario file, or a bug of the catalogue.")
]


def one_scenario(argument: str, shim: str | None) -> replaying.NamedScenario:
    """Of the entries that share a JIRA id, the first is its main one."""
    found = replaying.resolve(argument)
    if len(found) > 1 and not found[0].from_catalogue:
        raise BadInput(f"{argument} holds {len(found)} scenarios. Name one.")
    _refuse_unrunnable(found[:1], bool(shim))
    return found[0]


def _refuse_unrunnable(scenarios: Sequence[replaying.NamedScenario], has_shim: bool) -> None:
    for each in scenarios:
        refuse_empty_claims(each.name, each.scenario)
    # On a core alone, a scenario for the shim would pass without testing anything, or fail at its first pod.
    for each in () if has_shim else scenarios:
        if each.from_catalogue and look_up(each.name)[0].is_shims:
            raise CannotRun(f"{each.name} is a bug of the shim, which only --shim runs.")
        for number, op in enumerate(each.scenario.steps, 1):
            if name_of(op) in CLUSTER_OPERATIONS:
                raise CannotRun(f"{each.name}: step {number}: only --shim has the `{name_of(op)}` operation.")


def replay(
    context: Context,
    scenarios: Annotated[
        list[str],
        Argument(
            metavar="FILE|DIR|JIRA-ID...", help="Scenario files, folders of them, or bugs of the catalogue."
        ),
    ],
    cores: Annotated[
        list[str] | None,
        Option("--core", metavar="REF|DIR", help=f"{options.CORE_HELP} Repeat it for a table of versions."),
    ] = None,
    shims: Annotated[
        list[str] | None,
        Option("--shim", metavar="REF|DIR", help=f"{options.SHIM_HELP} Repeat it for a table of versions."),
    ] = None,
    base: options.Base = None,
    fail_on_difference: options.FailOnDifference = False,
    defects: options.Defects = None,
    properties: options.Properties = None,
    catalogues: options.Catalogues = None,
    no_catalogue: options.NoCatalogue = False,
    log: inside.Log = False,
    log_level: inside.LogLevel = None,
    dump: inside.DumpFile = None,
    debug: inside.Debug = False,
    # It limits generation only, but scripts pass the same flags to check and to replay.
    profile: Annotated[options.ProfileName, Option(hidden=True)] = options.ProfileName.SI,
    out: options.Out = None,
) -> Result:
    """Run scenarios. On the model, a JIRA id also switches its defect on."""
    common.check_base_flags(base, bool(cores or shims), fail_on_difference)
    named = list({each.name: each for argument in scenarios for each in replaying.resolve(argument)}.values())
    _refuse_unrunnable(named, bool(shims))
    catalogue = common.catalogue_from(catalogues, no_catalogue, base)
    standing = standing_of(context)
    unset: Sequence[str | None] = [None]
    pairs = list(dict.fromkeys(product(cores or unset, shims or unset)))
    debugging = inside.DebugFlags(log_level or (inside.Level.DEBUG if log else None), dump, debug)
    debugging.refuse_misuse(named, len(pairs) if cores or shims else 0)
    targets = [
        common.target_from(
            core, defects, shim=shim, properties=properties, base_properties=standing.base_properties
        )
        for core, shim in pairs
    ]
    before = common.base_from(base, targets[0])
    notes = debugging.run(named, targets)
    result = replaying.replay(named, targets, before, catalogue, standing.accepted)
    standing.add_to(result)
    result.notes += notes
    add_suspects(result, before)
    result.fails_on_difference = fail_on_difference
    result.comparing = (*targets[0].flags, "--base", base) if base else ()
    return result


def shrink(
    scenario: OneScenario,
    core: options.Core = None,
    shim: options.Shim = None,
    defects: options.Defects = None,
    properties: options.Properties = None,
    pending: Annotated[
        str | None,
        Option(metavar="KEY", help="Shrink while this ask waits for the same reasons, not for a finding."),
    ] = None,
    out: options.Out = None,
) -> Result:
    """Make a failing scenario as small as possible, keeping its finding. The file itself is left alone."""
    named = one_scenario(scenario, shim)
    target = common.target_from(core, defects, shim=shim, properties=properties)
    with announce(f"Shrinking {named.name}"):
        if pending is not None:
            return shrink_while_pending(named, target, pending)
        result = replaying.shrink_named(named, target, built_in())
    add_suspects(result)
    return result
