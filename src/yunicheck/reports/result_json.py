"""result.json, for scripts. docs/reports.md describes it."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ..results.audit import STATE_FILE, Audit, Observation
from ..results.result import Finding, Result
from ..run.violation import Violation
from . import wording

FORMAT = 1


def render(result: Result) -> str:
    coverage = result.coverage
    document = {
        "format": FORMAT,
        "verdict": result.verdict,
        "verb": result.verb,
        "target": result.target,
        "base": result.base,
        "config": result.config,
        "seed": result.seed,
        "steps": result.steps,
        "sequences": result.sequences,
        "compared": result.compared,
        "seconds": round(result.seconds, 2),
        "findings": [*map(_observation, result.observations), *map(_finding, result.findings)],
        "inconclusive": result.doubts,
        "settings_changes": result.settings_changes,
        "notes": result.notes,
        "unknown_names": result.unknown_names,
        "rejected": result.rejected,
        "replayed": result.replayed,
        "fixed": result.fixed,
        "partly_fixed": result.partly_fixed,
        "stale": result.stale,
        "slowdowns": result.slowdowns,
        "differences": [
            {
                "aspect": each.aspect,
                "sentence": each.sentence,
                "function": each.function or None,
                "parts_at": each.step,
                "steps": len(each.scenario.steps),
                "scenario": each.file,
                "change": each.change,
                "base": each.base,
            }
            for each in result.differences
        ],
        "situations": result.situations,
        "timeline": [
            replace(each, seconds=round(each.seconds, 2), coverage=each.coverage and round(each.coverage, 6))
            for each in result.timeline
        ],
        "corpus": result.corpus,
        "lock_order": result.lock_order,
        **result.tables,
        **({"audit": _audit(result.audit)} if result.audit else {}),
        "coverage": coverage
        and {
            "fraction": round(coverage.fraction, 4),
            "packages": _statements(coverage.packages),
            "other_packages": _statements(coverage.other_packages),
            "unreached_changes": coverage.unreached_changes,
            "changed": coverage.changed
            and dict(zip(("reached", "statements"), coverage.changed, strict=True)),
        },
    }
    return msgspec.json.format(msgspec.json.encode(document)).decode() + "\n"


def _audit(audit: Audit) -> dict[str, Any]:
    return {
        "files": audit.files,
        "judged": audit.judged,
        "unjudged": audit.unjudged,
        "waiting": audit.waiting or [],
        "goroutines": audit.goroutines,
        "state": STATE_FILE if audit.state else None,
        "not_carried": audit.not_carried,
    }


def _observation(finding: Observation) -> dict[str, Any]:
    """With every field of a finding, so that one script reads both."""
    match = finding.match()
    return {
        "property": finding.property,
        "severity": finding.severity,
        "signature": finding.signature,
        "step": 0,
        "message": finding.mismatch.text,
        "status": finding.status,
        "sure": bool(match),
        "elsewhere": False,
        "jira": match and match.jira,
        "bug": match and match.bug,
        "steps": 0,
        "scenario": None,
        "target": finding.file,
        "origin": finding.file,
        "free_running": False,
        "stacks": finding.mismatch.stacks,
        "suspects": [],
        "also": [],
        "why": finding.why,
        "count": finding.count,
        "others": finding.others,
        "leads": finding.leads,
    }


def _violation(violation: Violation) -> dict[str, Any]:
    return {
        "property": violation.signature.property,
        "severity": violation.severity,
        "signature": str(violation.signature),
        "step": violation.step,
        "message": violation.mismatch.text,
    }


def _statements(packages: dict[str, tuple[int, int]]) -> dict[str, dict[str, int]]:
    return {name: {"reached": reached, "statements": total} for name, (reached, total) in packages.items()}


def _finding(finding: Finding) -> dict[str, Any]:
    return _violation(finding.violation) | {
        "status": finding.status,
        "why": wording.why(finding),
        "sure": bool(finding.bug) and finding.is_sure,
        "elsewhere": finding.elsewhere,
        "jira": finding.jira,
        "bug": finding.bug,
        "steps": len(finding.scenario.steps),
        "scenario": finding.file,
        "target": finding.target.label,
        "origin": finding.origin or None,
        "free_running": finding.free_running,
        "stacks": finding.violation.mismatch.stacks,
        "suspects": [
            {"function": each.function, "place": each.place, "why": each.why, "changed": each.changed}
            for each in finding.suspects
        ],
        "also": [_violation(each) for each in finding.also],
    }
