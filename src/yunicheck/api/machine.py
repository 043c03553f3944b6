"""The state machine as users get it."""

import sys
from functools import cache
from typing import ClassVar

from ..catalogue.entries import built_in
from ..run.violation import Violation
from ..scenario.writer import dump_scenario
from ..strategies.machine import Machine
from ..targets.spec import TargetSpec
from ..triage.known_bugs import KnownBugs


class PropertyViolated(AssertionError):
    """A property failed. The message ends with a scenario file that shows it."""


@cache
def _known_on(spec: TargetSpec) -> KnownBugs:
    return KnownBugs(built_in(), spec)


class SchedulerMachine(Machine):
    """Subclass it to set `target`, and to add rules and invariants. See docs/python.md."""

    known_bugs_pass: ClassVar[bool] = False

    def on_violation(self, violation: Violation) -> None:
        """Fails the test, unless it is only a warning or a known bug that may pass."""
        assert self._run
        if violation.severity != "error":
            return
        scenario, spec = self._run.scenario(violation), self.target.spec
        if self.known_bugs_pass and isinstance(spec, TargetSpec) and _known_on(spec).bug_with(violation):
            return
        text = f"{violation.signature.property}: {violation.mismatch.text}"
        raise PropertyViolated(f"{text}\n\n{dump_scenario(scenario)}")

    def teardown(self) -> None:
        error = sys.exception()
        if self._run and isinstance(error, AssertionError) and not isinstance(error, PropertyViolated):
            error.args = (f"{error}\n\n{dump_scenario(self._run.scenario())}",)
        super().teardown()
