"""What may stop an exhaustive search early. It is then inconclusive, never a pass."""

import resource
import sys
import time

from ...results.progress import Listener

_LOOK_EVERY_S = 0.1
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class LimitReached(Exception):
    pass


class Watch:
    """Enforces the limits on time and memory, and reports progress."""

    def __init__(
        self, listener: Listener, max_seconds: float | None = None, max_mib: int | None = None
    ) -> None:
        self._listener, self._max_seconds, self._max_mib = listener, max_seconds, max_mib
        self._began = self._next_look = time.monotonic()

    def check(self, doing: str, done: int, known: int, detail: str) -> None:
        """Call it often: it acts only ten times a second. Raises LimitReached."""
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _LOOK_EVERY_S
        self._listener.progress(doing, done / known, detail)
        if self._max_seconds is not None and time.monotonic() - self._began >= self._max_seconds:
            raise LimitReached(f"The time limit of {self._max_seconds:g} s was reached")
        peak_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _BYTES_PER_RSS_UNIT
        if self._max_mib is not None and peak_bytes > self._max_mib * 2**20:
            raise LimitReached(f"The memory limit of {self._max_mib} MiB was reached")


def why_stopped(stop: BaseException) -> str:
    cause = "The run was interrupted" if isinstance(stop, KeyboardInterrupt) else str(stop)
    return f"{cause} before the search was complete."
