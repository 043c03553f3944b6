"""A scenario's `expect` and `require` steps: claims about the state, a message, a metric, an event or a REST answer."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from ..rm.view import View
from ..scenario.claims import CLAIMABLE
from ..scenario.errors import nearest
from ..scenario.operations import Expect
from ..scenario.outside import Outside, series_name
from ..scenario.quantities import parse_quantity, show_resources
from ..scenario.resources import Resources, pruned
from ..scenario.snapshot import App, Message, Node, Queue, Snapshot, Tracked, queue_paths
from .core.waiting import tell_why, unplaced_asks
from .mismatch import SCHEDULER, Kind, Mismatch, Subject

_KINDS: dict[str, Kind] = {"key": "allocation", "app": "application"}
_ABSENT = "absent"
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
# What tells the objects of a list apart.
_NAMES = (
    "allocationKey",
    "applicationID",
    "nodeID",
    "queuename",
    "queuePath",
    "userName",
    "groupName",
    "name",
    "Name",
)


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
        return {"state": _ABSENT}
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
    return {"state": _ABSENT}


def unmet_outside(claim: Expect, outside: Outside) -> Iterator[Mismatch]:
    if claim.metric:
        yield from _metric(claim, claim.metric, outside)
    elif claim.event:
        yield from _event(claim, claim.event, outside)
    elif claim.rest:
        yield from _answer(claim, claim.rest, outside)


def _nearest(word: str, known: Iterable[str]) -> str:
    """For a name that is not there, which may be misspelt."""
    near = nearest(word, sorted(known))
    return f" The nearest is {near}." if near and near != word else ""


def _metric(claim: Expect, name: str, outside: Outside) -> Iterator[Mismatch]:
    labels, metrics = frozenset((claim.labels or {}).items()), outside.metrics()
    values = [value for own, value in metrics.get(name, {}).items() if labels <= own]
    actual = f"{sum(values):.0f}" if values else _ABSENT
    # A series is made when it is first counted.
    is_met = (
        not values if claim.value == _ABSENT else name in metrics and sum(values) == int(claim.value or 0)
    )
    if not is_met:
        series = series_name(name, labels)
        known = (series_name(other, own) for other, each in metrics.items() for own in each)
        text = f"Expected {series} to be {claim.value}, but it is {actual}.{'' if values else _nearest(series, known)}"
        yield Mismatch(Subject("metric", series), "metric value", "not as expected", text)


def _event(claim: Expect, words: str, outside: Outside) -> Iterator[Mismatch]:
    alike = [each for each in outside.event_log().events if set(words.upper().split()) <= set(each.words)]
    count = sum(
        claim.object in (None, each.object)
        and claim.reference in (None, each.reference)
        and (claim.text or "") in each.message
        and (claim.size is None or pruned(claim.size) == each.size)
        for each in alike
    )
    if count != claim.count and (claim.count is not None or not count):
        about = _describe(words.upper(), claim.object, claim.reference, claim.size)
        about += f' that says "{claim.text}"' * bool(claim.text)
        wanted = "at least 1" if claim.count is None else claim.count
        others = (
            _describe(words.upper(), each.object, each.reference, each.size)
            + f' that says "{each.message}"' * bool(claim.text)
            for each in alike
            if not count
        )
        text = f"Expected {wanted} of the event {about}, but there are {count}.{_nearest(about, others)}"
        yield Mismatch(SCHEDULER, "event", "too many" if count > (claim.count or 0) else "too few", text)


def _describe(words: str, owner: str | None, reference: str | None, size: Resources | None) -> str:
    return " ".join(filter(None, (words, owner, reference, f"({show_resources(size)})" if size else "")))


def _answer(claim: Expect, path: str, outside: Outside) -> Iterator[Mismatch]:
    [answer], subject = outside.get([path]), Subject("route", path)
    if answer.panic or answer.status != (claim.status or 200):
        told = f"panics: {answer.panic.text}" if answer.panic else f"is {answer.status or 'no answer'}"
        text = f"Expected status {claim.status or 200} for GET {path}, but it {told}."
        yield Mismatch(subject, "REST status", "not as expected", text)
    elif claim.value is not None:
        found, hint = _at(answer.json(), claim.field or "")
        found = _ABSENT if found is None else found
        actual = found if isinstance(found, str) else msgspec.json.encode(found).decode()
        if actual not in _spellings(claim.value, (claim.field or "").rpartition(".")[2]):
            part = claim.field or "the answer"
            text = f"Expected {part} of GET {path} to be {claim.value}, but it is {actual[:200]}.{hint}"
            yield Mismatch(subject, "REST field", "not as expected", text)


def _spellings(value: str, kind: str) -> Iterator[str]:
    """An amount may have a suffix. A plain number is as the API has it, which for vcore is in thousandths."""
    yield value
    with suppress(ValueError):
        if not value.isdigit():
            yield str(parse_quantity(kind, value))


def _at(value: Any, place: str) -> tuple[Any, str]:
    """The value at a dotted path, or None and a hint. A name may have dots itself, so the longest match is taken."""
    if not place:
        return value, ""
    if isinstance(value, list):
        named = {
            str(each[key]): each for each in value if isinstance(each, dict) for key in _NAMES if key in each
        }
        value = {str(at): each for at, each in enumerate(value)} | named
    fields = value if isinstance(value, dict) else {}
    if names := [name for name in fields if f"{place}.".startswith(f"{name}.")]:
        return _at(fields[name := max(names, key=len)], place[len(name) + 1 :])
    return None, _nearest(place.partition(".")[0], fields)
