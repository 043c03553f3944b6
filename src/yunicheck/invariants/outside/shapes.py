"""Compares a JSON answer with what it should be. As in Go's JSON, an empty value may be left out."""

from collections.abc import Callable, Mapping
from math import floor
from typing import Any

from msgspec import Struct

from ...scenario.resources import Resources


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


class Unlike(Struct, frozen=True):
    fields: tuple[str, ...]
    """The path to the wrong value, without the names of list items."""
    place: str
    actual: object
    wanted: object

    def within(self, field: str, *, named: bool = False) -> "Unlike":
        fields = self.fields if named else (field, *self.fields)
        return Unlike(fields, f"{field}.{self.place}".rstrip("."), self.actual, self.wanted)


def first_unlike(actual: Any, wanted: Any) -> Unlike | None:
    """A set stands for a list in any order, and a list for one in that order."""
    kind = type(wanted)
    if kind is Fields:
        return _in_fields({} if actual is None else actual, wanted)
    if kind is Keyed:
        return _in_list(actual or [], wanted)
    if kind is IfThere:
        return None if actual is None else first_unlike(actual, wanted.wanted)
    if kind is Holds:
        return None if _passes(wanted, actual) else Unlike((), "", actual, wanted.words)
    if kind is list and type(actual) is list and len(actual) == len(wanted):
        return next(filter(None, map(first_unlike, actual, wanted)), None)
    if kind is dict and type(actual) is dict:
        actual = {name: value for name, value in actual.items() if value}
        wanted = {name: value for name, value in wanted.items() if value}
    elif kind is set:
        actual, wanted = sorted(actual, key=str) if type(actual) is list else actual, sorted(wanted)
    return None if actual == wanted or not (actual or wanted) else Unlike((), "", actual, wanted)


def _passes(wanted: Holds, actual: Any) -> bool:
    try:
        return bool(wanted.test(actual))
    except (AttributeError, LookupError, TypeError, ValueError):
        # It has another shape altogether.
        return False


def _in_fields(actual: Any, wanted: Fields) -> Unlike | None:
    if type(actual) is not dict:
        return Unlike((), "", actual, "an object")
    for name, each in wanted.items():
        value = actual.get(name)
        if (value or each) and value != each and (found := first_unlike(value, each)):
            return found.within(name)
    return None


def _in_list(actual: Any, wanted: Keyed) -> Unlike | None:
    if type(actual) is not list or not all(type(each) is dict for each in actual):
        return Unlike((), "", actual, "a list of objects")
    names = [each.get(wanted.field) for each in actual]
    if found := first_unlike(names, set(wanted.items)):
        return found
    for name, each in zip(names, actual, strict=True):
        if found := _in_fields(each, wanted.items[name]):
            return found.within(name, named=True)
    return None


def whole_percents(used: int, capacity: int) -> set[int]:
    """The core computes in floats, and cuts off the fraction."""
    if used <= 0 or capacity <= 0:
        return {100 * (used > 0)}
    exact = 100 * used / capacity
    return {min(floor(exact * (1 + noise)), 2**31 - 1) for noise in (-1e-12, 0, 1e-12)}


def percentages(used: Resources, capacity: Resources) -> Holds:
    def test(actual: dict[str, int] | None) -> bool:
        told = actual or {}
        return all(
            told.get(kind, 0) in whole_percents(used.get(kind, 0), capacity[kind]) for kind in capacity
        )

    return Holds(test, "what is allocated, in per cent")
