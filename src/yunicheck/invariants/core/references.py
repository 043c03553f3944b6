"""What one object says of another, the other says too."""

from collections.abc import Iterator

from ...scenario.snapshot import App, Snapshot
from ..mismatch import Mismatch, Subject
from ..registry import always


def is_replacing(app: App, key: str) -> bool:
    """Whether this is the real ask of a replacement that still waits for its confirmation."""
    real = app.requests.get(key)
    placeholder = app.allocations.get(real.partner) if real and real.allocated else None
    return placeholder is not None and placeholder.partner == key


@always("cross-references", reads=("apps", "nodes"))
def allocations_are_on_their_nodes(state: Snapshot) -> Iterator[Mismatch]:
    """An allocation is on exactly the node that it names, and each on a node belongs to a live application."""
    nodes = state.nodes
    for app in state.apps.values():
        for key, allocation in app.allocations.items():
            node = nodes.get(allocation.node)
            if node is None or key not in node.allocations:
                text = f"{app.name} has {key} on {allocation.node or 'no node'}, but it is not there."
                yield Mismatch(Subject("allocation", key), "allocation on its node", "missing", text)
            if allocation.partner and allocation.placeholder:
                yield from _replacement_is_under_way(app, key, allocation.partner)
    for name, node in nodes.items():
        for key, on_node in node.allocations.items():
            if not on_node.app:
                continue
            owner = state.apps.get(on_node.app)
            held = owner and (
                owner.allocations.get(key) or (is_replacing(owner, key) and owner.requests[key])
            )
            if not held or held.node != name:
                problem = "does not have it there" if owner else "is gone"
                text = f"Node {name} holds {key} for {on_node.app}, which {problem}."
                yield Mismatch(Subject("allocation", key), "allocation on its node", "left over", text)


def _replacement_is_under_way(app: App, placeholder: str, key: str) -> Iterator[Mismatch]:
    real = app.requests.get(key)
    pending = real is not None and real.partner == placeholder and not real.allocated
    if pending or key in app.allocations:
        state = "pending" if pending else "placed"
        text = f"{key} is {state}, but is still to replace {placeholder}."
        yield Mismatch(Subject("allocation", key), "allocation", f"{state} and replacing", text)


@always("cross-references", reads=("apps", "queues"))
def applications_are_in_their_queues(state: Snapshot) -> Iterator[Mismatch]:
    """An application is in exactly the queue that it names."""
    listed = {(name, path) for path, queue in state.queues.items() for name in queue.apps}
    named = {(name, app.queue) for name, app in state.apps.items()}
    if listed != named:
        for name, path in sorted(listed ^ named):
            direction = "left over" if (name, path) in listed else "missing"
            text = f"Application {name} is {direction} in {path}."
            yield Mismatch(
                Subject("application", name, path),
                "application in its queue",
                direction,
                text,
                "listed",
                (name, path) in named,
            )


@always("cross-references", reads=("apps", "nodes"))
def reservations_agree(state: Snapshot) -> Iterator[Mismatch]:
    """Application and node agree on each reservation, and its ask exists."""
    by_nodes = [
        (key, app, name) for name, node in state.nodes.items() for key, app in node.reservations.items()
    ]
    by_apps = [
        (key, name, node) for name, app in state.apps.items() for key, node in app.reservations.items()
    ]
    if not by_nodes and not by_apps:
        return
    for key, app, node in sorted({*by_nodes} ^ {*by_apps}):
        knows, lacks = (node, app) if (key, app, node) in by_nodes else (app, node)
        text = f"{knows} has a reservation of {node} for {key}, but {lacks} has none."
        direction = "left over" if knows is node else "missing"
        yield Mismatch(Subject("reservation", key), "reservation on its node", direction, text)
    for key, app, node in by_apps:
        if key not in state.apps[app].requests:
            text = f"{app} keeps {node} reserved for {key}, which is no longer a request."
            yield Mismatch(Subject("reservation", key), "reserved ask", "missing", text)
