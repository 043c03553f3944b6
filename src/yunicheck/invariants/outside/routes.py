"""Calling a route, and saying how its answer is wrong."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps
from typing import Any
from urllib.parse import quote

from msgspec import Struct

from ...scenario.outside import Answer
from ..mismatch import Mismatch, Subject
from ..registry import inspected
from .inspection import Inspection
from .shapes import Fields, Unlike, first_unlike

STREAM = "/ws/v1/events/stream"
# The router takes these for the structure of a path, however they are escaped.
_UNREACHABLE = re.compile(r".*/.*|\.\.?", re.DOTALL)
_MOST_SHOWN = 200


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


Calls = Callable[[Inspection], Iterable[Call]]


def rest_check(*, warning: bool = False) -> Callable[[Calls], object]:
    """Makes a `rest` property of a function that yields calls, each with the answer that it should get."""

    def register(calls_for: Calls) -> object:
        return inspected("rest", warning=warning)(
            wraps(calls_for)(lambda look: judged(look, calls_for(look)))
        )

    return register


def judged(look: Inspection, calls: Iterable[Call]) -> Iterator[Mismatch]:
    """A route that this core lacks is skipped. It is reported as a difference from the base."""
    calls = [call for call in calls if look.rm.defaults.serves(call.path)]
    for call, answer in zip(calls, look.outside.get([call.path for call in calls]), strict=True):
        # A panic has a check of its own.
        if not answer.panic and (mismatch := _wrong(call, answer)):
            yield mismatch


def _wrong(call: Call, answer: Answer) -> Mismatch | None:
    if answer.status not in call.statuses:
        return wrong_status(call.route, call.path, answer, *call.statuses)
    body = answer.json()
    if body is None or not answer.content_type.startswith("application/json"):
        return wrong(
            call.route, call.path, "not JSON", f"answers {_cut(answer.body)} as {answer.content_type!r}"
        )
    wanted = call.wanted if answer.status == 200 else Fields(status_code=answer.status)
    found = None if wanted is None else first_unlike(body, wanted)
    return wrong_field(call.route, call.path, found) if found else None


def wrong(label: str, path: str, direction: str, clause: str) -> Mismatch:
    return Mismatch(Subject("route", path.partition("?")[0]), label, direction, f"GET {path} {clause}.")


def wrong_status(route: str, path: str, answer: Answer, *statuses: int) -> Mismatch:
    told = f"answers with status {answer.status}" if answer.status else "does not answer"
    return wrong(
        f"{route} status", path, "wrong", f"{told}, but should give {' or '.join(map(str, statuses))}"
    )


def wrong_field(route: str, path: str, found: Unlike) -> Mismatch:
    # A tree repeats its fields at every level.
    fields = [each for each in found.fields if each != "children"] or found.fields[:1]
    has = "nothing" if found.actual is None else _cut(found.actual)
    clause = f"has {has}{f' for {found.place}' * bool(found.place)}, but should have {_cut(found.wanted) or 'none'}"
    return wrong(" ".join([route, *dict.fromkeys(fields)]), path, "wrong", clause)


def _cut(value: object) -> str:
    text = "" if value is None else value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    return text if len(text) <= _MOST_SHOWN else f"{text[:_MOST_SHOWN]}..."
