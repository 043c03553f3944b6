"""The one comparison with a base: does it make the same faulty transition?"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, islice, takewhile

from msgspec import Struct
from msgspec.structs import replace

from ..invariants.core.preemptions import preemptors_of, victims_of
from ..invariants.core.unknown import new_values
from ..invariants.mismatch import Mismatch
from ..invariants.registry import Transition
from ..run.pause_points import has_pause
from ..run.playing import first_with, try_play
from ..run.run import Run
from ..run.violation import EXPECTATION, OnBase, Violation
from ..scenario import operations as ops
from ..scenario.resources import subtract
from ..scenario.scenario import COSTLY, Scenario
from ..scenario.snapshot import Snapshot, queue_paths
from ..shrink.serializing import without_pauses
from ..targets.target import Target
from .steering import in_each_order, is_under_a_new_setting, other_orders_and_pauses, steered

EVERY_WAY = 500
"""Runs of the base for one violation. It is enough for all the pause points of a step."""
_DECISIONS = ("placed", "released", "app-state", "app-accepted", "app-rejected", "ask-rejected")


class Played(Struct, frozen=True):
    """What is kept of a run on the base."""

    violations: list[Violation]
    history: list[Transition]
    covered: frozenset[int]


def compared(
    change: Target, base: Target, ours: Run, violation: Violation, runs: int = EVERY_WAY
) -> Violation:
    """With its `on_base`. Only `same` is sure if `runs` are too few for every way."""
    scenario = ours.scenario(violation)
    theirs = try_play(base, scenario, persist=True, teardown=violation.mismatch.any_step)
    if is_shared(ours, violation, theirs):
        return replace(violation, on_base="same")
    past = theirs.history if theirs else []
    if has_pause(scenario):
        # Which goroutine comes first is no decision, and the base may lack the very pause.
        theirs = try_play(base, without_pauses(scenario), persist=True, teardown=False)
    is_there = was_in_the_same_state(ours, violation, theirs)
    # A claim is about these very steps.
    is_claim = violation.signature.property == EXPECTATION
    # Under a setting that is new, the two may part in the very step.
    is_settled = is_there and not is_under_a_new_setting(ours, violation)
    ways = [] if is_claim else list(steered(ours, violation, past, base, only_the_last=is_settled))
    if any(
        is_shared(ours, violation, *each) for each in islice(_tries(base, scenario, violation, ways), runs)
    ):
        return replace(violation, on_base="same")
    # Reading REST at each step can itself change a metric, so these ways are also tried with the reading.
    for each, since in ways[: 1 if is_settled else runs] if scenario.setup.inspect else ():
        if is_shared(ours, violation, try_play(base, each, persist=True, teardown=False), since):
            return replace(violation, on_base="same")
    if is_there or is_claim:
        return replace(violation, on_base="otherwise")
    answers = (_on_other_steps(change, base, each, violation) for each, _ in ways[:runs])
    return replace(violation, on_base="otherwise" if "otherwise" in answers else "out of reach")


def _tries(
    base: Target, scenario: Scenario, violation: Violation, ways: list[tuple[Scenario, int]]
) -> Iterator[tuple[Run | None, int]]:
    """Each steered scenario, then other orders and pauses, then other map orders where the same check had failed."""
    near = []
    for each, since in ways:
        run = _played(base, each, violation)
        yield run, since
        if run and any(other.check == violation.check for other in run.violations):
            near.append((each, since))
    for each in other_orders_and_pauses(base, scenario, violation):
        yield _played(base, each, violation), 0
    for each, since in near[:1]:
        yield from ((_played(base, other, violation), since) for other in in_each_order(each)[1:])


def quickly_compared(base: Target, ours: Run, violation: Violation, theirs: Run | Played | None) -> Violation:
    """For a search, which has run the base on the same steps. Any answer but `same` must go to `compared`."""
    if is_shared(ours, violation, theirs):
        return replace(violation, on_base="same")
    if violation.follows:
        return violation
    if was_in_the_same_state(ours, violation, theirs):
        return replace(violation, on_base="otherwise")
    # A changed tie-break parts most sequences, and the first way settles most of those.
    is_cheap = violation.signature.property not in (*COSTLY, EXPECTATION)
    tries = is_cheap * (1 + is_under_a_new_setting(ours, violation))
    for each, since in islice(steered(ours, violation, theirs.history if theirs else [], base), tries):
        if is_shared(ours, violation, _played(base, each, violation), since):
            return replace(violation, on_base="same")
    return replace(violation, on_base="out of reach")


def _on_other_steps(change: Target, base: Target, scenario: Scenario, wanted: Violation) -> OnBase:
    """A rebuilt state may lack what the fault needs, so the base's silence counts only where the change still fails."""
    ours = _played(change, scenario, wanted)
    violation = first_with(ours, wanted.signature)
    if not ours or not violation or has_pause(scenario):
        return "out of reach"
    theirs = _played(base, scenario, wanted)
    if not was_in_the_same_state(ours, violation, theirs):
        return "out of reach"
    runs = chain(
        [theirs], (_played(base, each, wanted) for each in other_orders_and_pauses(base, scenario, violation))
    )
    return "same" if any(is_shared(ours, violation, each) for each in runs) else "otherwise"


def _played(target: Target, scenario: Scenario, violation: Violation) -> Run | None:
    """The steps end where the change went wrong, so the costly properties are judged there alone."""
    looks = scenario.setup.inspect
    unwatched = replace(scenario, setup=replace(scenario.setup, inspect=()))
    run = try_play(target, unwatched, persist=True, teardown=violation.mismatch.any_step and not looks)
    # A base's own corruption must not hide that it has the flaw too. Its books may then lack what a property looks up.
    with suppress(LookupError):
        if run:
            run.inspect(looks, finished=True, even_corrupt=True)
    return run


def is_shared(ours: Run, violation: Violation, theirs: Run | Played | None, since: int = 0) -> bool:
    """Whether the other run leaves the same things wrong, by the same step, and from the same books.

    The books are those of the applications that the step is about. They must have been the same all along, or
    from that much of our history on, since a fault often shows later than it is made.
    """
    others = [each for each in (theirs.violations if theirs else ()) if _is_same_step(violation, each)]
    if not theirs or not others:
        return False
    own = _course(ours.history[max(since - 1, 0) : violation.past], violation.apps)

    def from_the_same_books(other: Violation) -> bool:
        course = _course(theirs.history[: other.past], violation.apps)
        return all(course[app][-len(books) :] == books for app, books in own.items() if books)

    wrong = [each for other in filter(from_the_same_books, others) for each in (other.mismatch, *other.peers)]
    return all(any(_covers(old, new) for old in wrong) for new in (violation.mismatch, *violation.peers))


def _is_same_step(ours: Violation, theirs: Violation) -> bool:
    one, other = ours.signature, theirs.signature
    if (one.property, one.symptom()) != (other.property, other.symptom()):
        return False
    if one.property == EXPECTATION:
        return one.meaning == other.meaning
    # A function may have been renamed.
    if one.where != other.where:
        return ours.past == theirs.past
    # Neither a race nor a flaw that any step may reveal has one step that is at fault.
    if ours.mismatch.any_step or one.race:
        return ours.mismatch.after == theirs.mismatch.after
    is_passive = isinstance(ours.request, ops.Schedule | ops.Advance)
    return type(ours.request) is type(theirs.request) if is_passive else ours.request == theirs.request


def _covers(old: Mismatch, new: Mismatch) -> bool:
    """The same thing is wrong, and by no more."""
    was, now = (subtract(each.sum.actual, each.sum.expected) if each.sum else {} for each in (old, new))
    return (old.subject, old.setting) == (new.subject, new.setting) and all(
        abs(amount) <= abs(was.get(kind, 0)) for kind, amount in now.items()
    )


def _course(history: Sequence[Transition], apps: frozenset[str]) -> dict[str, list[object]]:
    """For each application, what it has held in turn: which keys, and whether placed.

    What the core has let go stays on the books until the RM releases it, which is then the same step on any base.
    """

    def books(name: str) -> Iterator[object]:
        for app, _ in groupby(step.after.apps.get(name) for step in history if not step.after.waiting):
            held = [*app.requests.values(), *app.allocations.values()] if app else []
            yield {each.key: each.allocated for each in held}

    return {name: [each for each, _ in groupby(books(name))] for name in apps}


def was_in_the_same_state(ours: Run, violation: Violation, theirs: Run | Played | None) -> bool:
    """Whether the other run had decided all as ours had, and had not gone wrong in a way of its own."""
    if theirs is None:
        return False
    past = ours.history[: violation.past]
    length = next((at for at, step in enumerate(past) if isinstance(step.op, ops.Pause)), len(past))
    if _decisions(past[:length]) != _decisions(theirs.history[:length]):
        return False
    if length and not _has_the_same_settings(past[length - 1].after, theirs.history[:length][-1].after):
        return False
    # When to start quota preemption is decided before whom it takes, though in the same step.
    started, also = (_quota_preemptions(each.history[: violation.past + 1]) for each in (ours, theirs))
    if not started <= also:
        return False
    # REST and metrics are not checked once the state is corrupt, and a scheduler that dies has decided nothing.
    own = {(each.signature.symptom(), each.past) for each in ours.violations}
    for other in theirs.violations:
        is_earlier = other.past < length + (other.signature.property == "no-crash")
        is_own = (other.signature.symptom(), other.past) in own
        masks = not other.mismatch.contained or other.signature.symptom() == violation.signature.symptom()
        if is_earlier and masks and not is_own:
            return False
    return True


def _decisions(history: Sequence[Transition]) -> list[object]:
    told = [
        each
        for step in history
        for each in sorted(
            (m.kind, m.app, m.key, m.node, m.reason) for m in step.messages if m.kind in _DECISIONS
        )
    ]
    states = [step.after for step in history]
    reserved = groupby(
        {key: node.name for node in state.nodes.values() for key in node.reservations} for state in states
    )
    return [told, [each for each, _ in reserved]]


def _has_the_same_settings(ours: Snapshot, theirs: Snapshot) -> bool:
    """A value that is new is the change's input, and no decision that the base could have shared."""
    settings = dict(ours.settings)
    for path, row, _ in new_values(ours):
        if path in theirs.settings:
            settings[path] = replace(settings[path], **{row.field: getattr(theirs.settings[path], row.field)})
    return settings == dict(theirs.settings)


def _quota_preemptions(history: Sequence[Transition]) -> Counter[tuple[str, ...]]:
    """For each that was started: its queue, and what the same step had released before it."""

    def released_first(step: Transition) -> Iterator[str]:
        before = takewhile(lambda each: each.reason != "preempted", step.messages)
        return (each.key for each in before if each.kind == "released")

    return Counter(
        (path, *released_first(step))
        for step in history
        if isinstance(step.op, ops.Schedule | ops.Resume)
        for path, queue in step.before.queues.items()
        if queue.quota_start_ms is not None and queue.quota_start_ms <= step.before.now_ms
        if step.crash
        or step.after.queues.get(path, queue).quota_start_ms != queue.quota_start_ms
        or any(path in queue_paths(app.queue) for app, _ in victims_of(step) if not preemptors_of(step))
    )


def compared_whole(change: Target, base: Target, ours: Run) -> Iterator[Violation]:
    """Each violation of a run that goes on past a corruption.

    What follows one is noise, so it is compared only while both sides are corrupt in the same way.
    """
    theirs = try_play(base, ours.scenario(), persist=True)
    for violation in ours.violations:
        if is_shared(ours, violation, theirs):
            yield replace(violation, on_base="same")
        elif not violation.follows or (
            violation.severity == "error" and _corruptions(ours, violation) == _corruptions(theirs, violation)
        ):
            yield compared(change, base, ours, violation)
        else:
            yield violation


def _corruptions(run: Run | None, later: Violation) -> list[object]:
    earlier = (each for each in (run.violations if run else ()) if each.past < later.past)
    return [(each.past, each.mismatch.text) for each in earlier if not each.mismatch.contained]
