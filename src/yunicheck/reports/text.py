"""What all reports share: text that is safe to write, and the parts of a result that each shows."""

from ..results.result import Finding, Result
from ..scenario.scenario import Scenario
from ..scenario.writer import dump_scenario

_DUMPED: dict[str, str] = {}


def visible(text: str, keep: str = "") -> str:
    """Spells out control characters. XML forbids most, and the rest could hide or reorder what is near."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() or each in keep else repr(each)[1:-1] for each in text)


def scenario_text(scenario: Scenario) -> str:
    """Writing YAML is most of what the reports cost, and each scenario is wanted three times."""
    key = repr(scenario)
    if key not in _DUMPED:
        _DUMPED[key] = dump_scenario(scenario)
    return _DUMPED[key]


def other_findings(result: Result) -> tuple[list[Finding], list[Finding]]:
    """The findings that are not shown in full: those to list by name, and the old ones. The worst come first."""
    shown = {id(each) for each in result.shown_in_full()}
    rest = [each for each in result.worst_first() if id(each) not in shown]
    return [*filter(result.is_notable, rest)], [each for each in rest if not result.is_notable(each)]


def title_of(finding: Finding) -> str:
    return finding.scenario.title or finding.signature.summary()


def version_table(result: Result) -> tuple[list[str], dict[str, list[tuple[str, str]]]]:
    """The targets, and for each scenario its outcome and detail on each. An interrupt leaves gaps."""
    targets = list(dict.fromkeys(each.target for each in result.replayed))
    cells = {(each.name, each.target): (each.outcome, each.detail) for each in result.replayed}
    rows: dict[str, list[tuple[str, str]]] = {
        name: [cells.get((name, target), ("not run", "")) for target in targets] for name, _ in cells
    }
    return targets, rows
