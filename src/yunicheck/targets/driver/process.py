"""One driver process: sending it lines, reading its replies, and telling why it died."""

import fcntl
import os
import re
import select
import signal
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from ...scenario.errors import CannotRun
from ...scenario.snapshot import Crash
from ..target import Tap
from . import stacks

T = TypeVar("T")

QUIET = "dpanic"
"""The scheduler's log level when no log was asked for."""
# A step takes well under a millisecond. The margin is for a machine that is very busy.
ANSWER_LIMIT_S = 10.0
_DRIVER_ERROR_STATUS = 70
_DUMP_WAIT_S = 5
_TRIES = 3
# A loop that prints can fill gigabytes before it counts as a hang.
_OUTPUT_READ_BYTES = 4 << 20
# Go answers some signals with a dump and status 2. The code is 0 for one that a process sent.
_SENT_SIGNAL = re.compile(r"^(SIG[A-Z]+): .*\nPC=.* sigcode=0\b", re.MULTILINE)


class Died(Exception):
    def __init__(self, crash: Crash) -> None:
        self.crash = crash


class Killed(CannotRun):
    """A person or the kernel ended the driver. That says nothing about the scheduler."""

    def __str__(self) -> str:
        memory = " The kernel does that when memory runs out, which a change can cause."
        how = self.args[0]
        return f"The driver was {how} from outside, so there is no verdict.{memory * ('SIGKILL' in how)}"


def retry_if_killed(task: Callable[..., T], /, *arguments: object) -> T:
    """Raises Killed if it keeps happening."""
    for _ in range(_TRIES - 1):
        with suppress(Killed):
            return task(*arguments)
    return task(*arguments)


def environment() -> dict[str, str]:
    """Nothing is inherited: the core and the Go runtime both read variables that change what they do."""
    return {"GOMAXPROCS": "1", "GOGC": "off", "GOTRACEBACK": "single", "TZ": "UTC"}


_running: set["subprocess.Popen[bytes]"] = set()


def kill_all_drivers() -> None:
    """For a process that is about to end without unwinding."""
    for child in list(_running):
        child.kill()
        with suppress(ChildProcessError):
            os.waitpid(child.pid, 0)


class Process:
    """Replies have a pipe of their own, since the scheduler may print. Its output is what it writes to standard
    error and, only with a `tap`, its log and its standard output.
    """

    def __init__(self, program: Path, command: str = "serve", tap: Tap | None = None) -> None:
        self._tap, log_level = tap, tap.log_level if tap else ""
        self._output = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - closed with the process
        # The file is emptied while the driver has it open.
        fcntl.fcntl(self._output, fcntl.F_SETFL, os.O_APPEND)
        reading, writing = os.pipe()
        self._replies = os.fdopen(reading, "rb", buffering=0)
        try:
            self._child = subprocess.Popen(
                [program, command, str(writing), log_level],
                stdin=subprocess.PIPE,
                stdout=self._output if log_level else subprocess.DEVNULL,
                stderr=self._output,
                pass_fds=[writing],
                bufsize=0,
                env=environment(),
                # Ctrl-C must not look like a crash of the scheduler. The driver ends when its input does.
                start_new_session=True,
            )
        finally:
            os.close(writing)
        _running.add(self._child)
        assert self._child.stdin
        self._input = self._child.stdin.fileno()
        self._poll = select.poll()
        self._poll.register(reading, select.POLLIN)
        self._unread = b""
        if tap:
            tap.requests, tap.collect = bytearray(), self.take_output

    def send(self, lines: bytes) -> None:
        if self._tap:
            self._tap.requests += lines
        # A dead driver is noticed by the next read, which reports its output.
        try:
            while lines:
                lines = lines[os.write(self._input, lines) :]
        except BrokenPipeError:
            return

    def receive(self, limit_s: float) -> bytes:
        """The next line. Raises Died or Killed."""
        line, newline, self._unread = self._unread.partition(b"\n")
        while not newline:
            if not self._poll.poll(limit_s * 1000):
                raise Died(stacks.hang(self.quit(), limit_s))
            chunk = self._replies.read(1 << 16)
            if not chunk:
                raise Died(self._cause_of_death())
            more, newline, self._unread = chunk.partition(b"\n")
            line += more
        return line

    def take_output(self) -> str:
        """Its output since the last call."""
        output = self._read_output()
        if output:
            self._output.truncate(0)
        if self._tap:
            self._tap.output.append(output)
        return output

    def _read_output(self) -> str:
        file = self._output.fileno()
        size, half = os.fstat(file).st_size, _OUTPUT_READ_BYTES // 2
        if size <= _OUTPUT_READ_BYTES:
            return os.pread(file, size, 0).decode(errors="replace")
        gap = f"\n({size - _OUTPUT_READ_BYTES:,} bytes left out)\n".encode()
        return (os.pread(file, half, 0) + gap + os.pread(file, half, size - half)).decode(errors="replace")

    def quit(self) -> str:
        """Ends it, and gives Go's dump of all its goroutines."""
        self._child.send_signal(signal.SIGQUIT)
        try:
            self._child.wait(_DUMP_WAIT_S)
        except subprocess.TimeoutExpired:
            # Go answers however busy it is, unless the process is not being run at all.
            self._child.kill()
            raise Killed("suspended") from None
        return self._read_output()

    def _cause_of_death(self) -> Crash:
        status = self._child.wait()
        # Whatever Go code does wrong, the runtime catches it and exits.
        if status < 0:
            name = next((each.name for each in signal.Signals if each == -status), f"signal {-status}")
            raise Killed(f"killed with {name}")
        if sent := _SENT_SIGNAL.search(self._read_output()):
            raise Killed(f"killed with {sent[1]}")
        if status == _DRIVER_ERROR_STATUS:
            raise CannotRun(f"The driver failed: {self._read_output().strip()}")
        return stacks.death(self._read_output(), status)

    def close(self) -> None:
        if self._tap:
            self.take_output()
            self._tap.collect = None
        self._child.kill()
        with self._child, self._output, self._replies:
            _running.discard(self._child)
