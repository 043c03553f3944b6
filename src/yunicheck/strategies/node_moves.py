from collections.abc import Mapping

from ..rm.view import NodeSource, View
from ..scenario import operations as ops
from ..scenario.cluster import KubeNode
from ..scenario.snapshot import Snapshot
from . import pod_moves
from .choice import SELDOM, Pick
from .universe import Universe


def nodes(state: Snapshot, rm: View) -> Mapping[str, NodeSource | KubeNode]:
    """In front of a real shim, steps change Kubernetes' nodes, of which the core may not have heard."""
    return state.cluster.nodes if state.cluster else rm.nodes


def can_add(world: Universe, state: Snapshot, rm: View) -> bool:
    return len(nodes(state, rm)) < len(world.nodes)


def add(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    again = "repeats" in world.traits and pick(SELDOM)
    name = pick([name for name in world.nodes if again or name not in nodes(state, rm)])
    drained = "undrain-node" in world.operations and pick(SELDOM)
    return ops.AddNode(name, pick(world.capacities), drained)


def resize(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.ResizeNode(pick(list(nodes(state, rm))), pick(world.capacities))


def can_drain(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [name for name, node in nodes(state, rm).items() if node.schedulable]


def drain(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.DrainNode(pick(can_drain(world, state, rm)))


def can_undrain(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [name for name, node in nodes(state, rm).items() if not node.schedulable]


def undrain(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.UndrainNode(pick(can_undrain(world, state, rm)))


def can_add_foreign(world: Universe, state: Snapshot, rm: View) -> list[str]:
    if state.cluster:
        return (
            [pod_moves.fresh_key(state)]
            if state.cluster.nodes and pod_moves.can_add(world, state, rm)
            else []
        )
    return [key for key in world.foreign_keys if key not in rm.live] if nodes(state, rm) else []


def add_foreign(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.Foreign(
        pick(can_add_foreign(world, state, rm)), pick(list(nodes(state, rm))), pick(world.sizes)
    )
