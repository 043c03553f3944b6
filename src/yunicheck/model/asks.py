"""An application's requests: the map, the sorted list, and what is pending."""

from bisect import bisect_left
from collections.abc import Collection

from msgspec.structs import replace

from ..scenario.resources import NOTHING, Resources, add, subtract
from ..scenario.snapshot import Allocation, App, TaskGroup
from ..scenario.tables import additive, put, tally
from . import lifecycle, nodes, queues
from .state import Draft
from .tables import excluding, without


def is_replacing(app: App, ask: Allocation) -> bool:
    """Whether this is a real ask that waits for the RM to release its placeholder."""
    return bool(ask.partner) and not ask.placeholder and ask.key not in app.allocations


def is_live(app: App, key: str) -> bool:
    """A request may outlive its allocation, as after a timeout or the removal of its node."""
    ask = app.requests.get(key)
    return key in app.allocations or (ask is not None and (not ask.allocated or is_replacing(app, ask)))


def add_ask(core: Draft, name: str, ask: Allocation) -> None:
    if core.apps[name].state in ("New", "Completing"):
        lifecycle.fire(core, name, "run")
    app = core.apps[name]
    core.put_app(replace(app, sorted=_inserted(app, ask)))
    record(core, name, ask)


def record(core: Draft, name: str, ask: Allocation) -> None:
    """Enters a request in the map alone, which is all that a recovered allocation gets."""
    set_request(core, name, ask, NOTHING if ask.allocated else ask.size)
    if ask.placeholder:
        count(core, name, ask.task_group, added=1)


def _rank(ask: Allocation) -> tuple[int, int]:
    return -ask.priority, ask.created_ms


def _inserted(app: App, ask: Allocation) -> tuple[str, ...]:
    """A new ask goes after those that it ties with if they end the list, and before them otherwise."""
    if not app.sorted or _rank(ask) >= _rank(app.requests[app.sorted[-1]]):
        return (*app.sorted, ask.key)
    index = bisect_left(app.sorted, _rank(ask), key=lambda key: _rank(app.requests[key]))
    return (*app.sorted[:index], ask.key, *app.sorted[index:])


def set_request(core: Draft, name: str, ask: Allocation, growth: Resources) -> None:
    """Stores a request, and adds `growth`, which may be negative, to what is pending."""
    app = core.apps[name]
    _set_requests(core, app, put(app.requests, ask.key, ask), app.sorted, growth)


@additive
def _priorities(requests: Collection[Allocation]) -> dict[int, int]:
    return tally([ask.priority for ask in requests if not ask.allocated])


def _set_requests(
    core: Draft, app: App, requests: dict[str, Allocation], order: tuple[str, ...], growth: Resources
) -> None:
    priority = max(_priorities(requests), default=None)
    core.put_app(
        replace(app, requests=requests, sorted=order, pending=add(app.pending, growth), priority=priority)
    )
    if growth:
        queues.book(core, app.queue, pending=growth)


def take(core: Draft, name: str, ask: Allocation, node: str, partner: str = "") -> Allocation:
    """The ask stops being pending."""
    taken = replace(ask, allocated=True, node=node, partner=partner)
    set_request(core, name, taken, subtract(NOTHING, ask.size))
    return taken


def undo_replacement(core: Draft, name: str, ask: Allocation) -> None:
    """The real ask is pending again. Its placeholder has been released, and stays so."""
    _unlink(core, name, ask)
    set_request(core, name, replace(ask, allocated=False, partner=""), ask.size)
    if core.apps[name].state == "Completing":
        lifecycle.fire(core, name, "run")


def _unlink(core: Draft, name: str, ask: Allocation) -> None:
    nodes.vacate(core, ask.node, ask.key)
    if placeholder := core.apps[name].allocations.get(ask.partner):
        core.put_allocation(name, replace(placeholder, partner=""))


def remove_asks(core: Draft, name: str, keys: tuple[str, ...]) -> None:
    if not core.apps[name].requests:
        return
    for key in keys:
        _remove(core, name, key)
    app = core.apps[name]
    if not app.pending and not app.allocations and app.state != "Completing":
        lifecycle.fire(core, name, "complete")


def _remove(core: Draft, name: str, key: str) -> None:
    ask = core.apps[name].requests.get(key)
    if ask is None:
        return
    if is_replacing(core.apps[name], ask):
        _unlink(core, name, ask)
    if ask.placeholder and not ask.allocated:
        count(core, name, ask.task_group, timed_out=1)
    app = core.apps[name]
    growth = NOTHING if ask.allocated else subtract(NOTHING, ask.size)
    _set_requests(core, app, without(app.requests, key), excluding(app.sorted, key), growth)


def count(
    core: Draft, name: str, group: str, *, added: int = 0, replaced: int = 0, timed_out: int = 0
) -> None:
    """Counts placeholders of a task group."""
    app = core.apps[name]
    old = app.task_groups.get(group, TaskGroup())
    new = TaskGroup(old.count + added, old.replaced + replaced, old.timed_out + timed_out)
    core.put_app(replace(app, task_groups={**app.task_groups, group: new}))


def awaits_placeholder(app: App, ask: Allocation) -> bool:
    group = app.task_groups.get(ask.task_group)
    return group is not None and not ask.placeholder and group.count > group.replaced + group.timed_out
