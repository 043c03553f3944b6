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
# Our logger notes a DPanic without a lock, since a lock would order the goroutines that log.
_OUR_LOG = "yunicheck/driver.noteDPanic"
# With a shim, the driver plays Kubernetes and holds no lock. The admission controller is another process.
_DRIVER, _ADMISSION = "yunicheck/driver.", "github.com/apache/yunikorn-k8shim/pkg/admission"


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


def races_in(output: str, *, has_shim: bool = False) -> list[Race]:
    races = []
    for report in _REPORT.findall(output):
        found = _ACCESS.findall(report)
        accesses = [
            _access(kind, body) for kind, body in found if not (has_shim and _is_not_the_schedulers(body))
        ]
        if len(accesses) == 2 and _OUR_LOG not in report:
            first, second = sorted(accesses, key=lambda each: (each.culprit.function, each.kind))
            races.append((first, second))
    return races


def _is_not_the_schedulers(stack: str) -> bool:
    calls = [function for function, _ in _CALL.findall(stack)]
    innermost = next((each for each in calls if each.startswith(("github.com/apache/", _DRIVER))), "")
    return innermost.startswith(_DRIVER) or _ADMISSION in stack


def _access(kind: str, stack: str) -> Access:
    # A library's closure that was inlined into the core is named after the core.
    calls = [(function, place) for function, place in _CALL.findall(stack) if "/pkg/" in place]
    return Access(kind.lower(), core_frames(calls))
