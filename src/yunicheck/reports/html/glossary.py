"""The terms in a finding that a developer may not know, or may know in another sense."""

from ...results.result import Finding
from ...scenario import operations as ops


def terms(finding: Finding) -> dict[str, str]:
    trace = finding.trace[: finding.violation.step]
    drain = finding.signature.property == "drain"
    found = {
        "RM": "the resource manager, which sends the core its requests. In a cluster that is the shim"
        + "; here yunicheck plays it" * (finding.target.project.noun == "core")
    }
    if drain or any(each.tearing_down for each in trace):
        found["teardown"] = (
            "the steps that yunicheck adds to each scenario, to end all work and remove everything"
        )
    if drain:
        found["drain"] = (
            "the property that the teardown leaves nothing behind. It is not about draining a node"
        )
    if any(isinstance(each.op, ops.DrainNode | ops.UndrainNode) for each in trace):
        found["drain node"] = "make it unschedulable, as a cordon does. What runs on it stays"
    return found
