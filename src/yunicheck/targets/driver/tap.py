"""Listening in on a target's driver, which a crash or a restart may replace by another process."""

from pathlib import Path

from ..target import Tap
from .process import Process

QUIET = "dpanic"
"""The log level at which the scheduler runs when nobody listens."""
# The driver reads its counters itself.
_GOS_WARNING = "warning: GOCOVERDIR not set, no coverage data emitted\n"


class DriverTap(Tap):
    def __init__(self, log_level: str) -> None:
        super().__init__()
        self.log_level = log_level
        self._output: list[str] = []
        self._process: Process | None = None

    def launch(self, program: Path) -> Process:
        self.requests = bytearray()
        self._process = _TappedProcess(program, self)
        return self._process

    def take_output(self) -> str:
        if self._process:
            self._process.take_output()
        output, self._output = "".join(self._output), []
        return output.replace(_GOS_WARNING, "")


class _TappedProcess(Process):
    def __init__(self, program: Path, tap: DriverTap) -> None:
        super().__init__(program, log_level=tap.log_level)
        self._tap = tap

    def send(self, lines: bytes) -> None:
        self._tap.requests += lines
        super().send(lines)

    def take_output(self) -> str:
        output = super().take_output()
        self._tap._output.append(output)
        return output

    def close(self) -> None:
        self.take_output()
        self._tap._process = None
        super().close()
