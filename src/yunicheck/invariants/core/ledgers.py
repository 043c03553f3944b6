"""Every total equals the sum of its parts."""

from collections.abc import Callable, Collection, Iterator
from typing import Generic, TypeVar

from ...scenario.resources import NOTHING, Resources, add, subtract, total
from ...scenario.snapshot import Allocation, App, Node, NodeAllocation, Snapshot, queue_paths
from ...scenario.tables import additive, changed
from ..mismatch import PARTITION, Field, Mismatch, Subject, wrong_total
from ..registry import Transition, always, each_step, for_each_app
from .shortcuts import busy_apps

Sized = TypeVar("Sized", Allocation, NodeAllocation)


class _Sum(Generic[Sized]):
    """Adds up the sizes of those records in a table for which `counts` is true."""

    def __init__(self, counts: Callable[[Sized], object]) -> None:
        self._counts: Callable[[Sized], object] = counts
        self.of: Callable[[dict[str, Sized]], Resources] = additive(
            lambda records: total([each.size for each in records if counts(each)])
        )

    def parts(self, table: dict[str, Sized]) -> list[tuple[str, Resources]]:
        return [(key, each.size) for key, each in table.items() if self._counts(each)]


_REAL = _Sum[Allocation](lambda each: not each.placeholder)
_PLACEHOLDERS = _Sum[Allocation](lambda each: each.placeholder)
_PENDING = _Sum[Allocation](lambda each: not each.allocated)
_PREEMPTED = _Sum[Allocation](lambda each: each.preempted)
_OF_A_NODE: tuple[tuple[Field, _Sum[NodeAllocation]], ...] = (
    ("allocated", _Sum[NodeAllocation](lambda each: each.app)),
    ("occupied", _Sum[NodeAllocation](lambda each: not each.app)),
)


@for_each_app("ledgers")
def application_totals(app: App) -> Iterator[Mismatch]:
    """An application's allocated, placeholder and pending totals are the sums of its allocations and asks."""
    held = app.allocations
    totals: tuple[tuple[Field, Resources, dict[str, Allocation], _Sum[Allocation]], ...] = (
        ("allocated", app.allocated, held, _REAL),
        ("placeholder", app.placeholder, held, _PLACEHOLDERS),
        ("pending", app.pending, app.requests, _PENDING),
    )
    for field, actual, table, sizes in totals:
        if (actual or table) and actual != (expected := sizes.of(table)):
            yield wrong_total(Subject("application", app.name), field, actual, expected, sizes.parts(table))


def _share(app: App) -> tuple[Resources, Resources, Resources]:
    allocated = add(app.allocated, app.placeholder) if app.placeholder else app.allocated
    return allocated, app.pending, _PREEMPTED.of(app.allocations) if app.allocations else NOTHING


_OF_A_QUEUE: tuple[Field, ...] = ("allocated", "pending", "preempting")
_ZERO = (NOTHING, NOTHING, NOTHING)


@always("ledgers", reads=("apps", "queues"))
def queue_totals(state: Snapshot) -> Iterator[Mismatch]:
    """A queue's allocated, pending and preempting totals are the sums over the applications beneath it."""
    sums: dict[str, tuple[Resources, Resources, Resources]] = {}
    for app in busy_apps(state.apps).values():
        if app.allocations or app.pending:
            share = _share(app)
            for path in queue_paths(app.queue):
                old = sums.get(path)
                sums[path] = (
                    (add(old[0], share[0]), add(old[1], share[1]), add(old[2], share[2])) if old else share
                )
    wrong = [
        path
        for path, queue in state.queues.items()
        if (queue.allocated, queue.pending, queue.preempting) != sums.get(path, _ZERO)
    ]
    for path in sorted(wrong, key=len, reverse=True):
        apps = [app for app in state.apps.values() if path in queue_paths(app.queue)]
        for column, field in enumerate(_OF_A_QUEUE):
            actual, expected = getattr(state.queues[path], field), sums.get(path, _ZERO)[column]
            if actual != expected:
                parts = [(app.name, _share(app)[column]) for app in apps]
                # The step may also have made a wrong decision, so there is no one right value.
                yield wrong_total(Subject("queue", path), field, actual, expected, parts, right=None)


@each_step("ledgers", reads=("nodes",))
def node_totals(step: Transition) -> Iterator[Mismatch]:
    """A node's allocated and occupied totals are the sums of what is on it. The rest of its capacity is available."""
    for node in changed({} if step.before.waiting else step.before.nodes, step.after.nodes):
        name, held = node.name, node.allocations
        for field, sizes in _OF_A_NODE:
            if (actual := getattr(node, field)) != (expected := sizes.of(held) if held else NOTHING):
                yield wrong_total(Subject("node", name), field, actual, expected, sizes.parts(held))
        free = subtract(subtract(node.capacity, node.allocated), node.occupied)
        if node.available != free:
            used = [(part, subtract(NOTHING, getattr(node, part))) for part in ("allocated", "occupied")]
            terms = [("capacity", node.capacity), *used]
            yield wrong_total(Subject("node", name), "available", node.available, free, terms)


@additive
def _capacity(nodes: Collection[Node]) -> Resources:
    return total([node.capacity for node in nodes])


@always("ledgers", reads=("nodes", "partition", "settings"))
def partition_capacity(state: Snapshot) -> Iterator[Mismatch]:
    """The partition's capacity, and root's maximum, are the sum of the nodes."""
    expected = _capacity(state.nodes)
    root = state.settings.get("root")
    if state.partition.capacity == expected and not (root and root.max != expected):
        return
    parts = [(name, node.capacity) for name, node in state.nodes.items()]
    if subtract(state.partition.capacity, expected):
        yield wrong_total(PARTITION, "capacity", state.partition.capacity, expected, parts)
    if root and subtract(root.max, expected):
        yield wrong_total(
            Subject("queue", "root"), "maximum", root.max, expected, parts, label="root maximum"
        )
