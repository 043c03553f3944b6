"""A scenario's own claims about a metric, an event or a REST answer."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

import msgspec

from ...scenario.errors import nearest
from ...scenario.operations import Expect
from ...scenario.outside import Outside, series_name
from ...scenario.quantities import parse_quantity, show_resources
from ...scenario.resources import Resources, pruned
from ..mismatch import SCHEDULER, Mismatch, Subject

_ABSENT = "absent"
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
