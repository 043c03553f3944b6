"""Has the workers judge and shrink what a search saw: a long run's findings as they come, and the rest at the end."""

import time
from bisect import insort
from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from ..results.findings import untraced
from ..results.progress import Listener, RawFinding, RawKey
from ..results.result import MOST_SHOWN_IN_FULL, OLD, Finding, Result, Status, worst_first
from ..run.violation import Signature
from ..search.batch import BatchResult
from ..search.plan import Plan
from ..shrink.shrinker import BRIEF, THOROUGH
from ..triage.differences import one_for_each_cause, shortest
from ..triage.outside_differences import SEEN_FROM_OUTSIDE
from ..triage.rule import Rule, one_for_each_signature
from ..triage.settling import asked, settled
from .workers import tasks
from .workers.pool import Pending, Pool

T = TypeVar("T")
_Key = tuple[Signature, bool, Status]

# A CI server kills a job a few seconds after it has told it to stop, and the reports are yet to be written.
_SALVAGE_S = 0.4
# Each try that still fails then costs dozens of runs of the base.
_STEERED = 150
_MOST_DIFFERENCES = 32


def _key(finding: Finding) -> _Key:
    return finding.signature, finding.elsewhere, finding.status


class Triaging:
    """A raw finding is first asked about on the base, then given its status, and then shrunk."""

    def __init__(self, plan: Plan, rule: Rule, result: Result, listener: Listener) -> None:
        self._plan, self.rule, self._result, self._listener = plan, rule, result, listener
        self._suspects: dict[RawKey, list[RawFinding]] = {}
        """Those that the base has not shown at a first try. One key may have several causes, so none is dropped."""
        self._unshrunk: dict[_Key, Finding] = {}
        self._begun: set[_Key] = set()
        self._shrinking: list[tuple[Finding, Pending[Finding | None]]] = []
        self._settled: dict[_Key, Finding] = {}
        self.unrepeatable: set[Signature] = set()
        self._fails_fast, self._told = plan.fail_fast, 0

    @property
    def findings(self) -> list[Finding]:
        return one_for_each_signature(self._settled.values())

    @property
    def new_findings(self) -> list[Finding]:
        return [each for each in self.findings if each.status == "new"]

    @property
    def stopped(self) -> bool:
        if self._plan.fail_fast and self._result.verdict == "fail":
            return True
        return self._fails_fast and any(map(self._result.fails_on, self.findings))

    def file(self, raw: RawFinding) -> None:
        # Every sequence that hangs takes seconds, so a gate that went on could take hours.
        self._fails_fast |= raw.signature.is_hang and self._plan.verb == "check"
        if raw.violations[0].on_base in (None, "same"):
            self._judge(raw)
            return
        if raw.key not in self._suspects:
            self._listener.suspected(raw)
        waiting = self._suspects.setdefault(raw.key, [])
        if not self._is_new(raw):
            insort(waiting, raw, key=lambda each: len(each.scenario.steps))

    def record(self, finding: Finding) -> None:
        if _key(finding) not in self._settled:
            self._settled[_key(finding)] = finding
            self._listener.settled(finding)

    def on_both(self, pool: Pool, task: Callable[..., T], *arguments: object) -> Pending[T]:
        return pool.submit(tasks.on_both, task, self._plan.target, self._plan.base, *arguments)

    def meanwhile(self, pool: Pool) -> None:
        """Between two batches of search."""
        if (self._fails_fast or self._plan.verb == "fuzz") and not self.stopped:
            self._ask(pool)
            found = self._to_shrink(old=False)
            self._begin(pool, [*filter(self._result.fails_on, found)][:1] if self._fails_fast else found)
            while self._shrinking and (self._fails_fast or self._shrinking[0][1].done()):
                self._close_first()

    def shorten_differences(self, pool: Pool, total: BatchResult) -> None:
        plan = self._plan
        if plan.base and not self.stopped:
            seen = sorted(total.differences.values(), key=lambda each: each.aspect in SEEN_FROM_OUTSIDE)
            most = 1 if plan.fail_fast and plan.fail_on_difference else _MOST_DIFFERENCES
            outcomes = [self.on_both(pool, shortest, each, plan.changed, total.quiet) for each in seen[:most]]
            found = filter(None, (outcome.result() for outcome in outcomes))
            self._result.differences = one_for_each_cause([*self._result.differences, *found])

    def finish(self, pool: Pool) -> None:
        if self._fails_fast:
            self.meanwhile(pool)
        if self.stopped:
            why = "" if self._plan.fail_fast else ", since the scheduler hung and each hang takes seconds"
            self._result.note(f"Stopped at the first failure{why}. Whatever else was seen is not listed.")
            return
        self._ask(pool, "Comparing with the base")
        for old, doing in ((False, "Shrinking"), (True, "Replaying what is not new")):
            self._begin(pool, self._to_shrink(old=old))
            count = len(self._shrinking)
            for done in range(count):
                self._listener.progress(doing, done / count, f"{done + 1} of {count}")
                self._close_first()

    def salvage(self) -> None:
        """Keeps what was seen, unshrunk. There is time to replay only the worst, for its story."""
        plan, deadline = self._plan, time.monotonic() + _SALVAGE_S
        self._listener.progress("Saving what was found", None, "")
        for raw in self._to_ask():
            # A race has hundreds of pause points to try.
            if time.monotonic() < deadline and not (raw.signature.race or raw.signature.is_hang):
                self._answered(raw, tasks.on_both(asked, plan.target, plan.base, raw))
        begun = [each for each, _ in self._shrinking]
        for seen in begun + self._to_shrink(old=False) + self._to_shrink(old=True):
            has_time = time.monotonic() < deadline and seen.status not in OLD and not seen.signature.is_hang
            self._close(seen, tasks.on_both(settled, plan.target, None, seen, 0) if has_time else seen)
        self._result.inconclusive += dict.fromkeys(
            f"This was seen, but not yet compared with the base: {raw.signature}" for raw in self._to_ask()
        )

    def _is_new(self, raw: RawFinding) -> bool:
        return (raw.signature, raw.elsewhere, "new") in self._unshrunk

    def _to_ask(self) -> list[RawFinding]:
        """The next suspect of each key, unless it could only show again what is new."""
        return [each[0] for each in self._suspects.values() if each and not self._is_new(each[0])]

    def _ask(self, pool: Pool, doing: str | None = None) -> None:
        while raws := self._to_ask():
            for done, (raw, answer) in enumerate([(raw, self.on_both(pool, asked, raw)) for raw in raws]):
                if doing:
                    self._listener.progress(doing, done / len(raws), f"{done + 1} of {len(raws)}")
                self._answered(raw, answer.result())

    def _answered(self, raw: RawFinding, answer: RawFinding | None) -> None:
        self._suspects[raw.key] = [each for each in self._suspects[raw.key] if each is not raw]
        if answer:
            self._judge(answer)
        else:
            self.unrepeatable.add(raw.signature)

    def _judge(self, raw: RawFinding) -> None:
        for violation in self.rule.worth_reporting(raw.violations):
            seen = untraced(violation, raw.scenario, self._plan.target)
            finding = self.rule.judged(replace(seen, elsewhere=raw.elsewhere))
            earlier = self._unshrunk.get(_key(finding))
            if finding.status == "new" and not earlier and not violation.on_base:
                self._listener.suspected(raw)
            if not earlier or len(finding.scenario.steps) < len(earlier.scenario.steps):
                self._unshrunk[_key(finding)] = finding

    def _to_shrink(self, *, old: bool) -> list[Finding]:
        """The worst and then the shortest first. A catalogued bug is reported once."""
        told = {each.bug for each in self._settled.values() if each.status in OLD and each.is_sure}
        wanted = []
        for key, each in self._unshrunk.items():
            is_told = old and each.bug and each.is_sure and each.bug in told
            is_begun = key in self._begun or key in self._settled
            if (each.status in OLD) == old and not is_begun and not is_told:
                wanted.append(each)
                told.add(each.bug if each.is_sure else None)
        return worst_first(sorted(wanted, key=lambda each: len(each.scenario.steps)))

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
        self._begun.update(map(_key, findings))
        self._shrinking += [(each, self.on_both(pool, settled, each, self._tries(each))) for each in findings]

    def _close_first(self) -> None:
        seen, outcome = self._shrinking[0]
        self._close(seen, outcome.result())
        del self._shrinking[0]

    def _close(self, seen: Finding, finding: Finding | None) -> None:
        if finding:
            # A worker on another machine has named its own copy of the driver.
            self.record(self.rule.judged(replace(finding, target=seen.target, elsewhere=seen.elsewhere)))
        elif seen.status not in OLD:
            self.unrepeatable.add(seen.signature)
