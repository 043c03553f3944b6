"""Where a change behaves otherwise than its base, rightly or not, as an RM or an operator would see it."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from ..results.differences import Difference
from ..run.pause_points import has_pause
from ..run.playing import try_play
from ..run.run import Run
from ..run.sampling import AT_AN_INSPECT_STEP
from ..scenario.errors import BadInput, CannotRun
from ..scenario.outside import DiedWhileRead
from ..scenario.scenario import Scenario
from ..shrink.shrinker import shrink
from ..targets.target import Target
from .inside_differences import in_decisions, in_words
from .outside_differences import SEEN_FROM_OUTSIDE, from_outside
from .steering import in_each_order

_TRIES = 200


def between(ours: Run, theirs: Run) -> list[Difference]:
    """The first in decisions or books, as all else follows from it. Or else those in texts, REST and metrics."""
    return in_decisions(ours, theirs) or [*in_words(ours, theirs), *from_outside(ours, theirs)]


def differences(
    change: Target, base: Target, scenario: Scenario, kinds: Collection[str] = (), *, orders: bool = True
) -> list[Difference]:
    """The differences of these kinds, or of any, that no order of the base's maps explains.

    A scenario with a pause has none, since the change may have moved its lock.
    """
    ours = None if has_pause(scenario) else _played(change, scenario)
    looks = not kinds or any(kind.startswith(tuple(SEEN_FROM_OUTSIDE)) for kind in kinds)
    found: list[Difference] = []
    for each in in_each_order(scenario) if orders else [scenario]:
        if not ours or not (theirs := _played(base, each)):
            return []
        now = decided = in_decisions(ours, theirs)
        if not decided:
            # Reading REST and metrics costs more than the run did.
            for run in (run for run in (ours, theirs) if looks and len(run.steps) not in run.looks):
                run.inspect(AT_AN_INSPECT_STEP, thorough=False)
            now = [*in_words(ours, theirs), *from_outside(ours, theirs)]
        found = found or [each for each in now if not kinds or each.kind in kinds]
        found = [each for each in found if decided or any(each.kind == other.kind for other in now)]
        if not found:
            return []
    return [replace(each, scenario=scenario) for each in found]


def _played(target: Target, scenario: Scenario) -> Run | None:
    """None if it cannot be compared: a crash is a finding of its own."""
    run = try_play(target, scenario, persist=True, teardown=False, judged=False)
    return None if run is None or run.over else run


def of_defaults(change: Target, base: Target) -> list[Difference]:
    """The properties use each side's own defaults, so no step may show that they differ."""
    ours, theirs = (each.abilities.defaults.in_words() for each in (change, base))
    now, was = tuple(sorted(ours - theirs)), tuple(sorted(theirs - ours))
    told = f"The change has {_first_of(now)}; the base has {_first_of(was)}."
    told = told if now else f"The change lacks {_first_of(was)}."
    return [Difference("defaults and routes", Scenario(()), now, was, told)] if now or was else []


def _first_of(facts: Sequence[str]) -> str:
    return facts[0] + f", and {len(facts) - 1} more" * (len(facts) > 1) if facts else "no such thing"


def shortest(
    change: Target,
    base: Target,
    seen: Difference,
    changed: Collection[int] = (),
    quiet: Mapping[int, int] = {},
) -> Difference | None:
    """With its function. `quiet` has how often each changed block ran without the runs parting."""
    # Trying every map order for each candidate is seldom needed.
    for orders in (False, True):

        def shown(candidate: Scenario, orders: bool = orders) -> Scenario | None:
            found = differences(change, base, candidate, [seen.kind], orders=orders)
            return replace(candidate, steps=candidate.steps[: found[0].step]) if found else None

        for found in differences(change, base, shrink(seen.scenario, shown, _TRIES), [seen.kind]):
            return replace(found, function=blamed(change, _last_run(change, found), changed, quiet))
    return None


def _last_run(change: Target, found: Difference) -> Iterator[Iterable[int]]:
    """The blocks of each step up to the one where the runs part, the last step first."""
    ran = []
    with suppress(BadInput, CannotRun, DiedWhileRead):
        run = Run(change, found.scenario.setup, persist=True, judged=False)
        ran.append(set(change.just_run()))
        for op in found.scenario.steps[: found.step]:
            run.apply(op)
            ran.append(set(change.just_run()))
        if found.aspect == "REST answers" and (outside := change.outside()):
            # What serves every request says nothing about this one.
            outside.get(["/"])
            common = set(change.just_run())
            outside.get([found.change[0].partition(" ")[0]])
            ran.append(change.just_run().keys() - common)
    return reversed(ran)


def blamed(
    change: Target, steps: Iterable[Iterable[int]], changed: Collection[int], quiet: Mapping[int, int]
) -> str:
    """Of the first of `steps` that ran changed blocks, the function of the one that was least often harmless."""
    for ran in steps:
        if own := [block for block in ran if block in changed]:
            return change.blocks()[min(own, key=lambda block: (quiet.get(block, 0), block))].name
    return ""


def one_for_each_cause(found: Iterable[Difference]) -> list[Difference]:
    """By function, or where none is known by aspect. What the RM sees comes before what operators do."""
    groups: dict[str, Difference] = {}
    for each in sorted(found, key=lambda each: (each.aspect in SEEN_FROM_OUTSIDE, len(each.scenario.steps))):
        if all(each.sentence != other.sentence for other in groups.values()):
            number = 1 + sum(other.aspect == each.aspect for other in groups.values())
            groups.setdefault(each.function or each.aspect, replace(each, number=number))
    return list(groups.values())
