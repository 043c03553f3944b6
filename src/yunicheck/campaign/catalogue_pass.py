"""The first phase of a search: what the catalogue says about the target, and about its base."""

from ..results.progress import Listener, RawFinding
from ..results.result import Result
from ..search.plan import Plan
from ..triage.comparison import shows_at_any_point, shows_on_base
from ..triage.known_bugs import KnownBugs, replay_catalogue
from ..triage.queue import TriageQueue
from ..triage.rule import is_plainly_old, judged


def catalogue_pass(plan: Plan, listener: Listener, result: Result, covered: set[int]) -> TriageQueue:
    """Fills in `result` and `covered`, and returns a queue that knows this target's bugs."""
    with plan.target.open() as target:
        known = replay_catalogue(plan.catalogue, target, plan.target, covered)
    queue = TriageQueue(plan.target, plan.base, known, listener)
    result.notes += [f"Skipped {entry.path}: {why}" for entry, why in known.skipped]
    result.inconclusive += known.missed
    result.stale = [str(entry.path) for entry in known.absent if not entry.built_in]
    with (plan.base or plan.target).open() as base:
        if plan.base:
            before = replay_catalogue(plan.catalogue, base, plan.base, set(), strict=False)
            queue.saw_on_base(finding.signature for finding in before.findings)
            result.fixed = _fixed(before, known)
        # A bug's own scenario comes first, so that it is the one that reports it.
        for finding in sorted(known.findings, key=lambda each: judged(each, known).bug != each.origin):
            shown = (base, finding.scenario, finding.violation)
            on_base = plan.base is not None and (shows_on_base(*shown) or shows_at_any_point(*shown))
            raw = RawFinding(finding.signature, finding.shown_by(), on_base, finding.severity == "warning")
            if not is_plainly_old(raw, known, has_base=plan.base is not None):
                queue.file(raw)
            elif plan.verb == "check":
                queue.record(finding, on_base=on_base)
    return queue


def _fixed(before: KnownBugs, after: KnownBugs) -> list[str]:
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
