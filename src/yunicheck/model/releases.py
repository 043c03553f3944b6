"""Every way in which allocations leave: one, all of an application, or all of a node."""

from msgspec.structs import replace

from ..scenario.operations import Release, ReleaseAll, RemoveApp, RemoveNode
from ..scenario.resources import NOTHING, add, subtract
from ..scenario.snapshot import Allocation, App, Message
from . import allocations, asks, gangs, lifecycle, nodes, timers, trackers
from .allocations import placed, released
from .defects import RELEASE_ALL_SKIPS_TRACKERS
from .proxy import notify
from .state import Draft


def release(core: Draft, name: str, op: Release) -> None:
    if not name:
        nodes.remove_foreign(core, op.key)
    if name not in core.apps:
        return
    allocation = core.apps[name].allocations.get(op.key)
    replies = []
    if allocation and op.reason == "replaced" and (real := _real_ask(core.apps[name], allocation)):
        replies.append(_finish_replacement(core, name, allocation, real))
    elif allocation:
        _remove(core, name, allocation)
        if op.reason in ("stopped", "replaced"):
            replies.append(released(name, op.key, "stopped"))
    # A timeout leaves the request of an allocation in the map.
    if op.reason != "timeout" or asks.is_live(core.apps[name], op.key):
        asks.remove_asks(core, name, (op.key,))
    _wind_down(core, name)
    notify(core, replies)


def _real_ask(app: App, placeholder: Allocation) -> Allocation | None:
    ask = app.requests.get(placeholder.partner)
    return ask if ask and asks.is_replacing(app, ask) else None


def _remove(core: Draft, name: str, allocation: Allocation) -> None:
    if real := _real_ask(core.apps[name], allocation):
        asks.undo_replacement(core, name, real)
    _unbind(core, name, allocation, replaced=False)


def _finish_replacement(core: Draft, name: str, placeholder: Allocation, real: Allocation) -> Message:
    _unbind(core, name, placeholder, replaced=True)
    real = replace(real, partner="")
    core.put_allocation(name, real)
    allocations.bind(core, name, real, replacing=True)
    return placed(name, real)


def _unbind(core: Draft, name: str, allocation: Allocation, *, replaced: bool) -> None:
    allocations.unbind(core, name, allocation, replaced=replaced)
    app = core.apps[name]
    trackers.charge(core, app, subtract(NOTHING, allocation.size))
    if allocation.placeholder and app.placeholder:
        return
    if allocation.placeholder and app.state == "Resuming":
        lifecycle.fire(core, name, "run")
    elif not app.pending and not app.allocated:
        if not app.placeholder:
            trackers.forget(core, app)
        # YuniKorn passes through Completing on the way to a real allocation, but must not get beyond it.
        if not (replaced and app.state == "Completing"):
            lifecycle.fire(core, name, "complete")


def _wind_down(core: Draft, name: str) -> None:
    """A gang that timed out moves on once its placeholders are gone. It fails only when it holds nothing."""
    app = core.apps[name]
    if app.placeholder:
        return
    if app.state == "Resuming":
        lifecycle.fire(core, name, "run")
    elif app.state == "Failing" and app.allocations:
        gangs.give_up(core, name)
    elif app.state == "Failing":
        lifecycle.fire(core, name, "fail")


def release_all(core: Draft, op: ReleaseAll) -> None:
    if op.app in core.apps:
        replies = _remove_all(core, op.app)
        asks.remove_asks(core, op.app, tuple(core.apps[op.app].requests))
        _wind_down(core, op.app)
        notify(core, replies)


def remove_app(core: Draft, op: RemoveApp) -> None:
    if op.app in core.apps:
        asks.remove_asks(core, op.app, tuple(core.apps[op.app].requests))
        replies = _remove_all(core, op.app)
        lifecycle.discard(core, core.apps[op.app])
        notify(core, replies)


def _remove_all(core: Draft, name: str) -> list[Message]:
    app = core.apps[name]
    for allocation in app.allocations.values():
        allocations.unbind(core, name, allocation)
    if not (app.pending and RELEASE_ALL_SKIPS_TRACKERS in core.defects):
        if app.allocations:
            trackers.charge(core, app, subtract(NOTHING, add(app.allocated, app.placeholder)))
        trackers.forget(core, app)
    timers.stop(core, "placeholder", name)
    if not app.pending:
        lifecycle.fire(core, name, "complete")
    return [released(name, key, "stopped") for key in app.allocations]


def remove_node(core: Draft, op: RemoveNode) -> None:
    node = core.nodes.get(op.node)
    if node is None:
        return
    nodes.drop_node(core, node)
    held = {key: on_node.app for key, on_node in node.allocations.items() if on_node.app in core.apps}
    replies = [reply for key, name in held.items() for reply in _evict(core, name, key)]
    for name in dict.fromkeys(held.values()):
        _wind_down(core, name)
    notify(core, [reply for reply in replies if reply.kind == "released"])
    for reply in replies:
        if reply.kind == "placed":
            notify(core, [reply])


def _evict(core: Draft, name: str, key: str) -> list[Message]:
    app = core.apps[name]
    allocation = app.allocations.get(key)
    if allocation is None:
        if key in app.requests and asks.is_replacing(app, app.requests[key]):
            asks.undo_replacement(core, name, app.requests[key])
        return []
    real = _real_ask(app, allocation)
    if real and real.node != allocation.node:
        return [released(name, key, "stopped"), _finish_replacement(core, name, allocation, real)]
    _remove(core, name, allocation)
    return [released(name, key, "stopped")]
