"""`bisect`."""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..replay import bisection
from ..reports.bisection import print_bisection, print_trial
from ..reports.terminal import new_console
from ..scenario.errors import BadInput
from ..targets.driver.source import CORE, SHIM
from .common import announced
from .scenarios import OneScenario, one_scenario


def bisect(
    scenario: OneScenario,
    good: Annotated[str, Option(metavar="REF", help="A revision without the bug.")],
    bad: Annotated[str, Option(metavar="REF", help="A revision with the bug.")],
    core: Annotated[
        str | None,
        Option(
            metavar="DIR", help="A git checkout of yunikorn-core, only read. With --shim, the core to keep."
        ),
    ] = None,
    shim: Annotated[
        str | None, Option(metavar="DIR", help="A git checkout of yunikorn-k8shim, to bisect instead.")
    ] = None,
) -> None:
    """Find the commit that brought a bug in, or, if the bad revision is the older, the one that fixed it."""
    tree = shim or core
    if not tree:
        raise BadInput("bisect needs a git checkout: give --core DIR or --shim DIR.")
    result = bisection.bisect(
        one_scenario(scenario, shim),
        Path(os.path.expanduser(tree)),  # noqa: PTH111 - pathlib's raises for an unknown user
        good,
        bad,
        project=SHIM if shim else CORE,
        core=core if shim else None,
        on_trial=partial(print_trial, new_console(stderr=True)),
        announce=announced,
    )
    print_bisection(new_console(), result)
    raise Exit(0 if len(result.candidates) == 1 else 3)
