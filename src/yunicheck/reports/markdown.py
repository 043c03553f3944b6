"""report.md, in GitHub's dialect."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..results.result import Finding, Result
from . import audit, commands, wording
from .rightness import what_is_right
from .story import difference_lines, story_text
from .suspects import suspect_lines
from .text import title_of, untold, version_table, visible

# GitHub drops a step summary of over 1 MiB, and a step may run us several times.
MOST_BYTES = 200_000
_MOST_ITEMS = 100
# Markup, and what GitHub turns into a link, a mention, an emoji or a formula.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=\S)|(?<=www)\.|^\s*\d*[-+.)=]", re.IGNORECASE)


def render(result: Result, out: Path) -> str:
    kept, size = [], 0
    for block in _blocks(result, out):
        size += len(block.encode()) + 2
        if size > MOST_BYTES:
            kept.append("The rest is in report.html.")
            break
        kept.append(block)
    return "\n\n".join(kept) + "\n"


def _text(text: str) -> str:
    return _ACTIVE.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", visible(text).strip())


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _table(rows: list[list[str]]) -> str:
    head, *body = [f"| {' | '.join(map(_text, row))} |" for row in rows[: _MOST_ITEMS + 1]]
    more = f"\n\nAnd {len(rows) - 1 - len(body):,} more." * (len(rows) - 1 > len(body))
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body]) + more


def _list(heading: str, items: Sequence[str] | None) -> Iterator[str]:
    if items:
        yield f"### {heading}"
        yield "\n".join(f"- {_text(item)}" for item in wording.first(items, _MOST_ITEMS))


def _blocks(result: Result, out: Path) -> Iterator[str]:
    yield f"## yunicheck {result.verb}: {result.verdict.upper()}"
    yield _text(f"{wording.headline(result)}.")
    yield from _list(wording.doubts_heading(result), result.doubts)
    for card in audit.cards(result.audit, audit.SCREEN) if result.audit else ():
        yield from _card(card, out)
    for finding in result.told_in_full():
        yield from _finding(finding, out)
    for difference in result.differences:
        yield f"### {_text(wording.difference_heading(difference))}"
        yield _fenced("\n".join(difference_lines(difference)))
        yield from _command(commands.for_difference(difference, result), out)
    pressing, old = untold(result)
    yield from _rows("Other findings", pressing)
    if entries := wording.to_accept(result):
        yield from (_text(wording.HOW_TO_ACCEPT), _fenced(visible(entries, "\n")))
    if result.config:
        yield from _rows(wording.old_findings(result, old), old)
    elif old:
        yield f"{wording.old_findings(result, old)}, in `report.html#old`."
    for heading, lines in wording.remarks(result).items():
        yield from _list(heading, lines)
    yield from _scenarios(result)
    yield from _evidence(result)
    yield from _list("Notes", result.notes)


def _card(card: audit.Card, out: Path) -> Iterator[str]:
    yield f"### {_text(f'{card.title} ({card.severity}): {card.facts}' if card.severity else card.title)}"
    for part in card.parts:
        if isinstance(part, commands.Command):
            yield _fenced(visible(part.anywhere(out)))
        elif part.kind == "code":
            yield _fenced(visible(part.text, "\n"))
        else:
            yield {"strong": "**{}**", "item": "- {}"}.get(part.kind, "{}").format(_text(part.text))


def _rows(heading: str, findings: list[Finding]) -> Iterator[str]:
    if findings:
        yield f"### {_text(heading)}"
        rows = [
            [
                wording.standing(each) + ", with other queues" * each.elsewhere,
                each.severity,
                each.signature.property,
                title_of(each),
                each.file,
            ]
            for each in findings
        ]
        yield _table([["Status", "Severity", "Property", "What", "Scenario"], *rows])


def _finding(finding: Finding, out: Path) -> Iterator[str]:
    yield f"### {_text(f'{finding.signature.property}: {title_of(finding)}')}"
    jira = finding.jira
    standing = (
        wording.standing(finding).replace(jira, f"[{jira}]({wording.jira_address(jira)})") if jira else None
    )
    facts = _text(f"{finding.target.label}, {wording.size_of(finding)}")
    yield f"{standing or _text(wording.standing(finding))}, {facts}"
    yield _text(f"{finding.violation.mismatch.text} {what_is_right(finding)} {wording.why(finding)}")
    yield _fenced(story_text(finding))
    if finding.scenario.cause:
        yield _text(f"Cause: {finding.scenario.cause}")
    if finding.suspects:
        yield _fenced("\n".join(suspect_lines(finding)))
    yield from _command(commands.for_finding(finding), out)


def _command(command: commands.Command, out: Path) -> Iterator[str]:
    yield _text(f"Replay, {command.how()}:")
    yield _fenced(visible(command.anywhere(out)))


def _scenarios(result: Result) -> Iterator[str]:
    if len(result.replayed) > 1:
        targets, outcomes = version_table(result)
        rows = [
            [name, *(f"{outcome}: {detail}".removesuffix(": ") for outcome, detail in cells)]
            for name, cells in outcomes.items()
        ]
        yield "### Scenarios"
        yield _table([["Scenario", *targets], *rows])


def _evidence(result: Result) -> Iterator[str]:
    for name, rows in result.tables.items():
        if rows:
            yield f"### {_text(name.capitalize())}"
            columns = list(rows[0])
            yield _table([columns, *([str(row.get(column, "")) for column in columns] for row in rows)])
    told, coverage = [], result.coverage
    if result.situations:
        told.append("Reached: " + ", ".join(f"{name} {count:,}" for name, count in result.situations.items()))
    if coverage:
        told.append(f"Statements covered: {wording.coverage_in_words(coverage)}")
    yield from _list("What was tested", told)
    yield from _list("Changed lines that never ran", coverage.unreached_changes if coverage else None)
