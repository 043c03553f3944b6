"""Whose fault a difference is.

It is the core's only if the core breaks a property in that very step, or later in a way that is known to
follow from that difference. Everything else is a fault in the model.
"""

import re
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...rm.meaning import CATCHING_UP
from ...run.run import Run
from ...run.violation import Violation
from ...scenario import operations as ops
from ...scenario.scenario import Scenario
from .comparison import Disagreement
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
_NAME = re.compile(r"\[(.*?)\]")
_PAST_COMPLETING = ops.Advance(31)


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
    if hearing and not hearing.violations:
        for steps in _plainer_forms(hearing):
            plainer = hear(target, replace(scenario, steps=steps))
            if plainer and plainer.violations and _concerns_the_same(plainer, hearing):
                return plainer
    return hearing


def _plainer_forms(hearing: Hearing) -> Iterator[tuple[ops.Op, ...]]:
    """The same difference, without what keeps the properties from seeing its cause."""
    steps, found = hearing.scenario.steps, hearing.parting.disagreement
    # They take the core's word for requests that crossed its messages. One by one, they do not.
    if any(isinstance(op, _HOLDING) for op in steps):
        yield tuple(op for op in steps if not isinstance(op, _HOLDING))
    # A hard gang is gone before its counts can be judged.
    elif found.field == "apps.task_groups.timed_out":
        for at, op in enumerate(steps):
            if (
                isinstance(op, ops.AddApp)
                and op.gang
                and op.gang.style == "hard"
                and _is_about(found, op.app)
            ):
                yield (*steps[:at], replace(op, gang=replace(op.gang, style="soft")), *steps[at + 1 :])
    # No snapshot shows a timer, and later work hides that release-all stopped one.
    elif isinstance(steps[-1], ops.Advance):
        for at, op in enumerate(steps[:-2]):
            if isinstance(op, ops.ReleaseAll) and _is_about(found, op.app):
                yield (*steps[: at + 1], _PAST_COMPLETING)


def _concerns_the_same(plainer: Hearing, hearing: Hearing) -> bool:
    """Other steps may meet another bug first, and that excuses nothing."""
    first, second = (set(_NAME.findall(each.parting.disagreement.place)) for each in (plainer, hearing))
    # A held RM may hide which application it is about.
    hidden = hearing.parting.meaning == CATCHING_UP or hearing.parting.disagreement.field == "waiting"
    return hidden or not first.isdisjoint(second)


def _is_about(found: Disagreement, app: str) -> bool:
    return found.place.startswith(f"apps[{app}]")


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
