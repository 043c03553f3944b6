"""Has the workers judge and shrink what a search saw: a long run's findings as they come, and the rest at the end."""

import time
from collections.abc import Callable
from typing import TypeVar

from ..results.progress import Listener
from ..results.result import MOST_SHOWN_IN_FULL, OLD, Finding, Result
from ..search.batch import BatchResult
from ..search.plan import Plan
from ..shrink.shrinker import BRIEF, THOROUGH
from ..triage.differences import one_for_each_cause, shortest
from ..triage.outside_differences import SEEN_FROM_OUTSIDE
from ..triage.queue import TriageQueue
from ..triage.rule import Rule
from ..triage.settling import asked, settled
from .workers import tasks
from .workers.pool import Pending, Pool

T = TypeVar("T")

# A CI server kills a job a few seconds after it has told it to stop, and the reports are yet to be written.
_SALVAGE_S = 0.4
# Each try that still fails then costs dozens of runs of the base.
_STEERED = 150
_MOST_DIFFERENCES = 32


class Triaging:
    def __init__(self, plan: Plan, rule: Rule, result: Result, listener: Listener) -> None:
        self._plan, self._result, self._listener = plan, result, listener
        self.queue = TriageQueue(rule, listener)
        self._open: list[tuple[Finding, Pending[Finding | None]]] = []
        self._told = 0

    @property
    def _fails_fast(self) -> bool:
        """Every sequence that hangs takes seconds, so a gate that went on could take hours."""
        return self._plan.fail_fast or (self._plan.verb == "check" and self.queue.has_hang)

    @property
    def stopped(self) -> bool:
        if self._plan.fail_fast and self._result.verdict == "fail":
            return True
        return self._fails_fast and any(map(self._result.fails_on, self.queue.findings))

    def on_both(self, pool: Pool, task: Callable[..., T], *arguments: object) -> Pending[T]:
        return pool.submit(tasks.on_both, task, self._plan.target, self._plan.base, *arguments)

    def meanwhile(self, pool: Pool) -> None:
        """Between two batches of search."""
        if (self._fails_fast or self._plan.verb == "fuzz") and not self.stopped:
            self._ask(pool)
            found = self.queue.unshrunk(old=False)
            if self._fails_fast:
                self._shrink(pool, [*filter(self._result.fails_on, found)][:1])
            else:
                self._begin(pool, found)
            while self._open and self._open[0][1].done():
                self._close_first()

    def shorten_differences(self, pool: Pool, total: BatchResult) -> None:
        plan = self._plan
        if plan.base and not self.stopped:
            seen = sorted(total.differences.values(), key=lambda each: each.aspect in SEEN_FROM_OUTSIDE)
            most = 1 if plan.fail_fast and plan.fail_on_difference else _MOST_DIFFERENCES
            outcomes = [self.on_both(pool, shortest, each, plan.changed, total.quiet) for each in seen[:most]]
            found = filter(None, (outcome.result() for outcome in outcomes))
            self._result.differences = one_for_each_cause([*self._result.differences, *found])

    def _ask(self, pool: Pool, doing: str | None = None) -> None:
        plan, queue = self._plan, self.queue
        while plan.base and (raws := queue.unasked()):
            answers = [self.on_both(pool, asked, raw) for raw in raws]
            for done, (raw, answer) in enumerate(zip(raws, answers, strict=True)):
                if doing:
                    self._listener.progress(doing, done / len(raws), f"{done + 1} of {len(raws)}")
                queue.answered(raw, answer.result())

    def _tries(self, finding: Finding) -> int:
        """The effort goes to what the reports tell in full. What is old matters only on the user's own queues."""
        if finding.status in OLD:
            return BRIEF if self._plan.config else 0
        self._told += 1
        is_told = self._told <= MOST_SHOWN_IN_FULL or self._plan.verb == "fuzz"
        if finding.violation.on_base == "out of reach":
            return _STEERED if is_told else 0
        return THOROUGH if is_told else BRIEF

    def _begin(self, pool: Pool, findings: list[Finding]) -> None:
        self.queue.begin(findings)
        self._open += [(each, self.on_both(pool, settled, each, self._tries(each))) for each in findings]

    def _close_first(self) -> None:
        seen, outcome = self._open[0]
        self.queue.close(seen, outcome.result())
        del self._open[0]

    def _shrink(self, pool: Pool, findings: list[Finding], doing: str | None = None) -> None:
        self._begin(pool, findings)
        count = len(self._open)
        for done in range(count):
            if doing:
                self._listener.progress(doing, done / count, f"{done + 1} of {count}")
            self._close_first()

    def finish(self, pool: Pool) -> None:
        if self._fails_fast:
            self.meanwhile(pool)
        if self.stopped:
            why = "" if self._plan.fail_fast else ", since the scheduler hung and each hang takes seconds"
            self._result.notes.append(
                f"Stopped at the first failure{why}. Whatever else was seen is not listed."
            )
            return
        self._ask(pool, "Comparing with the base")
        self._shrink(pool, self.queue.unshrunk(old=False), "Shrinking")
        self._shrink(pool, self.queue.unshrunk(old=True), "Replaying what is not new")

    def salvage(self) -> None:
        """Keeps what was seen, unshrunk. There is time to replay only the worst, for its story."""
        plan, queue, deadline = self._plan, self.queue, time.monotonic() + _SALVAGE_S
        self._listener.progress("Saving what was found", None, "")
        for raw in queue.unasked():
            # A race has hundreds of pause points to try.
            is_quick = not (raw.signature.race or raw.signature.is_hang)
            if plan.base and is_quick and time.monotonic() < deadline:
                queue.answered(raw, tasks.on_both(asked, plan.target, plan.base, raw))
        for seen in [each for each, _ in self._open] + queue.unshrunk(old=False) + queue.unshrunk(old=True):
            has_time = time.monotonic() < deadline and seen.status not in OLD and not seen.signature.is_hang
            queue.close(seen, tasks.on_both(settled, plan.target, None, seen, 0) if has_time else seen)
        self._result.inconclusive += dict.fromkeys(
            f"This was seen, but not yet compared with the base: {raw.signature}" for raw in queue.unasked()
        )
