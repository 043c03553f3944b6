"""The raw findings of a run: which need shrinking, in what order, and what becomes of each."""

from collections import Counter
from collections.abc import Iterable

from ..results.progress import Listener, RawFinding
from ..results.result import Finding
from ..run.violation import Signature
from ..shrink.shrinker import BRIEF, THOROUGH
from ..targets.spec import TargetSpec
from .known_bugs import KnownBugs
from .rule import is_plainly_old, judged
from .settling import TriageTask

# A signature that proved old may still hide a new cause, so it gets a few more attempts.
_ATTEMPTS = 3


class TriageQueue:
    def __init__(
        self, target: TargetSpec, base: TargetSpec | None, known: KnownBugs, listener: Listener
    ) -> None:
        self._target, self._base, self.known, self._listener = target, base, known, listener
        self.findings: dict[tuple[Signature, bool], Finding] = {}
        """By signature, and whether it is new."""
        self.unrepeatable: set[Signature] = set()
        self._suspects: dict[Signature, list[RawFinding]] = {}
        self._old: dict[Signature, RawFinding] = {}
        self._attempts: Counter[Signature] = Counter()
        self._seen_on_base: set[Signature] = set()

    def saw_on_base(self, signatures: Iterable[Signature]) -> None:
        self._seen_on_base.update(signatures)

    def file(self, raw: RawFinding) -> None:
        signature = raw.signature
        if raw.on_base:
            self._seen_on_base.add(signature)
        if is_plainly_old(raw, self.known, has_base=self._base is not None):
            self._old[signature] = min(self._old.get(signature, raw), raw, key=RawFinding.rank)
            return
        if signature not in self._suspects:
            self._listener.suspected(raw)
        waiting = self._suspects.setdefault(signature, [])
        waiting[:] = sorted([*waiting, raw], key=RawFinding.rank)[:_ATTEMPTS]

    def suspects(self, *, warnings: bool = True) -> list[TriageTask]:
        """The next attempt of each signature that may be new. `close` each with its outcome."""
        tasks = []
        for signature, waiting in self._suspects.items():
            # A changed tie-break brings suspects for nearly every signature of the base.
            attempts = _ATTEMPTS if self._base and signature not in self._seen_on_base else 1
            wanted = warnings or not (waiting and waiting[0].warning)
            if (
                waiting
                and wanted
                and (signature, True) not in self.findings
                and self._attempts[signature] < attempts
            ):
                tasks.append(self._task(waiting[0], THOROUGH))
        return sorted(tasks, key=lambda task: task.raw.warning)

    def reopen(self) -> None:
        """Attempts during the search do not use up those for what was seen later."""
        if self._base:
            self._attempts.clear()

    def old_news(self) -> list[TriageTask]:
        """A catalogued bug is reported once, however many of its signatures were seen."""
        reported = {finding.bug for finding in self.findings.values()}
        tasks = []
        for signature, raw in self._old.items():
            entry = self.known.entry_for(signature)
            if (signature, False) not in self.findings and not (entry and entry.name in reported):
                reported.add(entry.name if entry else None)
                tasks.append(self._task(raw, BRIEF))
        return tasks

    def _task(self, raw: RawFinding, tries: int) -> TriageTask:
        return TriageTask(raw, self._target, self._base, frozenset(self._seen_on_base), tries)

    def close(self, task: TriageTask, finding: Finding | None) -> None:
        signature = task.raw.signature
        if signature in self._suspects and task.raw != self._old.get(signature):
            # Shorter ones may have pushed it out while it was being judged.
            self._suspects[signature] = [each for each in self._suspects[signature] if each != task.raw]
            self._attempts[signature] += 1
            if finding is None:
                self.unrepeatable.add(signature)
        if finding:
            self.record(finding, on_base=finding.status != "new")

    def record(self, finding: Finding, *, on_base: bool) -> None:
        finding = judged(finding, self.known, on_base if self._base else None)
        key = (finding.signature, finding.status == "new")
        if key not in self.findings:
            self.findings[key] = finding
            self._listener.settled(finding)
