"""Finding out what a catalogued bug leaves in a dump or a stack, by replaying it. For scripts/traces.py."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from urllib.parse import quote

import msgspec
from msgspec.structs import replace

from yunicheck.audit.dumps import dao
from yunicheck.audit.dumps.books import Books, read_books
from yunicheck.audit.dumps.judging import Found, judge
from yunicheck.audit.dumps.pending import Pending
from yunicheck.audit.dumps.trackers import UsageAnswer
from yunicheck.audit.stacks.goroutines import may_wait_for_another, waits_for_a_lock, waits_for_another
from yunicheck.audit.stacks.pasted import Stack, read_stacks
from yunicheck.audit.stacks.recognising import HELD, victim_kind
from yunicheck.catalogue.entries import Entry, Way, built_in
from yunicheck.catalogue.releases import releases_with
from yunicheck.catalogue.traces import Trace, traces
from yunicheck.rm.teardown import resuming_all
from yunicheck.run.playing import try_play
from yunicheck.run.run import Run
from yunicheck.run.violation import Violation
from yunicheck.scenario import operations as ops
from yunicheck.scenario.scenario import Scenario
from yunicheck.targets.spec import TargetSpec
from yunicheck.targets.target import NoDump, Target

_ABOUT_WAITS = ("no-crash", "node-not-starved", "no-lock-across-core")
_CYCLES, _TIMERS = ops.Schedule(cycles=20), ops.Advance(120)
SEQUELS: tuple[tuple[ops.Op, ...], ...] = ((), (_CYCLES,), (_TIMERS,))
"""A dump is taken at once, after the cycles have had their turn, or after the timers that end an application."""


def traces_on(spec: TargetSpec, entries: Sequence[Entry]) -> set[Trace]:
    """Of each way of each bug that this target has."""
    with spec.open() as target:
        return {
            replace(each, on=(spec.label,))
            for entry in entries
            for way in ways_on(spec.label, entry)
            for each in _traces(entry.name, way.scenario, target)
        }


def ways_on(label: str, entry: Entry) -> list[Way]:
    """For a target such as "core v1.9.0". A core takes the ways that are not for a shim."""
    kind, release = label.split()
    ways = entry.ways if release in releases_with(entry.scenario.affects) else ()
    return [way for way in ways if (way in entry.ways_under_shim) == (kind == "shim")]


def outdated_on(spec: TargetSpec, entries: Sequence[Entry]) -> list[str]:
    """The bugs that now leave other traces than are stored."""
    stored = {replace(each, on=(spec.label,)) for each in traces() if spec.label in each.on}
    return sorted({each.bug for each in stored ^ traces_on(spec, entries)})


def merged(traces: Iterable[Trace]) -> list[Trace]:
    """One for all the targets that show the same."""
    targets: dict[Trace, set[str]] = {}
    for each in traces:
        targets.setdefault(replace(each, on=()), set()).update(each.on)
    return sorted(replace(each, on=tuple(sorted(on))) for each, on in targets.items())


def shown(
    scenario: Scenario, target: Target
) -> tuple[list[Scenario], list[Violation], list[Violation]] | None:
    """Its steps up to its bug's first and last violation, those violations, and those that other bugs lead."""
    run = try_play(target, scenario, persist=True)
    own = [each for each in run.violations if any(map(each.signature.matches, scenario.shows))] if run else []
    if not run or not own:
        return None
    others = [each for each in run.violations if each not in own and (each.leads or _is_a_known_drift(each))]
    ends = dict.fromkeys((own[0].step, own[-1].step))
    return [replace(scenario, steps=tuple(run.steps[:end])) for end in ends], own, others


def _is_a_known_drift(violation: Violation) -> bool:
    """One step may meet two bugs."""
    patterns = (pattern for entry in built_in() for pattern in entry.scenario.shows)
    return violation.mismatch.contained and any(map(violation.signature.matches, patterns))


def _traces(bug: str, scenario: Scenario, target: Target) -> Iterator[Trace]:
    if not (seen := shown(scenario, target)):
        return
    prefixes, own, others = seen
    for each in own:
        if stacks := each.mismatch.stacks:
            functions = tuple(frame.function for frame in stacks[0])
            if each.signature.property == "no-crash":
                kind = each.mismatch.label
                cause = (
                    "" if kind in ("deadlock", "hang") else each.mismatch.text.partition(": ")[2].rstrip(".")
                )
                yield Trace(bug, kind=kind, cause=cause, functions=functions)
            elif each.signature.property == "no-lock-across-rm":
                yield Trace(bug, kind=HELD, functions=functions, holder=each.mismatch.where[0])
    if own[0].signature.property in _ABOUT_WAITS:
        yield from _victims(bug, prefixes[0], own[0], target)
    foreign = {(each.signature.property, each.mismatch.label) for each in others}
    foreign -= {(each.signature.property, each.mismatch.label) for each in own}
    told: set[str] = set()
    for more, steps in product(SEQUELS, prefixes):
        books = dumped(steps, target, more)
        marks = {
            each.mark
            for each in (mismatches_of(books) if books else ())
            # An ask that fits is no sign of anything before the cycles have had their turn.
            if (each.check.property, each.mismatch.label) not in foreign
            and (_CYCLES in more or ops.Schedule not in each.check.on)
            # Time also brings out what other bugs have left on the way.
            and (_TIMERS not in more or any(pattern.startswith(each.mark) for pattern in scenario.shows))
        }
        if marks and not (_TIMERS in more and marks <= told):
            told |= marks
            yield Trace(bug, tuple(sorted(marks)))


def _victims(bug: str, scenario: Scenario, violation: Violation, target: Target) -> Iterator[Trace]:
    """The goroutines that wait behind another once the failing step is done."""
    stacks = _stacks_after(scenario, target)
    earlier = [each.frames for each in _stacks_after(replace(scenario, steps=scenario.steps[:-1]), target)]
    at_locks = [each for each in stacks if waits_for_a_lock(each)]
    unanswered = [each for each in stacks if waits_for_another(each)]
    # The scenario has the driver keep these waiting, as a slow RM or API server would.
    delayed = [each for each in stacks if may_wait_for_another(each) and "/driver/" in each.called]
    for stack in at_locks + [each for each in unanswered if each.frames not in earlier]:
        culprits = (
            delayed
            if stack in at_locks
            else [each for each in at_locks + unanswered if each is not stack and each not in delayed]
        )
        if culprits and (tuple(stack.frames),) != violation.mismatch.stacks[:1]:
            yield Trace(
                bug,
                kind=victim_kind(stack),
                # Go's dump at a signal has the compiler's wrappers too.
                functions=tuple(dict.fromkeys(frame.function for frame in stack.frames)),
                behind=tuple(sorted({each.frames[-1].function for each in culprits})),
            )


def _stacks_after(scenario: Scenario, target: Target) -> list[Stack]:
    try_play(target, scenario, teardown=False, persist=True)
    return [each for each in read_stacks(target.goroutine_dump()) if each.frames]


def dump_after(scenario: Scenario, target: Target, more: Sequence[ops.Op] = ()) -> tuple[str, Run] | None:
    """Once nothing is held or paused. None if the scheduler has died, or keeps a lock."""
    run = try_play(target, scenario, teardown=False, persist=True)
    if run is None:
        return None
    run.apply_all([*resuming_all(run.state, run.view), *more])
    try:
        return None if run.over else (target.state_dump(), run)
    except NoDump:
        return None


def dumped(scenario: Scenario, target: Target, more: Sequence[ops.Op] = ()) -> Books | None:
    if not (taken := dump_after(scenario, target, more)):
        return None
    text, run = taken
    return read_books("", msgspec.json.decode(text, type=dao.StateDump), usage_of(run))[0]


def usage_answers(run: Run) -> list[bytes]:
    """For users and for groups, from the core's own handlers. Empty if the target does not serve them."""
    path, outside = f"/ws/v1/partition/{quote(run.view.tree.partition)}/usage", run.target.outside()
    return [each.body for each in outside.get([f"{path}/users", f"{path}/groups"])] if outside else []


def usage_of(run: Run) -> list[UsageAnswer]:
    """Before its target is used again. Behind a shim, it is what the driver reports of the trackers."""
    users, groups = run.state.users, run.state.groups
    if answers := usage_answers(run):
        of_users, of_groups = (
            UsageAnswer.of(msgspec.json.decode(each, type=list[dao.Usage] | None) or []) for each in answers
        )
        users, groups = of_users.users, of_groups.groups
    return [UsageAnswer(users=users, lists="users"), UsageAnswer(groups=groups, lists="groups")]


def mismatches_of(books: Books) -> list[Found]:
    return judge(books, Pending(books).unhindered()).found
