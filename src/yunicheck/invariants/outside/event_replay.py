"""Applying a step's events to the state before it gives the state after it.

A state is taken as a set of facts, each of which some event announces. The sources are YuniKorn's pages
event_system and historical_usage_tracking: a SET has the new value, and an ADD or a REMOVE the difference.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.config import WILDCARD, QueueTree
from ...scenario.events import Event
from ...scenario.quantities import show_resources
from ...scenario.resources import add, pruned, subtract
from ...scenario.snapshot import Snapshot, queue_paths
from ...scenario.tables import differing
from ..mismatch import Kind, Mismatch, Subject
from ..registry import Transition, inspected
from .inspection import Inspection, cause

Fact = tuple[str, str, str]
"""Its kind, its object and a reference, as in ("allocation", application, key)."""
Facts = dict[Fact, object]
"""None stands for a fact that does not hold."""

_OWNERS: dict[str, Kind] = {
    "application": "application", "ask": "application", "allocation": "application",
    "node": "node", "node state": "node", "node allocation": "node", "reservation": "node",
    "queue": "queue", "queue application": "queue", "maximum": "queue", "guarantee": "queue", "queue type": "queue",
    "user usage": "user", "group usage": "group", "group link": "group", "user limit": "user", "group limit": "group",
}  # fmt: skip
_ITEMS = {
    "APP_ALLOC": "allocation", "ALLOC_CANCEL": "allocation", "ALLOC_PREEMPT": "allocation",
    "ALLOC_TIMEOUT": "allocation", "ALLOC_REPLACED": "allocation", "ALLOC_NODEREMOVED": "allocation",
    "APP_REQUEST": "ask", "REQUEST_CANCEL": "ask", "REQUEST_TIMEOUT": "ask",
    "NODE_ALLOC": "node allocation", "NODE_RESERVATION": "reservation", "QUEUE_APP": "queue application",
    "UG_APP_LINK": "group link", "UG_USER_LIMIT": "user limit", "UG_GROUP_LIMIT": "group limit",
}  # fmt: skip
_SIZED = ("ask", "allocation", "node allocation")
_SETTINGS = {"NODE_CAPACITY": "node", "QUEUE_MAX": "maximum", "QUEUE_GUARANTEED": "guarantee"}
_SWITCHES = {"NODE_SCHEDULABLE": "node state", "QUEUE_TYPE": "queue type"}
_USAGE = {"UG_USER_RESOURCE": "user usage", "UG_GROUP_RESOURCE": "group usage"}
_PARTS = {
    "APP": ("application", "ask"),
    "NODE": ("node", "node state", "node allocation", "reservation"),
    "QUEUE": ("queue", "maximum", "guarantee", "queue type"),
}
_STATES = ("ACCEPTED", "RUNNING", "COMPLETING", "COMPLETED", "FAILING", "FAILED", "RESUMING")
_BY_REASON = {"timeout": "ALLOC_TIMEOUT", "preempted": "ALLOC_PREEMPT", "replaced": "ALLOC_REPLACED"}


def steps_with_events(look: Inspection) -> Iterator[tuple[Transition, Sequence[Event]]]:
    """Yields nothing if events may be missing from the log, or may be those of another partition."""
    log = look.outside.event_log()
    if not log.lost and all(look.tracking) and len(look.rm.config["partitions"]) == 1:
        for step, first, end in zip(look.life, (0, *log.marks), log.marks, strict=False):
            yield step, log.events[first:end]


@inspected("events", warning=True)
def events_rebuild_the_state(look: Inspection) -> Iterator[Mismatch]:
    """Replaying the events gives the applications, asks, allocations, nodes, reservations and queues, and the usage
    and limits of users and groups. None is missing or doubled, and none is removed before it is added.
    """
    facts: Facts = {}
    last = None
    for step, events in steps_with_events(look):
        if step.after.waiting:
            continue
        changes, last = _changes(last, step), step
        # Requests that were queued are all handled at once, so their events belong to no one step.
        if (changes or events) and (not step.before.waiting or type(step.op) is ops.Restart):
            listener = _Listener(facts)
            for event in events:
                listener.hear(event)
            found = [*listener.faults, *listener.differences(changes, step)]
            # One omission shows in several places. Root's maximum has a source of its own.
            for each in {each.label == "root maximum": each for each in reversed(found)}.values():
                yield replace(each, after=cause(step))
        facts |= changes


class _Listener:
    """Applies one step's events to the facts that held before it."""

    def __init__(self, before: Facts) -> None:
        self._before, self.faults = before, list[Mismatch]()
        self._heard: Facts = {}
        self._namesakes: dict[str, object] = {}

    def _get(self, fact: Fact) -> Any:
        return self._heard.get(fact, self._before.get(fact))

    def hear(self, event: Event) -> None:
        kind, change, detail = event.words
        name, heard = event.object, self._heard
        if (item := _ITEMS.get(detail)) and change != "NONE":
            self._item((item, name, event.reference), change, event)
        elif detail in _SETTINGS:
            heard[_SETTINGS[detail], name, ""] = event.size
        elif detail in _SWITCHES:
            heard[_SWITCHES[detail], name, ""] = event.message.endswith("true")
        elif detail in _USAGE:
            for fact in ((_USAGE[detail], name, path) for path in queue_paths(event.reference)):
                usage = (add if change == "ADD" else subtract)(self._get(fact) or {}, event.size)
                heard[fact] = usage or None
        elif kind == "APP" and detail == "APP_REJECT":
            heard["application", name, ""] = self._namesakes.pop(name, None)
        elif kind == "APP" and change == "SET":
            # One that has been removed may still go through its states.
            if detail[4:] in _STATES and self._get(("application", name, "")):
                heard["application", name, ""] = detail[4:].title()
        elif kind in _PARTS and change == "ADD":
            self._arrival((_PARTS[kind][0], name, ""), event)
        elif kind in _PARTS and change == "REMOVE":
            self._expect((_PARTS[kind][0], name, ""), there=True, event=event)
            known = self._before | heard
            heard |= {fact: None for fact in known if fact[1] == name and fact[0] in _PARTS[kind]}

    def _arrival(self, fact: Fact, event: Event) -> None:
        if fact[0] == "application" and (state := self._get(fact)):
            # Its rejection should follow.
            self._namesakes[event.object] = state
        else:
            self._expect(fact, there=False, event=event)
        values = {"application": "New", "node": event.size, "queue": event.words[2] != "QUEUE_DYNAMIC"}
        self._heard[fact] = values[fact[0]]

    def _item(self, fact: Fact, change: str, event: Event) -> None:
        if change == "REMOVE":
            # These may be gone already: asks go with their application, and a limit may be a wildcard's.
            if fact[0] not in ("ask", "user limit", "group limit", "group link"):
                self._expect(fact, there=True, event=event)
            if fact[0] in _SIZED and self._get(fact) not in (None, event.size):
                text = f"The event {event} has another size."
                self.faults.append(_mismatch(fact, "removed with another size", text))
            self._heard[fact] = None
        else:
            if change == "ADD":
                self._expect(fact, there=False, event=event)
            self._heard[fact] = event.size if fact[0] in _SIZED else True

    def _expect(self, fact: Fact, *, there: bool, event: Event) -> None:
        if (self._get(fact) is not None) != there:
            text = f"The event {event} is about something that was {'never' if there else 'already'} added."
            self.faults.append(_mismatch(fact, "removed unseen" if there else "added twice", text))

    def differences(self, changes: Facts, step: Transition) -> Iterator[Mismatch]:
        for fact in sorted(self._heard | changes):
            told, true = self._get(fact), changes.get(fact, self._before.get(fact))
            if told != true and not _needs_no_event(fact, told, step):
                direction = "not announced" if told is None else "not withdrawn" if true is None else "stale"
                what = " ".join(filter(None, (fact[0], fact[2], f"of {fact[1]}")))
                text = f"According to the events, {what} is {_shown(told)}, but it is {_shown(true)}."
                yield _mismatch(fact, direction, text)


def _needs_no_event(fact: Fact, told: object, step: Transition) -> bool:
    kind, name, path = fact
    if kind == "ask":
        # A recovered allocation never was an ask.
        return told is None and type(step.op) is ops.Recover
    if kind in _PARTS["QUEUE"][1:]:
        # These have events only when they change, and not when the queue is created.
        return type(step.op) is ops.Restart or name not in step.before.settings
    if kind == "user limit" and told:
        # A wildcard's limit is set on each user that there is.
        return path in step.rm.tree.queues and WILDCARD in step.rm.tree.queues[path].users
    # Groups have events only while their limits are active, and a reload ends those.
    return kind in ("group usage", "group link") and type(step.op) is ops.Reload


def _mismatch(fact: Fact, direction: str, text: str) -> Mismatch:
    label = "root maximum" if fact[:2] == ("maximum", "root") else fact[0]
    return Mismatch(Subject(_OWNERS[fact[0]], fact[1]), label, direction, text)


def _shown(value: object) -> str:
    if isinstance(value, dict):
        return show_resources(value)
    return "absent" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


@inspected("events", warning=True)
def events_say_what_the_rm_heard(look: Inspection) -> Iterator[Mismatch]:
    """The events give an application the same states as the RM is sent, and give the right reason for each
    release.
    """
    for step, events in steps_with_events(look):
        op = step.op
        if step.before.waiting or step.after.waiting or not (events or step.messages):
            continue
        words = [(each.object, each.words[2]) for each in events if each.words[0] == "APP"]
        told = [(name, detail[4:].title()) for name, detail in words if detail[4:] in _STATES]
        heard = [(each.app, each.reason) for each in step.messages if each.reason.upper() in _STATES]
        for name in dict.fromkeys(name for name, _ in told + heard):
            ours, theirs = ([state for app, state in side if app == name] for side in (told, heard))
            if ours != theirs:
                text = f"According to the events, {name} went through {ours}, but the RM heard {theirs}."
                subject = Subject("application", name)
                yield Mismatch(subject, "states", "not as heard", text, after=cause(step))
        reasons = {_BY_REASON.get(op.reason if type(op) is ops.Release else "", "ALLOC_CANCEL")}
        # The removal of a placeholder's node completes a replacement on another.
        reasons = {"ALLOC_NODEREMOVED", "ALLOC_REPLACED"} if type(op) is ops.RemoveNode else reasons
        for name, detail in words:
            if detail.startswith("ALLOC_") and detail not in reasons:
                text = f"An allocation of {name} was removed as {detail}, and not as {' or '.join(sorted(reasons))}."
                subject = Subject("application", name)
                yield Mismatch(subject, "reason of a removal", "wrong", text, after=cause(step))


def _changes(old: Transition | None, new: Transition) -> Facts:
    """From the state after one step to that after another. It takes time only for the records that differ."""
    was, now = old.after if old else Snapshot(), new.after
    changes = dict.fromkeys(_facts(was, now)) | _facts(now, was)
    if not old or old.rm.tree is not new.rm.tree:
        changes |= dict.fromkeys(_limits(old.rm.tree) if old else ()) | _limits(new.rm.tree)
    return changes


def _facts(state: Snapshot, other: Snapshot) -> Facts:
    """Without those of the records that the other state shares."""
    facts = {} if state.users is other.users and state.groups is other.groups else _usage(state)
    for name, app in _own(state.apps, other.apps):
        twin = other.apps.get(name)
        facts |= {("application", name, ""): app.state, ("queue application", app.queue, name): True}
        facts |= _sizes("ask", name, app.requests, twin.requests if twin else {})
        facts |= _sizes("allocation", name, app.allocations, twin.allocations if twin else {})
    for name, node in _own(state.nodes, other.nodes):
        held = other.nodes[name].allocations if name in other.nodes else {}
        facts |= {("node", name, ""): node.capacity, ("node state", name, ""): node.schedulable}
        facts |= _sizes("node allocation", name, node.allocations, held)
        facts |= {("reservation", name, key): True for key in node.reservations}
    for path, queue in _own(state.settings, other.settings):
        facts |= {("queue", path, ""): queue.managed, ("queue type", path, ""): queue.leaf}
        facts |= {("maximum", path, ""): pruned(queue.max), ("guarantee", path, ""): pruned(queue.guaranteed)}
    return facts


def _own(table: dict[str, Any], other: dict[str, Any]) -> list[tuple[str, Any]]:
    return [(key, table[key]) for key in differing(other, table) if key in table]


def _sizes(kind: str, owner: str, table: dict[str, Any], other: dict[str, Any]) -> Facts:
    return {(kind, owner, key): each.size for key, each in _own(table, other)}


def _usage(state: Snapshot) -> Facts:
    facts: Facts = {}
    for kind, trackers in (("user usage", state.users), ("group usage", state.groups)):
        for name, tracker in trackers.items():
            facts |= {(kind, name, path): each.usage for path, each in tracker.queues.items() if each.usage}
            facts |= {("group link", group, app): True for app, group in tracker.groups.items()}
    return facts


def _limits(tree: QueueTree) -> Facts:
    facts: Facts = {}
    for path, queue in tree.queues.items():
        facts.update({("user limit", name, path): True for name in queue.users if name != WILDCARD})
        facts.update({("group limit", name, path): True for name in queue.groups})
    return facts
