from ..rm.view import View
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from .choice import SELDOM, Pick
from .universe import Universe


def can_add(world: Universe, state: Snapshot, rm: View) -> bool:
    return len(rm.nodes) < len(world.nodes)


def add(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    again = "repeats" in world.traits and pick(SELDOM)
    name = pick([name for name in world.nodes if again or name not in rm.nodes])
    drained = "undrain-node" in world.operations and pick(SELDOM)
    return ops.AddNode(name, pick(world.capacities), drained)


def resize(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.ResizeNode(pick(list(rm.nodes)), pick(world.capacities))


def can_drain(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [name for name, node in rm.nodes.items() if node.schedulable]


def drain(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.DrainNode(pick(can_drain(world, state, rm)))


def can_undrain(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [name for name, node in rm.nodes.items() if not node.schedulable]


def undrain(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.UndrainNode(pick(can_undrain(world, state, rm)))


def can_add_foreign(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [key for key in world.foreign_keys if key not in rm.live] if rm.nodes else []


def add_foreign(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.Foreign(pick(can_add_foreign(world, state, rm)), pick(list(rm.nodes)), pick(world.sizes))
