"""From a scenario that fails to the finding that is reported."""

from msgspec.structs import replace

from ..results.findings import reproduce
from ..results.result import Finding
from ..run.playing import first_with, try_play
from ..run.violation import EXPECTATION, Signature
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from ..targets.target import Target
from .shrinker import THOROUGH, Accept, shrink


def keeps(target: Target, signature: Signature) -> Accept:
    """For the shrinker: the part of a scenario that shows this signature, if it does."""
    if signature.property == EXPECTATION:
        # A claim is about its own steps. Without some of them, it would fail on a correct scheduler too.
        return lambda scenario: None

    def shown(scenario: Scenario) -> Scenario | None:
        run = try_play(target, scenario, teardown=signature.property == "drain")
        violation = first_with(run, signature)
        return scenario.with_steps(run.scenario(violation).steps) if run and violation else None

    return shown


def shrink_finding(
    target: TargetSpec, scenario: Scenario, signature: Signature, accept: Accept, tries: int = THOROUGH
) -> Finding | None:
    """None if it does not happen again."""
    finding = reproduce(target, shrink(scenario, accept, tries), signature)
    return finding and replace(finding, found_in_steps=len(scenario.steps))
