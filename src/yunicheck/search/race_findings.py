"""Adds what the free runs of `--race` have shown to a result."""

from msgspec.structs import replace

from ..catalogue.data_races import known_race
from ..run.violation import IN_A_RACE
from .free_running import FreeRuns
from .known import Known
from .plan import Plan
from .result import Finding, Result


def add_free_runs(result: Result, free: FreeRuns, plan: Plan, known: Known) -> None:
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
        findings = [_labelled(finding, _crashes_in_any_race(known)) for finding in findings]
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


def _crashes_in_any_race(known: Known) -> Known:
    """A free run cannot tell which goroutines raced, so only an entry that names the crash can explain it."""

    def crashes(shows: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(each.partition(IN_A_RACE)[0] for each in shows if each.startswith("no-crash:"))

    return Known([(entry, crashes(shows)) for entry, shows in known.present])


def _labelled(finding: Finding, known: Known) -> Finding:
    entry = known_race(finding.signature)
    if entry is None:
        return known.labelled(finding)
    scenario = replace(finding.scenario, title=entry.title, cause=entry.cause)
    return replace(finding, status="known", bug=entry.name, jira=entry.jira, scenario=scenario)
