"""What keeps an ask from a node, going by the target's own totals. Other properties check those totals."""

from collections.abc import Iterator

from ...rm.view import View
from ...scenario.config import QueueTree
from ...scenario.resources import Resources, fits, within
from ...scenario.snapshot import Allocation, App, Node, Snapshot, Tracked, queue_paths
from .trackers import group_of


def tracked_line(app: App, state: Snapshot, tree: QueueTree, *, as_bound: bool = False) -> list[Tracked]:
    """The tracker entries of the application's user and group, along its queue path.

    The core creates entries and binds groups lazily, so the configuration fills in what is missing. But the core
    may never bind the application. To prove that it lacks room, pass `as_bound`, which counts only an existing
    binding.
    """
    group = group_of(app, state) or ("" if as_bound else tree.group_for(app.groups, app.queue) or "")
    line = []
    for path in queue_paths(app.queue):
        for tracker, limit in (
            (state.users.get(app.user), tree.user_limit(app.user, path)),
            (state.groups.get(group), tree.group_limit(group, path)),
        ):
            tracked = tracker.queues.get(path) if tracker else None
            line.append(tracked or Tracked(max=limit.max, max_apps=limit.max_apps))
    return line


def fits_user(size: Resources, app: App, state: Snapshot, tree: QueueTree, *, as_bound: bool = False) -> bool:
    return all(
        within(size, tracked.max, tracked.usage)
        for tracked in tracked_line(app, state, tree, as_bound=as_bound)
    )


def full_queue(size: Resources, app: App, state: Snapshot, *, skip_root: bool = False) -> str:
    """The first queue on the application's path whose maximum has no room for `size`, if there is one.

    Root's maximum is only the sum of the nodes, so a new node or a preemption would make room there.
    """
    for path in queue_paths(app.queue):
        most = state.settings[path].max
        if most and not within(size, most, state.queues[path].allocated):
            return "" if skip_root and path == "root" else path
    return ""


def has_headroom(
    size: Resources,
    app: App,
    state: Snapshot,
    tree: QueueTree,
    *,
    as_bound: bool = False,
    skip_root: bool = False,
) -> bool:
    """Under the maxima of the application's queues, user and group."""
    has_room = not full_queue(size, app, state, skip_root=skip_root)
    return has_room and fits_user(size, app, state, tree, as_bound=as_bound)


def may_be_scheduled(app: App, state: Snapshot, tree: QueueTree) -> bool:
    """Whether neither back-off nor an application limit holds the application back."""
    if app.queue not in state.settings or app.backoff_until_ms > state.now_ms:
        return False
    if app.state != "Accepted":
        return True
    for path in queue_paths(app.queue):
        queue, most = state.queues[path], state.settings[path].max_apps
        if most and app.name not in queue.starting and queue.running + len(queue.starting) >= most:
            return False
    return not any(
        0 < each.max_apps <= len(each.apps) and app.name not in each.apps
        for each in tracked_line(app, state, tree)
    )


def is_considered(app: App, state: Snapshot, tree: QueueTree) -> bool:
    """Whether a cycle comes to the application's asks at all."""
    return is_reachable(app, state) and may_be_scheduled(app, state, tree)


def pending_asks(app: App) -> list[Allocation]:
    return [ask for ask in app.requests.values() if not ask.allocated]


def placeholders_for(ask: Allocation, app: App) -> list[Allocation]:
    """The placeholders, placed or pending, that a real ask may be waiting to replace."""
    if ask.placeholder or not ask.task_group:
        return []
    candidates = [*app.allocations.values(), *pending_asks(app)]
    return [each for each in candidates if each.placeholder and each.task_group == ask.task_group]


def lacks_room_to_start(ask: Allocation, app: App, state: Snapshot, view: View) -> str:
    """If this is a gang's first placeholder, a queue that has no room for the whole gang."""
    is_first = ask.placeholder and not any(each.allocated for each in app.requests.values())
    gang = view.apps[app.name].gang if is_first and app.name in view.apps else None
    return full_queue(gang.size, app, state, skip_root=True) if gang else ""


def is_open(node: Node, ask: Allocation, view: View) -> bool:
    """Whether the ask may go to this node, if the node has room."""
    return (
        node.schedulable
        and ask.required_node in ("", node.name)
        and (not node.reservations or ask.key in node.reservations)
        and not view.refuses(ask.key, node)
        and fits(ask.size, node.capacity)
    )


def free_nodes(ask: Allocation, state: Snapshot, view: View) -> list[Node]:
    """The nodes that would take the ask now, limits aside."""
    nodes = state.nodes.values()
    return [node for node in nodes if fits(ask.size, node.available) and is_open(node, ask, view)]


def nodes_with_room(ask: Allocation, app: App, state: Snapshot, view: View) -> list[Node]:
    """The nodes on which the ask could be placed now."""
    nodes, tree = free_nodes(ask, state, view), view.tree
    allowed = nodes and has_headroom(ask.size, app, state, tree) and may_be_scheduled(app, state, tree)
    return nodes if allowed and not lacks_room_to_start(ask, app, state, view) else []


def waiting_asks(state: Snapshot) -> Iterator[tuple[App, Allocation]]:
    for app in state.apps.values():
        if app.pending and app.queue in state.settings:
            yield from ((app, ask) for ask in app.requests.values() if not ask.allocated)


def is_reachable(app: App, state: Snapshot) -> bool:
    """Whether its queue is still a leaf, and all above it are parents. A reload can change a queue's type."""
    leaf, *parents = [state.settings[path].leaf for path in queue_paths(app.queue)]
    return leaf and not any(parents)
