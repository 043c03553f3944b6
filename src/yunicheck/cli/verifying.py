"""`explore`, `prove` and `conform`."""

from typing import Annotated

from typer import Argument, Context, Option

from ..replay.scenarios import resolve, target_for
from ..results.result import Result
from ..scenario.errors import BadInput
from ..search.plan import Plan
from ..verify.conform import conforming
from ..verify.explore import bounds
from ..verify.explore.continuations import explore_from
from ..verify.explore.limits import Watch
from . import common, options
from .scenarios import one_scenario

# Symmetry tries every renaming, and their number grows with the factorial of these.
_MOST_RENAMINGS = 5000
_DEFAULT_DEPTH = 2

Size = Annotated[int | None, Option(min=1, max=6, help="Replaces this bound in each scope.")]


def explore(
    context: Context,
    defects: options.Defects = None,
    scopes: Annotated[
        list[str] | None,
        Option(
            "--scope", metavar="NAME", help=f"Only this: {', '.join(each.name for each in bounds.SCOPES)}."
        ),
    ] = None,
    nodes: Size = None,
    apps: Size = None,
    asks: Size = None,
    queue_capacity: Size = None,
    symmetry: Annotated[bool, Option(help="Count states that differ only in names as one.")] = True,
    core: options.Core = None,
    shim: options.Shim = None,
    start: Annotated[
        str | None,
        Option("--from", metavar="FILE|JIRA-ID", help="Try every continuation of this scenario instead."),
    ] = None,
    depth: Annotated[
        int | None, Option(min=1, max=20, help=f"Steps after --from. Default: {_DEFAULT_DEPTH}.")
    ] = None,
    pauses: Annotated[
        bool,
        Option(
            "--pauses", help="Instead, race each step of --from at each pause point with every operation."
        ),
    ] = False,
    profile: options.Profile = options.ProfileName.SI,
    catalogues: options.Catalogues = None,
    no_catalogue: options.NoCatalogue = False,
    max_time: Annotated[float | None, options.seconds("Stop after this long, inconclusive.")] = None,
    max_memory: Annotated[
        int, Option(min=1, metavar="MIB", help="Stop at this much memory, inconclusive.")
    ] = 4096,
    out: options.Out = None,
) -> Result:
    """Search every state of the model within bounds, for safety and liveness, or every continuation of a scenario."""
    if start is None and (core or shim or depth or profile is options.ProfileName.SHIM):
        raise BadInput(
            "--core, --shim, --depth and --profile are for the continuations of a scenario, so they need --from."
        )
    if pauses and shim:
        raise BadInput("--pauses sweeps the core alone, so it takes no --shim.")
    if pauses and not (start and core):
        raise BadInput("--pauses sweeps a scenario on the real core, so it needs --from and --core.")
    if pauses and depth:
        raise BadInput("--pauses tries one operation at each point, so it has no --depth.")
    if start is not None and (scopes or nodes or apps or asks or queue_capacity):
        raise BadInput("--from takes its bounds from the scenario and --depth, so it has no scope to set.")
    chosen = bounds.chosen(scopes or [], nodes=nodes, apps=apps, asks=asks, queue_capacity=queue_capacity)
    if symmetry and any(each.renamings > _MOST_RENAMINGS for each in chosen):
        raise BadInput(
            f"These bounds have over {_MOST_RENAMINGS:,} renamings. Lower them, or use --no-symmetry."
        )
    named = None if start is None else one_scenario(start, shim)
    catalogue = common.catalogue_from(catalogues, no_catalogue) if named else ()
    target = common.target_from(core, defects, shim=shim)
    with common.progress(context) as progress:
        watch = Watch(progress, max_time, max_memory)
        if named:
            target = target_for(named, target)
            steps = None if pauses else depth or _DEFAULT_DEPTH
            return explore_from(named, target, steps, profile.value, catalogue, watch)
        # Importing networkx would slow the start of every other verb.
        from ..verify.explore.model_check import explore as explore_model

        return explore_model(chosen, target, watch, symmetry=symmetry)


def prove(
    context: Context,
    defects: options.Defects = None,
    only: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Only the claims with this in their name.")
    ] = None,
    claim_time: Annotated[float, options.seconds("CPU time after which a claim is undecided.")] = 60,
    out: options.Out = None,
) -> Result:
    """Prove, for all quantities, that the model's operations keep its totals right and that its arithmetic holds."""
    target = common.target_from(None, defects)
    # Importing CrossHair and its solver would slow the start of every other verb.
    from ..verify.prove import proving

    with common.progress(context) as progress:
        return proving.prove(target, only or (), claim_time, progress)


def conform(
    context: Context,
    core: Annotated[
        str, Option(metavar="REF|DIR", help="The real core: a tag, a commit, or a working tree.")
    ],
    scenarios: Annotated[
        list[str] | None,
        Argument(metavar="[FILE|DIR|JIRA-ID]...", help="Compare on these, not on generated ones."),
    ] = None,
    defects: options.Defects = None,
    profile: options.Profile = options.ProfileName.SI,
    catalogues: options.Catalogues = None,
    no_catalogue: options.NoCatalogue = False,
    seed: Annotated[int, Option(min=0, max=2**63 - 1)] = 1,
    max_steps: Annotated[
        int | None, Option(min=1, help=f"Steps to compare. With neither limit, {conforming.DEFAULT_STEPS:,}.")
    ] = None,
    max_time: options.MaxTime = None,
    fail_fast: options.FailFast = False,
    out: options.Out = None,
) -> Result:
    """Run the same steps on the model and on the real core, and compare them after each."""
    named = [each for argument in scenarios or () for each in resolve(argument)]
    catalogue = common.catalogue_from(catalogues, no_catalogue)
    model = common.target_from(None, defects)
    plan = Plan(
        verb="fuzz",
        target=common.target_from(core),
        catalogue=catalogue,
        profile=profile.value,
        seed=seed,
        max_steps=max_steps,
        max_seconds=max_time,
        fail_fast=fail_fast,
    )
    with common.progress(context) as progress:
        return conforming.conform(plan, named, model.defects, progress)
