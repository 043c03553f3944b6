"""Which of a scenario's findings `export` is about."""

from msgspec.structs import replace

from ..replay.scenarios import NamedScenario, main_finding
from ..results.result import Finding
from ..scenario.errors import CannotRun
from ..targets.spec import TargetSpec


def finding_to_export(named: NamedScenario, target: TargetSpec) -> Finding:
    """Where a scenario's own bug is fixed, another that it meets must not go out under its name."""
    finding, shows = main_finding(named, target), named.scenario.shows
    if target.driver and shows and not any(map(finding.signature.matches, shows)):
        raise CannotRun(
            f"{named.name} does not show its bug on {target.label}, only another ({finding.signature}). "
            "To export that one, use the file that `yunicheck replay` saves for it."
        )
    return replace(finding, jira=named.scenario.jira, bug=named.name if named.from_catalogue else None)
