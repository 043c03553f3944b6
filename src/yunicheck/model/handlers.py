"""The core's inbound queues, and the two goroutines that serve them."""

from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.errors import ConfigRejected
from ..scenario.snapshot import Message
from . import admission, lifecycle, nodes, queues, releases, trackers
from .configuration import configure
from .defects import ONE_INBOUND_QUEUE
from .proxy import is_blocked, locked_apps
from .state import Configured, Core, Draft, Request, Sender

NODE_OPS: tuple[type, ...] = get_args(ops.NodeOp)


def submit(core: Draft, request: Request) -> None:
    if not (core.replies or core.lost):
        about_node = isinstance(request.op, NODE_OPS) and ONE_INBOUND_QUEUE not in core.defects
        _handle(core, request, "node handler" if about_node else "allocation handler")
        return
    if not isinstance(request.op, NODE_OPS):
        core.requests += (replace(request, queued_ms=core.now_ms),)
    elif ONE_INBOUND_QUEUE not in core.defects:
        core.node_requests += (request,)
    elif core.channel_capacity is None or len(core.requests) < core.channel_capacity:
        # A shared queue that is full drops the request, and nobody sends it again.
        core.requests += (request,)
    serve(core)


def serve(core: Draft) -> None:
    """Each handler takes requests until it has none, or has to wait."""
    while core.node_requests and _is_ready(core, "node handler", core.node_requests[0]):
        request, core.node_requests = core.node_requests[0], core.node_requests[1:]
        _handle(core, request, "node handler")
    while core.requests and _is_ready(core, "allocation handler", core.requests[0]):
        request, core.requests = core.requests[0], core.requests[1:]
        _handle(core, request, "allocation handler")


def _is_ready(core: Core, handler: Sender, request: Request) -> bool:
    return not is_blocked(core, handler) and not awaited_locks(core, request)


def awaited_locks(core: Core, request: Request) -> list[str]:
    """The applications that this request needs and that are locked."""
    needed = {request.app}
    if isinstance(request.op, ops.RemoveNode) and request.op.node in core.nodes:
        needed = {on_node.app for on_node in core.nodes[request.op.node].allocations.values()}
    return [app for app in locked_apps(core) if app in needed]


def _handle(core: Draft, request: Request, handler: Sender) -> None:
    core.sender, op = handler, request.op
    if isinstance(op, ops.Ask) and request.queued_ms is not None:
        # Its pod grew older in the queue.
        op = replace(op, age=op.age + (core.now_ms - request.queued_ms) / 1000)
    if isinstance(op, ops.Release):
        releases.release(core, request.app, op)
    else:
        HANDLERS[type(op)](core, op)
    if core.ending:
        lifecycle.retire_ended(core)


def _reload(core: Draft, op: ops.Reload) -> None:
    """The result is the return value of the RM's own call, so it does not queue behind callbacks."""
    try:
        configured = configure(op.config)
        if configured.tree.partition != core.configured.tree.partition:
            raise ConfigRejected("the model has one partition, and cannot remove it")
    except ConfigRejected as error:
        core.delivered.append(Message("reload-rejected", text=str(error)))
        return
    reconfigure(core, configured)
    core.delivered.append(Message("reloaded"))


def reconfigure(core: Draft, configured: Configured) -> None:
    queues.reconfigure(core, configured)
    trackers.reconfigure(core, configured)
    tree = configured.tree
    core.partition = replace(
        core.partition, preemption=tree.preemption, quota_preemption=tree.quota_preemption
    )
    core.configured = configured


HANDLERS: dict[type, Callable[[Draft, Any], None]] = {
    ops.AddNode: nodes.add_node,
    ops.ResizeNode: nodes.resize_node,
    ops.DrainNode: nodes.set_schedulable,
    ops.UndrainNode: nodes.set_schedulable,
    ops.RemoveNode: releases.remove_node,
    ops.AddApp: admission.add_app,
    ops.RemoveApp: releases.remove_app,
    ops.ReleaseAll: releases.release_all,
    ops.Ask: admission.update_allocation,
    ops.Recover: admission.update_allocation,
    ops.Foreign: admission.update_foreign,
    ops.Reload: _reload,
}
