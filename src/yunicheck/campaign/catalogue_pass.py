"""The first phase of a search: the catalogue's scenarios on the target, and on its base."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..results.findings import findings_of
from ..results.progress import RawFinding
from ..results.result import Finding, Result
from ..run.run import LacksOperation, PauseMissed, Run, try_play
from ..scenario.scenario import Scenario
from ..search.plan import Plan
from ..shrink.serializing import plainest
from ..triage.comparison import also_shows, has_diverged
from ..triage.queue import TriageQueue


def catalogue_pass(plan: Plan, queue: TriageQueue, result: Result, covered: set[int]) -> None:
    """Fills in `queue`, `result` and `covered`."""
    known, unusable = queue.known, dict[str, LacksOperation]()
    for entry, error in known.unusable():
        unusable[entry.name] = error
        if isinstance(error, PauseMissed):
            result.inconclusive.append(f"{entry.path}: {error}")
        else:
            result.notes.append(f"Skipped {entry.path}: {error}")
    own = [entry for entry in plan.catalogue if not entry.built_in and entry.name not in unusable]
    result.stale = [str(entry.path) for entry in own if not known.has(entry)]
    found: list[Finding] = []
    # Their queues are not the user's, so with --config they count only for what a change breaks.
    for entry in plan.catalogue if plan.base or not plan.config else ():
        # Against a base, every way in which a bug has shown is worth a try, since any of them may be back.
        for way in entry.ways if plan.base else entry.ways[:1]:
            shown = known.shown(entry, way) if way.path == entry.path else None
            scenario = shown.scenario if shown else way.scenario
            known.target.forget_coverage()
            run = try_play(known.target, scenario, persist=True, record=True)
            covered.update(known.target.newly_covered())
            if run and run.violations:
                found += _old_findings(run, scenario, queue, origin=entry.name * (way.path == entry.path))
    # A bug's own scenario comes first, so that it is the one that reports it.
    found.sort(key=lambda each: each.bug != each.origin)
    for finding in found if plan.verb == "check" and not plan.config else ():
        queue.record(finding)


def _old_findings(run: Run, scenario: Scenario, queue: TriageQueue, origin: str) -> Iterator[Finding]:
    """Those to report under `origin`, if there is one. What may be new is filed."""
    theirs = queue.before and try_play(queue.before.target, scenario, persist=True)
    for finding in findings_of(run, scenario, queue.known.spec):
        on_base = bool(theirs and also_shows(run, theirs, finding.violation))
        if on_base and not origin:
            continue
        told = (
            queue.judged(replace(finding, origin=origin), on_base=on_base)
            if on_base or not queue.before
            else finding
        )
        if told.status != "new":
            yield told
        elif finding.signature.race and (plain := plainest(queue.known.target, run)) is not run:
            # The race may have nothing to do with it.
            for each in plain.violations:
                if each.leads:
                    queue.file(
                        RawFinding(each.signature, plain.scenario(each), False, each.mismatch.warning, True)
                    )
        else:
            diverged = bool(theirs and has_diverged(run, theirs, finding.violation))
            queue.file(
                RawFinding(
                    finding.signature, finding.shown_by(), False, finding.severity == "warning", diverged
                )
            )
