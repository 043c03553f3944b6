"""`conform`."""

from typing import Annotated

from typer import Argument, Context, Option

from ..replay.scenarios import resolve
from ..results.result import Result
from ..search.plan import Plan
from ..verify.conform import conforming
from . import common, options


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
