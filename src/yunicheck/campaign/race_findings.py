"""Adds what the free runs of `--race` have shown to a result."""

from msgspec.structs import replace

from ..results.result import Finding, Result
from ..search.free_running import FreeRuns
from ..search.plan import Plan
from ..triage.known_bugs import KnownBugs
from ..triage.rule import judged_free_run


def add_free_runs(result: Result, free: FreeRuns, plan: Plan, known: KnownBugs) -> None:
    if plan.race is None:
        return
    replayable = {finding.signature.serial() for finding in result.findings}
    findings = [
        Finding(
            violation=violation,
            scenario=replace(scenario, shows=(str(signature),)),
            trace=(),
            target=plan.target,
            free_running=True,
        )
        for signature, (violation, scenario) in sorted(free.seen.items())
        if signature not in replayable
    ]
    if plan.catalogue:
        findings = [judged_free_run(finding, known) for finding in findings]
    result.findings += sorted(findings, key=lambda each: each.status != "new")
    result.tables["race detector"] = [
        {"sequences": free.sequences, "steps": free.steps, "allocations placed": free.placed}
    ]
    result.notes.append(
        f"{free.steps:,} steps also ran free under the race detector. What that shows fails no run"
        + (", and is not compared with the base." if plan.base else ".")
    )
    if not free.placed and result.verdict != "fail":
        result.inconclusive.append("Nothing was scheduled under the race detector.")
