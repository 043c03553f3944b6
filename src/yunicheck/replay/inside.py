"""Looking inside one scenario's run: its log, YuniKorn's state dump, and what a debugger must replay.

Each is a run of its own, beside the one that is judged, so that looking cannot change the verdict.
"""

from contextlib import suppress

from msgspec import Struct

from ..invariants.core.waiting import tell_why, unplaced_asks
from ..results.findings import is_about
from ..run.playing import refuse_lacking, try_play
from ..run.run import PauseMissed, RequirementMissed, Run
from ..run.violation import Violation
from ..scenario import operations as ops
from ..scenario.errors import ConfigRejected
from ..scenario.scenario import Scenario, Setup
from ..targets.debug.delve import before_step
from ..targets.spec import TargetSpec
from ..targets.target import NoDump, Tap, Target

_ASKS_SHOWN = 10


class Passage(Struct):
    """One step, and what YuniKorn was sent and what it logged during it. The start is step 0."""

    number: int
    action: str
    requests: bytearray
    """Everything that was sent to the process that took this step."""
    sent_before: int
    sends: bool
    output: str
    waiting: tuple[str, ...] = ()
    """After a cycle, why asks wait. Only the reasons that are new."""


class Recording(Struct):
    passages: list[Passage]
    """The teardown is included only up to a failing step."""
    failing: int | None
    failure: str
    repeats: bool
    """Whether a run without the log has the same trace."""

    @property
    def stop(self) -> Passage:
        """The failing step, or else the first. A claim sends nothing, so the step before it is at fault."""
        acting = [each for each in self.passages if each.sends] or self.passages
        if self.failing is None:
            return acting[:2][-1]
        return [each for each in acting if each.number <= self.failing][-1]

    def for_debugger(self) -> bytes:
        """The requests of the process that takes that step, with a place to stop before each step."""
        requests = self.stop.requests
        marked = bytearray(requests)
        for each in reversed(self.passages):
            if each.requests is requests and (each.sends or each is self.stop):
                at = each.sent_before
                marked[at:at] = before_step(each.number, f"{each.number}: {each.action}")
        return bytes(marked)


class _RecordedRun(Run):
    """Appends to `passages`, which the caller still has if the start raises."""

    def __init__(self, target: Target, setup: Setup, tap: Tap, passages: list[Passage]) -> None:
        self._tap, self._passages, self._bytes_sent = tap, passages, 0
        self._reasons: list[str] = []
        try:
            super().__init__(target, setup, persist=True, record=True)
        finally:
            self._add_passage("start")

    def _add_passage(self, action: str, waiting: tuple[str, ...] = ()) -> None:
        passages, requests = self._passages, self._tap.requests
        same_process = passages and passages[-1].requests is requests
        before, self._bytes_sent = self._bytes_sent if same_process else 0, len(requests)
        output = self._tap.take_output()
        passages.append(
            Passage(len(passages), action, requests, before, self._bytes_sent > before, output, waiting)
        )

    def apply(self, op: ops.Op) -> None:
        if self.over:
            return
        try:
            super().apply(op)
        finally:
            action = "teardown: " * (self._teardown_from is not None) + op.describe()
            is_cycle = type(op) is ops.Schedule and not self.over
            self._add_passage(action, self._new_reasons() if is_cycle else ())

    def _new_reasons(self) -> tuple[str, ...]:
        reasons = tell_why(list(unplaced_asks(self.state)), self.state, self.view, _ASKS_SHOWN)
        earlier, self._reasons = self._reasons, reasons
        return tuple(each for each in reasons if each not in earlier)


def record(scenario: Scenario, spec: TargetSpec, log_level: str) -> Recording:
    """A scenario that turns out invalid is recorded as far as it gets. Raises LacksOperation."""
    with spec.open() as target:
        refuse_lacking(target, scenario)
        passages: list[Passage] = []
        try:
            run = _RecordedRun(target, scenario.setup, target.tap(log_level), passages)
            run.apply_all(scenario.steps)
            run.tear_down()
        except (ConfigRejected, RequirementMissed, PauseMissed) as error:
            return Recording(passages, len(passages) - 1, str(error), True)
    with spec.open() as target:
        quiet = try_play(target, scenario, persist=True, record=True)
    main = _main_violation(run, scenario)
    return Recording(
        passages[: max(len(scenario.steps), main.step if main else 0) + 1],
        main.step if main else None,
        main.mismatch.text if main else "",
        quiet is not None and quiet.trace == run.trace,
    )


def _main_violation(run: Run, scenario: Scenario) -> Violation | None:
    """What the file says that it shows, or else its first error, or a warning from its own steps."""
    shown = [each for each in run.violations if is_about(scenario, each.signature)]
    errors = [each for each in run.violations if each.severity == "error"]
    own = [each for each in run.violations if each.step <= len(scenario.steps)]
    return next(iter(shown or errors or own), None)


class Dump(Struct, frozen=True):
    text: str
    steps: int
    """How many had been taken."""
    why_earlier: str
    """Why there is no dump after the next step. Empty after the last step."""


def state_dump(scenario: Scenario, spec: TargetSpec) -> Dump:
    """After the last step. A crash or a held lock prevents that, and then it is from the latest step that has one.

    An invalid scenario ends at its false `require`. Raises NoDump, ConfigRejected and LacksOperation.
    """
    steps, why = len(scenario.steps), ""
    while steps >= 0:
        with spec.open() as target:
            refuse_lacking(target, scenario)
            run = Run(target, scenario.setup, persist=True)
            with suppress(RequirementMissed, PauseMissed):
                run.apply_all(scenario.steps[:steps])
            taken = len(run.steps)
            try:
                return Dump(target.state_dump(), taken, "the run ends there" if taken < steps else why)
            except NoDump as error:
                steps, why = taken - 1, str(error)
    raise NoDump(why)
