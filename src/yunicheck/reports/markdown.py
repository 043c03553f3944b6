"""report.md, in GitHub's dialect."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..results.result import Result
from . import audit, contents, wording
from .cards import SUMMARY, Card, Code, Line, Part, Table, plain_text

# GitHub drops a step summary of over 1 MiB, and a step may run us several times.
MOST_BYTES = 200_000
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
    return _ACTIVE.sub(lambda found: f"{found[0][:-1]}\\{found[0][-1]}", wording.visible(text).strip())


def _blocks(result: Result, out: Path) -> Iterator[str]:
    yield f"## yunicheck {result.verb}: {result.verdict.upper()}"
    yield _text(f"{wording.headline(result)}.")
    if (old := contents.other_findings(result)[1]) and not result.config:
        yield f"{wording.old_findings(result, old)}, in `report.html#old`."
    for card in _cards(result):
        yield f"### {_text(card.title)}" + f" ({card.severity})" * bool(card.severity)
        if card.facts:
            link = rf"[\g<0>]({wording.JIRA_ADDRESS}\g<0>)"
            yield re.sub(wording.JIRA_ID, link, _text(", ".join(card.facts)))
        yield from (_part(each, out) for each in card.parts)
        if card.replay:
            yield from (_text(f"Replay, {card.replay.how()}:"), _part(card.replay, out))


def _cards(result: Result) -> Iterator[Card]:
    yield from contents.list_card(wording.doubts_heading(result), result.doubts)
    yield from audit.cards(result.audit, SUMMARY)
    yield from (contents.finding_card(each, SUMMARY) for each in result.shown_in_full())
    if entries := wording.to_accept(result):
        yield Card("To accept it", [Line(wording.HOW_TO_ACCEPT), Code(entries.split("\n"))])
    yield from contents.after_the_findings(result, SUMMARY)
    reached = ", ".join(f"{name} {count:,}" for name, count in result.situations.items())
    tested, coverage = [f"Reached: {reached}"] if reached else [], result.coverage
    tested += [f"Statements covered: {wording.coverage_in_words(coverage)}"] if coverage else []
    yield from contents.list_card("What was tested", tested)
    if coverage:
        yield from contents.list_card("Changed lines that never ran", coverage.unreached_changes)
    yield from contents.list_card("Notes", result.notes)


def _part(part: Part, out: Path) -> str:
    match part:
        case Line(text, kind):
            return {"strong": "**{}**", "item": "- {}"}.get(kind, "{}").format(_text(text))
        case Table(rows):
            head, *body = [f"| {' | '.join(map(_text, row))} |" for row in rows]
            return "\n".join([head, "|---" * len(rows[0]) + "|", *body])
    text = plain_text(part, out)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
