"""`audit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..catalogue.entries import built_in
from ..results.result import Result
from ..scenario.errors import BadInput
from ..suspects.pointing import add_suspects
from . import common, options

_FILES_HELP = (
    "State dumps, the REST answers for usage, stacks, or logs that hold stacks. Each may be gzipped."
)
_CORE_HELP = "Also replay state.yaml on this core: a tag, a commit or a working tree. Only this needs Go."


def audit(
    files: Annotated[list[Path], Argument(metavar="FILE...", help=_FILES_HELP)],
    ask: Annotated[
        str | None,
        Option(metavar="NAME", help="Explain only why this pod, ask (by its key) or application waits."),
    ] = None,
    anonymise: Annotated[
        bool,
        Option("--anonymise", "--anonymize", help="Replace all names in state.yaml. The reports keep them."),
    ] = False,
    core: Annotated[str | None, Option(metavar="REF|DIR", help=_CORE_HELP)] = None,
    out: options.Out = None,
) -> Result:
    """Read a bug report's dumps and stacks. Say what is wrong and why asks wait, and save the state as a scenario."""
    # Its patterns take a moment to compile, which no other verb should pay for.
    from ..audit import auditing, replaying

    result, books = auditing.audit(files, ask=ask, anonymise=anonymise)
    if core is not None:
        if books is None:
            raise BadInput("--core replays the state of a dump, and none of the files has one.")
        replaying.add_replay(result, books, common.target_from(core), built_in())
        add_suspects(result)
    return result
