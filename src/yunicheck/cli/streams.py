"""Standard output and error, made safe for all that writes to them: reports, usage errors and tracebacks."""

import errno
import io
import os
import re
import sys
from typing import Any, TextIO

from ..scenario.errors import CannotRun

# GitHub obeys `::` after any indent, and `##[` anywhere. Azure and TeamCity put a word before the bracket.
_WORKFLOW_COMMAND = re.compile(r"^[^\S\n]*:(?=:)|#(?=#\w*\[)", re.MULTILINE)
# A terminal that has hung up gives EIO.
_READER_LEFT = (errno.EPIPE, errno.ECONNRESET, errno.EIO)


class _Outlet(io.FileIO):
    """Ignores a closed pipe, which must not change the verdict."""

    must_arrive = False

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if self.must_arrive and error.errno not in _READER_LEFT:
                # Once is enough: what is left in the buffer is tried again as Python ends.
                self.must_arrive = False
                raise CannotRun(f"Cannot write to standard output: {error.strerror}") from error
            return len(data)


class _Escaping(io.TextIOWrapper):
    """Escapes workflow commands. Only here is it known what begins a line, since a table folds its cells."""

    def write(self, text: str, /) -> int:
        super().write(_WORKFLOW_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", text))
        return len(text)


def _guarded(stream: TextIO | None, *, must_arrive: bool) -> TextIO:
    """Python has None for one that was closed before it started."""
    outlet = _Outlet(stream.fileno(), "w", closefd=False) if stream else _Outlet(os.devnull, "w")
    outlet.must_arrive = must_arrive
    encoding = stream.encoding if stream else "utf-8"
    return _Escaping(io.BufferedWriter(outlet), encoding, "backslashreplace", line_buffering=True)


def guard_streams() -> None:
    sys.stdout = _guarded(sys.stdout, must_arrive=True)
    # Losing the lines of progress is no reason to end a search.
    sys.stderr = _guarded(sys.stderr, must_arrive=False)
