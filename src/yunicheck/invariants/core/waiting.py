"""Why an ask waits, with the numbers. It puts into words what `headroom.py` decides."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...rm.view import View
from ...scenario.quantities import show_resources
from ...scenario.resources import Resources, add, fits, subtract, within
from ...scenario.snapshot import Allocation, App, Node, Snapshot, Tracked, queue_paths
from .headroom import free_nodes, is_reachable, placeholders_for, tracked_line
from .preemption_laws import OF_HIGHER_PRIORITY, objection
from .preemptions import allocations_in, fence_of, is_staying, usage_after_preemption
from .trackers import group_of

Kind = Literal[
    "queue limit", "user limit", "group limit", "application limit", "back-off", "gang", "reservation",
    "predicates", "room", "node", "queue", "busy",
]  # fmt: skip
# A cluster may have a thousand nodes, all full.
_SHOWN_OF_A_KIND = 3
PREDICATES, _FULL = "the predicates", "full nodes"
# The core skips such an ask before it comes to preemption.
_SKIPPED_FOR = ("user limit", "group limit", "application limit", "back-off")
_REQUIRES_ITS_NODE, _GUARANTEED = "requires its node", "guaranteed"
_WHY_SPARED = {
    OF_HIGHER_PRIORITY: "it has a lower priority than {keys}",
    "preemption is disabled": "preemption is disabled for {keys}",
    "the ask may not preempt": "it may not preempt",
    "in the same queue": "it is in the same queue as {keys}",
    "outside the fence": "the preemption fence at {fence} keeps it from {keys}",
    "for a queue that has its guarantee": "{queue} has no guaranteed resources left to claim",
    _REQUIRES_ITS_NODE: "a pod that requires its node is never a victim ({keys})",
    _GUARANTEED: "taking {keys} would leave a queue under its guarantee",
}


class Obstacle(Struct, frozen=True):
    kind: Kind
    text: str
    """A clause, in which "it" is the ask."""
    cause: str
    """A few words without amounts, which are the same for all asks that it holds back."""


class Waiting(Struct, frozen=True):
    key: str
    size: Resources
    obstacles: tuple[Obstacle, ...]
    """Empty if nothing holds it back. Those of nodes and placeholders are given only if none will do."""
    place: str = ""
    """A node or a placeholder that would take it, limits aside."""

    @property
    def causes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.cause for each in self.obstacles))

    def __str__(self) -> str:
        ask = f"{self.key} ({show_resources(self.size)})"
        if not self.obstacles:
            return f"Nothing holds {ask} back: it fits {self.place} and all its limits."
        clauses = []
        for kind in dict.fromkeys(each.kind for each in self.obstacles):
            texts = [each.text for each in self.obstacles if each.kind == kind]
            more = len(texts) - _SHOWN_OF_A_KIND
            clauses += [*texts[:_SHOWN_OF_A_KIND], *[f"{more:,} more like that"] * (more > 0)]
        return f"{ask} waits: {'; '.join(clauses)}."


def why_waiting(ask: Allocation, app: App, state: Snapshot, view: View) -> Waiting:
    """For an ask of `unplaced_asks`. The view gives only the predicates, and limits that have no tracker yet."""
    if ask.allocated:
        text = f"it replaces {ask.partner} once the RM confirms that placeholder's release"
        return Waiting(ask.key, ask.size, (Obstacle("gang", text, "a replacement under way"),))
    # A replacement takes room that is already charged, so no limit applies to it.
    if placeholders := placeholders_for(ask, app):
        place, obstacles = _among_placeholders(ask, placeholders, state, view)
    else:
        place, of_nodes = _among_nodes(ask, state, view)
        limits = _limits(ask, app, state, view, has_room=bool(place))
        obstacles = [*_back_off(app, state), *limits, *of_nodes]
    if not is_reachable(app, state):
        text = f"{app.queue} is no longer a leaf beneath parent queues"
        obstacles.append(Obstacle("queue", text, f"the changed type of {app.queue}"))
    if state.waiting:
        cause = "a goroutine is paused" if state.paused else "the RM has not answered a callback"
        obstacles.append(
            Obstacle("busy", f"the core is half-way through something, since {cause}", "a busy core")
        )
    return Waiting(ask.key, ask.size, tuple(obstacles), place)


def unplaced_asks(state: Snapshot) -> Iterator[tuple[App, Allocation]]:
    """Those that are pending, or half-way through replacing a placeholder."""
    for app in state.apps.values():
        for ask in app.requests.values() if app.queue in state.settings else ():
            # A placeholder that has been replaced may stay among the requests, still linked.
            if not ask.allocated or (ask.partner in app.allocations and not ask.placeholder):
                yield app, ask


def tell_why(asks: Sequence[tuple[App, Allocation]], state: Snapshot, view: View, most: int) -> list[str]:
    """Why each of the first `most` asks waits, and a sentence that counts the rest."""
    told = []
    for app, ask in asks[:most]:
        why = why_waiting(ask, app, state, view)
        told.append(" ".join([str(why), *why_no_preemption(why, ask, app, state)]))
    return told + [f"Asks that also wait: {len(asks) - most:,}."] * (len(asks) > most)


def why_no_preemption(why: Waiting, ask: Allocation, app: App, state: Snapshot) -> list[str]:
    """One sentence, or none if the ask lacks no room that a victim could free."""
    if not any(each.cause == _FULL or each.kind == "queue limit" for each in why.obstacles):
        return []
    if ask.triggered:
        return ["It has already triggered preemption, which an ask does only once."]
    if limit := next((each for each in why.obstacles if each.kind in _SKIPPED_FOR), None):
        return [f"Preemption is not tried while {limit.cause} holds it back."]
    due_ms = ask.created_ms + state.settings[app.queue].preemption_delay_ms
    # Assume that the delay has passed, so that the lasting reasons come first.
    spared = _by_objection(ask, app, replace(state, now_ms=max(state.now_ms, due_ms)))
    allowed = spared.pop(None, [])
    places = {"fence": fence_of(app, state), "queue": app.queue}
    reasons = [
        _WHY_SPARED.get(reason, reason).format(keys=_some(held), **places)
        for reason, held in spared.items()
        if reason
    ]
    if allowed and not _frees_a_node(ask, allowed, state):
        reasons.insert(0, f"taking {_some(allowed)} would not free enough on any one node")
    elif allowed and state.now_ms < due_ms and not ask.required_node:
        reasons = [f"its preemption delay ends in {(due_ms - state.now_ms) / 1000:,.10g} s"]
    elif allowed:
        return [f"Nothing has been preempted for it yet, although no rule protects {_some(allowed)}."]
    return [f"Nothing was preempted for it: {'; '.join(reasons) or 'there is no allocation to take'}."]


def _by_objection(ask: Allocation, app: App, state: Snapshot) -> dict[str | None, list[Allocation]]:
    """The allocations, by why the ask may not preempt them. None has those that it may."""
    found: dict[str | None, list[Allocation]] = {}
    # A large cluster has many allocations, and few sorts of them.
    known: dict[object, str | None] = {}
    for owner, each in allocations_in(state):
        if owner.queue in state.settings and is_staying(each) and ask.required_node in ("", each.node):
            sort = (owner.queue, each.priority, bool(each.required_node), *each.size.items())
            if sort not in known:
                known[sort] = _why_spared(app, ask, owner, each, state)
            found.setdefault(known[sort], []).append(each)
    return found


def _why_spared(app: App, ask: Allocation, owner: App, held: Allocation, state: Snapshot) -> str | None:
    """Adds the two rules that `objection` leaves out. An ask that requires its node ignores guarantees."""
    if reason := objection(app, ask, owner, held, state) or (held.required_node and _REQUIRES_ITS_NODE):
        return reason
    for path in () if ask.required_node else set(queue_paths(owner.queue)) - set(queue_paths(app.queue)):
        left = subtract(usage_after_preemption(path, state), held.size)
        if any(left.get(kind, 0) < state.settings[path].guaranteed.get(kind, 0) for kind in held.size):
            return _GUARANTEED
    return None


def _frees_a_node(ask: Allocation, victims: Sequence[Allocation], state: Snapshot) -> bool:
    room = {name: node.available for name, node in state.nodes.items() if ask.required_node in ("", name)}
    for each in victims:
        room[each.node] = add(room.get(each.node, {}), each.size)
    return any(fits(ask.size, each) for each in room.values())


def _some(held: Sequence[Allocation]) -> str:
    more = len(held) - _SHOWN_OF_A_KIND
    return ", ".join(each.key for each in held[:_SHOWN_OF_A_KIND]) + f" and {more:,} more" * (more > 0)


def _only(amounts: Resources, kinds: Sequence[str]) -> str:
    return show_resources({kind: amounts.get(kind, 0) for kind in kinds})


def _quotas(
    ask: Allocation, app: App, state: Snapshot, view: View
) -> Iterator[tuple[Kind, str, Tracked, int]]:
    """Each queue, user and group above the application, with the number of applications that it counts."""
    paths = queue_paths(app.queue)
    for path in paths:
        queue, settings = state.queues[path], state.settings[path]
        quota = Tracked(queue.allocated, queue.starting, settings.max, settings.max_apps)
        yield "queue limit", f"queue {path}", quota, queue.running + len(queue.starting)
    group = group_of(app, state) or view.tree.group_for(app.groups, app.queue)
    owners: list[tuple[Kind, str]] = [("user limit", f"user {app.user}"), ("group limit", f"group {group}")]
    # A cycle binds the application to its group before it tries an ask. If it did not, no group limit applies.
    line = tracked_line(app, state, view.tree, as_bound=ask.tried)
    for (path, (kind, owner)), tracked in zip(product(paths, owners), line, strict=True):
        yield kind, f"{owner} in {path}", tracked, len(tracked.apps)


def _back_off(app: App, state: Snapshot) -> Iterator[Obstacle]:
    if app.backoff_until_ms > state.now_ms:
        left_s = (app.backoff_until_ms - state.now_ms) / 1000
        threshold = state.settings[app.queue].backoff_asks
        why = f"the threshold of unschedulable asks in {app.queue} is {threshold}"
        yield Obstacle("back-off", f"{app.name} backs off for another {left_s:,.10g} s ({why})", "back-off")


def _limits(ask: Allocation, app: App, state: Snapshot, view: View, *, has_room: bool) -> Iterator[Obstacle]:
    quotas = list(_quotas(ask, app, state, view))
    for _, name, quota, running in quotas if app.state == "Accepted" else ():
        if app.name not in quota.apps and 0 < quota.max_apps <= running:
            text = (
                f"{app.name} may not start, as {name} runs {running} of at most {quota.max_apps} applications"
            )
            yield Obstacle("application limit", text, f"the application limit of {name}")
    for kind, name, quota, _ in quotas:
        short = [
            each for each, amount in ask.size.items() if not within({each: amount}, quota.max, quota.usage)
        ]
        # Root's maximum is the sum of the nodes, and would only repeat that they are full.
        if short and (has_room or name != "queue root"):
            text = f"{name} uses {_only(quota.usage, short)} of at most {_only(quota.max, short)}"
            yield Obstacle(kind, text, f"the maximum of {name}")


def _among_nodes(ask: Allocation, state: Snapshot, view: View) -> tuple[str, list[Obstacle]]:
    if free := free_nodes(ask, state, view):
        return min(node.name for node in free), []
    nodes = [state.nodes[name] for name in sorted(state.nodes) if ask.required_node in ("", name)]
    obstacles = [each for node in nodes for each in _of_a_node(ask, node, state, view)]
    if ask.required_node:
        missing = "" if nodes else ", which is not registered"
        return "", [
            Obstacle("node", f"it requires {ask.required_node}{missing}", "a required node"),
            *obstacles,
        ]
    return "", obstacles or [Obstacle("node", "there is no node", "no nodes")]


def _of_a_node(ask: Allocation, node: Node, state: Snapshot, view: View) -> Iterator[Obstacle]:
    def lacking(room: Resources) -> list[str]:
        return [kind for kind, amount in ask.size.items() if not fits({kind: amount}, room)]

    if not node.schedulable:
        yield Obstacle("node", f"{node.name} is drained", "drained nodes")
    if short := lacking(node.capacity):
        text = f"{node.name} is too small, with a capacity of {_only(node.capacity, short)}"
        yield Obstacle("room", text, "nodes that are too small")
    elif short := lacking(node.available):
        own = ", which it has reserved," * (ask.key in node.reservations)
        victims = ", ".join(_victims_on(node, state))
        soon = victims and f" until the RM confirms the preemption of {victims}"
        yield Obstacle("room", f"{node.name}{own} has {_only(node.available, short)} free{soon}", _FULL)
    if node.reservations and ask.key not in node.reservations:
        yield Obstacle(
            "reservation", f"{node.name} is reserved for {', '.join(node.reservations)}", "reserved nodes"
        )
    # A real shim's predicates also refuse for lack of room.
    if view.refuses(ask.key, node) and not (short and view.history):
        yield Obstacle("predicates", f"the predicates refuse it on {node.name}", PREDICATES)


def _victims_on(node: Node, state: Snapshot) -> Iterator[str]:
    for key, held in node.allocations.items():
        app = state.apps.get(held.app)
        if app and key in app.allocations and app.allocations[key].preempted:
            yield key


def _among_placeholders(
    ask: Allocation, placeholders: Sequence[Allocation], state: Snapshot, view: View
) -> tuple[str, list[Obstacle]]:
    obstacles = []
    for each in placeholders:
        name, node = f"its gang's placeholder {each.key}", state.nodes.get(each.node)
        if not each.allocated:
            obstacles.append(Obstacle("gang", f"{name} is not placed yet", "a pending placeholder"))
        elif not is_staying(each):
            obstacles.append(Obstacle("gang", f"{name} is being released", "a placeholder that is leaving"))
        elif not fits(ask.size, each.size):
            text = f"{name} has only {show_resources(each.size)}"
            obstacles.append(Obstacle("gang", text, "a placeholder that is too small"))
        elif node and view.refuses(ask.key, node):
            # The core then releases the placeholder, and places the ask on another node.
            if others := free_nodes(ask, state, view):
                return f"{others[0].name}, in place of {name},", []
            text = f"the predicates refuse it on {node.name}, where {name} is, and no other node takes it"
            obstacles.append(Obstacle("predicates", text, PREDICATES))
        else:
            return name, []
    return "", obstacles
