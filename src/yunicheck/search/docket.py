"""Turns sightings into findings: which need shrinking, in what order, and what becomes of each."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ..run.violation import Signature
from .known import Known
from .plan import Listener, Plan
from .result import Finding
from .shrink import BRIEF, THOROUGH
from .tasks import Case
from .work import Sighting

# A signature that proved old may still hide a new cause, so it gets a few more hearings.
_HEARINGS = 3


class Docket:
    def __init__(self, plan: Plan, known: Known, listener: Listener) -> None:
        self._plan, self.known, self._listener = plan, known, listener
        self.findings: dict[tuple[Signature, bool], Finding] = {}
        """By signature, and whether it is new."""
        self.unrepeatable: set[Signature] = set()
        self._suspects: dict[Signature, list[Sighting]] = {}
        self._old: dict[Signature, Sighting] = {}
        self._hearings: Counter[Signature] = Counter()
        self._seen_on_base: set[Signature] = set()

    def saw_on_base(self, signatures: Iterable[Signature]) -> None:
        self._seen_on_base.update(signatures)

    def file(self, sighting: Sighting) -> None:
        signature = sighting.signature
        if sighting.on_base:
            self._seen_on_base.add(signature)
        if sighting.on_base or (self._plan.base is None and self.known.entry_for(signature)):
            self._old[signature] = min(self._old.get(signature, sighting), sighting, key=Sighting.rank)
            return
        if signature not in self._suspects:
            self._listener.suspected(sighting)
        waiting = self._suspects.setdefault(signature, [])
        waiting[:] = sorted([*waiting, sighting], key=Sighting.rank)[:_HEARINGS]

    def suspects(self, *, warnings: bool = True) -> list[Case]:
        """The next hearing of each signature that may be new. `close` each with its outcome."""
        cases = []
        for signature, waiting in self._suspects.items():
            # A changed tie-break brings suspects for nearly every signature of the base.
            hearings = _HEARINGS if self._plan.base and signature not in self._seen_on_base else 1
            wanted = warnings or not (waiting and waiting[0].warning)
            if (
                waiting
                and wanted
                and (signature, True) not in self.findings
                and self._hearings[signature] < hearings
            ):
                cases.append(self._case(waiting[0], THOROUGH))
        return sorted(cases, key=lambda case: case.sighting.warning)

    def reopen(self) -> None:
        """Hearings during the search do not use up those for what was seen later."""
        if self._plan.base:
            self._hearings.clear()

    def old_news(self) -> list[Case]:
        """A catalogued bug is reported once, however many of its signatures were seen."""
        reported = {finding.bug for finding in self.findings.values()}
        cases = []
        for signature, sighting in self._old.items():
            entry = self.known.entry_for(signature)
            if (signature, False) not in self.findings and not (entry and entry.name in reported):
                reported.add(entry.name if entry else None)
                cases.append(self._case(sighting, BRIEF))
        return cases

    def _case(self, sighting: Sighting, tries: int) -> Case:
        return Case(sighting, self._plan.target, self._plan.base, frozenset(self._seen_on_base), tries)

    def close(self, case: Case, finding: Finding | None) -> None:
        signature = case.sighting.signature
        if signature in self._suspects and case.sighting != self._old.get(signature):
            # Shorter ones may have pushed it out while it was being heard.
            self._suspects[signature] = [each for each in self._suspects[signature] if each != case.sighting]
            self._hearings[signature] += 1
            if finding is None:
                self.unrepeatable.add(signature)
        if finding:
            self.record(finding)

    def record(self, finding: Finding) -> None:
        labelled = self.known.labelled(finding)
        # Against a base, the catalogue only names a bug. Whether it is new is for the base to say.
        if self._plan.base is None:
            finding = labelled
        elif finding.status == "new":
            # It has the signature of a known bug, which does not make that its cause.
            finding = replace(labelled, status="new", scenario=finding.scenario)
        else:
            finding = replace(labelled, status=finding.status)
        key = (finding.signature, finding.status == "new")
        if key not in self.findings:
            self.findings[key] = finding
            self._listener.settled(finding)
