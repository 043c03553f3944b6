"""A finding as a sequence diagram: for each step, who sent what to whom."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...results.result import Finding
from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.snapshot import HeldLock, Message, Snapshot
from ..changes import Change, changes, facts_about
from ..kubernetes import is_held_back, placeholders_made, shims_doing, stalls
from ..story import StoryStep, story
from ..wording import describe_message, describe_stop
from .lanes import KUBERNETES, PLAIN, RM, SHIM, WITH_SHIM, Event, Lanes
from .race_lanes import Goroutines

_IN_THE_CORE: dict[ops.Actor, str] = {"cycle": "core", "reader": "core", "process": "core"}
_LANE_OF_ACTOR = _IN_THE_CORE | {"rm": RM}
_LANE_OF_ACTOR_WITH_SHIM = _IN_THE_CORE | {
    "rm": SHIM,
    "answer": SHIM,
    "driver": SHIM,
    "kubernetes": KUBERNETES,
}


class Row(Struct, frozen=True):
    line: StoryStep
    now_s: float
    events: tuple[Event, ...]
    changes: tuple[Change, ...]
    at_fault: tuple[Change, ...]
    """In the step that went wrong, those of the changes that the finding is about."""
    remarks: tuple[str, ...]
    """The step's other effects, such as a total that should have changed and did not."""
    barred: tuple[str, ...]
    """The lanes on which a lock is still held, or a goroutine still paused, when the step ends."""


class Chart(Struct, frozen=True):
    lanes: Lanes
    rows: list[Row]


def chart(finding: Finding, most: int) -> Chart:
    """The last steps up to the one that went wrong."""
    trace = finding.trace[: finding.violation.step]
    lanes, draw = {"core": (PLAIN, _plain), "shim": (WITH_SHIM, _through_shim)}[finding.target.project.noun]
    goroutines = Goroutines(trace) if lanes is PLAIN and any(each.after.paused for each in trace) else None
    rows = []
    for line in story(finding, most):
        moment = trace[line.number - 1]
        now = moment.after
        if goroutines:
            events, barred = list(goroutines.events(moment)), goroutines.paused_lanes(moment)
        else:
            events = list(draw(moment, line))
            barred = ("locks",) * bool(now.locks)
        changed = sorted(changes(moment.before, now), key=lambda each: (each.kind, each.name))
        shown = {*map(str, changed), *(event.text for event in events)}
        remarks = tuple(each for each in line.effects if each not in shown)
        at_fault: tuple[Change, ...] = ()
        if line.is_bad:
            events = _marked(events, finding, moment, _lane_at_fault(finding, moment, goroutines))
            wrong = facts_about(finding.violation.mismatch, now)
            at_fault = tuple(each for each in changed if (each.kind, each.name, each.field) in wrong)
        rows.append(Row(line, now.now_ms / 1000, tuple(events), tuple(changed), at_fault, remarks, barred))
    return Chart(goroutines.lanes if goroutines else lanes, rows)


def _lane_at_fault(finding: Finding, moment: Moment, goroutines: Goroutines | None) -> str:
    if goroutines:
        return goroutines.lane_of(moment)
    return SHIM if finding.violation.mismatch.subject.kind in ("shim", "pod") and moment.parts else "core"


def _marked(events: list[Event], finding: Finding, moment: Moment, lane: str) -> list[Event]:
    """The messages about the finding's ask or allocation turn red, and a note says what is wrong."""
    subject = finding.violation.mismatch.subject
    key = subject.name if subject.kind in ("ask", "allocation") else None
    about = {describe_message(each) for each in moment.messages if each.key == key}
    marked = [replace(each, tone="wrong") if each.text in about else each for each in events]
    return [*marked, Event(lane, lane, finding.signature.symptom(), "wrong")]


def _plain(moment: Moment, line: StoryStep) -> Iterator[Event]:
    op = moment.op
    lane = _LANE_OF_ACTOR.get(op.traits.actor)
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
                yield Event(RM, "core", request.describe())
    yield from _consequences(moment.before, moment.after, moment.messages, RM)


def _through_shim(moment: Moment, line: StoryStep) -> Iterator[Event]:
    op, state = moment.op, moment.before
    if isinstance(op, ops.Advance):
        yield Event("timers", "core", line.action)
    elif lane := _LANE_OF_ACTOR_WITH_SHIM.get(op.traits.actor):
        yield Event(lane, lane, line.action)
    else:
        yield Event(KUBERNETES, KUBERNETES if is_held_back(moment) else SHIM, line.action)
    yield from (Event(SHIM, KUBERNETES, text, "answer") for text in placeholders_made(state, moment.after))
    for request, step in moment.parts:
        if isinstance(request, ops.Request) and not isinstance(request, ops.AnswerRm):
            yield Event(SHIM, "core", request.describe())
        yield from _consequences(state, step.snapshot, step.messages, SHIM)
        if isinstance(request, ops.Settled):
            yield from (
                Event(SHIM, KUBERNETES, text, "answer") for text in shims_doing(state, step.snapshot, op)
            )
        state = step.snapshot
    yield from (Event(SHIM, SHIM, text, "wait") for text in stalls(moment))
    for paused in moment.after.paused:
        if paused not in moment.before.paused:
            lane = "core" if paused.goroutine in ("cycle", "handler") else SHIM
            yield Event(lane, lane, describe_stop(paused), "wait")


def _consequences(old: Snapshot, new: Snapshot, messages: Sequence[Message], rm: str) -> Iterator[Event]:
    before, after = ({_lock(each) for each in state.locks} for state in (old, new))
    for lock in sorted(before - after):
        yield Event("locks", "core", f"frees {lock}", "answer")
    for lock in sorted(after - before):
        yield Event("core", "locks", f"holds {lock}", "wait")
    for message in messages:
        yield Event("core", rm, describe_message(message), "answer")
    if new.waiting and not new.paused and (messages or not old.waiting):
        yield Event("core", "core", f"waits for the {rm}", "wait")


def _lock(lock: HeldLock) -> str:
    owner = "a lock" if lock.kind == "other" else f"{lock.kind} {lock.owner}"
    return f"{owner} ({'write' if lock.write else 'read'})"
