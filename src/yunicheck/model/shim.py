"""The shim's side: its two node caches, and the requests that it sends for an operation."""

from ..scenario import operations as ops
from ..scenario.resources import Resources, pruned
from ..scenario.tables import put
from .defects import RESIZE_MISSES_A_CACHE
from .state import Draft, Request
from .tables import including, without

SCHEDULER_CACHE = "scheduler cache"
NODES_CACHE = "nodes cache"
"""The one that also tracks what foreign pods occupy."""
EMPTY_CACHES: dict[str, dict[str, Resources]] = {SCHEDULER_CACHE: {}, NODES_CACHE: {}}


def requests_for(core: Draft, op: ops.Op) -> tuple[Request, ...]:
    """The requests that the shim sends for an operation. Also updates its caches."""
    if isinstance(op, ops.Ask):
        core.owners = put(core.owners, op.key, op.app)
    elif isinstance(op, ops.Release):
        return (Request(op, core.owners[op.key]),) if op.key in core.owners else ()
    elif isinstance(op, ops.Foreign):
        core.owners = put(core.owners, op.key, "")
        return (Request(op), *_occupancy_update(core, op.node))
    else:
        _update_caches(core, op)
    return (Request(op, getattr(op, "app", "")),)


def refuse(core: Draft, op: ops.Refuse) -> None:
    nodes = core.refused.get(op.key, {})
    blockers = () if op.lifted else including(nodes.get(op.node, ()), op.blocker)
    core.refused = core.refused | {op.key: nodes | {op.node: blockers}}


def _update_caches(core: Draft, op: ops.Op) -> None:
    known = core.caches[SCHEDULER_CACHE]
    if isinstance(op, ops.AddNode) and op.node not in known:
        _cache(core, op.node, op.capacity, SCHEDULER_CACHE, NODES_CACHE)
    elif isinstance(op, ops.ResizeNode) and op.node in known:
        _cache(core, op.node, op.capacity, SCHEDULER_CACHE)
        if RESIZE_MISSES_A_CACHE not in core.defects:
            _cache(core, op.node, op.capacity, NODES_CACHE)
    elif isinstance(op, ops.RemoveNode) and op.node in known:
        core.caches = {name: without(cache, op.node) for name, cache in core.caches.items()}


def _cache(core: Draft, node: str, capacity: Resources, *names: str) -> None:
    core.caches = core.caches | {name: put(core.caches[name], node, pruned(capacity)) for name in names}


def _occupancy_update(core: Draft, node: str) -> tuple[Request, ...]:
    """A foreign pod sends the capacity in the nodes cache along, which matters only if that is stale."""
    capacity = core.caches[NODES_CACHE].get(node)
    if capacity is None or capacity == core.caches[SCHEDULER_CACHE][node]:
        return ()
    return (Request(ops.ResizeNode(node, capacity)),)
