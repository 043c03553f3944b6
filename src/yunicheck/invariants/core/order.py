"""Of the asks that a cycle could have placed, it serves the one that the sorting policies put first."""

from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.snapshot import Allocation, App, Snapshot
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_cycle, each_step
from . import policies
from .headroom import free_nodes, is_reachable, nodes_with_room, pending_asks, placeholders_for

AGAINST_PRIORITY = "served against priority"
Reason = tuple[str, str]
"""The rule, for the signature, and how it applies here."""


_AS_SENT = (
    "priority",
    "placeholder",
    "task_group",
    "required_node",
    "originator",
    "may_preempt",
    "preemptible",
)


@each_step("order", on=(ops.AddApp, ops.Ask, ops.Recover), needs="policies", contained=True, any_step=True)
def records_are_as_sent(step: Transition) -> Iterator[Mismatch]:
    """The core records an ask with the priority, flags and age that the RM sent. It records an application as
    created at its submission or, if that is earlier, when its oldest pod was.

    The sorting policies go by these records.
    """
    op, now_ms = step.op, step.after.now_ms
    if step.before.waiting or not isinstance(op, ops.AddApp | ops.Ask) or op.app not in step.after.apps:
        return
    app, earlier = step.after.apps[op.app], step.before.apps.get(op.app)
    latest = earliest = earlier.created_ms if earlier else now_ms
    if earlier and isinstance(op, ops.Ask) and (ask := app.requests.get(op.key)):
        earliest = min(earliest, ask.created_ms)
        sent = {name: getattr(op, name) for name in _AS_SENT}
        # A real shim gives the time of its own pod.
        sent |= {} if step.rm.history else {"created_ms": op.created_ms(now_ms)}
        for name, value in () if ask.key in earlier.requests else sent.items():
            if getattr(ask, name) != value:
                label = f"ask {name.removesuffix('_ms').replace('_', ' ')}"
                text = f"{op.key} was sent with {name} {value}, but is recorded with {getattr(ask, name)}."
                subject, right = Subject("ask", op.key), None if name == "created_ms" else value
                yield Mismatch(subject, label, "not as sent", text, "setting", right, setting=name)
    if not earliest <= app.created_ms <= latest:
        text = f"{app.name} has the creation time {app.created_ms} ms, which fits neither its submission nor its pods."
        yield Mismatch(Subject("application", app.name), "application age", "not as sent", text)


def served_in(step: Transition) -> tuple[App, Allocation, str] | None:
    """The ask that the cycle placed or made a reservation for, as it was before, and its node if placed."""
    before, after = step.before, step.after
    if before.waiting or before.apps is after.apps:
        return None
    placed = {each.key: each.node for each in step.messages if each.kind == "placed"}
    for name, app in after.apps.items():
        earlier = before.apps.get(name)
        if earlier and earlier is not app and earlier.queue in before.settings:
            for key in (*placed, *(key for key in app.reservations if key not in earlier.reservations)):
                if key in earlier.requests:
                    return earlier, earlier.requests[key], placed.get(key, "")
    return None


@each_cycle("order")
def the_first_is_served(step: Transition) -> Iterator[Mismatch]:
    """A cycle serves the ask that comes first among those that it could place. Queues go by priority and share,
    applications by priority and then age or usage, and asks by priority. An ask with a reservation, or one that
    replaces a placeholder, may go ahead of that order.
    """
    served, state = served_in(step), step.before
    if served is None or served[1].key in served[0].reservations:
        return
    app, ask, node = served
    for other in state.apps.values():
        if not other.pending or other.queue not in state.settings:
            continue
        reason = None if other is app else comes_first(other, app, state)
        for rival in pending_asks(other) if reason or other is app else ():
            if (reason or rival.priority > ask.priority) and could_be_placed(rival, other, step):
                rule, how = reason or ("priority", f"has priority {rival.priority} against {ask.priority}")
                kind = "ask" if other is app else "application" if other.queue == app.queue else "queue"
                text = f"{ask.key} was served although {rival.key} could have been placed, and {how}."
                subject = Subject("ask", ask.key, other.queue, app.name)
                wrong = Not("placed" if node else "reserved")
                yield Mismatch(subject, kind, f"served against {rule}", text, "state", wrong)
                return


def could_be_placed(ask: Allocation, app: App, step: Transition) -> bool:
    state = step.before
    backs_off = step.after.apps.get(app.name, app).backoff_until_ms > state.now_ms
    return (
        not (placeholders_for(ask, app) or backs_off)
        and is_reachable(app, state)
        and bool(nodes_with_room(ask, app, state, step.rm))
    )


def comes_first(one: App, other: App, state: Snapshot) -> Reason | None:
    if one.queue == other.queue:
        return _within_a_leaf(one, other, state)
    if not policies.are_apart(one.queue, other.queue) or not other.pending:
        return None
    parent, ours, theirs = policies.parting(one.queue, other.queue)
    if state.settings[parent].sort_by_priority:
        high, low = policies.queue_priority(ours, state), policies.queue_priority(theirs, state)
        if high != low:
            how = f"{ours} has priority {high} against {low} of {theirs}"
            return ("priority", how) if high > low else None
    small, large = policies.share(ours, state), policies.share(theirs, state)
    how = f"{ours} has a share of {small:.3g} against {large:.3g} of {theirs}"
    return ("fair share", how) if policies.is_less(small, large) else None


def _within_a_leaf(one: App, other: App, state: Snapshot) -> Reason | None:
    leaf = state.settings[one.queue]
    high, low = policies.app_priority(one), policies.app_priority(other)
    if leaf.sort_by_priority and high != low:
        return ("priority", f"{one.name} has priority {high} against {low}") if high > low else None
    if leaf.sort_policy == "fair":
        how = f"{one.name} uses less than {other.name}"
        return ("fair usage", how) if policies.uses_less(one, other) else None
    return ("FIFO", f"{one.name} is older than {other.name}") if one.created_ms < other.created_ms else None


@each_cycle("order")
def the_first_node_is_chosen(step: Transition) -> Iterator[Mismatch]:
    """An ask goes to the node that it has reserved, or else to the emptiest that can take it (with bin packing,
    the fullest), by the resource weights. It reserves no node while one can take it.
    """
    served, state, tree = served_in(step), step.before, step.rm.tree
    if served is None:
        return
    app, ask, name = served
    if not name and (room := nodes_with_room(ask, app, state, step.rm)):
        text = f"{ask.key} made a reservation although it could have been placed on {room[0].name}."
        yield Mismatch(
            Subject("ask", ask.key), "ask that fits a node", "only reserved", text, "state", "placed"
        )
    if name not in state.nodes or app.reservations.get(ask.key) == name:
        return
    for node in free_nodes(ask, state, step.rm):
        if policies.prefers(node, state.nodes[name], tree):
            chosen, other = (f"{policies.utilisation(each, tree):.0%}" for each in (state.nodes[name], node))
            rule = "bin packing" if policies.packs(tree) else "the fair policy"
            text = f"{ask.key} went to {name} ({chosen} full), but {rule} prefers {node.name} ({other})."
            subject = Subject("allocation", ask.key)
            yield Mismatch(subject, "node", f"chosen against {rule}", text, "node", Not(name))
            return
