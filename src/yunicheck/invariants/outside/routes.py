"""Calling a route, and comparing its JSON with a shape. As in Go's JSON, an empty value may be left out."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from ...scenario.outside import Answer
from ..mismatch import Mismatch, Subject
from ..registry import inspected
from .inspection import Inspection

STREAM = "/ws/v1/events/stream"
# The router takes these for the structure of a path, however they are escaped.
_UNREACHABLE = re.compile(r".*/.*|\.\.?", re.DOTALL)
_MOST_SHOWN = 200


class Fields(dict[str, Any]):
    """An object that has these fields, and may have more. A plain dict must match exactly, apart from zeros."""


class Keyed(Struct, frozen=True):
    """A list of objects in any order, told apart by one field."""

    field: str
    items: Mapping[str, Fields]


class Holds(Struct, frozen=True):
    test: Callable[[Any], object]
    words: str


class IfThere(Struct, frozen=True):
    """For a field that only some versions have, and that those never leave out."""

    wanted: Any


class _Unlike(Struct, frozen=True):
    fields: tuple[str, ...]
    """The path to the wrong value, without the names of list items."""
    place: str
    actual: object
    wanted: object

    def within(self, field: str, *, named: bool = False) -> "_Unlike":
        fields = self.fields if named else (field, *self.fields)
        return _Unlike(fields, f"{field}.{self.place}".rstrip("."), self.actual, self.wanted)


def _first_unlike(actual: Any, wanted: Any) -> _Unlike | None:
    """A set stands for a list in any order, and a list for one in that order."""
    kind = type(wanted)
    if kind is Fields:
        return _in_fields({} if actual is None else actual, wanted)
    if kind is Keyed:
        return _in_list(actual or [], wanted)
    if kind is IfThere:
        return None if actual is None else _first_unlike(actual, wanted.wanted)
    if kind is Holds:
        return None if _passes(wanted, actual) else _Unlike((), "", actual, wanted.words)
    if kind is list and type(actual) is list and len(actual) == len(wanted):
        return next(filter(None, map(_first_unlike, actual, wanted)), None)
    if kind is dict and type(actual) is dict:
        actual = {name: value for name, value in actual.items() if value}
        wanted = {name: value for name, value in wanted.items() if value}
    elif kind is set:
        actual, wanted = sorted(actual, key=str) if type(actual) is list else actual, sorted(wanted)
    return None if actual == wanted or not (actual or wanted) else _Unlike((), "", actual, wanted)


def _passes(wanted: Holds, actual: Any) -> bool:
    try:
        return bool(wanted.test(actual))
    except (AttributeError, LookupError, TypeError, ValueError):
        # It has another shape altogether.
        return False


def _in_fields(actual: Any, wanted: Fields) -> _Unlike | None:
    if type(actual) is not dict:
        return _Unlike((), "", actual, "an object")
    for name, each in wanted.items():
        value = actual.get(name)
        if (value or each) and value != each and (found := _first_unlike(value, each)):
            return found.within(name)
    return None


def _in_list(actual: Any, wanted: Keyed) -> _Unlike | None:
    if type(actual) is not list or not all(type(each) is dict for each in actual):
        return _Unlike((), "", actual, "a list of objects")
    names = [each.get(wanted.field) for each in actual]
    if found := _first_unlike(names, set(wanted.items)):
        return found
    for name, each in zip(names, actual, strict=True):
        if found := _in_fields(each, wanted.items[name]):
            return found.within(name, named=True)
    return None


class Call(Struct, frozen=True):
    route: str
    """Its label in a signature, so it has no names of queues, nodes or applications."""
    path: str
    wanted: Any = None
    """A shape, unless any JSON will do."""
    statuses: tuple[int, ...] = (200,)


def refused(route: str, path: str, *statuses: int) -> Call:
    return Call(route, path, None, statuses)


def escaped(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The names that can be part of a path, each with its escaped form."""
    return ((name, quote(name, safe="")) for name in names if not _UNREACHABLE.fullmatch(name))


def rest_check(calls_for: Callable[[Inspection], Iterable[Call]], *, warning: bool = False) -> object:
    """Makes a `rest` property of a function that yields calls, each with the answer that it should get."""
    return inspected("rest", warning=warning)(wraps(calls_for)(lambda look: judged(look, calls_for(look))))


def judged(look: Inspection, calls: Iterable[Call]) -> Iterator[Mismatch]:
    """A route that this core lacks is skipped. It is reported as a difference from the base."""
    calls = [call for call in calls if look.rm.defaults.serves(call.path)]
    for call, answer in zip(calls, look.outside.get([call.path for call in calls]), strict=True):
        route, path = call.route, call.path
        # A panic has a check of its own.
        if answer.panic:
            continue
        if answer.status not in call.statuses:
            yield wrong_status(route, path, answer, *call.statuses)
        elif (body := answer.json()) is None or not answer.content_type.startswith("application/json"):
            yield wrong(route, path, "not JSON", f"answers {_cut(answer.body)} as {answer.content_type!r}")
        elif answer.status != 200:
            yield from wrong_fields(route, path, body, Fields(status_code=answer.status))
        elif call.wanted is not None:
            yield from wrong_fields(route, path, body, call.wanted)


def wrong(label: str, path: str, direction: str, clause: str) -> Mismatch:
    return Mismatch(Subject("route", path.partition("?")[0]), label, direction, f"GET {path} {clause}.")


def wrong_status(route: str, path: str, answer: Answer, *statuses: int) -> Mismatch:
    told = f"answers with status {answer.status}" if answer.status else "does not answer"
    clause = f"{told}, but should give {' or '.join(map(str, statuses))}"
    return wrong(f"{route} status", path, "wrong", clause)


def wrong_fields(route: str, path: str, body: Any, shape: Any) -> Iterator[Mismatch]:
    """Only the first."""
    if found := _first_unlike(body, shape):
        # A tree repeats its fields at every level.
        fields = [each for each in found.fields if each != "children"] or found.fields[:1]
        has = "nothing" if found.actual is None else _cut(found.actual)
        place = f" for {found.place}" if found.place else ""
        clause = f"has {has}{place}, but should have {_cut(found.wanted) or 'none'}"
        yield wrong(" ".join([route, *dict.fromkeys(fields)]), path, "wrong", clause)


def _cut(value: object) -> str:
    text = "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}..."
