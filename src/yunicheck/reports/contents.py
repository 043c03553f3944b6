"""A result as cards. This alone decides what the text reports say about a finding, a difference or a table."""

from collections.abc import Iterator, Sequence

from ..results.differences import Difference
from ..results.result import Finding, Result
from . import commands, wording
from .cards import Card, Code, Limits, Line, Part, Steps, Table, more
from .rightness import what_is_right
from .story import difference_lines, evidence, settings_lines
from .suspects import suspect_lines
from .text import other_findings, version_table

_MOST_ITEMS = 100


def finding_card(finding: Finding, limits: Limits, spare_lines: int = 60) -> Card:
    """The `spare_lines` go to the source around its suspects."""
    scenario = finding.scenario
    # Whoever wrote the configuration knows it.
    is_generated = finding.found_in_steps is not None and not scenario.setup.keep_config
    parts: list[Part] = [
        Line(": ".join(filter(None, (finding.origin, scenario.title))), "dim"),
        Code(settings_lines(scenario) if is_generated else []),
        Steps(finding, limits.steps),
        Line(finding.violation.mismatch.text, "strong"),
        Line(what_is_right(finding), "right"),
        Line(wording.why(finding)),
        *map(Code, evidence(finding, limits.frames)),
        *(Line(wording.also(each, finding), "dim") for each in finding.also[:2]),
        Line(scenario.cause and f"Cause: {scenario.cause}"),
        Code(suspect_lines(finding, spare_lines)),
    ]
    return Card(
        finding.signature.property,
        [each for each in parts if each != Code([]) and getattr(each, "text", None) != ""],
        "undecided" if finding.status == "undecided" else finding.severity,
        (wording.standing(finding), finding.target.label, wording.size_of(finding)),
        commands.for_finding(finding),
        finding.name,
    )


def difference_card(difference: Difference, result: Result) -> Card:
    title, replay = wording.difference_line(difference), commands.for_difference(difference, result)
    return Card(title, [Code(difference_lines(difference))], "difference", replay=replay)


def list_card(title: str, items: Sequence[str] | None) -> Iterator[Card]:
    if items:
        yield Card(title, [Line(each, "item") for each in wording.first(items, _MOST_ITEMS)])


def after_the_findings(result: Result, limits: Limits) -> Iterator[Card]:
    yield from (difference_card(each, result) for each in result.differences)
    notable, old = other_findings(result)
    # A table of versions has a cell for each of them.
    if not result.compares_versions:
        yield from _findings_table("Other findings", notable, result, limits)
        if result.config:
            yield from _findings_table(wording.old_findings(result, old), old, result, limits)
    for heading, lines in wording.remarks(result).items():
        yield from list_card(heading, lines)
    for name, rows in result.tables.items():
        if columns := [column for column in (rows or [{}])[0] if any(row[column] != "" for row in rows)]:
            cells = [[_cell(row[column]) for column in columns] for row in rows]
            yield Card(name.capitalize(), [Table([columns, *cells])])
    if len(result.replayed) > 1:
        targets, outcomes = version_table(result)
        cells = [[name, *(_outcome(*each) for each in row)] for name, row in outcomes.items()]
        yield Card("Scenarios", [Table([["", *(each.removeprefix("core ") for each in targets)], *cells])])


def _findings_table(title: str, findings: list[Finding], result: Result, limits: Limits) -> Iterator[Card]:
    """With `--config`, all are listed, each with the queues that it happened in."""
    shown = findings if result.config else findings[: limits.rows]
    rows = [["Status", "Finding", "Scenario", "Queues"]]
    rows += [
        [wording.status(each), str(each.signature), each.file, wording.queues_of(each)] for each in shown
    ]
    if shown:
        table = Table([row if result.config else row[:-1] for row in rows])
        yield Card(title, [table, *more(len(findings) - len(shown))])


def _cell(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:,}"


def _outcome(outcome: str, detail: str) -> str:
    """Why a scenario was not run is among the reasons why the run is inconclusive."""
    return f"{outcome}: {detail}" if outcome in ("fail", "warning") else outcome
