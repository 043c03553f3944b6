"""The one rule for a finding's status. docs/gate.md has it in a paragraph."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ..results.findings import finding_of, findings_of
from ..results.result import STATUSES, Finding, Status
from ..run.run import Run
from ..run.violation import Signature, Violation
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from .comparison import compared_whole
from .known_bugs import Bug, KnownBugs

_ON_BASE = {
    "otherwise": "From the same state, the base does not do this.",
    "out of reach": "The base had scheduled differently before, and could not be brought to this state.",
}


class Rule(Struct, frozen=True):
    known: KnownBugs
    """About the target."""
    before: KnownBugs | None = None
    """About its base."""
    accepted: Mapping[str, str] = {}
    """The reason for each signature."""

    def status(self, violation: Violation) -> Status:
        if violation.on_base == "same":
            return "pre-existing"
        if violation.on_base is None and self.known.bug_with(violation):
            return "known"
        if str(violation.signature) in self.accepted:
            return "accepted"
        if violation.on_base == "out of reach" and self._bug_on_either_side(violation):
            return "undecided"
        return "new"

    def _bug_on_either_side(self, violation: Violation, preferred: str = "") -> Bug | None:
        sides = filter(None, (self.known, self.before))
        return next(filter(None, (side.bug_with(violation, preferred) for side in sides)), None)

    def worth_reporting(self, violations: Sequence[Violation]) -> list[Violation]:
        """Of one faulty step, the first of each status. An old corruption must not hide a new one."""
        firsts = {self.status(each): each for each in reversed(violations)}
        if "new" in firsts:
            firsts.pop("undecided", None)
        return list(firsts.values())

    def judged(self, finding: Finding) -> Finding:
        """With its status, the reason for that, and the name of its bug."""
        violation, own = finding.violation, finding.scenario
        status = self.status(violation)
        bug_with = self._bug_on_either_side if status == "undecided" else self.known.bug_with
        bug = bug_with(violation, finding.origin)
        # What the base does not do is no bug that the base has, however like it it looks. It may be one that is back.
        is_the_changes = violation.on_base and status in ("new", "accepted")
        if bug and is_the_changes and (not bug.is_sure or (self.before and self.before.has(bug.name))):
            bug = None
        why = _ON_BASE.get(violation.on_base or "", "")
        if status == "accepted":
            why = f"Accepted because: {self.accepted[str(finding.signature)]}"
        finding = replace(finding, status=status, why=why)
        if bug is None:
            return finding
        told = replace(own, cause=bug.cause, title=own.title or bug.title) if bug.is_sure else own
        return replace(finding, bug=bug.name, jira=bug.jira, is_sure=bug.is_sure, scenario=told)

    def judged_run(self, run: Run, scenario: Scenario, target: TargetSpec, origin: str) -> list[Finding]:
        """For a scenario that is not shrunk."""
        if self.before:
            run.violations = list(compared_whole(self.known.target, self.before.target, run))
        asked = [each for each in run.violations if each.on_base not in (None, "same")]
        found = findings_of(run, scenario, target)
        found = [each for each in found if not self.before or each.violation.on_base == "same"]
        found += [
            finding_of(each, run, scenario, target)
            for step in faulty_steps(asked)
            for each in self.worth_reporting(step)
        ]
        found.sort(key=lambda each: each.violation.past)
        return one_for_each_signature(self.judged(replace(each, origin=origin)) for each in found)


def faulty_steps(violations: Iterable[Violation]) -> list[tuple[Violation, ...]]:
    """All that one corruption breaks is one finding, and each drift is one by itself."""
    steps: dict[object, list[Violation]] = {}
    for at, each in enumerate(violations):
        is_alone = each.leads and each.mismatch.contained
        steps.setdefault((each.past, at if is_alone else None), []).append(each)
    return [tuple(each) for each in steps.values()]


def one_for_each_signature(findings: Iterable[Finding]) -> list[Finding]:
    """The worst. What the base shows on other steps is told there, and not listed again as old."""
    alike: dict[tuple[Signature, bool], list[Finding]] = {}
    for each in findings:
        alike.setdefault((each.signature, each.elsewhere), []).append(each)
    kept = []
    for group in alike.values():
        worst = min(group, key=lambda each: STATUSES.index(each.status))
        if worst.status in ("new", "undecided") and any(each.status == "pre-existing" for each in group):
            worst = replace(worst, why=f"{worst.why} On other steps, the base has this symptom too.")
        kept.append(worst)
    return kept
