"""Whether another target shows the same bug on the same steps."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..run.pause_points import aimed_elsewhere
from ..run.run import Run, try_play
from ..run.violation import EXPECTATION, Violation
from ..scenario.scenario import Scenario
from ..strategies.swarm import MAP_ORDERS
from ..targets.target import Target


def also_shows(base_run: Run, violation: Violation) -> bool:
    """Whether the base, on the same steps, does no better."""
    # What comes after the base's crash cannot be worse than the crash.
    return any(
        is_same_bug(each, violation)
        or (each.signature.property == "no-crash" and each.step <= violation.step)
        for each in base_run.violations
    )


def is_same_bug(theirs: Violation, ours: Violation) -> bool:
    # Versions differ in which goroutine does what, so the name of a race may differ too.
    seen, wanted = theirs.signature.serial(), ours.signature.serial()
    # At the same step, a function may merely have been renamed.
    return seen == wanted or (theirs.step == ours.step and replace(seen, where=wanted.where) == wanted)


def _replayed(base: Target, scenario: Scenario, violation: Violation) -> Run | None:
    teardown = violation.signature.property == "drain" or violation.step > len(scenario.steps)
    return try_play(base, scenario, persist=True, teardown=teardown)


def shows_on_base(base: Target, scenario: Scenario, violation: Violation) -> bool:
    run = _replayed(base, scenario, violation)
    return run is not None and also_shows(run, violation)


def other_aims(target: Target, scenario: Scenario, violation: Violation) -> Iterable[Scenario]:
    """A claim is about its own pause. At another it may well be false of a correct scheduler."""
    return () if violation.signature.property == EXPECTATION else aimed_elsewhere(target, scenario)


def shows_at_any_point(base: Target, scenario: Scenario, violation: Violation) -> bool:
    """Locks come and go between versions, so a race is the base's too if any pause in its step shows it."""
    runs = (_replayed(base, aimed, violation) for aimed in other_aims(base, scenario, violation))
    return any(is_same_bug(each, violation) for run in runs if run for each in run.violations)


def shows_in_any_order(base: Target, scenario: Scenario, violation: Violation) -> bool:
    return any(shows_on_base(base, each, violation) for each in in_each_order(scenario))


def in_each_order(scenario: Scenario) -> list[Scenario]:
    """Its own first."""
    return [
        in_order(scenario, order) for order in dict.fromkeys([scenario.setup.map_order, *range(MAP_ORDERS)])
    ]


def in_order(scenario: Scenario, order: int) -> Scenario:
    return replace(scenario, setup=replace(scenario.setup, map_order=order))
