"""An allocation in every total that counts it: application, node, queues, trackers and partition."""

from msgspec.structs import replace

from ..scenario.resources import NOTHING, Resources, add, pruned, subtract
from ..scenario.snapshot import Allocation, App, Message, NodeAllocation
from ..scenario.tables import put
from . import asks, lifecycle, nodes, queues, timers, trackers
from .state import Draft
from .tables import without


def placed(name: str, allocation: Allocation) -> Message:
    return Message("placed", name, allocation.key, allocation.node)


def released(name: str, key: str, reason: str) -> Message:
    return Message("released", name, key, reason=reason)


def bind(core: Draft, name: str, allocation: Allocation, *, replacing: bool = False) -> None:
    before = core.apps[name]
    nodes.occupy(core, allocation.node, allocation.key, NodeAllocation(name, allocation.size))
    _book(core, before, put(before.allocations, allocation.key, allocation), allocation, allocation.size)
    trackers.charge(core, before, allocation.size)
    _count(core, allocation, 1)
    if allocation.placeholder:
        _after_placeholder(core, before)
    elif not replacing or before.allocated or before.state == "Completing":
        lifecycle.fire(core, name, "run")


def _after_placeholder(core: Draft, before: App) -> None:
    gang = core.gangs.get(before.name)
    if not before.placeholder and before.state == "Accepted":
        timeout_ms = round(gang.timeout * 1000) if gang else 0
        timers.start(core, "placeholder", before.name, timeout_ms or timers.PLACEHOLDER_MS)
    if gang and core.apps[before.name].placeholder == pruned(gang.size):
        lifecycle.fire(core, before.name, "run")


def unbind(core: Draft, name: str, allocation: Allocation, *, replaced: bool = False) -> None:
    """Takes an allocation out of every total except those of the user and group trackers."""
    app = core.apps[name]
    nodes.vacate(core, allocation.node, allocation.key)
    _book(core, app, without(app.allocations, allocation.key), allocation, subtract(NOTHING, allocation.size))
    _count(core, allocation, -1)
    if allocation.placeholder:
        asks.count(core, name, allocation.task_group, replaced=replaced, timed_out=not replaced)
        if not core.apps[name].placeholder:
            timers.stop(core, "placeholder", name)


def resize(core: Draft, name: str, old: Allocation, size: Resources) -> None:
    growth = subtract(size, old.size)
    if not growth:
        return
    new = replace(old, size=size)
    if not old.allocated:
        asks.set_request(core, name, new, growth)
        return
    core.put_allocation(name, new)
    # The real ask of a replacement is charged to nothing but its node, and to that only if it is another.
    if old.node in core.nodes and old.key in core.nodes[old.node].allocations:
        nodes.occupy(core, old.node, old.key, NodeAllocation(name, size))
    app = core.apps[name]
    if old.key in app.allocations:
        _book(core, app, app.allocations, new, growth)
        trackers.charge(core, app, growth)


def _book(
    core: Draft, app: App, held: dict[str, Allocation], allocation: Allocation, growth: Resources
) -> None:
    if allocation.placeholder:
        core.put_app(replace(app, allocations=held, placeholder=add(app.placeholder, growth)))
    else:
        core.put_app(replace(app, allocations=held, allocated=add(app.allocated, growth)))
    queues.book(core, app.queue, allocated=growth, preempting=growth if allocation.preempted else NOTHING)


def _count(core: Draft, allocation: Allocation, change: int) -> None:
    partition = core.partition
    core.partition = replace(
        partition,
        allocations=partition.allocations + change,
        placeholders=partition.placeholders + change * allocation.placeholder,
    )
