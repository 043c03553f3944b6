"""One driver process: lines in, lines out, and what it left behind when it died."""

import os
import select
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

from ...scenario.errors import CannotRun
from ...scenario.snapshot import Crash
from . import stacks

_OWN_FAULT = 70
_DUMP_WAIT_S = 5


class Died(Exception):
    def __init__(self, crash: Crash) -> None:
        self.crash = crash


def environment() -> dict[str, str]:
    """Nothing is inherited: the core and the Go runtime both read variables that change what they do."""
    return {"GOMAXPROCS": "1", "GOGC": "off", "GOTRACEBACK": "single", "TZ": "UTC"}


_running: set["subprocess.Popen[bytes]"] = set()
killed_from_outside: list[int] = []
"""The ids of drivers that a person or the kernel ended. That looks like a crash of the scheduler."""


def kill_all_drivers() -> None:
    """For a process that is about to end without unwinding."""
    for child in list(_running):
        child.kill()
        with suppress(ChildProcessError):
            os.waitpid(child.pid, 0)


class Process:
    def __init__(self, program: Path) -> None:
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        self._child = subprocess.Popen(
            [program, "serve"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            bufsize=0,
            env=environment(),
            # Ctrl-C must not look like a crash of the scheduler. The driver ends when its input does.
            start_new_session=True,
        )
        _running.add(self._child)
        assert self._child.stdin and self._child.stdout
        self._input, self._output = self._child.stdin.fileno(), self._child.stdout.fileno()
        self._poll = select.poll()
        self._poll.register(self._output, select.POLLIN)
        self._unread = b""

    def send(self, lines: bytes) -> None:
        # A dead driver is noticed by the next read, which has its last words.
        try:
            while lines:
                lines = lines[os.write(self._input, lines) :]
        except BrokenPipeError:
            return

    def receive(self, limit_s: float) -> bytes:
        """The next line. Raises Died."""
        line, newline, self._unread = self._unread.partition(b"\n")
        while not newline:
            if not self._poll.poll(limit_s * 1000):
                raise Died(self._hang(limit_s))
            chunk = os.read(self._output, 1 << 16)
            if not chunk:
                raise Died(self._death())
            more, newline, self._unread = chunk.partition(b"\n")
            line += more
        return line

    def _last_words(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def _hang(self, limit_s: float) -> Crash:
        self._child.send_signal(signal.SIGQUIT)
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_DUMP_WAIT_S)
        return stacks.hang(self._last_words(), limit_s)

    def _death(self) -> Crash:
        status = self._child.wait()
        if -status in (signal.SIGKILL, signal.SIGTERM):
            killed_from_outside.append(self._child.pid)
        if status == _OWN_FAULT:
            raise CannotRun(f"The driver failed: {self._last_words().strip()}")
        return stacks.death(self._last_words(), status)

    def close(self) -> None:
        self._child.kill()
        with self._child, self._errors:
            _running.discard(self._child)
