"""A large state, made small enough to replay and to shrink. Each queue, user and group keeps what it holds."""

from collections import Counter
from collections.abc import Collection, Hashable, Sequence

from msgspec.structs import replace

from ...invariants.core.headroom import tracked_line
from ...scenario.config import QueueTree
from ...scenario.resources import add, total
from ...scenario.snapshot import Allocation, App, Node, Snapshot, queue_paths
from .pending import Waiter

OTHER_NODES = "other-nodes"
_NODES_KEPT = 20
_ASKS_KEPT, _KEPT_OF_AN_APP = 100, 3


def folded(state: Snapshot, tree: QueueTree, waiters: Sequence[Waiter]) -> tuple[Snapshot, list[str]]:
    """Keeps the first waiting asks, and the nodes that explain why they wait. Also says what it leaves out."""
    asks: set[str] = set()
    of_app: Counter[str] = Counter()
    for each in waiters:
        if of_app[each.app.name] < _KEPT_OF_AN_APP and len(asks) < _ASKS_KEPT and each.ask.key not in asks:
            of_app[each.app.name] += 1
            asks.add(each.ask.key)
    telling = [name for each in waiters if each.ask.key in asks for name in each.nodes]
    kept = list(dict.fromkeys([*telling, *state.nodes]))[:_NODES_KEPT]
    nodes = {name: state.nodes[name] for name in sorted(kept)}
    if rest := [node for name, node in state.nodes.items() if name not in nodes]:
        nodes[OTHER_NODES] = Node(OTHER_NODES, total(node.capacity for node in rest), schedulable=False)
    alike: dict[Hashable, list[App]] = {}
    for app in state.apps.values():
        stays = of_app[app.name] or app.placeholder or _is_counted(app, state, tree)
        alike.setdefault(app.name if stays else (app.queue, app.user, app.groups), []).append(app)
    apps = {group[0].name: _merged(group, nodes, asks) for group in alike.values()}
    words = (
        f"All but {len(kept):,} of {len(state.nodes):,} nodes, {len(apps):,} of {len(state.apps):,} applications "
        f"and {len(asks):,} of {len(waiters):,} waiting asks, since it would be too slow to replay. "
        f"The other nodes are merged into one drained node, {OTHER_NODES}. Each queue, user and group keeps its usage."
    )
    return replace(state, nodes=nodes, apps=apps), [words]


def _is_counted(app: App, state: Snapshot, tree: QueueTree) -> bool:
    """Whether it counts against an application limit."""
    return bool(app.allocations) and (
        any(state.settings[path].max_apps for path in queue_paths(app.queue) if path in state.settings)
        or any(each.max_apps for each in tracked_line(app, state, tree))
    )


def _merged(apps: Sequence[App], nodes: Collection[str], asks: Collection[str]) -> App:
    allocations: dict[str, Allocation] = {}
    elsewhere: dict[str, Allocation] = {}
    for each in (each for app in apps for each in app.allocations.values()):
        if each.node in nodes:
            allocations[each.key] = each
        else:
            group = each.task_group * each.placeholder
            first = elsewhere.get(group) or replace(each, size={}, node=OTHER_NODES, required_node="")
            elsewhere[group] = replace(first, size=add(first.size, each.size))
    allocations |= {each.key: each for each in elsewhere.values()}
    waiting = {key: each for key, each in apps[0].requests.items() if key in asks}
    return replace(apps[0], allocations=allocations, requests=allocations | waiting)
