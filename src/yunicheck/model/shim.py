"""The shim's side: its two node caches, and the requests that it sends for an operation."""

from ..scenario.operations import (
    AddApp,
    AddNode,
    Ask,
    Foreign,
    Op,
    Refuse,
    Release,
    ReleaseAll,
    RemoveApp,
    RemoveNode,
    ResizeNode,
)
from ..scenario.resources import Resources, pruned
from ..scenario.tables import put
from .defects import RESIZE_MISSES_A_CACHE
from .state import Draft, Request
from .tables import including, without

SCHEDULER_CACHE = "scheduler cache"
NODES_CACHE = "nodes cache"
"""The one that also tracks what foreign pods occupy."""
EMPTY_CACHES: dict[str, dict[str, Resources]] = {SCHEDULER_CACHE: {}, NODES_CACHE: {}}


def requests_for(core: Draft, op: Op) -> tuple[Request, ...]:
    """The requests that the shim sends for an operation. Also updates its caches."""
    if isinstance(op, Ask):
        _remember(core, op.key, op.app)
        return (Request(op, op.app),)
    if isinstance(op, Release):
        return (Request(op, core.owners[op.key]),) if op.key in core.owners else ()
    if isinstance(op, (AddApp, RemoveApp, ReleaseAll)):
        return (Request(op, op.app),)
    if isinstance(op, Foreign):
        _remember(core, op.key, "")
        return (Request(op), *_occupancy_update(core, op.node))
    _update_caches(core, op)
    return (Request(op),)


def refuse(core: Draft, op: Refuse) -> None:
    nodes = core.refused.get(op.key, {})
    blockers = () if op.lifted else including(nodes.get(op.node, ()), op.blocker)
    core.refused = core.refused | {op.key: nodes | {op.node: blockers}}


def _remember(core: Draft, key: str, app: str) -> None:
    if core.owners.get(key) != app:
        core.owners = put(core.owners, key, app)


def _update_caches(core: Draft, op: Op) -> None:
    known = core.caches[SCHEDULER_CACHE]
    if isinstance(op, AddNode) and op.node not in known:
        _cache(core, op.node, op.capacity, SCHEDULER_CACHE, NODES_CACHE)
    elif isinstance(op, ResizeNode) and op.node in known:
        _cache(core, op.node, op.capacity, SCHEDULER_CACHE)
        if RESIZE_MISSES_A_CACHE not in core.defects:
            _cache(core, op.node, op.capacity, NODES_CACHE)
    elif isinstance(op, RemoveNode) and op.node in known:
        core.caches = {name: without(cache, op.node) for name, cache in core.caches.items()}


def _cache(core: Draft, node: str, capacity: Resources, *names: str) -> None:
    core.caches = core.caches | {name: put(core.caches[name], node, pruned(capacity)) for name in names}


def _occupancy_update(core: Draft, node: str) -> tuple[Request, ...]:
    """A foreign pod sends the capacity in the nodes cache along, which matters only if that is stale."""
    capacity = core.caches[NODES_CACHE].get(node)
    if capacity is None or capacity == core.caches[SCHEDULER_CACHE][node]:
        return ()
    return (Request(ResizeNode(node, capacity)),)
