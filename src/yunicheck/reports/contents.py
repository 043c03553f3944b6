"""A result as cards. This alone decides what the text reports say about a finding, a difference or a table."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import dedent

from ..results.differences import Difference
from ..results.result import Finding, Result, Suspect
from ..scenario.quantities import show_resources
from . import commands, wording
from .cards import Card, Code, Limits, Line, Part, Steps, Table, aligned, more, stack_lines
from .changes import settings_lines, steps_in_words
from .rightness import what_is_right
from .sides import sides, stack_titles
from .story import story

SUSPECTS_SHOWN = 3
_MOST_ITEMS = 100


def finding_card(finding: Finding, limits: Limits, spare_lines: int = 60) -> Card:
    origin = ": ".join(filter(None, (finding.origin, finding.scenario.title)))
    return Card(
        finding.signature.property,
        [*[Line(origin, "dim")] * bool(origin), *finding_parts(finding, limits, spare_lines)],
        "undecided" if finding.status == "undecided" else finding.severity,
        (wording.standing(finding), finding.target.label, wording.size_of(finding)),
        commands.for_finding(finding),
        finding.name,
    )


def finding_parts(finding: Finding, limits: Limits, spare_lines: int = 60) -> list[Part]:
    """The `spare_lines` go to the source around its suspects."""
    scenario = finding.scenario
    # Whoever wrote the configuration knows it.
    is_generated = finding.found_in_steps is not None and not scenario.setup.keep_config
    parts: list[Line | Code] = [
        Code(settings_lines(scenario) if is_generated else []),
        _steps(finding, limits.steps),
        Line(finding.violation.mismatch.text, "strong"),
        Line(what_is_right(finding), "right"),
        Line(wording.why(finding)),
        *_evidence(finding, limits.frames),
        *(Line(wording.also(each, finding), "dim") for each in finding.also[: limits.others]),
        Line(scenario.cause and f"Cause: {scenario.cause}"),
        _suspects(finding, spare_lines),
    ]
    return [each for each in parts if (each.lines if isinstance(each, Code) else each.text)]


def _steps(finding: Finding, most: int) -> Steps:
    last = finding.violation.step
    rows = [["", f"({last - most:,} earlier steps)", ""]] if last > most else []
    for step in story(finding, most):
        number = f"{'>' if step.is_bad else ' '} {step.number:>{len(str(last))}}"
        action = "teardown: " * step.moment.tearing_down + step.moment.op.describe()
        rows.append([number, action, "; ".join(step.effects)])
    return Steps(aligned(rows), rows)


def _evidence(finding: Finding, frames: int) -> Iterator[Code]:
    """The wrong sum, the sides of a race, and the stacks."""
    mismatch = finding.violation.mismatch
    if mismatch.sum and len(mismatch.sum.parts) > 1:
        parts = " + ".join(f"{name} ({show_resources(size)})" for name, size in mismatch.sum.parts)
        yield Code([f"{parts} = {show_resources(mismatch.sum.expected)}"])
    if parties := sides(finding):
        yield Code(["Side by side:", *(f"  {each}" for each in parties)])
    stacks = mismatch.stacks[:3]
    for title, stack in zip(stack_titles(finding), stacks, strict=False):
        yield Code([f"{title}:", *stack_lines(stack, frames if len(stacks) == 1 else frames * 2 // 3)])


def _suspects(finding: Finding, spare_lines: int) -> Code:
    """Each has its name and its own line. The `spare_lines` go to the source around the likeliest."""
    lines = ["Suspects:"] * bool(finding.suspects)
    for rank, each in enumerate(finding.suspects[:SUSPECTS_SHOWN], 1):
        spare_lines -= len(each.source[1:])
        source = source_of(each, whole=spare_lines >= 0)
        lines.append(f"  {rank}. {each.function}  {each.place}{' (changed)' * each.changed}  {each.why}")
        lines += aligned([(f"     {'>' if n == each.line else ' '} {n}", text) for n, text in source])
    return Code(lines)


def source_of(suspect: Suspect, *, whole: bool = True) -> list[tuple[int, str]]:
    """Without the indent that the lines share. Unless `whole`, only the suspect line itself."""
    lines = [each for each in suspect.source if whole or each[0] == suspect.line]
    flush = dedent("\n".join(wording.visible(text.rstrip().expandtabs(4)) for _, text in lines))
    return [(number, text) for (number, _), text in zip(lines, flush.split("\n"), strict=False)]


def difference_card(difference: Difference, result: Result) -> Card:
    lines = [wording.where_it_parts(difference), *settings_lines(difference.scenario)]
    for number, step in enumerate(steps_in_words(difference.scenario), 1):
        lines.append(f"{'>' if number == difference.step else ' '} {number}  {step}")
    both = [(f"{' ' if ours == theirs else '>'} {ours}", theirs) for ours, theirs in side_by_side(difference)]
    lines += ["", *aligned([("  change", "base"), *both])]
    replay = commands.for_difference(difference, result)
    return Card(wording.difference_line(difference), [Code(lines)], "difference", replay=replay)


def side_by_side(difference: Difference) -> Iterator[tuple[str, str]]:
    """What the change and the base did, with equal lines in the same row."""
    ours, theirs = difference.change, difference.base
    for _, start, end, since, until in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        yield from zip_longest(ours[start:end], theirs[since:until], fillvalue="-")


def list_card(title: str, items: Sequence[str] | None) -> Iterator[Card]:
    if items:
        yield Card(title, [Line(each, "item") for each in wording.first(items, _MOST_ITEMS)])


def other_findings(result: Result) -> tuple[list[Finding], list[Finding]]:
    """The findings that are not shown in full: those to list by name, and the old ones. The worst come first."""
    shown = {id(each) for each in result.shown_in_full()}
    rest = [each for each in result.worst_first() if id(each) not in shown]
    return [*filter(result.is_notable, rest)], [each for each in rest if not result.is_notable(each)]


def after_the_findings(result: Result, limits: Limits) -> Iterator[Card]:
    yield from (difference_card(each, result) for each in result.differences)
    notable, old = other_findings(result)
    # A table of versions has a cell for each of them.
    if notable and not result.compares_versions:
        yield _findings_table("Other findings", notable, result, limits)
    if old and result.config:
        yield _findings_table(wording.old_findings(result, old), old, result, limits)
    for heading, lines in wording.remarks(result).items():
        yield from list_card(heading, lines)
    yield from tables(result)


def _findings_table(title: str, findings: list[Finding], result: Result, limits: Limits) -> Card:
    """With `--config`, all are listed, each with the queues that it happened in."""
    shown = findings if result.config else findings[: limits.rows]
    rows = [["Status", "Finding", "Scenario", "Queues"]]
    for each in shown:
        queues = {app.queue for moment in each.trace for app in moment.after.apps.values()}
        where = "other queues" if each.elsewhere else ", ".join(sorted(queues))
        rows.append([wording.status(each), str(each.signature), each.file, where])
    table = Table([row if result.config else row[:-1] for row in rows])
    return Card(title, [table, *more(len(findings) - len(shown))])


def tables(result: Result) -> Iterator[Card]:
    """A verb's own tables, and the outcome of each scenario on each version."""
    for name, rows in result.tables.items():
        if columns := [column for column in (rows or [{}])[0] if any(row[column] != "" for row in rows)]:
            cells = [[_cell(row[column]) for column in columns] for row in rows]
            yield Card(name.capitalize(), [Table([columns, *cells])])
    if len(result.replayed) > 1:
        targets = dict.fromkeys(each.target for each in result.replayed)
        # An interrupt leaves gaps. Why a scenario was not run is among the reasons why the run is inconclusive.
        outcomes = {each.name: dict.fromkeys(targets, "not run") for each in result.replayed}
        for each in result.replayed:
            broken = f": {each.detail}" if each.outcome in ("fail", "warning") else ""
            outcomes[each.name][each.target] = each.outcome + broken
        cells = [[name, *row.values()] for name, row in outcomes.items()]
        yield Card("Scenarios", [Table([["", *(each.removeprefix("core ") for each in targets)], *cells])])


def _cell(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:,}"
