from collections.abc import Iterable, Iterator
from typing import Any, get_args

from ...scenario import operations as ops
from ...scenario.quantities import show_resources
from ...scenario.resources import Resources
from ...scenario.snapshot import Node
from ...scenario.tables import narrowed
from ..mismatch import THE_CORE, Mismatch, Not, Subject, wrong_total
from ..registry import Transition, each_step


def _copies(
    nodes: dict[str, Node], caches: Iterable[tuple[str, dict[str, Resources]]]
) -> dict[str, dict[str, Resources]]:
    return {THE_CORE: {name: node.capacity for name, node in nodes.items()}} | dict(caches)


def differing_nodes(
    holder: str, copy: dict[str, Resources], source: dict[str, Resources], says: str
) -> Iterator[Mismatch]:
    for name in sorted(copy.keys() | source.keys()):
        subject = Subject("node", name, holder=holder)
        if name not in copy or name not in source:
            direction, right = ("missing", Not("absent")) if name in source else ("left over", "absent")
            text = f"Node {name} is {direction} in {holder}."
            yield Mismatch(subject, f"node in {holder}", direction, text, "state", right)
        elif copy[name] != source[name]:
            label = f"capacity in {holder}"
            yield wrong_total(subject, "capacity", copy[name], source[name], source=says, label=label)


@each_step("node-capacity-agrees", reads=("nodes", "caches"), on=get_args(ops.NodeOp))
def node_capacity_agrees(step: Transition) -> Iterator[Mismatch]:
    """Once all requests are handled, the core and each shim cache have the nodes and capacities that the RM last
    sent.
    """
    before, after = step.before, step.after
    judged: list[dict[str, Any]] = [step.rm_before.nodes, before.nodes, *before.caches.values()]
    tables: list[dict[str, Any]] = [step.rm.nodes, after.nodes, *after.caches.values()]
    given, nodes, *caches = tables if before.waiting else narrowed(judged, tables)
    source = {name: node.capacity for name, node in given.items()}
    for holder, copy in _copies(nodes, zip(after.caches, caches, strict=True)).items():
        if copy != source:
            yield from differing_nodes(holder, copy, source, "the RM last gave")
    for name, node in nodes.items():
        if name in source and node.schedulable != given[name].schedulable:
            direction = "schedulable" if node.schedulable else "drained"
            text = f"Node {name} is {direction} in the core, which is not what the RM last sent."
            subject = Subject("node", name)
            yield Mismatch(subject, "node schedulable", direction, text, "state", Not(direction))


@each_step("node-capacity-agrees", reads=("nodes", "caches"), when="ever")
def no_capacity_goes_back(step: Transition) -> Iterator[Mismatch]:
    """While node requests are being handled, a capacity that is up to date does not go back to an older value."""
    # Requests that wait behind a removal may register and resize the node again, so an old value may return.
    if not step.after.waiting or step.rm.removing_node or isinstance(step.op, ops.AnswerRm):
        return
    earlier = _copies(step.before.nodes, step.before.caches.items())
    for holder, copy in _copies(step.after.nodes, step.after.caches.items()).items():
        for name, node in step.rm.nodes.items():
            if earlier[holder].get(name) == node.capacity != copy.get(name, node.capacity):
                text = (
                    f"The capacity of {name} in {holder} went back from {show_resources(node.capacity)} "
                    f"to {show_resources(copy[name])}."
                )
                subject = Subject("node", name, holder=holder)
                yield Mismatch(subject, f"capacity in {holder}", "went back", text, "capacity", node.capacity)
