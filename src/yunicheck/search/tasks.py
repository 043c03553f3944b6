"""What a worker does. Each task takes and returns plain data."""

import gc

from msgspec import Struct
from msgspec.structs import replace

from ..rm.meaning import CATCHING_UP
from ..run.violation import EXPECTATION, Signature
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from ..targets.target import Target
from .base import also_shows, is_old, shows_in_any_order
from .corpus_replay import replay_files
from .data_races import RacingGatherer, close_runners
from .differences import Aspect, shortest
from .fuzzer import Fuzzer
from .gathering import Gatherer
from .races.interleaver import Interleaver
from .replaying import keeps, leading, reproduce, try_play
from .result import Difference, Finding
from .shrink import BRIEF, THOROUGH, Accept, shrink
from .unqueueing import one_at_a_time
from .work import Harvest, Sighting, Unit

_open: dict[tuple[str, TargetSpec], Target] = {}


def _target(role: str, spec: TargetSpec) -> Target:
    """Kept between tasks. A change and a base that are the same core still get a process each."""
    if (role, spec) not in _open:
        _open[role, spec] = spec.open()
    return _open[role, spec]


def close_targets() -> None:
    close_runners()
    while _open:
        _open.popitem()[1].close()


def search(unit: Unit) -> Harvest:
    target = _target("change", unit.target)
    # What is new must not depend on which units this worker had before.
    target.forget_coverage()
    kind = RacingGatherer if unit.race else Gatherer
    gatherer = kind(unit, target, _target("base", unit.base) if unit.base else None)
    if unit.engine in ("fuzz", "interleave"):
        # Steps make many small tables and no cycles, so collecting meanwhile is wasted.
        gc.disable()
        try:
            (Fuzzer if unit.engine == "fuzz" else Interleaver)(unit, target, gatherer).search()
        finally:
            gc.enable()
    elif unit.engine == "corpus":
        replay_files(unit, gatherer)
    else:
        # Importing Hypothesis takes longer than many a replay.
        from .hypothesis_search import search_with_hypothesis

        search_with_hypothesis(unit, target, gatherer)
    return gatherer.harvest


class Case(Struct, frozen=True):
    """A sighting to be shrunk, judged against the base, and reproduced."""

    sighting: Sighting
    target: TargetSpec
    base: TargetSpec | None = None
    seen_on_base: frozenset[Signature] = frozenset()
    tries: int = THOROUGH


def settle(case: Case) -> Finding | None:
    """None if it does not happen again."""
    sighting, signature = case.sighting, case.sighting.signature
    target = _target("change", case.target)
    if case.base is None or sighting.on_base:
        old, small = sighting.on_base, shrink(sighting.scenario, keeps(target, signature), case.tries)
    else:
        old, small = _against_base(case, target, _target("base", case.base))
    if signature.meaning == CATCHING_UP and (plainer := one_at_a_time(target, small, signature)):
        return settle(replace(case, sighting=replace(plainer, on_base=old)))
    finding = reproduce(case.target, small, signature)
    if finding is None:
        return None
    return replace(
        finding, status="pre-existing" if old else "new", found_in_steps=len(sighting.scenario.steps)
    )


def _against_base(case: Case, target: Target, base: Target) -> tuple[bool, Scenario]:
    """Whether it is old, and the scenario shrunk. Only what is new is worth the full effort."""
    small, signature = case.sighting.scenario, case.sighting.signature
    accept = keeps(target, signature)
    violation = leading(try_play(target, small), signature)
    if violation and shows_in_any_order(base, small, violation):
        return True, shrink(small, accept, min(case.tries, BRIEF))
    # A base that cannot even run the scenario says nothing yet. It may run the shrunk one.
    if signature.property != EXPECTATION and try_play(base, small, drain=False):
        accept = _keeps_new(target, base, signature)
    for tries in (min(case.tries, BRIEF), case.tries):
        small = shrink(small, accept, tries)
        if is_old(target, base, small, signature, case.seen_on_base):
            return True, small
    return False, small


def _keeps_new(target: Target, base: Target, signature: Signature) -> Accept:
    """Shrinking must not slide from a new bug into an old one with the same signature."""

    def shown(scenario: Scenario) -> Scenario | None:
        run = try_play(target, scenario, drain=signature.property == "drain")
        violation = leading(run, signature)
        if run is None or violation is None:
            return None
        cut = run.scenario(violation)
        theirs = try_play(base, cut, persist=True, drain=signature.property == "drain")
        if theirs is None or also_shows(theirs, violation):
            return None
        # Nor into one that only the luck of a map order hides on the base.
        return None if shows_in_any_order(base, cut, violation) else cut

    return shown


def shortest_difference(
    target: TargetSpec, base: TargetSpec, scenario: Scenario, aspect: Aspect
) -> Difference | None:
    return shortest(_target("change", target), _target("base", base), scenario, aspect)
