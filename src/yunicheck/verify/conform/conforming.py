"""`conform`: runs sequences on the core and the model, and excuses or reports each difference."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from ...invariants.mismatch import SCHEDULER, Mismatch
from ...replay.scenarios import NamedScenario, run_named
from ...results.progress import Listener
from ...results.result import INTERRUPTED, Finding, Result
from ...run.playing import play
from ...run.run import Run
from ...run.violation import Signature, Violation
from ...scenario.errors import ConfigRejected
from ...scenario.scenario import Scenario
from ...search.batch import Batch
from ...search.fuzzer import Fuzzer
from ...search.plan import Plan
from ...search.recorder import Recorder
from ...search.state import SearchState
from ...shrink.findings import keeps, shrink_finding
from ...shrink.shrinker import shrink
from ...strategies.swarm import Scope
from ...targets.model import ModelTarget
from ...triage.known_bugs import KnownBugs
from .diagnosis import Diagnosis, diagnose
from .shadow import TOPICS, Shadowed

DEFAULT_STEPS = 100_000
_SHRINK_TRIES = 1000
_MOST_IDLE_BATCHES = 20
# A model that is wrong in one place differs in many ways, and the first few tell enough.
_MOST_DIFFERENCES = 8
_TITLE = "The model and the core differ, and no known bug accounts for it"


class _Collector(Recorder):
    """Takes the fuzzer's sequences. A violation on which core and model agree is left to `check`."""

    def __init__(self, batch: Batch, target: Shadowed, conformance: "Conformance") -> None:
        super().__init__(batch, target, None)
        self._conformance = conformance

    def finish(self, run: Run) -> list[int]:
        self.result.steps += max(run.requests, 1)
        self._conformance.count(run)
        return []


class Conformance:
    def __init__(self, known: KnownBugs, target: Shadowed, listener: Listener) -> None:
        self._known, self._spec, self._target, self._listener = known, known.spec, target, listener
        self.result = Result(verb="conform", target=self._spec.label, notes=list(self._spec.notes))
        self._signs: Counter[object] = Counter()
        self._excuses: Counter[tuple[str, str]] = Counter()
        self._differences: dict[object, Diagnosis] = {}

    def search(self, plan: Plan, steps: int) -> None:
        """Until `steps` have been compared and found alike, or the time is up."""
        self.result.seed, idle = plan.seed, 0
        memory = SearchState(plan, Scope(self._target.abilities & ModelTarget.abilities, plan.profile))
        deadline = None if plan.max_seconds is None else time.time() + plan.max_seconds
        enough = 1 if plan.fail_fast else _MOST_DIFFERENCES
        while self.result.steps < steps and len(self._differences) < enough:
            compared = self.result.steps
            batch = memory.next_batch(steps - compared, deadline)
            collector = _Collector(batch, self._target, self)
            Fuzzer(batch, self._target, collector).search()
            memory.absorb(collector.result)
            detail = f"{self.result.steps:,} steps alike, {len(self._differences)} differences to explain"
            self._listener.progress("Comparing", self.result.steps / steps, detail)
            # A target may fail on every configuration that is generated.
            idle = idle + 1 if self.result.steps == compared else 0
            is_late = deadline is not None and time.time() >= deadline
            if is_late or idle > (0 if self._differences else _MOST_IDLE_BATCHES):
                return

    def count(self, run: Run) -> None:
        """Takes the sequence that the target has just run."""
        self.result.steps += self._target.compared
        self.result.sequences += 1
        self._signs += self._target.signs
        diagnosis = self._target.divergence and diagnose(self._target, Scenario(tuple(run.steps), run.setup))
        if diagnosis and (excuse := self._excuse(diagnosis)):
            self._excuses[excuse] += 1
        elif diagnosis:
            kind = diagnosis.violations[0].signature if diagnosis.violations else diagnosis.divergence.kind
            earlier = self._differences.get(kind, diagnosis)
            self._differences[kind] = min(earlier, diagnosis, key=lambda each: len(each.scenario.steps))

    def _excuse(self, diagnosis: Diagnosis) -> tuple[str, str] | None:
        if diagnosis.divergence.omission:
            return "left out of the model", diagnosis.divergence.omission
        bugs = (self._known.bug_with(each) for each in diagnosis.violations)
        return next((("catalogued bug", bug.name) for bug in bugs if bug), None)

    def report_differences(self, tries: int) -> None:
        for diagnosis in list(self._differences.values())[:_MOST_DIFFERENCES]:
            self._listener.progress("Shrinking", None, diagnosis.divergence.field)
            finding = self._shrink_core_bug(diagnosis, tries) or self._shrink_difference(diagnosis, tries)
            if finding is None:
                self.result.inconclusive.append(
                    f"A difference did not happen again: {diagnosis.divergence.kind}"
                )
            elif all(finding.signature != other.signature for other in self.result.findings):
                self.result.findings.append(finding)
                self._listener.settled(finding)

    def _shrink_core_bug(self, diagnosis: Diagnosis, tries: int) -> Finding | None:
        if not diagnosis.violations:
            return None
        signature = diagnosis.violations[0].signature
        scenario = diagnosis.scenario if signature.property == "drain" else diagnosis.torn_down
        with self._spec.open() as core:
            finding = shrink_finding(self._spec, scenario, signature, keeps(core, signature), tries)
        if finding is None:
            return None
        # Even a warning is an error here, since it ended the comparison.
        violation = replace(finding.violation, mismatch=replace(finding.violation.mismatch, warning=False))
        return replace(finding, violation=violation)

    def _shrink_difference(self, diagnosis: Diagnosis, tries: int) -> Finding | None:
        def still_differs(candidate: Scenario) -> Scenario | None:
            try:
                again = diagnose(self._target, candidate)
            except ConfigRejected:
                return None
            same = again and again.divergence.kind == diagnosis.divergence.kind and not self._excuse(again)
            return again.scenario if again and same else None

        scenario = shrink(diagnosis.scenario, still_differs, tries)
        with Shadowed(self._spec.open(), self._target.defects) as fresh:
            run = play(fresh, scenario, persist=True, record=True, teardown=False)
        if not (found := fresh.divergence):
            return None
        text = f"At step {len(run.steps)}, {found.place} is {found.model} in the model, but {found.core} in the core."
        signature = Signature("conformance", found.field, "differs", found.meaning)
        return Finding(
            violation=Violation(signature, Mismatch(SCHEDULER, found.field, "differs", text), len(run.steps)),
            scenario=replace(scenario, title=_TITLE),
            trace=tuple(run.trace),
            target=self._spec,
            found_in_steps=len(diagnosis.scenario.steps),
            verb="conform",
        )

    def sum_up(self, required: Iterable[str]) -> None:
        result = self.result
        result.situations = {topic: sum(self._signs[each] for each in TOPICS[topic]) for topic in TOPICS}
        result.tables["excused"] = [
            {"excuse": kind, "name": name, "sequences": count}
            for (kind, name), count in self._excuses.most_common()
        ]
        missed = [topic for topic in required if not result.situations[topic]]
        if result.verdict == "pass" and missed:
            result.inconclusive.append(f"Never compared: {', '.join(missed)}.")
        elif result.verdict == "pass" and not result.steps:
            result.inconclusive.append("No step was compared.")


def conform(
    plan: Plan, scenarios: Sequence[NamedScenario], defects: frozenset[str], listener: Listener
) -> Result:
    """Compares on the scenarios, or without any on generated sequences."""
    steps = plan.max_steps or (10**15 if plan.max_seconds is not None else DEFAULT_STEPS)
    plan.target.require_start("The target")
    with Shadowed(plan.target.open(), defects) as target, KnownBugs(plan.catalogue, plan.target) as known:
        conformance = Conformance(known, target, listener)
        try:
            known.unusable()
            for named in scenarios:
                run_named(named, plan.target)
                conformance.count(play(target, named.scenario, persist=True))
            if not scenarios:
                conformance.search(plan, steps)
            conformance.report_differences(_SHRINK_TRIES)
        except KeyboardInterrupt:
            conformance.result.inconclusive.append(INTERRUPTED)
            conformance.report_differences(0)
    # A short run only has to have compared a placement.
    long_enough = conformance.result.steps >= DEFAULT_STEPS
    conformance.sum_up(() if scenarios else TOPICS if long_enough else ("placement",))
    return conformance.result
