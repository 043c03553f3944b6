"""What the documented policies put first. Each comparison is strict, so it is false for a tie.

The sources are YuniKorn's pages sorting_policies and priorities, and for a queue's share YUNIKORN-2678.
"""

from ...scenario.config import QueueTree
from ...scenario.queue_settings import QueueSettings
from ...scenario.resources import fits
from ...scenario.snapshot import LOWEST_PRIORITY, App, Node, Snapshot, queue_paths
from .headroom import pending_asks

_HIGHEST = 2**31 - 1
# The core computes in floats.
_NOISE = 1e-9


def parting(one: str, other: str) -> tuple[str, str, str]:
    """For two leaves: the lowest queue above both, and its child on the way to each."""
    ours, theirs = queue_paths(one)[::-1], queue_paths(other)[::-1]
    depth = next(at for at, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1])
    return ours[depth - 1], ours[depth], theirs[depth]


def are_apart(one: str, other: str) -> bool:
    """Whether neither queue is beneath the other. A reload can leave applications in a parent queue."""
    return one not in queue_paths(other) and other not in queue_paths(one)


def _seen_from_the_parent(priority: int, queue: QueueSettings) -> int:
    inner = 0 if queue.priority_policy == "fence" else priority
    return max(LOWEST_PRIORITY, min(_HIGHEST, inner + queue.priority_offset))


def effective_priority(priority: int, leaf: str, top: str, state: Snapshot) -> int:
    """The priority of a task in `leaf`, after the offsets and fences of the queues up to `top`."""
    line = queue_paths(leaf)
    for path in line[: line.index(top) + 1]:
        priority = _seen_from_the_parent(priority, state.settings[path])
    return priority


def app_priority(app: App) -> int:
    return max([each.priority for each in pending_asks(app)], default=LOWEST_PRIORITY)


def queue_priority(path: str, state: Snapshot) -> int:
    return max(
        effective_priority(app_priority(app), app.queue, path, state)
        for app in state.apps.values()
        if app.pending and path in queue_paths(app.queue)
    )


def share(path: str, state: Snapshot) -> float:
    """Its largest share in any type: of its guarantee or, without one, of the nearest maximum."""
    scales = [state.settings[path].guaranteed, *(state.settings[each].max for each in queue_paths(path))]
    shares = [0.0]
    for kind, used in state.queues[path].allocated.items():
        whole = next((scale[kind] for scale in scales if kind in scale), None)
        if whole is not None:
            shares.append(used / whole if whole > 0 else 1.0)
    return max(shares)


def is_less(one: float, other: float) -> bool:
    return one < other - _NOISE


def uses_less(one: App, other: App) -> bool:
    """The documentation does not weigh one type against another, so `one` must use no more of any type."""
    real = not (one.placeholder or other.placeholder)
    return real and one.allocated != other.allocated and fits(one.allocated, other.allocated)


def utilisation(node: Node, tree: QueueTree) -> float:
    weights = {kind: tree.weights[kind] for kind in node.capacity if tree.weights.get(kind)}
    used = sum(
        weight * (1 - node.available.get(kind, 0) / node.capacity[kind]) for kind, weight in weights.items()
    )
    return used / sum(weights.values()) if weights else 0.0


def packs(tree: QueueTree) -> bool:
    return tree.node_policy.lower() == "binpacking"


def prefers(one: Node, other: Node, tree: QueueTree) -> bool:
    """Whether the node sort policy puts `one` first."""
    emptier, fuller = (other, one) if packs(tree) else (one, other)
    return is_less(utilisation(emptier, tree), utilisation(fuller, tree))
