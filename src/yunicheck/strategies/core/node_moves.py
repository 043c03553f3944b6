"""What may happen to nodes. In front of a real shim they are Kubernetes', of which the core may not have heard."""

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.snapshot import Snapshot
from ..choice import SELDOM, Pick
from ..universe import Universe


def nodes(world: Universe, state: Snapshot, rm: View, *, schedulable: bool | None = None) -> list[str]:
    known = state.kubernetes.nodes if world.front == "shim" else rm.nodes
    return [name for name, node in known.items() if schedulable in (None, node.schedulable)]


def can_add(world: Universe, state: Snapshot, rm: View) -> bool:
    return len(nodes(world, state, rm)) < len(world.nodes)


def add(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    taken = [] if "repeats" in world.traits and pick(SELDOM) else nodes(world, state, rm)
    name = pick([name for name in world.nodes if name not in taken])
    drained = "undrain-node" in world.operations and pick(SELDOM)
    attributes = {"si/hostname": name, "si/rackname": "rack1", "si/instance-type": "small", "zone": "a"}
    labelled = "outside" in world.traits and world.front == "core"
    return ops.AddNode(name, pick(world.capacities), drained, attributes if labelled else {})
