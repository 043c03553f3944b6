"""Progress on standard error: one live line on a terminal, a plain line now and then in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from ..run.violation import Signature
from ..search.plan import Listener
from ..search.result import Finding
from .folder import OutputFolder
from .terminal import plain, say

_LOG_EVERY_S = 10


@contextmanager
def announce(console: Console, doing: str) -> Iterator[None]:
    """For one long step, such as a build."""
    began = time.monotonic()
    if console.is_terminal:
        with console.status(plain(doing)):
            yield
    else:
        say(console, f"{doing} ...")
        yield
    say(console, f"{doing}: done in {time.monotonic() - began:.0f} s", "dim")


class TerminalProgress(Listener):
    """Also saves each finding as soon as it is settled, so that a run that is killed keeps it."""

    def __init__(self, console: Console, folder: OutputFolder) -> None:
        self._console, self._folder = console, folder
        self._logged = ("", 0.0)
        self._bar = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TimeElapsedColumn(),
            TextColumn("{task.fields[detail]}", markup=False),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self._bar.add_task("Starting", total=1.001, detail="")

    def __enter__(self) -> "TerminalProgress":
        if self._console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def progress(self, doing: str, fraction: float | None, detail: str) -> None:
        now = time.monotonic()
        if self._console.is_terminal:
            self._bar.update(self._task, description=doing, completed=fraction or 0, detail=detail)
        elif doing != self._logged[0] or now > self._logged[1] + _LOG_EVERY_S:
            self._logged = (doing, now)
            say(self._console, f"{doing}: {detail}".removesuffix(": "))

    def sighted(self, signature: Signature) -> None:
        say(self._console, f"Seen, not yet judged: {signature}", "dim")

    def settled(self, finding: Finding) -> None:
        self._folder.save_finding(finding)
