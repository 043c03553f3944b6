"""The first phase of a search: what the catalogue says about the target, and about its base."""

from msgspec.structs import replace

from .base import shows_at_any_point, shows_on_base
from .docket import Docket
from .known import Known, replay_catalogue
from .plan import Listener, Plan
from .result import Result
from .work import Sighting


def catalogue_pass(plan: Plan, listener: Listener, result: Result, covered: set[int]) -> Docket:
    """Fills in `result` and `covered`, and returns a docket that knows this target's bugs."""
    with plan.target.open() as target:
        known = replay_catalogue(plan.catalogue, target, plan.target, covered)
    docket = Docket(plan, known, listener)
    result.notes += [f"Skipped {each}" for each in known.skipped]
    result.inconclusive += known.missed
    result.stale = [str(entry.path) for entry in known.absent if not entry.built_in]
    with (plan.base or plan.target).open() as base:
        if plan.base:
            before = replay_catalogue(plan.catalogue, base, plan.base, set(), strict=False)
            docket.saw_on_base(finding.signature for finding in before.findings)
            result.fixed = _fixed(before, known)
        # A bug's own scenario comes first, so that it is the one that reports it.
        for finding in sorted(known.findings, key=lambda each: known.labelled(each).bug != each.origin):
            if plan.base:
                shown = (base, finding.scenario, finding.violation)
                expected = shows_on_base(*shown) or shows_at_any_point(*shown)
            else:
                expected = known.entry_for(finding.signature) is not None
            if not expected:
                docket.file(
                    Sighting(finding.signature, finding.shown_by(), warning=finding.severity == "warning")
                )
            elif plan.verb == "check":
                docket.record(replace(finding, status="pre-existing") if plan.base else finding)
    return docket


def _fixed(before: Known, after: Known) -> list[str]:
    # A scenario that now fails in some unknown way may only have stopped short of its bug.
    derailed = {
        each.origin
        for each in after.findings
        if each.severity == "error" and not after.entry_for(each.signature)
    }
    return [
        ": ".join(filter(None, (entry.label, entry.scenario.title)))
        for entry, _ in before.present
        if entry in after.absent and entry.name not in derailed
    ]
