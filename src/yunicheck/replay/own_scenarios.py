"""The scenarios that a checkout adds to its gate. Their claims must hold, and their steps are seeds."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..catalogue.entries import Way, read_folder
from ..results.result import Result
from ..run.violation import EXPECTATION
from ..targets.spec import TargetSpec
from .scenarios import NamedScenario, replay


def as_seeds(*folders: Path | None) -> tuple[Way, ...]:
    """Without their claims, so that the search judges only the properties, as for any sequence."""
    ways: list[Way] = []
    for entry in (entry for folder in folders if folder for entry in read_folder(folder)):
        scenario = entry.scenario.without_claims()
        ways += [Way(entry.path, scenario)] * all(each.scenario != scenario for each in ways)
    return tuple(ways)


def false_claims(
    scenarios: Sequence[NamedScenario], target: TargetSpec, accepted: Mapping[str, str]
) -> Result:
    """Crashes count too, since later claims go unchecked. Neither a base nor the catalogue excuses one."""
    result = replay(scenarios, [target], accepted=accepted)
    result.findings = [
        replace(each, why=each.why or "This scenario must pass, whatever the base does.")
        for each in result.findings
        if each.signature.property in (EXPECTATION, "no-crash")
    ]
    return result
