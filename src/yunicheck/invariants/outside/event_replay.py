"""Applying a step's events to the state before it gives the state after it.

The sources are YuniKorn's pages event_system and historical_usage_tracking: a SET has the new value, and an ADD
or a REMOVE the difference.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.config import WILDCARD
from ...scenario.events import Event
from ...scenario.quantities import show_resources
from ...scenario.resources import Resources, add, subtract
from ...scenario.snapshot import queue_paths
from ..mismatch import Kind, Mismatch, Subject
from ..registry import Transition, inspected
from .event_facts import Books, Fact, Facts, Noting
from .inspection import Inspection, cause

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
_BY_REASON = {
    "stopped": "ALLOC_CANCEL",
    "timeout": "ALLOC_TIMEOUT",
    "preempted": "ALLOC_PREEMPT",
    "replaced": "ALLOC_REPLACED",
}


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
    known, books = Noting(), Books()
    for step, events in steps_with_events(look):
        if step.after.waiting or not (books.follow(step.after, step.rm) or events):
            continue
        listener, right = _Listener(known), books.facts
        # Requests that were queued are all handled at once, so their events belong to no one step.
        is_judged = not step.before.waiting or type(step.op) is ops.Restart
        for event in events if is_judged else ():
            listener.hear(event)
        unlike = sorted(fact for fact in known.touched | right.touched if known.get(fact) != right.get(fact))
        if is_judged and (unlike or listener.faults):
            found = [*listener.faults, *_differences(unlike, known, right, step)]
            # One omission shows in several places. Root's maximum has a source of its own.
            for each in {each.label == "root maximum": each for each in reversed(found)}.values():
                yield replace(each, after=cause(step))
        for fact in unlike:
            if fact in right:
                known[fact] = right[fact]
            else:
                known.pop(fact)
        known.touched, right.touched = set(), set()


class _Listener:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.faults = facts, list[Mismatch]()
        self._namesakes: dict[str, object] = {}

    def hear(self, event: Event) -> None:
        kind, change, detail = event.words
        name, facts = event.object, self.facts
        if (item := _ITEMS.get(detail)) and change != "NONE":
            self._item((item, name, event.reference), change, event)
        elif detail in _SETTINGS:
            facts[_SETTINGS[detail], name, ""] = event.size
        elif detail in _SWITCHES:
            facts[_SWITCHES[detail], name, ""] = event.message.endswith("true")
        elif detail in _USAGE:
            for path in queue_paths(event.reference):
                held: Resources = facts.pop((_USAGE[detail], name, path), {})  # type: ignore[assignment]
                if held := (add if change == "ADD" else subtract)(held, event.size):
                    facts[_USAGE[detail], name, path] = held
        elif kind == "APP" and detail == "APP_REJECT":
            self._rejection(name)
        elif kind == "APP" and change == "SET":
            # One that has been removed may still go through its states.
            if detail[4:] in _STATES and ("application", name, "") in facts:
                facts["application", name, ""] = detail[4:].title()
        elif kind in _PARTS and change == "ADD":
            self._arrival(_PARTS[kind][0], event)
        elif kind in _PARTS and change == "REMOVE":
            self._expect((_PARTS[kind][0], name, ""), there=True, event=event)
            for fact in [fact for fact in facts if fact[1] == name and fact[0] in _PARTS[kind]]:
                facts.pop(fact)

    def _arrival(self, kind: str, event: Event) -> None:
        fact = (kind, event.object, "")
        if kind == "application" and fact in self.facts:
            # Its rejection should follow.
            self._namesakes[event.object] = self.facts[fact]
        else:
            self._expect(fact, there=False, event=event)
        values = {"application": "New", "node": event.size, "queue": event.words[2] != "QUEUE_DYNAMIC"}
        self.facts[fact] = values[kind]

    def _rejection(self, name: str) -> None:
        self.facts.pop(("application", name, ""), None)
        if name in self._namesakes:
            self.facts["application", name, ""] = self._namesakes.pop(name)

    def _item(self, fact: Fact, change: str, event: Event) -> None:
        if change == "REMOVE":
            # These may be gone already: asks go with their application, and a limit may be a wildcard's.
            if fact[0] not in ("ask", "user limit", "group limit", "group link"):
                self._expect(fact, there=True, event=event)
            if fact[0] in _SIZED and self.facts.get(fact, event.size) != event.size:
                self.faults.append(
                    _mismatch(fact, "removed with another size", f"The event {event} has another size.")
                )
            self.facts.pop(fact, None)
        else:
            if change == "ADD":
                self._expect(fact, there=False, event=event)
            self.facts[fact] = event.size if fact[0] in _SIZED else True

    def _expect(self, fact: Fact, *, there: bool, event: Event) -> None:
        if (fact in self.facts) != there:
            direction, what = (
                ("removed unseen", "was never added") if there else ("added twice", "was already added")
            )
            self.faults.append(
                _mismatch(fact, direction, f"The event {event} is about something that {what}.")
            )


def _differences(unlike: Sequence[Fact], heard: Facts, right: Facts, step: Transition) -> Iterator[Mismatch]:
    for fact in unlike:
        told, true = heard.get(fact), right.get(fact)
        if not _needs_no_event(fact, told, step):
            direction = "not announced" if told is None else "not withdrawn" if true is None else "stale"
            what = " ".join(filter(None, (fact[0], fact[2], f"of {fact[1]}")))
            yield _mismatch(
                fact,
                direction,
                f"According to the events, {what} is {_shown(told)}, but it is {_shown(true)}.",
            )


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
                yield Mismatch(
                    Subject("application", name), "states", "not as heard", text, after=cause(step)
                )
        reasons = {_BY_REASON[op.reason]} if type(op) is ops.Release else {"ALLOC_CANCEL"}
        # The removal of a placeholder's node completes a replacement on another.
        reasons = {"ALLOC_NODEREMOVED", "ALLOC_REPLACED"} if type(op) is ops.RemoveNode else reasons
        for name, detail in words:
            if detail.startswith("ALLOC_") and detail not in reasons:
                text = f"An allocation of {name} was removed as {detail}, and not as {' or '.join(sorted(reasons))}."
                subject = Subject("application", name)
                yield Mismatch(subject, "reason of a removal", "wrong", text, after=cause(step))
