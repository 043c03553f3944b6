"""A finding as a sequence diagram: for each step, who told whom what."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.snapshot import HeldLock
from ..search.result import Finding
from .changes import Change, changes
from .story import Line
from .text import last_lines
from .wording import describe_message, describe_step

Lane = Literal["rm", "core", "locks", "timers"]

_OWN_DOING: dict[type, Lane] = {
    ops.Schedule: "core",
    ops.Scan: "core",
    ops.Inspect: "core",
    ops.Restart: "core",
    ops.HoldRm: "rm",
    ops.Refuse: "rm",
    ops.Expect: "rm",
    ops.Require: "rm",
}


class Event(Struct, frozen=True):
    """An arrow, or with both ends on one lane a note."""

    source: Lane
    target: Lane
    text: str
    tone: Literal["", "answer", "wait", "wrong"] = ""


class Row(Struct, frozen=True):
    line: Line
    now_s: float
    events: tuple[Event, ...]
    changes: tuple[Change, ...]
    remarks: tuple[str, ...]
    """What the story says besides the messages and the changes, such as a total that should have moved."""
    locked: bool
    """A lock is still held when the step ends."""


def rows(finding: Finding, most: int) -> list[Row]:
    """The last steps up to the one that went wrong."""
    found = []
    for line in last_lines(finding, most):
        moment = finding.trace[line.number - 1]
        events = [*_request(moment, line), *_consequences(moment)]
        if line.is_bad and finding.signature.property == "no-crash":
            events.append(Event("core", "core", finding.signature.field, "wrong"))
        changed = sorted(changes(moment.before, moment.after), key=lambda each: (each.kind, each.name))
        shown = {*map(str, changed), *map(describe_message, moment.messages)}
        remarks = tuple(each for each in line.effects if each not in shown)
        now = moment.after
        found.append(Row(line, now.now_ms / 1000, tuple(events), tuple(changed), remarks, bool(now.locks)))
    return found


def _request(moment: Moment, line: Line) -> Iterator[Event]:
    op = moment.op
    lane = _OWN_DOING.get(type(op))
    if isinstance(op, ops.Advance):
        yield Event("timers", "core", line.action)
    elif lane:
        yield Event(lane, lane, line.action)
    elif moment.requests:
        yield Event("rm", "core", line.action)
    else:
        yield Event("rm", "rm", f"{line.action}: nothing to send")
    if isinstance(op, ops.Restart):
        for request in moment.requests:
            if not isinstance(request, ops.Restart):
                yield Event("rm", "core", describe_step(request))


def _consequences(moment: Moment) -> Iterator[Event]:
    before, after = ({_lock(each) for each in state.locks} for state in (moment.before, moment.after))
    for lock in sorted(before - after):
        yield Event("locks", "core", f"frees {lock}", "answer")
    for lock in sorted(after - before):
        yield Event("core", "locks", f"holds {lock}", "wait")
    for message in moment.messages:
        yield Event("core", "rm", describe_message(message), "answer")
    if moment.after.waiting and (moment.messages or not moment.before.waiting):
        yield Event("core", "core", "waits for the RM", "wait")


def _lock(lock: HeldLock) -> str:
    owner = "a lock" if lock.kind == "other" else f"{lock.kind} {lock.owner}"
    return f"{owner} ({'write' if lock.write else 'read'})"
