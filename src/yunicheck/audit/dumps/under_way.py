"""Whether an operation in progress would explain a mismatch. The core writes a dump without stopping."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...scenario import operations as ops
from ...scenario.resources import NOTHING, Resources, add, subtract, total
from ...scenario.snapshot import ENDED_STATES, Snapshot, queue_paths
from .books import Books
from .judging import Found

# An application's end takes the core a moment. This allows for one that is very busy.
_ENDING_S = 60

_ONE_OPERATION = "An operation in progress would explain it."
_AT_WORK = "The scheduler was at work while the dump was written, which would explain it."
_OTHER_MOMENT = "The usage answers were fetched at a different time from the dump, which would explain it."
_NEXT_CYCLE = "The next cycle may place it."
# A new ask or a changed node can be of any size, and is not in the part of the dump that was read before it came.
_UNBOUNDED = (("pending", "too high"), ("capacity", ""), ("maximum", ""), ("occupied", ""), ("available", ""))


def excuses(books: Books, found: Sequence[Found]) -> Iterator[str]:
    """For each mismatch a sentence, or nothing if no operation explains it."""
    state, recent = books.state, books.written.changed_within(_ENDING_S)
    just_ended = {app.name: app.queue_name for app in recent if app.application_state in ENDED_STATES}
    long_ended = {name for name, app in state.ended.items() if app.state in ENDED_STATES} - just_ended.keys()
    scattered, reach = _scattered(state, found), _reach(state, just_ended.values())
    for each in found:
        mismatch, subject, amounts = each.mismatch, each.mismatch.subject, each.mismatch.sum
        may_be_negative = mismatch.field == "available" or subject.kind == "task group"
        is_negative = amounts and not may_be_negative and min(amounts.actual.values(), default=0) < 0
        if is_negative or (each.check.reads == ("ended",) and subject.name in long_ended):
            yield ""
        elif subject.kind in ("user", "group"):
            yield _OTHER_MOMENT
        elif ops.Schedule in each.check.on:
            yield _NEXT_CYCLE
        elif books.at_work:
            yield _AT_WORK
        elif not amounts:
            yield "" if each.mark in scattered else _ONE_OPERATION
        elif any(mismatch.field == field and mismatch.direction.startswith(way) for field, way in _UNBOUNDED):
            yield _ONE_OPERATION
        else:
            most = reach.get(subject.name if subject.kind == "queue" else "root", reach[""])
            offset = subtract(amounts.actual, amounts.expected)
            yield _ONE_OPERATION * all(abs(amount) <= most.get(kind, 0) for kind, amount in offset.items())


def _scattered(state: Snapshot, found: Sequence[Found]) -> set[str]:
    """The marks whose mismatches span several applications and several nodes, which no one operation does."""
    places: dict[str, tuple[str, str]] = {}
    for node in state.nodes.values():
        places |= {key: (each.app, node.name) for key, each in node.allocations.items()}
    for app in state.apps.values():
        places |= {key: (app.name, each.node) for key, each in app.allocations.items()}
    apps, nodes = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for each in found:
        subject = each.mismatch.subject
        if each.check.reads and subject.kind == "allocation" and (place := places.get(subject.name)):
            apps[each.mark].add(place[0])
            nodes[each.mark].add(place[1])
    return {mark for mark in apps if len(apps[mark]) > 1 and len(nodes[mark]) > 1}


def _reach(state: Snapshot, queues_of_ended: Iterable[str]) -> dict[str, Resources]:
    """For each queue, the most that one operation can move: all of one application, or what fits one node.

    The entry "" is for a queue without applications.
    """
    # An application that is being removed leaves the partition first, and the nodes last.
    held = (each for node in state.nodes.values() for each in node.allocations.values())
    strays = [each.size for each in held if each.app and each.app not in state.apps]
    reach = {"": _largest(total(strays), {"count": len(strays) or 1})}
    of_a_node = reach[""]
    for node in state.nodes.values():
        of_a_node = _largest(of_a_node, node.capacity, node.allocated, {"count": len(node.allocations)})
    shares = [(queue, NOTHING) for queue in queues_of_ended]
    for app in state.apps.values():
        parts = total(each.size for each in app.requests.values()) | {"count": len(app.requests)}
        shares.append((app.queue, _largest(parts, add(app.allocated, app.pending))))
    for queue, share in shares:
        reach |= {path: _largest(reach.get(path, of_a_node), share) for path in queue_paths(queue)}
    return reach


def _largest(*amounts: Resources) -> Resources:
    return {kind: max(other.get(kind, 0) for other in amounts) for each in amounts for kind in each}
