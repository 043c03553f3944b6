"""Whose fault a difference is.

It is the core's only if the core breaks a property in that very step, or later in a way that is known to
follow from that difference. Everything else is a fault in the model.
"""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import astuple, replace

from ...rm.meaning import CATCHING_UP
from ...run.playing import play
from ...run.run import Run
from ...run.violation import Violation
from ...scenario import operations as ops
from ...scenario.scenario import Scenario
from .comparison import Divergence
from .shadow import Shadowed

# For a field that differs, how the signature of the core's violation in the teardown must begin. Not just any
# violation will do, since the teardown also meets bugs that have nothing to do with the difference.
_LATER_VIOLATIONS = {
    "apps": ("drain",),
    "apps.state": ("drain",),
    "apps.requests.partner": ("rm-view", "binding", "after its release"),
    "apps.task_groups.timed_out": ("counters", "task-group placeholder count", "too low"),
    "ended": ("leaks", "Completed application", "left over"),
}
_PAST_COMPLETING = ops.Advance(31)


class Diagnosis(Struct, frozen=True):
    divergence: Divergence
    scenario: Scenario
    """The steps up to the first difference."""
    violations: tuple[Violation, ...]
    """The core's violations that explain the difference, if any."""
    torn_down: Scenario
    """With the teardown's steps, in which a violation may come."""


def diagnose(target: Shadowed, scenario: Scenario) -> Diagnosis | None:
    """None if the two agree throughout. Raises ConfigRejected."""
    diagnosis = _first_difference(target, scenario)
    if diagnosis and not diagnosis.violations:
        for steps in _simpler_variants(diagnosis):
            variant = diagnose(target, replace(scenario, steps=steps))
            if variant and variant.violations and _may_be_the_same(variant.divergence, diagnosis.divergence):
                return variant
    return diagnosis


def _simpler_variants(diagnosis: Diagnosis) -> Iterator[tuple[ops.Op, ...]]:
    """Variants of the steps in which the properties may see the cause of the difference."""
    steps, found = diagnosis.scenario.steps, diagnosis.divergence
    app = found.names[0] if found.field.startswith(("apps", "ended")) and found.names else None
    # The properties check less when requests and messages cross, so try it without holding the RM.
    unheld = tuple(op for op in steps if not isinstance(op, ops.HoldOp))
    if unheld != steps:
        yield unheld
    # A hard gang is gone before its counts can be judged.
    elif found.field == "apps.task_groups.timed_out":
        for at, op in enumerate(steps):
            if isinstance(op, ops.AddApp) and op.gang and op.gang.style == "hard" and op.app == app:
                yield (*steps[:at], replace(op, gang=replace(op.gang, style="soft")), *steps[at + 1 :])
    # No snapshot shows a timer, and later work hides that release-all stopped one.
    if isinstance(steps[-1], ops.Advance) or found.meaning == CATCHING_UP:
        last_advance = max((at for at, op in enumerate(unheld) if isinstance(op, ops.Advance)), default=0)
        for at, op in enumerate(unheld[:last_advance]):
            cut = (*unheld[: at + 1], _PAST_COMPLETING)
            if isinstance(op, ops.ReleaseAll) and op.app == app and len(cut) < len(steps):
                yield cut


def _may_be_the_same(variant: Divergence, found: Divergence) -> bool:
    """A variant may meet another bug first, which must not excuse this difference."""
    # A held RM may hide which application it is about.
    is_hidden = found.meaning == CATCHING_UP or found.field == "waiting"
    return is_hidden or not set(variant.names).isdisjoint(found.names)


def _first_difference(target: Shadowed, scenario: Scenario) -> Diagnosis | None:
    run = Run(target, scenario.setup, persist=True)
    for op in scenario.steps:
        run.apply(op)
        if target.divergence:
            break
    divergence, last = target.divergence, len(run.steps)
    if divergence is None:
        return None
    violations = [each for each in run.violations if each.step == last]
    cut = Scenario(tuple(run.steps), scenario.setup)
    if not violations and (start := _LATER_VIOLATIONS.get(divergence.field)):
        run = play(target.core, replace(cut, setup=cut.setup.for_showing(start[0])), persist=True)
        violations = [
            each
            for each in run.violations
            if each.step >= last and astuple(each.signature)[: len(start)] == start
        ]
    return Diagnosis(divergence, cut, tuple(violations), Scenario(tuple(run.steps), run.setup))
