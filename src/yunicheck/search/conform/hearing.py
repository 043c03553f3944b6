"""Whose fault a difference is.

It is the core's only if the core breaks a property in that very step, or later in a way that is known to
follow from that difference. Everything else is a fault in the model.
"""

from msgspec import Struct
from msgspec.structs import replace

from ...rm.meaning import CATCHING_UP
from ...run.run import Run
from ...run.violation import Violation
from ...scenario import operations as ops
from ...scenario.scenario import Scenario
from .shadow import Parting, Shadowed

# For a field that differs, the start of the signature that the core must then show in the drain. Any
# violation there would not do: the drain meets bugs that have nothing to do with the difference.
_FORESHADOWS = {
    "apps": "drain: ",
    "apps.state": "drain: ",
    "apps.requests.partner": "rm-view: binding after its release",
    "apps.task_groups.timed_out": "counters: task-group placeholder count too low",
}
_HOLDING = (ops.HoldRm, ops.AnswerRm, ops.ResumeRm)


class Hearing(Struct, frozen=True):
    parting: Parting
    scenario: Scenario
    """Up to the step at which the two part."""
    violations: tuple[Violation, ...]
    """The core's that account for it, if any."""
    drained: Scenario
    """With the drain's steps, in which a violation may come."""


def hear(target: Shadowed, scenario: Scenario) -> Hearing | None:
    """None if the two agree throughout. Raises ConfigRejected."""
    hearing = _hear(target, scenario)
    if hearing and not hearing.violations and hearing.parting.meaning == CATCHING_UP:
        # The properties take the core's word for requests that crossed its messages. One by one, they do not.
        steps = tuple(op for op in hearing.scenario.steps if not isinstance(op, _HOLDING))
        plain = _hear(target, replace(scenario, steps=steps))
        if plain and plain.violations:
            return plain
    return hearing


def _hear(target: Shadowed, scenario: Scenario) -> Hearing | None:
    run = Run(target, scenario.setup, persist=True)
    for op in scenario.steps:
        run.apply(op)
        if target.parting:
            break
    parting, last = target.parting, len(run.steps)
    if parting is None:
        return None
    violations = [each for each in run.violations if each.step == last]
    if not violations and (sign := _FORESHADOWS.get(parting.disagreement.field)):
        run.drain()
        violations = [
            each for each in run.violations if each.step >= last and str(each.signature).startswith(sign)
        ]
    cut, drained = (Scenario(tuple(steps), scenario.setup) for steps in (run.steps[:last], run.steps))
    return Hearing(parting, cut, tuple(violations), drained)
