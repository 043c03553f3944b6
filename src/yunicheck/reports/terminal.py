"""The report on standard output. What comes from a scenario is always Text, never markup."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path

from rich import table
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from ..results.result import Result
from . import audit, contents, wording
from .cards import SCREEN, Card, Code, Line, Part, Steps, Table

# By a verdict, by the first word of a table's cell, and by the kind of a line.
_STYLES = {
    **dict.fromkeys(("pass", "confirmed", "complete", "right"), "green"),
    **dict.fromkeys(("fail", "refuted", "new"), "red"),
    **dict.fromkeys(("inconclusive", "warning", "undecided", "stopped"), "yellow"),
    "strong": "bold",
    "dim": "dim",
}
_SEVERITIES = {"error": "FAILED", "warning": "WARNING", "undecided": "UNDECIDED", "difference": "DIFFERS"}
# The worst finding should fit a window of this height. Its steps, its stack and its source are cut to that end.
_SCREEN_LINES = 48
# A pass has ten lines in a log. Two are the link and the verdict, and four may be on standard error.
_BRIEF_LINES = 4


def new_console(*, stderr: bool = False) -> Console:
    console = partial(Console, stderr=stderr, highlight=False, markup=False, emoji=False)
    # A log has no width, and a line that was folded for it cannot be searched or pasted.
    return console() if console().is_terminal else console(width=200)


def plain(text: str, style: str = "") -> Text:
    """Control characters in a name must not reach the terminal."""
    return Text(wording.visible(text.removesuffix("\n")), style)


def say(console: Console, text: str = "", style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def tell(text: str, style: str = "") -> None:
    """On standard error."""
    say(new_console(stderr=True), text, style)


def say_lines(console: Console, text: str, style: str = "") -> None:
    """For an error that may quote a compiler. All but the first line are indented."""
    for number, line in enumerate(text.split("\n")):
        say(console, "  " * bool(number) + line.expandtabs(4), style)


def print_grid(console: Console, rows: Iterable[Sequence[str]], style: str = "") -> None:
    """The style is for the first column."""
    for line in _grid(console, [[plain(name, style), *map(plain, rest)] for name, *rest in rows], 2):
        console.print(line)


def _grid(console: Console, rows: list[list[Text]], indent: int) -> Iterator[Text]:
    # An empty last column would take its padding from the one before it.
    rows = rows if any(row[-1] for row in rows) else [row[:-1] for row in rows]
    grid = table.Table.grid(padding=(0, 2))
    for _ in rows[0]:
        grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    for line in console.render_lines(Padding(grid, (0, 0, 0, indent), expand=False), pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        yield text


def print_result(console: Console, result: Result, out: Path) -> None:
    more = 0
    if result.verdict == "pass" and result.verb in ("check", "fuzz") and not console.is_terminal:
        lines = list(_brief_lines(result))
        for line in lines[:_BRIEF_LINES]:
            say(console, line)
        more = max(0, len(lines) - _BRIEF_LINES)
    else:
        _print_in_full(console, result, out)
    say(console, f"And {more:,} more. " * bool(more) + f"Reports: {out / 'report.html'}", "dim")
    verdict = Text(result.verdict.upper(), f"bold {_STYLES[result.verdict]}")
    console.print(verdict + plain(f"  {wording.headline(result)}"), soft_wrap=True)


def _brief_lines(result: Result) -> Iterator[str]:
    """What a reviewer should know of a pass, the most important first."""
    yield from _never_ran(result)
    for heading, lines in wording.remarks(result).items():
        yield f"{heading}: {'; '.join(wording.first(lines, 3))}"
    yield from (f"DIFFERS {wording.difference_line(each)}" for each in result.differences)
    for each in result.worst_first():
        if each.status == "new" or (result.config and not result.base):
            yield f"{wording.status(each)}: {each.signature}"
    yield from (f"Note: {note}" for note in result.notes)


def _never_ran(result: Result) -> Iterator[str]:
    if unreached := result.coverage and result.coverage.unreached_changes:
        yield f"Changed lines that never ran: {', '.join(wording.first(unreached, SCREEN.rows))}"


def _print_in_full(console: Console, result: Result, out: Path) -> None:
    if result.config:
        own = wording.counts([each for each in result.findings if not each.elsewhere])
        say(console, f"With the queues of {result.config}: {own or 'no findings'}", "bold")
        say(console)
    cards, shown = [*audit.cards(result.audit, SCREEN)], result.shown_in_full()
    for finding in shown:
        # The source around its suspects gets the lines that the rest of the worst finding leaves.
        card = contents.finding_card(finding, SCREEN, 0)
        left = _SCREEN_LINES - len(_card_lines(console, card, out))
        cards.append(contents.finding_card(finding, SCREEN, left) if finding is shown[0] else card)
    tells_differences = result.fails_on_difference or result.verb == "replay"
    for card in (*cards, *contents.after_the_findings(result, SCREEN)):
        is_brief = card.severity == "difference" and not tells_differences
        for text in _card_lines(console, card, out)[: 1 if is_brief else None]:
            console.print(text, soft_wrap=True)
    if (old := contents.other_findings(result)[1]) and not (result.config or result.compares_versions):
        say(console, f"{wording.old_findings(result, old)}, in {out / 'report.html'}#old", "dim")
    for line in _never_ran(result):
        say(console, line, "yellow")
    for note in result.notes:
        say(console, f"Note: {note}", "dim")
    for reason in result.doubts:
        say_lines(console, reason, "yellow")
    if lines := wording.to_accept(result):
        for line in (wording.HOW_TO_ACCEPT, "", *lines.split("\n"), ""):
            say(console, line)
    if len(shown) > 1:
        say(console, f"The worst finding, printed first: {shown[0].signature}")


def _card_lines(console: Console, card: Card, out: Path) -> list[Text]:
    heading = plain(card.title, "bold") + plain("".join(f"   {each}" for each in card.facts))
    if word := _SEVERITIES.get(card.severity):
        heading = Text(f"{word} ", "bold red" if card.severity == "error" else "bold yellow") + heading
    lines = [heading, *(line for part in card.parts for line in _part_lines(console, part, out))]
    if command := card.replay:
        # A CI server's log is read on another machine.
        is_remote = os.environ.get("CI") and out.is_absolute()
        lines.append(plain(command.with_how() if is_remote else f"Replay: {command.here(out)}"))
    if card.anchor:
        lines.append(plain(f"More: {out / 'report.html'}#{card.anchor}", "dim"))
    # Two blocks share the empty line between them.
    runs = groupby([*lines, Text()], bool)
    return [line for has_text, run in runs for line in (run if has_text else [Text()])]


def _part_lines(console: Console, part: Part, out: Path) -> Sequence[Text]:
    match part:
        case Line(text, kind):
            return [plain("  " * (kind == "item") + text, _STYLES.get(kind, ""))]
        case Steps(_, rows):
            return [Text(), *_grid(console, [_step_cells(*row) for row in rows], 0), Text()]
        case Code(lines):
            return [plain(each, "bold" * each.lstrip().startswith(">")) for each in ("", *lines, "")]
        case Table(rows):
            head, *body = rows
            cells = [[plain(each, _STYLES.get(each.partition(":")[0], "")) for each in row] for row in body]
            return [*_grid(console, [[plain(each, "bold") for each in head], *cells], 2)]
    return [plain(f"    {part.here(out)}", "cyan")]


def _step_cells(number: str, action: str, effects: str) -> list[Text]:
    is_bad = number.startswith(">")
    style = "bold" if is_bad else "dim" if action.startswith("teardown: ") else ""
    return [plain(number, "bold red" if is_bad else style), plain(action, style), plain(effects, "cyan")]
