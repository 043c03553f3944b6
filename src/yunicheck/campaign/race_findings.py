"""Adds what the free runs of `--race` have shown to a result."""

from msgspec.structs import replace

from ..results.result import Finding, Result
from ..search.batch import FreeRuns
from ..search.plan import Plan
from ..triage.rule import Rule


def add_free_runs(result: Result, free: FreeRuns, plan: Plan, rule: Rule) -> None:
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
    result.findings += sorted(map(rule.judged, findings), key=lambda each: each.status != "new")
    result.tables["race detector"] = [
        {"sequences": free.sequences, "steps": free.steps, "allocations placed": free.placed}
    ]
    result.notes.append(
        f"{free.steps:,} steps also ran free under the race detector. What that shows fails no run"
        + (", and is not compared with the base." if plan.base else ".")
    )
    if not free.placed and result.verdict != "fail":
        result.inconclusive.append("Nothing was scheduled under the race detector.")
