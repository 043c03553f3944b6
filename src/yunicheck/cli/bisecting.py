"""`bisect`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ..replay import bisection
from ..reports.progress import announce
from ..reports.terminal import new_console, say, tell
from ..reports.wording import plural
from ..scenario.errors import BadInput
from ..targets.driver.source import CORE, SHIM
from .scenarios import OneScenario, one_scenario

_STYLES = {"good": "green", "bad": "red", "skip": "yellow"}
_CANDIDATES_SHOWN_AFTER_INTERRUPT = 20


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
        on_trial=_print_trial,
        announce=announce,
    )
    _print_outcome(result)
    raise Exit(0 if len(result.candidates) == 1 else 3)


def _line(commit: bisection.Commit) -> str:
    return f"{commit.id[:12]} {commit.subject}"


def _print_trial(trial: bisection.Trial) -> None:
    tell(f"{trial.mark:<4}  {_line(trial.commit)}", _STYLES[trial.mark])
    if trial.reason:
        tell(f"      {trial.reason}", "dim")


def _print_outcome(result: bisection.Bisection) -> None:
    console = new_console()
    say(console, f"Followed: {result.finding.signature}")
    what = "fixed it" if result.seeks_fix else "brought it in"
    first, *others = shown = result.candidates
    if not others:
        say(console, f"The commit that {what}: {first.id} {first.subject}", "bold")
        return
    why = "The run was interrupted" if result.interrupted else "Some commits could not be tested"
    say(console, f"{why}. The one that {what} is among these {plural(len(shown), 'commit')}:", "yellow")
    lines = [*map(_line, shown)]
    if result.interrupted and len(lines) > _CANDIDATES_SHOWN_AFTER_INTERRUPT:
        lines = [f"from {lines[-1]}", f"to   {lines[0]}"]
    for line in lines:
        say(console, f"  {line}")
