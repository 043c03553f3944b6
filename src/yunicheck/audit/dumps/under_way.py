"""Whether an operation in progress would explain a mismatch. The core writes a dump without stopping."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ...invariants.mismatch import Mismatch
from ...scenario import operations as ops
from ...scenario.resources import Resources, add, subtract, total
from ...scenario.snapshot import ENDED_STATES, queue_paths
from .books import Books
from .judging import Found

# An application's end takes the core a moment. This allows for one that is very busy.
_ENDING_NS = 60 * 10**9

_ONE_OPERATION = "An operation in progress would explain it."
_AT_WORK = "The scheduler was at work while the dump was written, which would explain it."
_OTHER_MOMENT = "The usage answers were fetched at a different time from the dump, which would explain it."
_NEXT_CYCLE = "The next cycle may place it."
# A new ask or a changed node can be of any size, and is not in the part of the dump that was read before it came.
_UNBOUNDED = (("pending", "too high"), ("capacity", ""), ("maximum", ""), ("occupied", ""), ("available", ""))


class UnderWay:
    def __init__(self, books: Books) -> None:
        self._books, self._state = books, books.state

    def excuses(self, alike: Sequence[Found]) -> list[str]:
        """For each of the mismatches with one mark, a sentence, or nothing if no operation explains it."""
        scattered = self._is_scattered(each.mismatch for each in alike if each.check.reads)
        return [self._excuse(each, scattered) for each in alike]

    def _excuse(self, found: Found, scattered: bool) -> str:
        mismatch = found.mismatch
        subject, amounts = mismatch.subject, mismatch.sum
        may_be_negative = mismatch.field == "available" or subject.kind == "task group"
        if amounts and not may_be_negative and min(amounts.actual.values(), default=0) < 0:
            return ""
        if (
            found.check.reads == ("ended",)
            and subject.name not in self._just_ended
            and self._state.ended[subject.name].state in ENDED_STATES
        ):
            return ""
        if subject.kind in ("user", "group"):
            return _OTHER_MOMENT
        if ops.Schedule in found.check.on:
            return _NEXT_CYCLE
        if self._books.at_work:
            return _AT_WORK
        if not amounts:
            return "" if scattered else _ONE_OPERATION
        if any(mismatch.field == field and mismatch.direction.startswith(way) for field, way in _UNBOUNDED):
            return _ONE_OPERATION
        reach = self._reach.get(subject.name if subject.kind == "queue" else "root", {})
        reach = _larger(_larger(reach, self._strays), {"count": 1})
        offset = subtract(amounts.actual, amounts.expected)
        return _ONE_OPERATION * all(abs(amount) <= reach.get(kind, 0) for kind, amount in offset.items())

    def _is_scattered(self, mismatches: Iterable[Mismatch]) -> bool:
        """Whether they span several applications and several nodes, which no one operation does."""
        places = [
            self._places[each.subject.name]
            for each in mismatches
            if each.subject.kind == "allocation" and each.subject.name in self._places
        ]
        return len({app for app, _ in places}) > 1 and len({node for _, node in places}) > 1

    @cached_property
    def _places(self) -> dict[str, tuple[str, str]]:
        state = self._state
        places = {
            key: (each.app, name)
            for name, node in state.nodes.items()
            for key, each in node.allocations.items()
        }
        return places | {
            key: (name, each.node)
            for name, app in state.apps.items()
            for key, each in app.allocations.items()
        }

    @cached_property
    def _just_ended(self) -> dict[str, str]:
        """The applications that have just ended, with their queues."""
        dump = self._books.written
        return {
            app.name: app.queue_name
            for app in dump.applications
            if app.application_state in ENDED_STATES
            and any(dump.timestamp - each.time < _ENDING_NS for each in app.state_log)
        }

    @cached_property
    def _reach(self) -> dict[str, Resources]:
        """For each queue, the most that one operation can move: all of one application, or what fits one node."""
        state = self._state
        node: Resources = {}
        for each in state.nodes.values():
            node = _larger(node, _larger(each.capacity, each.allocated) | {"count": len(each.allocations)})
        shares = [(queue, node) for queue in self._just_ended.values()]
        for app in state.apps.values():
            parts = total(each.size for each in app.requests.values()) | {"count": len(app.requests)}
            shares.append((app.queue, _larger(_larger(parts, add(app.allocated, app.pending)), node)))
        reach: dict[str, Resources] = {}
        for queue, share in shares:
            for path in queue_paths(queue):
                reach[path] = _larger(reach.get(path, {}), share)
        return reach

    @cached_property
    def _strays(self) -> Resources:
        """An application that is being removed leaves the partition first, and the nodes last."""
        state = self._state
        held = [each for node in state.nodes.values() for each in node.allocations.values()]
        sizes = [each.size for each in held if each.app and each.app not in state.apps]
        return total(sizes) | {"count": len(sizes)}


def _larger(one: Resources, other: Resources) -> Resources:
    return one | {kind: amount for kind, amount in other.items() if amount > one.get(kind, 0)}
