"""A finding as a sequence diagram: for each step, who told whom what."""

from collections.abc import Iterator

from msgspec import Struct

from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.snapshot import HeldLock
from ..search.result import Finding
from .changes import Change, changes
from .lanes import PLAIN, RM, Event, Lanes
from .race_lanes import Goroutines
from .story import Line
from .text import last_lines
from .wording import describe_message, describe_step

_OWN_DOING: dict[type, str] = {
    ops.Schedule: "core",
    ops.Scan: "core",
    ops.Inspect: "core",
    ops.Restart: "core",
    ops.HoldRm: RM,
    ops.Refuse: RM,
    ops.Expect: RM,
    ops.Require: RM,
}


class Row(Struct, frozen=True):
    line: Line
    now_s: float
    events: tuple[Event, ...]
    changes: tuple[Change, ...]
    remarks: tuple[str, ...]
    """What the story says besides the messages and the changes, such as a total that should have moved."""
    barred: tuple[str, ...]
    """The lanes on which a lock is still held, or a goroutine still paused, when the step ends."""


class Chart(Struct, frozen=True):
    lanes: Lanes
    rows: list[Row]


def chart(finding: Finding, most: int) -> Chart:
    """The last steps up to the one that went wrong."""
    trace = finding.trace[: finding.violation.step]
    goroutines = Goroutines(trace) if any(each.after.paused for each in trace) else None
    rows = []
    for line in last_lines(finding, most):
        moment = trace[line.number - 1]
        now = moment.after
        if goroutines:
            events, barred = list(goroutines.events(moment)), goroutines.standing(moment)
        else:
            events, barred = [*_request(moment, line), *_consequences(moment)], ("locks",) * bool(now.locks)
        if line.is_bad and finding.signature.property == "no-crash":
            lane = goroutines.lane_of(moment) if goroutines else "core"
            events.append(Event(lane, lane, finding.signature.field, "wrong"))
        changed = sorted(changes(moment.before, now), key=lambda each: (each.kind, each.name))
        shown = {*map(str, changed), *(event.text for event in events)}
        remarks = tuple(each for each in line.effects if each not in shown)
        rows.append(Row(line, now.now_ms / 1000, tuple(events), tuple(changed), remarks, barred))
    return Chart(goroutines.lanes if goroutines else PLAIN, rows)


def _request(moment: Moment, line: Line) -> Iterator[Event]:
    op = moment.op
    lane = _OWN_DOING.get(type(op))
    if isinstance(op, ops.Advance):
        yield Event("timers", "core", line.action)
    elif lane:
        yield Event(lane, lane, line.action)
    elif moment.requests:
        yield Event(RM, "core", line.action)
    else:
        yield Event(RM, RM, f"{line.action}: nothing to send")
    if isinstance(op, ops.Restart):
        for request in moment.requests:
            if not isinstance(request, ops.Restart):
                yield Event(RM, "core", describe_step(request))


def _consequences(moment: Moment) -> Iterator[Event]:
    before, after = ({_lock(each) for each in state.locks} for state in (moment.before, moment.after))
    for lock in sorted(before - after):
        yield Event("locks", "core", f"frees {lock}", "answer")
    for lock in sorted(after - before):
        yield Event("core", "locks", f"holds {lock}", "wait")
    for message in moment.messages:
        yield Event("core", RM, describe_message(message), "answer")
    if moment.after.waiting and (moment.messages or not moment.before.waiting):
        yield Event("core", "core", "waits for the RM", "wait")


def _lock(lock: HeldLock) -> str:
    owner = "a lock" if lock.kind == "other" else f"{lock.kind} {lock.owner}"
    return f"{owner} ({'write' if lock.write else 'read'})"
