"""Reading the reports of Go's race detector."""

import re

from msgspec import Struct

from ...scenario.snapshot import Frame
from ..driver.stacks import core_frames

_REPORT = re.compile(r"^WARNING: DATA RACE\n(.*?)^={18}$", re.MULTILINE | re.DOTALL)
_ACCESS = re.compile(r"^(?:previous )?((?:atomic )?(?:read|write)) at .*:\n((?:.+\n)*)", re.I | re.MULTILINE)
_CALL = re.compile(r"^  (\S+)\(\)\n +(\S.*?:\d+)", re.MULTILINE)
# These work on any value that they are given. It is their caller that should have held a lock.
_HELPERS = "resources."
# It notes a DPanic without a lock, since one would order the goroutines that log.
_OUR_LOG = "yunicheck/driver.dpanicCatcher"


class Access(Struct, frozen=True):
    kind: str
    """ "read" or "write", or either after "atomic"."""
    frames: tuple[Frame, ...]
    """YuniKorn's only, innermost first."""

    @property
    def culprit(self) -> Frame:
        unknown = Frame("code outside YuniKorn")
        callers = (frame for frame in self.frames if not frame.function.startswith(_HELPERS))
        return next(callers, self.frames[0] if self.frames else unknown)


Race = tuple[Access, Access]
"""In the order of their functions' names, so that it does not matter which came first."""


def races_in(output: str) -> list[Race]:
    races = []
    for report in _REPORT.findall(output):
        accesses = [_access(kind, body) for kind, body in _ACCESS.findall(report)]
        if len(accesses) == 2 and _OUR_LOG not in report:
            first, second = sorted(accesses, key=lambda each: (each.culprit.function, each.kind))
            races.append((first, second))
    return races


def _access(kind: str, stack: str) -> Access:
    # A library's closure that was inlined into the core is named after the core.
    calls = [(function, place) for function, place in _CALL.findall(stack) if "/pkg/" in place]
    return Access(kind.lower(), core_frames(calls))
