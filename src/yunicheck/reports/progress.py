"""Progress on standard error: live lines on a terminal, a plain line now and then in a log."""

import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from ..results.progress import Listener, RawFinding, SearchProgress
from ..results.result import Finding
from .folder import OutputFolder
from .terminal import new_console, plain, say
from .wording import duration, plural, visible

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


class _Bar(Progress):
    below = ""

    def get_renderables(self) -> Iterable[RenderableType]:
        yield from super().get_renderables()
        if self.below:
            yield plain(f"  {self.below}")


class TerminalProgress(Listener):
    """Saves each finding before it prints it, so that a run that is killed keeps it."""

    def __init__(self, console: Console, folder: OutputFolder, *, logs_start: bool = True) -> None:
        self._console, self._folder, self._logs_start = console, folder, logs_start
        self._next_line_at = time.monotonic() + _LOG_EVERY_S
        self._bar = _Bar(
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
        self._bar.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def progress(self, doing: str, fraction: float | None, detail: str) -> None:
        if self._console.is_terminal:
            doing, detail = visible(doing), visible(detail)
            self._bar.update(self._task, description=doing, completed=fraction or 0, detail=detail)
        elif time.monotonic() >= self._next_line_at:
            self._next_line_at = time.monotonic() + _LOG_EVERY_S
            say(self._console, f"{doing}: {detail}".removesuffix(": "))

    def batch_done(self, doing: str, fraction: float, progress: SearchProgress) -> None:
        if self._logs_start:
            self._logs_start, self._next_line_at = False, 0
        now, workers = progress.now, plural(progress.workers, "worker")
        effort = f"{now.steps:,} steps, {now.steps / now.seconds:,.0f} a second, {workers}"
        covered = "" if now.coverage is None else f"{now.coverage:.1%} covered, "
        found = self._bar.below = (
            f"{covered}{plural(now.states, 'state')}, {plural(now.signatures, 'signature')}, "
            f"{plural(now.findings, 'new finding')}, nothing new for {duration(progress.quiet_s)}"
        )
        self.progress(doing, fraction, effort if self._console.is_terminal else f"{effort}; {found}")

    def suspected(self, raw: RawFinding) -> None:
        self._folder.save_raw(raw)

    def settled(self, finding: Finding) -> None:
        path = self._folder.save_finding(finding)
        if finding.status in ("new", "undecided") and finding.severity == "error":
            say(self._console, f"Found: {finding.signature} ({path})")
