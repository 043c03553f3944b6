"""Looking inside one scenario's run: its log, YuniKorn's state dump, and what a debugger must replay.

Each is a run of its own, beside the one that is judged, so that looking cannot change the verdict.
"""

from contextlib import suppress

from msgspec import Struct

from ..invariants.core.waiting import tell_why, unplaced_asks
from ..run.playing import refuse_lacking, try_play
from ..run.run import PauseMissed, RequirementMissed, Run
from ..run.violation import Violation
from ..scenario import operations as ops
from ..scenario.errors import ConfigRejected
from ..scenario.scenario import Scenario, Setup
from ..targets.debug.delve import before_step
from ..targets.spec import TargetSpec
from ..targets.target import NoDump, Tap, Target

START = "start"
_ASKS_TOLD = 10


class Passage(Struct):
    """One step, and what YuniKorn was sent and said during it. The start is step 0."""

    number: int
    action: str
    requests: bytearray
    """All that its process was ever sent."""
    sent_before: int
    sends: bool
    output: str
    waiting: tuple[str, ...] = ()
    """After a cycle, why asks wait. Only what has changed is told."""


class Recording(Struct):
    passages: list[Passage]
    """The teardown's are there only as far as it takes to fail."""
    failing: int | None
    failure: str
    repeats: bool
    """Whether it went as a run with nobody listening does."""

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


class _Listener:
    def __init__(self, tap: Tap) -> None:
        self.passages: list[Passage] = []
        self._tap, self._sent = tap, 0

    def note(self, action: str, waiting: tuple[str, ...] = ()) -> None:
        requests = self._tap.requests
        same_process = self.passages and self.passages[-1].requests is requests
        before, self._sent = self._sent if same_process else 0, len(requests)
        output = self._tap.take_output()
        passage = Passage(len(self.passages), action, requests, before, self._sent > before, output, waiting)
        self.passages.append(passage)


class _ListenedRun(Run):
    def __init__(self, target: Target, setup: Setup, listener: _Listener) -> None:
        self._listener = listener
        self._told: list[str] = []
        try:
            super().__init__(target, setup, persist=True, record=True)
        finally:
            listener.note(START)

    def apply(self, op: ops.Op) -> None:
        if self.over:
            return
        try:
            super().apply(op)
        finally:
            action = "teardown: " * (self._teardown_from is not None) + op.describe()
            self._listener.note(action, self._news() if type(op) is ops.Schedule and not self.over else ())

    def _news(self) -> tuple[str, ...]:
        told = tell_why(list(unplaced_asks(self.state)), self.state, self.view, _ASKS_TOLD)
        earlier, self._told = self._told, told
        return tuple(each for each in told if each not in earlier)


def record(scenario: Scenario, spec: TargetSpec, log_level: str) -> Recording:
    """A scenario that turns out invalid is recorded as far as it gets. Raises LacksOperation."""
    with spec.open() as target:
        refuse_lacking(target, scenario)
        listener = _Listener(target.tap(log_level))
        try:
            run = _ListenedRun(target, scenario.setup, listener)
            run.apply_all(scenario.steps)
            run.tear_down()
        except (ConfigRejected, RequirementMissed, PauseMissed) as error:
            return Recording(listener.passages, len(listener.passages) - 1, str(error), True)
    with spec.open() as target:
        quiet = try_play(target, scenario, persist=True, record=True)
    main = _main_violation(run, scenario)
    return Recording(
        listener.passages[: max(len(scenario.steps), main.step if main else 0) + 1],
        main.step if main else None,
        main.mismatch.text if main else "",
        quiet is not None and quiet.trace == run.trace,
    )


def _main_violation(run: Run, scenario: Scenario) -> Violation | None:
    """What the file says that it shows, or else its first error, or a warning from its own steps."""
    shown = [each for each in run.violations if any(map(each.signature.matches, scenario.shows))]
    errors = [each for each in run.violations if each.severity == "error"]
    own = [each for each in run.violations if each.step <= len(scenario.steps)]
    return next(iter(shown or errors or own), None)


class Dump(Struct, frozen=True):
    text: str
    steps: int
    """How many had been taken."""
    why_earlier: str
    """Why there is none of the step after, if there is such a step."""


def state_dump(scenario: Scenario, spec: TargetSpec) -> Dump:
    """After the last step. A crash or a held lock allows none, and then it is the latest that can be had.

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
