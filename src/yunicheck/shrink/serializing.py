"""Whether a failure needs its race, and which of the steps that ran side by side it needs."""

from collections.abc import Iterator, Sequence

from ..run.playing import try_play
from ..run.run import Run
from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..targets.target import Target


def without_pauses(scenario: Scenario) -> Scenario:
    return scenario.with_steps(op for op in scenario.steps if not isinstance(op, ops.Pause | ops.Resume))


def without_holding(scenario: Scenario) -> Scenario:
    return scenario.with_steps(op for op in scenario.steps if not isinstance(op, ops.HoldOp))


def plainest(target: Target, run: Run) -> Run:
    """A run that fails as this one does with less going on at once, or else this one."""
    raced = [each for each in run.violations if each.leads and each.signature.race]
    if not raced:
        return run
    symptoms = {(each.signature.property, each.signature.field) for each in raced}
    scenario = run.scenario()
    for plainer in _plainer(scenario):
        other = try_play(target, plainer)
        found = other.violations if other else []
        # Steps that corrupt the scheduler one at a time need no race to do it in some other way.
        if other and any(
            not each.mismatch.contained or (each.signature.property, each.signature.field) in symptoms
            for each in found
        ):
            return plainest(target, other)
    return run


def _window(steps: Sequence[ops.Op]) -> range:
    """From the first pause up to the last resume."""
    end = max((at for at, op in enumerate(steps) if op == ops.Resume()), default=len(steps))
    return range(next((at for at, op in enumerate(steps) if isinstance(op, ops.Pause)), end), end)


def serial_orders(scenario: Scenario) -> Iterator[Scenario]:
    """Without pauses: as written, and with the paused step after each of its rivals."""
    yield without_pauses(scenario)
    steps = scenario.steps
    racing = [at for at in _window(steps) if not isinstance(steps[at], ops.Pause | ops.Resume)]
    for later in racing[1:]:
        first = racing[0]
        moved = (*steps[:first], *steps[first + 1 : later + 1], steps[first], *steps[later + 1 :])
        yield without_pauses(scenario.with_steps(moved))


def _plainer(scenario: Scenario) -> Iterator[Scenario]:
    yield from serial_orders(scenario)
    steps, window = scenario.steps, _window(scenario.steps)
    # A step may race with nothing but a goroutine that it starts.
    for gone in reversed(window) if len(window) > 2 else ():
        yield scenario.with_steps(steps[:gone] + steps[gone + 1 :])
