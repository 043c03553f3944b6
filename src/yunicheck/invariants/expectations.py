"""The claims that a hand-written scenario makes in its `expect` and `require` steps."""

from collections.abc import Iterator, Sequence
from typing import cast

from ..scenario.operations import Expect
from ..scenario.quantities import show_resources
from ..scenario.resources import pruned
from ..scenario.snapshot import Message, Snapshot, Tracked
from .mismatch import Kind, Mismatch, Subject

_KINDS: dict[str, Kind] = {"key": "allocation", "app": "application"}
_ABSENT: dict[str, object] = {"state": "absent"}


def unmet(claim: Expect, state: Snapshot, messages: Sequence[Message]) -> Iterator[Mismatch]:
    kind = claim.subject
    if kind == "message":
        yield from _count(claim, messages)
        return
    name = getattr(claim, kind)
    facts = _facts(kind, claim, state)
    for field, wanted in claim.claimed().items():
        actual = facts.get(field)
        if _normal(field, actual) != _normal(field, wanted):
            found = f"it is {_show(actual)}" if field in facts else "there is none"
            text = f"Expected {field} {_show(wanted)} for {kind} {name}, but {found}."
            subject = Subject(_KINDS.get(kind) or cast(Kind, kind), name)
            yield Mismatch(subject, f"{kind} {field}", "not as expected", text)


def _normal(field: str, value: object) -> object:
    if isinstance(value, dict):
        return pruned(value)
    return value.lower() if isinstance(value, str) and field in ("state", "queue") else value


def _show(value: object) -> str:
    if isinstance(value, dict):
        return show_resources(value)
    return f"[{', '.join(value)}]" if isinstance(value, tuple) else str(value) or "unset"


def _count(claim: Expect, messages: Sequence[Message]) -> Iterator[Mismatch]:
    wanted = {field: value for field, value in claim.claimed().items() if field != "count"}
    matches = sum(
        message.kind == claim.message
        and all(
            # A message carries a new state in its reason.
            _normal(field, getattr(message, "reason" if field == "state" else field)) == _normal(field, value)
            for field, value in wanted.items()
        )
        for message in messages
    )
    if matches == claim.count or (claim.count is None and matches):
        return
    about = "".join(f", {field} {value}" for field, value in wanted.items())
    expected = "at least 1" if claim.count is None else claim.count
    text = f"Expected {expected} of the message {claim.message}{about}, but the RM heard {matches}."
    direction = "too many" if matches > (claim.count or 0) else "too few"
    yield Mismatch(Subject("message", f"{claim.message}{about}"), f"message {claim.message}", direction, text)


def _facts(kind: str, claim: Expect, state: Snapshot) -> dict[str, object]:
    name: str = getattr(claim, kind)
    if kind == "key":
        return _key_facts(name, state)
    if kind in ("user", "group"):
        tracker = (state.users if kind == "user" else state.groups).get(name)
        tracked = tracker.queues.get((claim.queue or "root").lower()) if tracker else None
        return {"tracked": (tracked or Tracked()).usage, "queue": claim.queue}
    if kind == "app":
        app = state.apps.get(name) or state.ended.get(name)
        fields = ("state", "queue", "allocated", "placeholder", "pending", "sorted")
        return {field: getattr(app, field) for field in fields} if app else _ABSENT
    if kind == "node":
        node = state.nodes.get(name)
        if node is None:
            return _ABSENT
        totals = {field: getattr(node, field) for field in ("capacity", "allocated", "occupied", "available")}
        return totals | {"state": "schedulable" if node.schedulable else "drained"}
    queue = state.queues.get(name.lower())
    if queue is None:
        return _ABSENT
    totals = {field: getattr(queue, field) for field in ("allocated", "pending", "preempting")}
    return totals | {"state": state.settings[queue.path].state}


def _key_facts(key: str, state: Snapshot) -> dict[str, object]:
    for app in state.apps.values():
        if held := app.allocations.get(key):
            status = "preempted" if held.preempted else "released" if held.released else "placed"
            return {"state": status, "node": held.node, "size": held.size, "app": app.name}
        if (ask := app.requests.get(key)) and (not ask.allocated or ask.partner in app.allocations):
            status = "replacing" if ask.allocated else "reserved" if key in app.reservations else "pending"
            return {
                "state": status,
                "node": app.reservations.get(key, ask.node),
                "size": ask.size,
                "app": app.name,
            }
    for node in state.nodes.values():
        if key in node.allocations and not node.allocations[key].app:
            return {"state": "placed", "node": node.name, "size": node.allocations[key].size}
    return _ABSENT
