"""`bisect`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..reports.bisection import print_bisection, print_trial
from ..reports.progress import announce
from ..reports.terminal import new_console
from ..search import bisection
from .scenarios import OneScenario, one_scenario


def bisect(
    scenario: OneScenario,
    core: Annotated[Path, Option(metavar="DIR", help="A git checkout of yunikorn-core. It is only read.")],
    good: Annotated[str, Option(metavar="REF", help="A revision without the bug.")],
    bad: Annotated[str, Option(metavar="REF", help="A revision with the bug.")],
) -> None:
    """Find the commit that brought a bug in, or, if the bad revision is the older, the one that fixed it."""
    log = new_console(stderr=True)
    result = bisection.bisect(
        one_scenario(scenario),
        Path(os.path.expanduser(core)),  # noqa: PTH111 - pathlib's raises for an unknown user
        good,
        bad,
        told=partial(print_trial, log),
        announce=partial(announce, log),
    )
    print_bisection(new_console(), result)
    raise Exit(0 if len(result.candidates) == 1 else 3)
