"""Progress on standard error: a live line on a terminal, a plain line now and then in a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.text import Text

from ..results.progress import Listener, RawFinding, SearchProgress
from ..results.result import Finding
from .folder import OutputFolder
from .terminal import new_console, plain, say
from .wording import duration, plural

# Longer than a usual `check`, and shorter than the silence after which a CI server kills a job.
_LOG_EVERY_S = 300


@contextmanager
def announce(doing: str) -> Iterator[None]:
    """For one long step, such as a build."""
    console = new_console(stderr=True)
    if console.is_terminal:
        with console.status(plain(doing)):
            yield
    else:
        say(console, f"{doing} ...")
        yield


class TerminalProgress(Listener):
    """Saves each finding before it prints it, so that a run that is killed keeps it."""

    def __init__(self, console: Console, folder: OutputFolder, *, logs_start: bool = True) -> None:
        self._console, self._folder, self._logs_start = console, folder, logs_start
        self._began = time.monotonic()
        self._next_line_at = self._began + _LOG_EVERY_S
        self._status = console.status("Starting")

    def __enter__(self) -> "TerminalProgress":
        if self._console.is_terminal:
            self._status.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._status.stop()

    def progress(self, doing: str, fraction: float | None, detail: str) -> None:
        if self._console.is_terminal:
            done = f"{min(fraction, 1):.0%}, " if fraction else ""
            line = f"{doing} ({done}{duration(time.monotonic() - self._began)}): {detail}".removesuffix(": ")
            self._status.update(Text("\n  ").join(map(plain, line.split("; "))))
        elif time.monotonic() >= self._next_line_at:
            self._next_line_at = time.monotonic() + _LOG_EVERY_S
            say(self._console, f"{doing}: {detail}".removesuffix(": "))

    def batch_done(self, doing: str, fraction: float, progress: SearchProgress) -> None:
        if self._logs_start:
            self._logs_start, self._next_line_at = False, 0
        now = progress.now
        covered = "" if now.coverage is None else f"{now.coverage:.1%} covered, "
        detail = (
            f"{now.steps:,} steps, {now.steps / now.seconds:,.0f} a second, {plural(progress.workers, 'worker')}; "
            f"{covered}{plural(now.states, 'state')}, {plural(now.signatures, 'signature')}, "
            f"{plural(now.findings, 'new finding')}, nothing new for {duration(progress.quiet_s)}"
        )
        self.progress(doing, fraction, detail)

    def suspected(self, raw: RawFinding) -> None:
        self._folder.save_raw(raw)

    def settled(self, finding: Finding) -> None:
        path = self._folder.save_finding(finding)
        if finding.status in ("new", "undecided") and finding.severity == "error":
            say(self._console, f"Found: {finding.signature} ({path})")
