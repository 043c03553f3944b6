from collections.abc import Iterator
from typing import get_args

from ..scenario import operations as ops
from ..scenario.quantities import show_resources
from ..scenario.resources import Resources
from ..scenario.snapshot import Snapshot
from .mismatch import Mismatch, wrong_total
from .registry import Transition, each_step


def _copies(state: Snapshot) -> dict[str, dict[str, Resources]]:
    return {"the core": {name: node.capacity for name, node in state.nodes.items()}} | state.caches


@each_step("node-capacity-agrees", reads=("nodes", "caches"), on=get_args(ops.NodeOp))
def node_capacity_agrees(step: Transition) -> Iterator[Mismatch]:
    """Once settled, the core and each shim cache have the nodes and the capacities that the RM last gave."""
    source = {name: node.capacity for name, node in step.rm.nodes.items()}
    for holder, copy in _copies(step.after).items():
        if copy == source:
            continue
        for name in sorted(copy.keys() | source.keys()):
            subject = f"node {name} in {holder}"
            if name not in copy or name not in source:
                direction = "missing" if name in source else "left over"
                yield Mismatch(
                    subject, f"node in {holder}", direction, f"Node {name} is {direction} in {holder}."
                )
            elif copy[name] != source[name]:
                mismatch = wrong_total(
                    subject, "node capacity", copy[name], source[name], source="the RM last gave"
                )
                yield Mismatch(
                    subject, f"capacity in {holder}", mismatch.direction, mismatch.text, mismatch.sum
                )
    for name, node in step.after.nodes.items():
        if name in source and node.schedulable != step.rm.nodes[name].schedulable:
            direction = "schedulable" if node.schedulable else "drained"
            text = f"Node {name} is {direction} in the core, against the RM's last word."
            yield Mismatch(f"node {name}", "node schedulable", direction, text)


@each_step("node-capacity-agrees", reads=("nodes", "caches"), when="ever")
def no_copy_goes_back(step: Transition) -> Iterator[Mismatch]:
    """Meanwhile, a copy that is up to date does not go back to an older value."""
    # Behind a removal, a node may be registered and resized again, so values may rightly come round twice.
    if not step.after.waiting or step.rm.removing_node or isinstance(step.op, ops.AnswerRm):
        return
    earlier = _copies(step.before)
    for holder, copy in _copies(step.after).items():
        for name, node in step.rm.nodes.items():
            if earlier[holder].get(name) == node.capacity != copy.get(name, node.capacity):
                text = (
                    f"The capacity of {name} in {holder} went back from {show_resources(node.capacity)} "
                    f"to {show_resources(copy[name])}."
                )
                yield Mismatch(f"node {name} in {holder}", f"capacity in {holder}", "went back", text)
