"""A finding as a sequence diagram: for each step, who told whom what."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.snapshot import HeldLock, Message, Snapshot
from ..search.result import Finding
from .changes import Change, changes
from .cluster import is_held_back, shims_doing, stalls
from .lanes import KUBERNETES, PLAIN, RM, SHIM, WITH_SHIM, Event, Lanes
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
_OWN_DOING_WITH_SHIM = {kind: SHIM if lane == RM else lane for kind, lane in _OWN_DOING.items()} | {
    ops.Tick: SHIM,
    ops.AnswerRm: SHIM,
    ops.ResumeRm: SHIM,
    ops.HoldEvents: KUBERNETES,
    ops.HoldBinds: KUBERNETES,
    ops.FailBind: KUBERNETES,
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
            events = list((_through_shim if now.cluster else _plain)(moment, line))
            barred = ("locks",) * bool(now.locks)
        if line.is_bad and finding.signature.property == "no-crash":
            lane = goroutines.lane_of(moment) if goroutines else "core"
            events.append(Event(lane, lane, finding.signature.field, "wrong"))
        changed = sorted(changes(moment.before, now), key=lambda each: (each.kind, each.name))
        shown = {*map(str, changed), *(event.text for event in events)}
        remarks = tuple(each for each in line.effects if each not in shown)
        rows.append(Row(line, now.now_ms / 1000, tuple(events), tuple(changed), remarks, barred))
    return Chart(goroutines.lanes if goroutines else WITH_SHIM if finding.target.has_shim else PLAIN, rows)


def _plain(moment: Moment, line: Line) -> Iterator[Event]:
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
    yield from _consequences(moment.before, moment.after, moment.messages, RM)


def _through_shim(moment: Moment, line: Line) -> Iterator[Event]:
    op, state = moment.op, moment.before
    if isinstance(op, ops.Advance):
        yield Event("timers", "core", line.action)
    elif lane := _OWN_DOING_WITH_SHIM.get(type(op)):
        yield Event(lane, lane, line.action)
    else:
        yield Event(KUBERNETES, KUBERNETES if is_held_back(moment) else SHIM, line.action)
    for request, step in moment.parts:
        if isinstance(request, ops.Request) and not isinstance(request, ops.AnswerRm):
            yield Event(SHIM, "core", describe_step(request))
        yield from _consequences(state, step.snapshot, step.messages, SHIM)
        if isinstance(request, ops.Settled):
            yield from (
                Event(SHIM, KUBERNETES, text, "answer") for text in shims_doing(state, step.snapshot, op)
            )
        state = step.snapshot
    yield from (Event(SHIM, SHIM, text, "wait") for text in stalls(moment))


def _consequences(old: Snapshot, new: Snapshot, messages: Sequence[Message], rm: str) -> Iterator[Event]:
    before, after = ({_lock(each) for each in state.locks} for state in (old, new))
    for lock in sorted(before - after):
        yield Event("locks", "core", f"frees {lock}", "answer")
    for lock in sorted(after - before):
        yield Event("core", "locks", f"holds {lock}", "wait")
    for message in messages:
        yield Event("core", rm, describe_message(message), "answer")
    if new.waiting and (messages or not old.waiting):
        yield Event("core", "core", f"waits for the {rm}", "wait")


def _lock(lock: HeldLock) -> str:
    owner = "a lock" if lock.kind == "other" else f"{lock.kind} {lock.owner}"
    return f"{owner} ({'write' if lock.write else 'read'})"
