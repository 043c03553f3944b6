"""YuniKorn's own log and prints, under the step that caused them."""

import re

from rich.console import Console

from ..replay.inside import Recording
from .terminal import say

_LOG_LINE = re.compile(r"\d\d:\d\d:\d\d\.\d{3} ([A-Z]+) ")
_STYLES = {"DEBUG": "dim", "INFO": "", "WARN": "yellow"}


def print_log(console: Console, heading: str, recording: Recording) -> None:
    say(console, f"Log of {heading}", "bold")
    width = len(str(len(recording.passages) - 1))
    indent = " " * (width + 6)
    for each in recording.passages:
        mark, style = (">", "bold red") if each.number == recording.failing else (" ", "bold")
        say(console, f"{mark} {each.number:>{width}}  {each.action}", style)
        for line in each.output.removesuffix("\n").split("\n") if each.output else ():
            logged = _LOG_LINE.match(line)
            # A print is what the user is looking for.
            say(console, indent + line.expandtabs(4), _STYLES.get(logged[1], "red") if logged else "magenta")
        for sentence in each.waiting:
            say(console, indent + sentence, "cyan")
    say(console)


def print_stop(console: Console, recording: Recording) -> None:
    """Before the debugger takes the terminal."""
    stop = recording.stop
    say(
        console,
        f"Step {recording.failing} fails: {recording.failure}" if recording.failure else "No step fails.",
    )
    say(console, f"Stopping before step {stop.number} ({stop.action}) and each later one.", "bold")
    say(console, "Try `break Application.tryAllocate`, then `continue`. `exit` leaves Delve.")
