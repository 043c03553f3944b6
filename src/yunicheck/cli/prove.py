"""`prove`."""

import math
from typing import Annotated

from typer import Option

from ..reports.progress import TerminalProgress
from ..reports.tables import print_tables
from ..reports.terminal import new_console
from ..scenario.errors import BadInput
from . import common, options


def prove(
    defects: options.Defects = None,
    only: Annotated[
        list[str] | None, Option(metavar="TEXT", help="Only the claims with this in their name.")
    ] = None,
    claim_time: Annotated[
        float, Option(min=0, metavar="SECONDS", help="Processor time for one claim. Then it is undecided.")
    ] = 60,
    out: options.Out = None,
) -> None:
    """Prove that the model's operations keep the books right for all quantities, and the arithmetic's laws."""
    if not math.isfinite(claim_time):
        raise BadInput("--claim-time must be a number of seconds.")
    folder = common.output_folder(out)
    with common.reporting_failure(folder, "prove", "model"):
        target = common.target_from(None, defects)
        # Importing CrossHair and its solver would slow the start of every other verb.
        from ..search.prove import proving

        with TerminalProgress(new_console(stderr=True), folder) as progress:
            result = proving.prove(target, only or (), claim_time, progress)
    print_tables(new_console(), result)
    common.finish(result, folder)
