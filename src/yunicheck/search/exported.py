"""Which of a scenario's findings `export` is about."""

from msgspec.structs import replace

from ..scenario.errors import CannotRun
from ..targets.spec import TargetSpec
from .replay import Named, main_finding
from .result import Finding


def finding_to_export(named: Named, target: TargetSpec) -> Finding:
    """Where a scenario's own bug is fixed, another that it meets must not go out under its name."""
    finding, shows = main_finding(named, target), named.scenario.shows
    if target.driver and shows and not any(map(finding.signature.matches, shows)):
        raise CannotRun(
            f"{named.name} does not show its bug on {target.label}, only another ({finding.signature}). "
            "To export that one, use the file that `yunicheck replay` saves for it."
        )
    return replace(finding, jira=named.scenario.jira, bug=named.name if named.from_catalogue else None)
