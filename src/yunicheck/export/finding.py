"""Which of a scenario's findings `export` is about."""

from msgspec.structs import replace

from ..replay.scenarios import NamedScenario, main_finding
from ..results.findings import is_about
from ..results.result import Finding
from ..scenario.errors import CannotRun
from ..targets.spec import TargetSpec


def finding_to_export(named: NamedScenario, target: TargetSpec) -> Finding:
    """Where a scenario's own bug is fixed, another bug that it meets must not be exported under its name."""
    finding = main_finding(named, target)
    if target.driver and named.scenario.shows and not is_about(named.scenario, finding.signature):
        raise CannotRun(
            f"{named.name} does not show its bug on {target.label}, only another ({finding.signature}). "
            "To export that one, use the file that `yunicheck replay` saves for it."
        )
    return replace(finding, jira=named.scenario.jira, bug=named.name if named.from_catalogue else None)
