"""The raw findings of a run: which need shrinking, in what order, and what becomes of each."""

from collections import Counter

from msgspec.structs import replace

from ..results.findings import reproduce
from ..results.progress import Listener, RawFinding
from ..results.result import Finding
from ..run.violation import Signature
from ..shrink.shrinker import BRIEF, THOROUGH
from .known_bugs import KnownBugs
from .rule import judged, judged_against, witness_in_catalogue
from .settling import TriageTask

# A signature that proved old may still hide a new cause, so it gets a few more attempts.
_ATTEMPTS = 3


class TriageQueue:
    def __init__(self, known: KnownBugs, before: KnownBugs | None, listener: Listener) -> None:
        """`known` is about the target, and `before` about its base."""
        self.known, self.before, self._listener = known, before, listener
        self.findings: dict[tuple[Signature, bool], Finding] = {}
        """By signature, and whether it is new."""
        self.unrepeatable: set[Signature] = set()
        self._suspects: dict[Signature, list[RawFinding]] = {}
        self._old: dict[Signature, RawFinding] = {}
        """The shortest of those that look old."""
        self._attempts: Counter[Signature] = Counter()

    def file(self, raw: RawFinding) -> None:
        signature = raw.signature
        if raw.on_base if self.before else self.known.lists(signature):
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
            for raw in waiting[:1] if (signature, True) not in self.findings else ():
                # A changed tie-break brings suspects for nearly every signature of the base.
                once = not self.before or (raw.diverged and signature in self._old)
                if self._attempts[signature] < (1 if once else _ATTEMPTS) and (warnings or not raw.warning):
                    tasks.append(self._task(raw, THOROUGH))
        return sorted(tasks, key=lambda task: task.raw.warning)

    def reopen(self) -> None:
        """Attempts during the search do not use up those for what was seen later."""
        if self.before:
            self._attempts.clear()

    def old_news(self) -> list[TriageTask]:
        """A catalogued bug is reported once, however many of its signatures were seen."""
        reported = {finding.bug for finding in self.findings.values()}
        tasks = []
        for signature, raw in self._old.items():
            entry = self.known.entry_for_steps(signature, raw.scenario)
            if self.before:
                wanted = (signature, False) not in self.findings and not (entry and entry.name in reported)
            else:
                # Much happens in long steps that they do not need. Where no step is named, only shrunk ones tell.
                vague = not (signature.meaning or signature.where or signature.race)
                wanted = entry is None or vague or entry.name not in reported
            if wanted:
                reported.add(entry.name if entry else None)
                causes = () if entry or self.before else self.known.causes(signature)
                tasks.append(replace(self._task(raw, THOROUGH if causes else BRIEF), causes=causes))
        return tasks

    def _task(self, raw: RawFinding, tries: int) -> TriageTask:
        return TriageTask(raw, self.known.spec, self.before.spec if self.before else None, tries)

    def close(self, task: TriageTask, finding: Finding | None) -> None:
        signature = task.raw.signature
        if signature in self._suspects and task.raw != self._old.get(signature):
            # Shorter ones may have pushed it out while it was being judged.
            self._suspects[signature] = [each for each in self._suspects[signature] if each != task.raw]
            self._attempts[signature] += 1
            if finding is None:
                self.unrepeatable.add(signature)
        if finding is None:
            return
        before, is_new = self.before, finding.status == "new"
        witness = before and is_new and witness_in_catalogue(finding, self.known.target, before)
        old = before and witness and reproduce(before.spec, witness.scenario, witness.signature)
        self.record(self.judged(old or finding, on_base=bool(old) or not is_new))

    def judged(self, finding: Finding, *, on_base: bool) -> Finding:
        if self.before is None:
            return judged(finding, self.known)
        about = self.known if finding.target == self.known.spec else self.before
        return judged_against(finding, about, self.before, on_base=on_base)

    def record(self, finding: Finding) -> None:
        key = (finding.signature, finding.status == "new")
        told = (
            finding.status == "known"
            and not finding.origin
            and any(each.bug == finding.bug for each in self.findings.values())
        )
        if key not in self.findings and not told:
            self.findings[key] = finding
            self._listener.settled(finding)
