"""A node's allocations and totals, and the partition's capacity."""

from msgspec.structs import replace

from ..scenario.operations import AddNode, DrainNode, Foreign, ResizeNode, UndrainNode
from ..scenario.resources import NOTHING, Resources, add, pruned, subtract
from ..scenario.snapshot import Message, Node, NodeAllocation
from ..scenario.tables import put
from .proxy import tell
from .state import Core, Draft
from .tables import without


def add_node(core: Draft, op: AddNode) -> None:
    if op.node in core.nodes:
        tell(core, Message("node-rejected", node=op.node, text="the node exists already"))
        return
    capacity = pruned(op.capacity)
    core.put_node(Node(op.node, capacity, available=capacity, schedulable=not op.drained))
    _set_capacity(core, add(core.partition.capacity, capacity))
    tell(core, Message("node-accepted", node=op.node))


def resize_node(core: Draft, op: ResizeNode) -> None:
    if node := core.nodes.get(op.node):
        capacity = pruned(op.capacity)
        growth = subtract(capacity, node.capacity)
        core.put_node(replace(node, capacity=capacity, available=add(node.available, growth)))
        _set_capacity(core, add(core.partition.capacity, growth))


def set_schedulable(core: Draft, op: DrainNode | UndrainNode) -> None:
    if node := core.nodes.get(op.node):
        core.put_node(replace(node, schedulable=isinstance(op, UndrainNode)))


def drop_node(core: Draft, node: Node) -> None:
    core.nodes = without(core.nodes, node.name)
    core.foreign = {key: name for key, name in core.foreign.items() if name != node.name}
    _set_capacity(core, subtract(core.partition.capacity, node.capacity))


def _set_capacity(core: Draft, capacity: Resources) -> None:
    core.partition = replace(core.partition, capacity=capacity)
    core.settings = {**core.settings, "root": replace(core.settings["root"], max=capacity)}


def occupy(core: Draft, name: str, key: str, on_node: NodeAllocation) -> None:
    """Puts an allocation on a node whether it fits or not, or gives it a new size."""
    node = core.nodes[name]
    previous = node.allocations.get(key)
    growth = subtract(on_node.size, previous.size) if previous else on_node.size
    _book(core, node, put(node.allocations, key, on_node), on_node.app, growth)


def vacate(core: Draft, name: str, key: str) -> None:
    node = core.nodes.get(name)
    if node and (on_node := node.allocations.get(key)):
        _book(core, node, without(node.allocations, key), on_node.app, subtract(NOTHING, on_node.size))


def _book(core: Draft, node: Node, held: dict[str, NodeAllocation], app: str, growth: Resources) -> None:
    available = subtract(node.available, growth)
    if app:
        node = replace(node, allocations=held, available=available, allocated=add(node.allocated, growth))
    else:
        node = replace(node, allocations=held, available=available, occupied=add(node.occupied, growth))
    core.put_node(node)


def put_foreign(core: Draft, op: Foreign) -> None:
    remove_foreign(core, op.key)
    core.foreign = put(core.foreign, op.key, op.node)
    occupy(core, op.node, op.key, NodeAllocation("", pruned(op.size)))


def remove_foreign(core: Draft, key: str) -> None:
    if key in core.foreign:
        vacate(core, core.foreign[key], key)
        core.foreign = without(core.foreign, key)


def refuses(core: Core, key: str, node: str) -> bool:
    blockers = core.refused.get(key, {}).get(node, ())
    return any(not each or (node in core.nodes and each in core.nodes[node].allocations) for each in blockers)
