"""result.json, for scripts. docs/reports.md describes it."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ..results.audit import STATE_FILE, Audit, Observation
from ..results.result import Finding, Result
from ..run.violation import Violation
from . import wording

FORMAT = 1
# The fields of a result that go in as they are. `ownership` knows an earlier result.json by the first two.
_AS_THEY_ARE = (
    "verdict verb target base config seed steps sequences compared settings_changes notes unknown_names rejected "
    "replayed fixed partly_fixed stale slowdowns situations corpus lock_order"
)


def render(result: Result) -> str:
    coverage = result.coverage
    document = {
        "format": FORMAT,
        **_fields(result, _AS_THEY_ARE),
        "seconds": round(result.seconds, 2),
        "findings": [*map(_observation, result.observations), *map(_finding, result.findings)],
        "inconclusive": result.doubts,
        "differences": [
            {
                **_fields(each, "aspect sentence change base"),
                "function": each.function or None,
                "parts_at": each.step,
                "steps": len(each.scenario.steps),
                "scenario": each.file,
            }
            for each in result.differences
        ],
        "timeline": [
            replace(each, seconds=round(each.seconds, 2), coverage=each.coverage and round(each.coverage, 6))
            for each in result.timeline
        ],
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
    return formatted(document)


def formatted(document: object) -> str:
    return msgspec.json.format(msgspec.json.encode(document)).decode() + "\n"


def _fields(value: object, names: str) -> dict[str, Any]:
    return {name: getattr(value, name) for name in names.split()}


def _audit(audit: Audit) -> dict[str, Any]:
    return _fields(audit, "files judged unjudged goroutines not_carried") | {
        "waiting": audit.waiting or [],
        "state": STATE_FILE if audit.state else None,
    }


def _observation(finding: Observation) -> dict[str, Any]:
    """With every field of a finding, so that one script reads both."""
    match = finding.match()
    return _fields(finding, "property severity signature status why count others leads") | {
        "step": 0,
        "message": finding.mismatch.text,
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
        **_fields(finding, "status elsewhere jira bug free_running"),
        "why": wording.why(finding),
        "sure": bool(finding.bug) and finding.is_sure,
        "steps": len(finding.scenario.steps),
        "scenario": finding.file,
        "target": finding.target.label,
        "origin": finding.origin or None,
        "stacks": finding.violation.mismatch.stacks,
        "suspects": [_fields(each, "function place why changed") for each in finding.suspects],
        "also": [_violation(each) for each in finding.also],
    }
