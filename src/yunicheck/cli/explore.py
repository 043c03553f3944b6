"""`explore`."""

from typing import Annotated

from typer import Context, Option

from ..replay.scenarios import target_for
from ..results.result import Result
from ..scenario.errors import BadInput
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
