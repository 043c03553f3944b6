"""The claims that a hand-written scenario makes in its `expect` and `require` steps."""

from collections.abc import Iterator, Sequence
from typing import cast

from msgspec.structs import replace

from ..rm.view import View
from ..scenario.claims import CLAIMABLE
from ..scenario.operations import Expect
from ..scenario.quantities import show_resources
from ..scenario.resources import pruned
from ..scenario.snapshot import App, Message, Node, Queue, Snapshot, Tracked, queue_paths
from .core.waiting import tell_why, unplaced_asks
from .mismatch import Kind, Mismatch, Subject

_KINDS: dict[str, Kind] = {"key": "allocation", "app": "application"}
_ABSENT: dict[str, object] = {"state": "absent"}
_MOVED_BY_PLACING = {
    "key": ("state", "node"),
    "pod": (),
    "app": ("state", "allocated", "placeholder", "pending"),
    "queue": ("allocated", "pending"),
    "node": ("allocated", "available"),
    "user": ("tracked",),
    "group": ("tracked",),
}
_ASKS_TOLD = 2


def unmet(claim: Expect, state: Snapshot, view: View, messages: Sequence[Message]) -> Iterator[Mismatch]:
    kind = claim.subject
    if kind == "message":
        for mismatch in _count(claim, messages):
            lacks_a_placement = claim.message == "placed" and mismatch.direction == "too few"
            yield _with_why(mismatch, claim, state, view) if lacks_a_placement else mismatch
        return
    name = getattr(claim, kind)
    facts = _facts(kind, claim, state)
    for field, wanted in claim.claimed().items():
        actual = facts.get(field)
        if _normal(field, actual) != _normal(field, wanted):
            found = f"it is {_show(actual)}" if field in facts else "there is none"
            text = f"Expected {field} {_show(wanted)} for {kind} {name}, but {found}."
            subject = Subject(_KINDS.get(kind) or cast(Kind, kind), name)
            mismatch = Mismatch(subject, f"{kind} {field}", "not as expected", text)
            yield _with_why(mismatch, claim, state, view) if field in _MOVED_BY_PLACING[kind] else mismatch


def _with_why(mismatch: Mismatch, claim: Expect, state: Snapshot, view: View) -> Mismatch:
    """Adds why the asks that the claim is about are waiting. A claim about a node is about all asks."""
    asks = [
        (app, ask)
        for app, ask in unplaced_asks(state)
        if claim.key in (None, ask.key)
        and claim.app in (None, app.name)
        and claim.user in (None, app.user)
        and claim.group in (None, "*", *app.groups)
        and (claim.queue or "root").lower() in queue_paths(app.queue)
    ]
    return replace(mismatch, text=" ".join([mismatch.text, *tell_why(asks, state, view, _ASKS_TOLD)]))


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
    if kind == "pod":
        pod = state.kubernetes.pods.get(name)
        phase = pod and ("terminating" if pod.live and pod.terminating else pod.phase.lower())
        return {"phase": phase, "node": pod.node} if pod else {}
    if kind in ("user", "group"):
        tracker = (state.users if kind == "user" else state.groups).get(name)
        tracked = tracker.queues.get((claim.queue or "root").lower()) if tracker else None
        return {"tracked": (tracked or Tracked()).usage, "queue": claim.queue}
    record: App | Node | Queue | None
    if kind == "app":
        status: object = (record := state.apps.get(name) or state.ended.get(name)) and record.state
    elif kind == "node":
        status = (record := state.nodes.get(name)) and ("schedulable" if record.schedulable else "drained")
    else:
        status = (record := state.queues.get(name.lower())) and state.settings[record.path].state
    if record is None:
        return _ABSENT
    return {field: status if field == "state" else getattr(record, field) for field in CLAIMABLE[kind]}


def _key_facts(key: str, state: Snapshot) -> dict[str, object]:
    for app in state.apps.values():
        if held := app.allocations.get(key):
            status = "preempted" if held.preempted else "released" if held.released else "placed"
            return {"state": status, "node": held.node, "size": held.size, "app": app.name}
        if (ask := app.requests.get(key)) and (not ask.allocated or ask.partner in app.allocations):
            status = "replacing" if ask.allocated else "reserved" if key in app.reservations else "pending"
            place = app.reservations.get(key, ask.node)
            return {"state": status, "node": place, "size": ask.size, "app": app.name}
    for node in state.nodes.values():
        if key in node.allocations and not node.allocations[key].app:
            return {"state": "placed", "node": node.name, "size": node.allocations[key].size}
    return _ABSENT
