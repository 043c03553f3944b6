"""Which activities ran side by side while a goroutine was paused. It is the part of a signature that names a race."""

from ..rm.view import View
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot

LONGEST_STALL_MS = 1000
"""No search lets a goroutine stand still for longer. A real one would not, so it is another finding."""

_STALL = "a long stall"
# No step stands for these goroutines.
_SET_OFF: dict[ops.Goroutine, str] = {
    "spawned": "spawned goroutine",
    "timer": "timer",
    "dispatcher": "dispatcher",
    "loop": "loop",
    "callback": "callback",
}
_OWN = ("cycle", *_SET_OFF.values())


def activity(request: ops.Op, view: View) -> str:
    if isinstance(request, ops.Release) and request.reason != "stopped":
        return "confirm"
    if isinstance(request, ops.Ask) and request.key in view.live:
        placed = isinstance(request, ops.Recover) and not view.live[request.key].node
        return "recover" if placed else "resize"
    return request.traits.activity or ops.name_of(request)


def joined(
    racing: frozenset[str], request: ops.Op, view: View, before: Snapshot, after: Snapshot
) -> frozenset[str]:
    """The activities of the latest race, after a request that began or ended with a goroutine paused."""
    if not before.paused:
        racing = frozenset()
    stopped = [each.goroutine for each in after.paused if each not in before.paused]
    racing |= set([name for kind, name in _SET_OFF.items() if kind in stopped][:1])
    # The step that only started the paused goroutine is not part of the race.
    if request.traits.actor != "driver" and (before.paused or not racing):
        racing |= {activity(request, view)}
    if any(after.now_ms - each.since_ms > LONGEST_STALL_MS for each in after.paused):
        racing |= {_STALL}
    return racing


def parties(racing: frozenset[str]) -> tuple[str, ...]:
    """The scheduler's own activities come first."""
    return tuple(sorted(racing, key=lambda name: (name not in _OWN, name == _STALL, name)))
