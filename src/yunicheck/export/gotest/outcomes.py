"""What was wrong at the end of a run, for the checks that give no one right value.

A correct scheduler could end in several states, so the test only rules out this one.
"""

from collections.abc import Callable, Iterator, Sequence

from ...invariants.mismatch import PARTITION, Mismatch, Subject
from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.snapshot import Tracked
from .facts import Fact, fact, heard
from .literals import literal

Trace = Sequence[Moment]
_MESSAGES_ABOUT = {
    "node": ("node-accepted", "node-rejected"),
    "application": ("app-accepted", "app-rejected", "app-state"),
}


def app_of(key: str, trace: Trace) -> str:
    """The application that it was last sent for. A foreign pod has none."""
    requests = (op for moment in reversed(trace) for op in moment.requests)
    sent = (op for op in requests if isinstance(op, ops.Ask | ops.Foreign) and op.key == key)
    return getattr(next(sent, None), "app", "")


def _count(trace: Trace, kind: str, *details: str) -> Fact:
    messages = (each for moment in trace for each in moment.messages if each.kind == kind)
    return heard(sum({*details} <= {each.app, each.key, each.node, ""} for each in messages), kind, *details)


def _decisions(_: Mismatch, trace: Trace) -> Iterator[Fact]:
    """What the last step did, and that it did no more."""
    last, root = trace[-1], Subject("queue", "root")
    if isinstance(last.op, ops.Reload):
        yield _count(trace, "reloaded")
    elif isinstance(last.op, ops.Scan):
        keys = sorted({each.key for each in last.messages if each.kind == "outstanding"})
        yield from (_count(trace, "outstanding", key) for key in keys)
    else:
        for each in sorted(last.messages, key=lambda each: each.key):
            if each.kind == "placed":
                yield fact(Subject("ask", each.key, app=each.app), "node", each.node)
            elif each.reason == "preempted":
                yield fact(Subject("ask", each.key, app=each.app), "state", "preempted")
        yield fact(root, "pending", last.after.queues["root"].pending)
        yield fact(root, "preempting", last.after.queues["root"].preempting)
        yield fact(PARTITION, "reservation count", last.after.partition.reservations)


def _total(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    if mismatch.sum and mismatch.field:
        actual = mismatch.sum.actual
        yield fact(mismatch.subject, mismatch.field, actual["count"] if "count" in mismatch.field else actual)
        # After another decision, the same total may be right.
        if isinstance(trace[-1].op, ops.Schedule):
            told = {(each.kind, each.key) for each in trace[-1].messages if each.key}
            yield from (_count(trace, kind, key) for kind, key in sorted(told))


def _messages(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    kinds = _MESSAGES_ABOUT.get(mismatch.subject.kind, ("placed", "released", "ask-rejected"))
    yield from (_count(trace, kind, mismatch.subject.name) for kind in kinds)


def _whereabouts(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    """Where the applications and the nodes have a key."""
    key, state = mismatch.subject.name, trace[-1].after
    named = set()
    if app := state.apps.get(app_of(key, trace)):
        subject, ask = Subject("application", app.name), app.requests.get(key)
        owner = f"findApp({literal(app.name)})"
        request = f"{owner}.GetAllocationAsk({literal(key)})"
        yield Fact(key, f"{request} != nil", ask is not None, owner)
        if ask:
            yield Fact(key, f"{request}.IsAllocated()", ask.allocated)
        yield fact(subject, "allocation count", len(app.allocations))
        yield fact(subject, "reservation count", len(app.reservations))
        named = {ask and ask.node, app.reservations.get(key)}
    for node in state.nodes.values():
        if node.name in named or key in node.allocations or key in node.reservations:
            owner = f"partition.GetNode({literal(node.name)})"
            yield Fact(key, f"{owner}.GetAllocation({literal(key)}) != nil", key in node.allocations, owner)
            yield Fact(key, f"{owner}.IsReserved()", bool(node.reservations))


def _disagreement(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    yield from _messages(mismatch, trace)
    yield from _whereabouts(mismatch, trace)


def _ended(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    app = trace[-1].after.ended[mismatch.subject.name]
    yield fact(mismatch.subject, "state", app.state)
    yield fact(mismatch.subject, "live queue", "")
    yield fact(mismatch.subject, "pending", app.pending)
    yield fact(mismatch.subject, "allocation count", len(app.allocations))
    yield fact(mismatch.subject, "reservation count", len(app.reservations))


def _sorted(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    yield fact(mismatch.subject, "sorted", trace[-1].after.apps[mismatch.subject.name].sorted)


def _settings(mismatch: Mismatch, trace: Trace) -> Iterator[Fact]:
    subject, before, state = mismatch.subject, trace[-1].before, trace[-1].after
    if subject.kind in ("user", "group"):
        tracker = (state.users if subject.kind == "user" else state.groups).get(subject.name)
        tracked = tracker.queues.get(subject.queue, Tracked()) if tracker else Tracked()
        yield fact(subject, "maximum", tracked.max)
        yield fact(subject, "application limit", tracked.max_apps)
        return
    path = subject.name
    old, new = (each.settings.get(path) if path else each.partition for each in (before, state))
    if new is None:
        yield fact(subject, "state", "absent")
        return
    changed = (name for name in new.__struct_fields__ if getattr(new, name) != getattr(old, name, None))
    for name in [mismatch.setting] if mismatch.setting else list(changed)[:1]:
        yield fact(subject, name, getattr(new, name))


def _locked(mismatch: Mismatch, _: Trace) -> Iterator[Fact]:
    kind, name = mismatch.subject.kind, literal(mismatch.subject.name)
    if kind in ("application", "queue", "node"):
        yield Fact("lock", f"isLocked(partition.Get{kind.title()}({name}))", True)
    elif kind == "partition":
        yield Fact("lock", "isLocked(partition)", True)


_CHECKS = {
    _decisions: "placements_fit outstanding_requests_fit an_ask_that_fits_is_placed preemption_is_useful "
    "no_victim_could_be_spared guarantees_are_kept pinned_ask_gets_victims eligible_ask_gets_victims "
    "victims_are_taken_within_an_hour invalid_reload_is_rejected forbidden_configuration_is_rejected "
    "no_ask_is_reported_twice",
    _total: "queue_totals tracker_usage task_group_counts",
    _messages: "messages_make_sense no_second_release stops_are_confirmed registration_is_answered_once admission "
    "transitions_follow_the_table a_valid_ask_is_taken",
    _whereabouts: "allocations_are_on_their_nodes reservations_agree",
    _disagreement: "both_sides_agree",
    _ended: "ended_holds_nothing",
    _sorted: "sorted_requests",
    _settings: "queues_are_as_if_fresh limits_are_as_configured rejected_reload_changes_nothing "
    "rejected_reload_keeps_limits",
    _locked: "no_lock_across_rm",
}
OUTCOMES: dict[str, Callable[[Mismatch, Trace], Iterator[Fact]]] = {
    check: outcome for outcome, checks in _CHECKS.items() for check in checks.split()
}
"""By the name of the check. Facts that do not show its fault would make a test that no fix could pass."""
