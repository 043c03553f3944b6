"""`prove`: decides every claim, and turns each refuted operation into a scenario."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...invariants.mismatch import SCHEDULER, Mismatch
from ...results.findings import first_finding
from ...results.progress import Listener
from ...results.result import INTERRUPTED, Finding, Result
from ...run.violation import Signature, Violation
from ...scenario.errors import BadInput
from ...scenario.scenario import Scenario
from ...targets.spec import TargetSpec
from .laws import LAWS
from .preservation import preservations
from .solver import Claim, Decision, decide


def prove(target: TargetSpec, words: Sequence[str], timeout_s: float, listener: Listener) -> Result:
    """With `words`, only the claims whose name has one of them."""
    result = Result(verb="prove", target=target.label)
    claims = [*LAWS, *preservations(target.defects)]
    for word in words:
        if not any(word in claim.name for claim in claims):
            raise BadInput(f"No claim has {word!r} in its name. A run without --only lists them all.")
    claims = [each for each in claims if not words or any(word in each.name for word in words)]
    rows = result.tables["claims"] = []
    try:
        for done, claim in enumerate(claims):
            listener.progress("Proving", done / len(claims), f"{done + 1} of {len(claims)}, {claim.name}")
            decision = decide(claim, timeout_s)
            status, values = decision.status, _values(decision)
            rows.append({"claim": claim.name, "status": status, "paths": decision.paths, "values": values})
            if status == "undecided":
                result.inconclusive.append(f"Undecided: {claim.name}: {decision.why}.")
            elif status == "refuted":
                _report_refuted(claim, decision, target, result)
    except KeyboardInterrupt:
        result.inconclusive.append(INTERRUPTED)
    counts = {status: sum(row["status"] == status for row in rows) for status in ("confirmed", "refuted")}
    result.notes.append(
        f"Of {len(claims)} claims, {counts['confirmed']} are confirmed, {counts['refuted']} refuted "
        f"and {len(claims) - sum(counts.values())} undecided."
    )
    return result


def _values(decision: Decision) -> str:
    return ", ".join(f"{name} = {value}" for name, value in decision.values.items())


def _report_refuted(claim: Claim, decision: Decision, target: TargetSpec, result: Result) -> None:
    if claim.scenario:
        finding = first_finding(
            target, replace(claim.scenario(decision.values), title=f"Refutes {claim.name!r}")
        )
    else:
        text = f"It is not true that {claim.name} when {_values(decision)}."
        signature = Signature("arithmetic", claim.name, "refuted", "")
        violation = Violation(signature, Mismatch(SCHEDULER, claim.name, "refuted", text), 0)
        finding = Finding(violation=violation, scenario=Scenario((), title=text), trace=(), target=target)
    if finding is None:
        result.inconclusive.append(f"Refuted, but it does not fail on replay: {claim.name}.")
    elif all(finding.signature != earlier.signature for earlier in result.findings):
        result.findings.append(finding)
