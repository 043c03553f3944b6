"""The batch route, the stream and the RM all get the same events in the same order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec
from msgspec import Struct

from ...scenario import operations as ops
from ...scenario.events import Event
from ...scenario.outside import Answer, WebRequest
from ..mismatch import SCHEDULER, Mismatch
from ..registry import Transition, circumstance, inspected
from .answers import nanoseconds
from .inspection import Inspection
from .routes import STREAM, judged, refused, wrong, wrong_status

_BATCH = "/ws/v1/events/batch"
# What the driver sets.
_CAPACITY = 64
_PUBLISHED_EVERY_MS = 3_600_000
# Kubernetes refuses an event with more.
_LONGEST_MESSAGE = 1024
_PAGE, _PAGES = 13, 8


class _Page(Struct, rename="pascal"):
    lowest: int = msgspec.field(name="LowestID")
    highest: int = msgspec.field(name="HighestID")
    event_records: list[Event] | None = None


def _page(answer: Answer) -> _Page | None:
    try:
        return msgspec.json.decode(answer.body, type=_Page) if answer.status == 200 else None
    except msgspec.DecodeError:
        return None


@inspected("events", warning=True)
def events_are_well_formed(look: Inspection) -> Iterator[Mismatch]:
    """Each event has a type, an object, the time at which it was made, and a message that is short enough for
    Kubernetes.
    """
    log = look.outside.event_log()
    times = [
        nanoseconds(look.life[0].after.now_ms),
        *(each.time_ns for each in log.events),
        nanoseconds(look.after.now_ms),
    ]
    if any(early > late for early, late in pairwise(times)):
        yield Mismatch(
            SCHEDULER, "time", "out of order", "The events' timestamps are out of order, or outside the run."
        )
    for event in log.events:
        if not (event.type and event.object):
            yield Mismatch(
                SCHEDULER, "event", "incomplete", f"The event {event} lacks its type or its object."
            )
        if len(event.message) > _LONGEST_MESSAGE:
            text = f"An event's message has {len(event.message):,} characters. Kubernetes takes {_LONGEST_MESSAGE:,}."
            yield Mismatch(SCHEDULER, "message", "too long", text)


@inspected("events", warning=True, routes=(_BATCH,))
def paging_loses_nothing(look: Inspection) -> Iterator[Mismatch]:
    """The event history has the newest events that fit its ring buffer, numbered from 0. Each page of it has the
    events that were asked for.
    """
    log = look.outside.event_log()
    if not look.tracking[-1]:
        yield from judged(look, [refused("untracked events", path, 500) for path in (_BATCH, STREAM)])
    if log.lost or not all(look.tracking):
        return
    count, capacities = len(log.events), look.setting("event.ringBufferCapacity", _CAPACITY)
    [answer] = look.outside.get([f"{_BATCH}?count=1"])
    if (first := _page(answer)) is None:
        yield wrong_status("history", _BATCH, answer, 200)
        return
    kept = first.highest + 1 - first.lowest
    if first.highest != count - 1 or not min(count, *capacities) <= kept <= capacities[-1]:
        clause = (
            f"has the events {first.lowest} to {first.highest}, of {count} and with room for {capacities[-1]}"
        )
        yield wrong("history range", _BATCH, "wrong", clause)
        return
    longest = look.setting("event.RESTResponseSize", look.rm.defaults.events_per_answer)[-1]
    pages = [(start, _PAGE) for start in range(first.lowest, count, _PAGE)[:_PAGES]]
    pages += [(first.lowest, 4 * _CAPACITY), (count, 1), *[(first.lowest - 1, 2)] * (first.lowest > 0)]
    paths = [f"{_BATCH}?start={start}&count={size}" for start, size in pages]
    for (start, size), path, answer in zip(pages, paths, look.outside.get(paths), strict=True):
        right = log.events[start : start + min(size, longest)] if start >= first.lowest else []
        page = _page(answer)
        if page is None or (page.event_records or []) != right:
            yield _unlike("page", path, page.event_records or [] if page else [], right)


def _unlike(label: str, path: str, told: Sequence[Event], right: Sequence[Event]) -> Mismatch:
    if len(told) == len(right):
        return wrong(label, path, "has other events", "gives the right number of events, but the wrong ones")
    direction = "too long" if len(told) > len(right) else "too short"
    return wrong(label, path, direction, f"gives {len(told)} events, but should give {len(right)}")


@inspected("events", warning=True, routes=(_BATCH, STREAM))
def a_stream_starts_with_recent_events(look: Inspection) -> Iterator[Mismatch]:
    """A new event stream starts with the instance's id, and then as many of the newest events as were asked for."""
    log = look.outside.event_log()
    limits = [look.setting(name, 1)[-1] for name in ("event.maxStreams", "event.maxStreamsPerHost")]
    if log.lost or not (look.thorough and all(look.tracking) and all(limits)):
        return
    kept = _page(look.outside.get([f"{_BATCH}?count=1"])[0])
    for count in (0, 5, 4 * _CAPACITY) if kept else ():
        path = f"{STREAM}?count={count}" if count else STREAM
        head, *lines = look.outside.call([WebRequest(path)])[0].body.splitlines() or [b""]
        try:
            told = [msgspec.json.decode(line, type=Event) for line in lines]
        except msgspec.DecodeError:
            told = []
        right = log.events[max(len(log.events) - count, kept.lowest if kept else 0) :]
        if b"InstanceUUID" not in head:
            yield wrong("stream", path, "lacks its id", "does not start with the instance's id")
        elif told != right:
            yield _unlike("stream", path, told, right)


@circumstance(paging_loses_nothing, a_stream_starts_with_recent_events, part="direction and text")
def _wrapped_history(mismatch: Mismatch, look: Transition) -> str:
    assert isinstance(look, Inspection)
    kept = _page(look.outside.get([f"{_BATCH}?count=1"])[0])
    return " once the history has wrapped" if kept and kept.lowest else ""


@inspected("events", warning=True)
def the_rm_is_sent_events(look: Inspection) -> Iterator[Mismatch]:
    """The RM is sent each event once and in order, except those that overflow the event store between two
    sendings.
    """
    log, start_ms = look.outside.event_log(), look.life[0].after.now_ms
    if log.lost or not all(look.tracking) or len(set(look.setting("event.requestCapacity", _CAPACITY))) > 1:
        return
    # An event made at the very moment of a sending may be in that one or in the next.
    hours = [
        divmod((each.time_ns - nanoseconds(start_ms)) // 10**6, _PUBLISHED_EVERY_MS) for each in log.events
    ]
    if any(hour and not rest for hour, rest in hours):
        return
    past = (look.after.now_ms - start_ms) // _PUBLISHED_EVERY_MS
    numbers = [hour for hour, _ in hours]
    due = [
        at
        for at, hour in enumerate(numbers)
        if hour < past and (at < _CAPACITY or numbers[at - _CAPACITY] != hour)
    ]
    if list(log.published) != due:
        text = f"The RM was sent {len(log.published)} events, which are not the {len(due)} that were due, in order."
        yield Mismatch(SCHEDULER, "events for the RM", "wrong", text)


@inspected("events", warning=True)
def tracking_can_be_switched(look: Inspection) -> Iterator[Mismatch]:
    """No event is made while tracking is off, and events are made again as soon as a reload turns it on."""
    log, tracking = look.outside.event_log(), True
    for step, first, end in zip(look.life, (0, *log.marks), log.marks, strict=False):
        if type(step.op) is ops.Reload:
            tracking = step.op.settings.get("event.trackingEnabled") != "false"
        elif step.after.waiting or log.lost:
            return
        elif not tracking and end > first:
            yield Mismatch(
                SCHEDULER,
                "event",
                "made while tracking is off",
                f"Tracking is off, but the core made {log.events[first]}.",
            )
        elif tracking and end == first and any(each.kind == "app-accepted" for each in step.messages):
            yield Mismatch(
                SCHEDULER, "tracking", "stays off", "Tracking is on, and a new application has no event."
            )
