"""What both search engines do with a sequence: count what it reached, and note what it broke."""

import time
from collections.abc import Callable

from ..invariants.registry import Transition
from ..invariants.situations import BY_OPERATION, SILENT_BY_OPERATION
from ..results.progress import RawFinding
from ..rm.meaning import CATCHING_UP
from ..run.run import Run, try_play
from ..run.violation import Violation
from ..scenario.errors import ConfigRejected
from ..scenario.scenario import Scenario, Setup
from ..shrink.serializing import plainest
from ..shrink.unqueueing import without_holding
from ..targets.target import Target
from ..triage.comparison import also_shows, has_diverged
from ..triage.differences import differing
from .batch import Batch, BatchResult, nesting_id

# A sequence that broke nothing goes to the base only to look for differences.
_COMPARED_ONE_IN = 8


class Recorder:
    def __init__(self, batch: Batch, target: Target, base: Target | None) -> None:
        self.result = BatchResult()
        self._batch, self._target, self._base = batch, target, base

    def steps_left(self) -> int:
        if self._batch.deadline is not None and time.time() >= self._batch.deadline:
            return 0
        return max(0, self._batch.steps - self.result.steps)

    def repeat(self, attempt: Callable[[int], None]) -> None:
        """Until the batch is used up. `attempt` is told how many steps are left."""
        while left := self.steps_left():
            try:
                attempt(left)
            except ConfigRejected:
                if self._batch.scope.config:
                    raise
                # Versions differ in what they accept. Counting it keeps one that accepts nothing from spinning.
                self.result.steps += 1

    def begin(self, setup: Setup, watch: Callable[[Transition], None]) -> Run:
        """Counts a rejected configuration before passing the error on."""
        try:
            return Run(self._target, setup, watch=watch)
        except ConfigRejected as error:
            self.result.rejected += 1
            if self._base and try_play(self._base, Scenario((), setup), teardown=False):
                self.result.rejected_alone = str(error)
            raise

    def watch(self, step: Transition) -> None:
        for situation in (BY_OPERATION if step.messages else SILENT_BY_OPERATION)[type(step.op)]:
            if situation.reached(step):
                self.result.situations[situation.name] += 1

    def finish(self, run: Run) -> list[int]:
        """Takes a run that is torn down. Returns the blocks that this process reached for the first time."""
        result = self.result
        result.steps += max(run.requests, 1)
        result.sequences += 1
        covered = list(self._target.newly_covered())
        result.covered.update(covered)
        if self._batch.witnessed is not None and (new := frozenset(covered) - self._batch.witnessed):
            result.witnesses.append((run.scenario(), new))
        for nesting in self._target.newly_nested():
            if nesting_id(nesting) not in self._batch.nested:
                result.nestings.setdefault(nesting, Scenario(tuple(run.steps), run.setup))
        run = self._without_holding(plainest(self._target, run))
        found = [violation for violation in run.violations if violation.leads]
        if found:
            self._note(run, found)
        if self._base and result.sequences % _COMPARED_ONE_IN == 0:
            self._compare(run.scenario(), self._base)
        return covered

    def _without_holding(self, run: Run) -> Run:
        """What was queued is judged in one lump. If the steps fail one by one too, that names the cause."""
        last = next((each for each in reversed(run.violations) if each.leads), None)
        crashed_meanwhile = last and last.signature.property == "no-crash" and run.state.waiting
        if (
            not last
            or last.mismatch.contained
            or not (last.signature.meaning == CATCHING_UP or crashed_meanwhile)
        ):
            return run
        plain = try_play(self._target, without_holding(run.scenario()))
        return plain if plain and _is_corrupt(plain) else run

    def _note(self, run: Run, found: list[Violation]) -> None:
        on_base = try_play(self._base, run.scenario(), persist=True) if self._base else None
        for violation in found:
            old = on_base is not None and also_shows(run, on_base, violation)
            diverged = on_base is not None and not old and has_diverged(run, on_base, violation)
            self.result.note(
                RawFinding(
                    violation.signature, run.scenario(violation), old, violation.mismatch.warning, diverged
                )
            )

    def _compare(self, scenario: Scenario, base: Target) -> None:
        ours, theirs = (
            try_play(each, scenario, persist=True, teardown=False) for each in (self._target, base)
        )
        for aspect in differing(ours, theirs) if ours and theirs else ():
            self.result.differ(aspect, scenario)


def _is_corrupt(run: Run) -> bool:
    return any(not violation.mismatch.contained for violation in run.violations)
