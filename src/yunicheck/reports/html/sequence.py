"""A finding as a sequence diagram: for each step, who sent what to whom."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...results.result import Finding
from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.snapshot import HeldLock, Snapshot, Step
from ..kubernetes import is_held_back, placeholders_made, shims_doing, stalls
from ..sides import newly_paused
from ..story import StoryStep, story
from ..wording import describe_message, describe_stop
from .lanes import KUBERNETES, PLAIN, RM, SHIM, WITH_SHIM, Goroutines, Lanes, is_request


class Event(Struct, frozen=True):
    """An arrow, or with both ends on one lane a note."""

    source: str
    target: str
    text: str
    tone: Literal["", "answer", "wait", "wrong"] = ""


class Row(Struct, frozen=True):
    step: StoryStep
    events: list[Event]
    remarks: list[str]
    """The step's other effects, such as a total that should have changed and did not."""
    barred: list[str]
    """The lanes on which a lock is still held, or a goroutine still paused, when the step ends."""


def chart(finding: Finding, most: int) -> tuple[Lanes, list[Row]]:
    """The last steps up to the one that went wrong."""
    trace = finding.trace[: finding.violation.step]
    lanes, rm = {"core": (PLAIN, RM), "shim": (WITH_SHIM, SHIM)}[finding.target.project.noun]
    race = Goroutines(trace) if rm == RM and any(each.after.paused for each in trace) else None
    rows = []
    for step in story(finding, most):
        moment, now = step.moment, step.moment.after
        if race:
            events, barred = [*_racing(moment, race)], [race.of_paused[each] for each in now.paused]
        else:
            events, barred = [*_events(moment, rm)], ["locks"] * bool(now.locks)
        shown = {*map(str, step.changes), *(event.text for event in events)}
        if step.is_bad:
            events = _marked(events, finding, moment, race)
        rows.append(Row(step, events, [each for each in step.effects if each not in shown], barred))
    return race.lanes if race else lanes, rows


def _marked(events: list[Event], finding: Finding, moment: Moment, race: Goroutines | None) -> list[Event]:
    """The messages about the finding's ask or allocation turn red, and a note says what is wrong."""
    subject = finding.violation.mismatch.subject
    key = subject.name if subject.kind in ("ask", "allocation") else None
    about = {describe_message(each) for each in moment.messages if each.key == key}
    marked = [replace(each, tone="wrong") if each.text in about else each for each in events]
    is_in_shim = subject.kind in ("shim", "pod") and moment.parts
    lane = race.lane_of(moment) if race else SHIM if is_in_shim else "core"
    return [*marked, Event(lane, lane, finding.signature.symptom(), "wrong")]


def _racing(moment: Moment, race: Goroutines) -> Iterator[Event]:
    op, lane = moment.op, race.lane_of(moment)
    if isinstance(op, ops.Resume):
        yield from (Event(each, each, "goes on", "wait") for each in race.resumed(moment))
    else:
        yield Event(RM if is_request(op) else lane, lane, op.describe())
    for message in moment.messages:
        yield Event(race.sender(message, moment), RM, describe_message(message), "answer")
    for paused in newly_paused(moment):
        yield Event(race.of_paused[paused], race.of_paused[paused], describe_stop(paused), "wait")


def _events(moment: Moment, rm: str) -> Iterator[Event]:
    """`rm` is the lane of the resource manager, which may be a real shim."""
    op, state = moment.op, moment.before
    yield _action(moment, rm)
    if rm == RM and isinstance(op, ops.Restart):
        yield from (Event(RM, "core", each.describe()) for each in moment.requests if each != op)
    yield from (Event(SHIM, KUBERNETES, text, "answer") for text in placeholders_made(moment))
    # Without a shim, a step has no parts.
    for request, step in moment.parts or [(None, Step(moment.after, moment.messages))]:
        if isinstance(request, ops.Request) and not isinstance(request, ops.AnswerRm):
            yield Event(SHIM, "core", request.describe())
        yield from _consequences(state, step, rm)
        state = step.snapshot
    yield from (Event(SHIM, KUBERNETES, text, "answer") for text in shims_doing(moment))
    yield from (Event(SHIM, SHIM, text, "wait") for text in stalls(moment))
    for paused in newly_paused(moment):
        lane = "core" if paused.goroutine in ("cycle", "handler") else SHIM
        yield Event(lane, lane, describe_stop(paused), "wait")


def _action(moment: Moment, rm: str) -> Event:
    text, actor = moment.op.describe(), moment.op.traits.actor
    if isinstance(moment.op, ops.Advance):
        return Event("timers", "core", text)
    if actor in ("cycle", "reader", "process"):
        return Event("core", "core", text)
    if actor == "rm" or (rm == SHIM and actor in ("answer", "driver")):
        return Event(rm, rm, text)
    if rm == SHIM:
        return Event(KUBERNETES, KUBERNETES if actor == "kubernetes" or is_held_back(moment) else SHIM, text)
    return Event(RM, "core", text) if moment.requests else Event(RM, RM, f"{text}: nothing to send")


def _consequences(old: Snapshot, step: Step, rm: str) -> Iterator[Event]:
    new, messages = step.snapshot, step.messages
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


def terms(finding: Finding) -> Iterator[tuple[str, str]]:
    """The words in the diagram that a developer may not know, or may know in another sense."""
    trace, drain = finding.trace[: finding.violation.step], finding.signature.property == "drain"
    played = "; here yunicheck plays it" * (finding.target.project.noun == "core")
    yield RM, f"the resource manager, which sends the core requests. In a cluster that is the shim{played}"
    if drain or any(each.tearing_down for each in trace):
        yield "teardown", "the steps that yunicheck adds to a scenario, to end all work and remove everything"
    if drain:
        yield "drain", "the property that the teardown leaves nothing behind. It is not about draining a node"
    if any(isinstance(each.op, ops.DrainNode | ops.UndrainNode) for each in trace):
        yield "drain node", "make it unschedulable, as a cordon does. What runs on it stays"
