"""`prove`."""

from typing import Annotated

from typer import Context, Option

from ..results.result import Result
from . import common, options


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
