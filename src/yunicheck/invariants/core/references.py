"""Objects that refer to each other agree: allocations and nodes, applications and queues, and reservations."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from ...scenario.snapshot import Allocation, App, Snapshot
from ...scenario.tables import LARGE, additive, among, differing
from ..mismatch import Mismatch, Subject
from ..registry import always
from .shortcuts import busy_apps, busy_nodes, shortcut


def is_replacing(app: App, key: str) -> bool:
    """Whether this is the real ask of a replacement that still waits for its confirmation."""
    real = app.requests.get(key)
    placeholder = app.allocations.get(real.partner) if real and real.allocated else None
    return placeholder is not None and placeholder.partner == key


def changed_keys(old: App | None, new: App | None) -> Iterator[str]:
    """The keys that changed, and their partners, since the two sides of a replacement are checked together."""
    for table in ("requests", "allocations"):
        was, now = (getattr(app, table, {}) for app in (old, new))
        for key in differing(was, now):
            yield key
            yield from (each[key].partner for each in (was, now) if key in each)


@additive
def _partnered(allocations: Collection[Allocation]) -> dict[str, int]:
    return {each.key: 1 for each in allocations if each.partner}


def _holds_many(state: Snapshot) -> bool:
    return len(state.apps) > LARGE or any(len(app.allocations) > LARGE for app in state.apps.values())


def _stay_on_their_nodes(old: Snapshot, new: Snapshot) -> bool:
    keys: set[str] = set()
    for name in differing(old.apps, new.apps):
        keys.update(changed_keys(old.apps.get(name), new.apps.get(name)))
        keys.update(_partnered(getattr(new.apps.get(name), "allocations", {})))
    for name in differing(old.nodes, new.nodes):
        keys.update(differing(*(getattr(each.nodes.get(name), "allocations", {}) for each in (old, new))))
    return not any(_misplaced(new, lambda table: among(table, keys)))


@always("cross-references", reads=("apps", "nodes"))
@shortcut(_holds_many, _stay_on_their_nodes)
def allocations_are_on_their_nodes(state: Snapshot) -> Iterator[Mismatch]:
    """An allocation is on exactly the node that it names, and each allocation on a node has a live application."""
    return _misplaced(state, iter)


def _misplaced(state: Snapshot, keys_in: Callable[[dict[str, Any]], Iterable[str]]) -> Iterator[Mismatch]:
    nodes = state.nodes
    for app in busy_apps(state.apps).values():
        for key in keys_in(app.allocations):
            allocation = app.allocations[key]
            node = nodes.get(allocation.node)
            if node is None or key not in node.allocations:
                text = f"{app.name} has {key} on {allocation.node or 'no node'}, but it is not there."
                yield Mismatch(Subject("allocation", key), "allocation on its node", "missing", text)
            if allocation.placeholder and (partner := allocation.partner):
                real = app.requests.get(partner)
                pending = real and real.partner == key and not real.allocated
                if pending or partner in app.allocations:
                    status, subject = "pending" if pending else "placed", Subject("allocation", partner)
                    text = f"{partner} is {status}, but is still to replace {key}."
                    yield Mismatch(subject, "allocation", f"{status} and replacing", text)
    for name, node in busy_nodes(nodes).items():
        for key in keys_in(node.allocations):
            if not (on_node := node.allocations[key]).app:
                continue
            owner = state.apps.get(on_node.app)
            held = owner and (
                owner.allocations.get(key) or (is_replacing(owner, key) and owner.requests[key])
            )
            if not held or held.node != name:
                problem = "does not have it there" if owner else "is gone"
                text = f"Node {name} holds {key} for {on_node.app}, which {problem}."
                yield Mismatch(Subject("allocation", key), "allocation on its node", "left over", text)


def _stay_in_their_queues(old: Snapshot, new: Snapshot) -> bool:
    """Whether the lists gained and lost just the applications that came and went."""
    moved: set[tuple[str, str]] = set()
    for name in differing(old.apps, new.apps):
        for each in (old, new):
            moved ^= {(name, each.apps[name].queue)} if name in each.apps else set()
    for path in differing(old.queues, new.queues):
        was, now = (getattr(each.queues.get(path), "apps", ()) for each in (old, new))
        moved ^= {(name, path) for name in (set(was).symmetric_difference(now) if was is not now else ())}
    return not moved


@always("cross-references", reads=("apps", "queues"))
@shortcut(lambda state: len(state.apps) > LARGE, _stay_in_their_queues)
def applications_are_in_their_queues(state: Snapshot) -> Iterator[Mismatch]:
    """An application is in exactly the queue that it names."""
    listed = {(name, path) for path, queue in state.queues.items() for name in queue.apps}
    named = {(name, app.queue) for name, app in state.apps.items()}
    for name, path in sorted(listed ^ named):
        subject, belongs = Subject("application", name, path), (name, path) in named
        direction = "missing" if belongs else "left over"
        text = f"Application {name} is {direction} in {path}."
        yield Mismatch(subject, "application in its queue", direction, text, "listed", belongs)


@always("cross-references", reads=("apps", "nodes"))
def reservations_agree(state: Snapshot) -> Iterator[Mismatch]:
    """Application and node agree on each reservation, and its ask exists."""
    by_nodes = [
        (key, app, name)
        for name, node in busy_nodes(state.nodes).items()
        for key, app in node.reservations.items()
    ]
    by_apps = [
        (key, name, node)
        for name, app in busy_apps(state.apps).items()
        for key, node in app.reservations.items()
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
