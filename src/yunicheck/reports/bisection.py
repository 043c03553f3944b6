"""What `bisect` says."""

from rich.console import Console

from ..replay.bisection import Bisection, Commit, Trial
from .terminal import say
from .wording import plural

_STYLES = {"good": "green", "bad": "red", "skip": "yellow"}
_CANDIDATES_SHOWN_AFTER_INTERRUPT = 20


def _line(commit: Commit) -> str:
    return f"{commit.id[:12]} {commit.subject}"


def print_trial(console: Console, trial: Trial) -> None:
    say(console, f"{trial.mark:<4}  {_line(trial.commit)}", _STYLES[trial.mark])
    if trial.reason:
        say(console, f"      {trial.reason}", "dim")


def print_bisection(console: Console, result: Bisection) -> None:
    say(console, f"Followed: {result.finding.signature}")
    what = "fixed it" if result.seeks_fix else "brought it in"
    first, *others = shown = result.candidates
    if not others:
        say(console, f"The commit that {what}: {first.id} {first.subject}", "bold")
        return
    why = "The run was interrupted" if result.interrupted else "Some commits could not be tested"
    say(console, f"{why}. The one that {what} is among these {plural(len(shown), 'commit')}:", "yellow")
    if result.interrupted and len(shown) > _CANDIDATES_SHOWN_AFTER_INTERRUPT:
        say(console, f"  from {_line(shown[-1])}\n  to   {_line(first)}")
        return
    for commit in shown:
        say(console, f"  {_line(commit)}")
