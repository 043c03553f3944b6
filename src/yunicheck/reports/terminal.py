"""The report on standard output. What comes from a scenario is always Text, never markup."""

import os
from collections.abc import Iterator
from functools import partial
from io import StringIO
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..results.differences import Difference
from ..results.result import Finding, Result
from . import audit, commands, wording
from .rightness import what_is_right
from .story import difference_lines, earlier_steps, evidence, settings_lines, story_rows
from .suspects import suspect_lines
from .text import untold, version_table, visible

_STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow", "warning": "yellow"}
_CELL_STYLES = {
    "confirmed": "green",
    "complete": "green",
    "refuted": "red",
    "undecided": "yellow",
    "stopped": "yellow",
}
_LINES = {
    "text": (0, ""),
    "strong": (0, "bold"),
    "right": (0, "green"),
    "dim": (0, "dim"),
    "item": (2, ""),
    "code": (2, ""),
}
# A finding should fit a window of this height. Its steps, its stack and its source are cut to that end.
_SCREEN_LINES, _MOST_STEPS, _MOST_FRAMES = 48, 20, 6
_MOST_NAMED = 10
_MOST_REMARKS = 100
# Of a pass's ten lines in a log, two are the link and the verdict, and four may be on standard error.
_BRIEF_LINES = 4


def new_console(*, stderr: bool = False) -> Console:
    console = partial(Console, stderr=stderr, highlight=False, markup=False, emoji=False)
    # A log has no width, and a line that was folded for it cannot be searched or pasted.
    return console() if console().is_terminal else console(width=200)


def plain(text: str, style: str = "") -> Text:
    """Control characters in a name must not reach the terminal."""
    return Text(visible(text.removesuffix("\n")), style)


def say(console: Console, text: str = "", style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


def say_lines(console: Console, text: str, style: str = "") -> None:
    """For why a run could not be made, which may quote a compiler. All but the first line are indented."""
    for number, line in enumerate(text.split("\n")):
        say(console, "  " * bool(number) + line.expandtabs(4), style)


def print_grid(console: Console, rows: list[list[Text]], indent: int = 2) -> None:
    # An empty last column would take its padding from the one before it.
    rows = rows if any(row[-1] for row in rows) else [row[:-1] for row in rows]
    grid = Table.grid(padding=(0, 2))
    for _ in rows[0] if rows else ():
        grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    for line in console.render_lines(Padding(grid, (0, 0, 0, indent), expand=False), pad=False):
        text = Text.assemble(*((segment.text, segment.style or "") for segment in line))
        text.rstrip()
        console.print(text)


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
    verdict = Text(result.verdict.upper(), _STYLES[result.verdict])
    console.print(verdict + plain(f"  {wording.headline(result)}"), soft_wrap=True)


def _brief_lines(result: Result) -> Iterator[str]:
    """What a reviewer should know of a pass, the most important first."""
    yield from _never_ran(result)
    for heading, lines in wording.remarks(result).items():
        yield f"{heading}: {'; '.join(wording.first(lines, 3))}"
    yield from (f"DIFFERS {_in_one_line(each)}" for each in result.differences)
    for each in result.worst_first():
        if each.status == "new" or (result.config and not result.base):
            yield f"{_status(each)}: {each.signature}"
    yield from (f"Note: {note}" for note in result.notes)


def _never_ran(result: Result) -> Iterator[str]:
    if unreached := result.coverage and result.coverage.unreached_changes:
        yield f"Changed lines that never ran: {', '.join(wording.first(unreached, _MOST_NAMED))}"


def _in_one_line(difference: Difference) -> str:
    return wording.difference_heading(difference) + f" ({difference.function})" * bool(difference.function)


def _status(finding: Finding) -> str:
    return wording.standing(finding) + " warning" * (finding.severity == "warning")


def _print_in_full(console: Console, result: Result, out: Path) -> None:
    if result.config:
        own = wording.counts([each for each in result.findings if not each.elsewhere])
        say(console, f"With the queues of {result.config}: {own or 'no findings'}", "bold")
        say(console)
    for card in audit.cards(result.audit, audit.SCREEN) if result.audit else ():
        _print_card(console, card, out)
    told = result.told_in_full()
    for finding in told:
        _print_finding(console, finding, out, _SCREEN_LINES if finding is told[0] else 0)
    _print_differences(console, result, out)
    _print_tables(console, result)
    if not result.compares_versions:
        _print_others(console, result, out)
    _print_replayed(console, result)
    _print_remarks(console, result)
    for line in _never_ran(result):
        say(console, line, "yellow")
    for note in result.notes:
        say(console, f"Note: {note}", "dim")
    for reason in result.doubts:
        say_lines(console, reason, "yellow")
    if lines := wording.to_accept(result):
        for line in (wording.HOW_TO_ACCEPT, "", *lines.split("\n"), ""):
            say(console, line)
    if len(told) > 1:
        say(console, f"The worst finding, printed first: {told[0].signature}")


def _print_card(console: Console, card: audit.Card, out: Path) -> None:
    facts = plain(f"   {card.facts}" * bool(card.facts))
    word = _severity(card.severity) + " " if card.severity else Text()
    console.print(
        word + plain(card.title, "bold underline" if not card.severity else "bold") + facts, soft_wrap=True
    )
    for part in card.parts:
        if isinstance(part, commands.Command):
            say(console, f"    {part.here(out)}", "cyan")
            continue
        indent, style = _LINES[part.kind]
        for line in part.text.split("\n") if part.kind == "code" else [part.text]:
            say(console, " " * indent + line, style)
        if part.kind == "code":
            say(console)
    say(console)


def _severity(severity: str) -> Text:
    return Text("FAILED", "bold red") if severity == "error" else Text("WARNING", "bold yellow")


def _print_finding(console: Console, finding: Finding, out: Path, room: int) -> None:
    """The suspects' source gets the lines of `room` that the rest leaves."""
    rest = StringIO()
    trial = Console(file=rest, width=console.width)
    _print_account(trial, finding)
    _print_way_on(trial, finding, out)
    _print_account(console, finding)
    for line in suspect_lines(finding, room - rest.getvalue().count("\n")):
        say(console, line, "bold" if line.lstrip().startswith(">") else "")
    _print_way_on(console, finding, out)


def _print_account(console: Console, finding: Finding) -> None:
    word = Text("UNDECIDED", "bold yellow") if finding.status == "undecided" else _severity(finding.severity)
    facts = f"   {wording.standing(finding)}   {finding.target.label}   {wording.size_of(finding)}"
    console.print(word + plain(f" {finding.signature.property}", "bold") + plain(facts), soft_wrap=True)
    if heading := ": ".join(filter(None, (finding.origin, finding.scenario.title))):
        say(console, heading, "dim")
    searched = finding.found_in_steps is not None and not finding.scenario.setup.keep_config
    for line in settings_lines(finding.scenario) if searched else ():
        say(console, line, "dim")
    say(console)
    _print_story(console, finding)
    say(console)
    say(console, finding.violation.mismatch.text, "bold")
    if right := what_is_right(finding):
        say(console, right, "green")
    if why := wording.why(finding):
        say(console, why)
    for line in evidence(finding, _MOST_FRAMES):
        say(console, line)
    say(console)
    for other in finding.also[:2]:
        when = "Also" if other.step == finding.violation.step else f"Then, {_when(other.step, finding)}"
        say(console, f"{when} ({other.signature.property}): {other.mismatch.text}", "dim")
    if finding.scenario.cause:
        say(console, f"Cause: {finding.scenario.cause}")


def _print_way_on(console: Console, finding: Finding, out: Path) -> None:
    _print_command(console, commands.for_finding(finding), out)
    say(console, f"More: {out / 'report.html'}#{finding.name}", "dim")
    say(console)


def _print_command(console: Console, command: commands.Command, out: Path) -> None:
    # A CI server's log is read on another machine.
    if os.environ.get("CI") and out.is_absolute():
        say(console, command.with_how())
    else:
        say(console, f"Replay: {command.here(out)}")


def _when(step: int, finding: Finding) -> str:
    return f"at step {step}" if step <= len(finding.scenario.steps) else "in the teardown"


def _print_story(console: Console, finding: Finding) -> None:
    for line in earlier_steps(finding, _MOST_STEPS):
        say(console, line, "dim")
    rows = []
    for step, number, action, effects in story_rows(finding, _MOST_STEPS):
        style = "bold" if step.is_bad else "dim" if step.tearing_down else ""
        rows.append(
            [Text(number, "bold red" if step.is_bad else style), Text(action, style), Text(effects, "cyan")]
        )
    print_grid(console, rows, 0)


def _print_others(console: Console, result: Result, out: Path) -> None:
    """Old ones are there on every run, so they share a line, unless they were met on the user's queues."""
    pressing, old = untold(result)
    named = pressing + old if result.config else pressing[:_MOST_NAMED]
    rows = [
        [
            plain(_status(each), "red" if result.fails_on(each) else "dim"),
            plain(str(each.signature)),
            *([plain(wording.queues_of(each), "cyan")] if result.config else []),
            plain(each.file, "dim"),
        ]
        for each in named
    ]
    if rows:
        print_grid(console, rows)
        if more := pressing[len(named) :]:
            say(console, f"  and {len(more):,} more, in {out / 'report.html'}")
        say(console)
    if old and not result.config:
        say(console, f"{wording.old_findings(result, old)}, in {out / 'report.html'}#old", "dim")


def _print_replayed(console: Console, result: Result) -> None:
    if len(result.replayed) < 2:
        return
    targets, outcomes = version_table(result)
    rows = [[plain(""), *(plain(each.removeprefix("core "), "bold") for each in targets)]]
    for name, cells in outcomes.items():
        told = (
            (f"{o}: {detail}" if o in ("fail", "warning") else o, _STYLES.get(o, "dim"))
            for o, detail in cells
        )
        rows.append([plain(name), *(plain(*each) for each in told)])
    print_grid(console, rows)
    say(console)


def _print_remarks(console: Console, result: Result) -> None:
    for heading, lines in wording.remarks(result).items():
        say(console, f"{heading}:", "yellow")
        for line in wording.first(lines, _MOST_REMARKS):
            say(console, f"  {line}")
        say(console)


def _print_differences(console: Console, result: Result, out: Path) -> None:
    """With their steps only if they fail the run, or were asked for by a replay."""
    word = Text("DIFFERS", "bold red" if result.fails_on_difference else "bold yellow")
    for each in result.differences:
        console.print(word + plain(f" {_in_one_line(each)}"), soft_wrap=True)
        if result.fails_on_difference or result.verb == "replay":
            for line in difference_lines(each):
                say(console, line, "bold" if line.startswith(">") else "")
            _print_command(console, commands.for_difference(each, result), out)
            say(console)


def _print_tables(console: Console, result: Result) -> None:
    for rows in filter(None, result.tables.values()):
        columns = [column for column in rows[0] if any(row[column] != "" for row in rows)]
        grid: list[list[Text]] = [[plain(column, "bold") for column in columns]]
        for row in rows:
            cells = [f"{row[column]:{'' if isinstance(row[column], str) else ','}}" for column in columns]
            grid.append([plain(cell, _CELL_STYLES.get(cell, "")) for cell in cells])
        print_grid(console, grid)
        say(console)
