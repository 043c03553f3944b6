"""`prove`: decides every claim, and turns each refuted operation into a scenario."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from ...invariants.mismatch import SCHEDULER, Mismatch
from ...results.findings import first_finding
from ...results.progress import Listener
from ...results.result import Finding, Result
from ...run.violation import Signature, Violation
from ...scenario.errors import BadInput
from ...scenario.scenario import Scenario
from ...targets.spec import TargetSpec
from .laws import LAWS
from .preservation import Preservation, preservations
from .solver import Claim, Decision, decide

Explain = Callable[[Decision], Finding | None]


def prove(target: TargetSpec, words: Sequence[str], timeout_s: float, listener: Listener) -> Result:
    """With `words`, only the claims whose name has one of them."""
    began, result = time.monotonic(), Result(verb="prove", target=target.label)
    claims: list[tuple[Claim, Explain]] = [(law, partial(_broken_law, target)) for law in LAWS]
    claims += [
        (each.claim(), partial(_broken_property, target, each)) for each in preservations(target.defects)
    ]
    for word in words:
        if not any(word in claim.name for claim, _ in claims):
            raise BadInput(f"No claim has {word!r} in its name. A run without --only lists them all.")
    claims = [each for each in claims if not words or any(word in each[0].name for word in words)]
    rows = result.tables["claims"] = []
    try:
        for done, (claim, explain) in enumerate(claims):
            listener.progress("Proving", done / len(claims), f"{done + 1} of {len(claims)}, {claim.name}")
            decision = decide(claim, timeout_s)
            rows.append(_row(decision))
            if decision.status == "undecided":
                result.inconclusive.append(f"Undecided: {claim.name}: {decision.why}.")
            elif decision.status == "refuted":
                _keep(explain(decision), decision, result)
    except KeyboardInterrupt:
        result.inconclusive.append("The run was interrupted.")
    counts = {status: sum(row["status"] == status for row in rows) for status in ("confirmed", "refuted")}
    result.notes.append(
        f"Of {len(claims)} claims, {counts['confirmed']} are confirmed, {counts['refuted']} refuted "
        f"and {len(claims) - sum(counts.values())} undecided."
    )
    result.seconds = time.monotonic() - began
    return result


def _values(decision: Decision) -> str:
    return ", ".join(f"{name} = {value}" for name, value in decision.values.items())


def _row(decision: Decision) -> dict[str, str | int | float]:
    return {
        "claim": decision.claim,
        "status": decision.status,
        "paths": decision.paths,
        "values": _values(decision),
    }


def _keep(finding: Finding | None, decision: Decision, result: Result) -> None:
    if finding is None:
        result.inconclusive.append(f"Refuted, but it does not fail on replay: {decision.claim}.")
    elif all(finding.signature != earlier.signature for earlier in result.findings):
        result.findings.append(finding)


def _broken_property(target: TargetSpec, preservation: Preservation, decision: Decision) -> Finding | None:
    scenario = replace(preservation.scenario(decision.values), title=f"Refutes {decision.claim!r}")
    return first_finding(target, scenario)


def _broken_law(target: TargetSpec, decision: Decision) -> Finding:
    """A law involves no scheduler, so its scenario has no steps."""
    text = f"It is not true that {decision.claim} when {_values(decision)}."
    signature = Signature("arithmetic", decision.claim, "refuted", "")
    violation = Violation(signature, Mismatch(SCHEDULER, decision.claim, "refuted", text), 0)
    return Finding(violation=violation, scenario=Scenario((), title=text), trace=(), target=target)
