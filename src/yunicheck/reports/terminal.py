"""The report on standard output. What comes from a scenario is always Text, never markup."""

from functools import partial
from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..results.result import Finding, Result
from . import wording
from .changes import unusual_settings
from .html.lock_graph import outcome
from .story import difference_lines, earlier_steps, story_rows, sum_and_stacks
from .text import version_table, visible

_STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow", "warning": "yellow"}
_CELL_STYLES = {
    "confirmed": "green",
    "complete": "green",
    "refuted": "red",
    "undecided": "yellow",
    "stopped": "yellow",
}
_TOLD_IN_FULL = 5
_MOST_REMARKS = 100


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
    if result.config:
        say(console, f"With the queues of {result.config}: {wording.counts(result)}", "bold")
        say(console)
    _print_tables(console, result)
    in_table = len({each.target for each in result.replayed}) > 1
    asked_for = result.verb in ("replay", "shrink") and not in_table
    full = (
        result.findings
        if asked_for
        else [each for each in result.findings if result.stresses(each)][:_TOLD_IN_FULL]
    )
    for finding in [] if in_table else full:
        print_finding(console, finding, out)
    _print_differences(console, result, out)
    if not in_table:
        _print_others(console, [each for each in result.findings if each not in full], result)
    _print_replayed(console, result)
    _print_remarks(console, result)
    _print_comparison(console, result)
    _print_evidence(console, result)
    for note in result.notes:
        say(console, f"Note: {note}", "dim")
    for reason in result.inconclusive:
        say_lines(console, reason, "yellow")
    verdict = Text(result.verdict.upper(), _STYLES[result.verdict])
    console.print(verdict + plain(f"  {wording.summary(result)} ({wording.effort(result)})"), soft_wrap=True)
    say(console, f"Reports: {out / 'report.html'}", "dim")


def print_finding(console: Console, finding: Finding, out: Path) -> None:
    mismatch = finding.violation.mismatch
    word = Text("FAILED", "bold red") if finding.severity == "error" else Text("WARNING", "bold yellow")
    facts = f"   {wording.standing(finding)}   {finding.target.label}   {wording.size_of(finding)}"
    console.print(word + plain(f" {finding.signature.property}", "bold") + plain(facts), soft_wrap=True)
    if heading := ": ".join(filter(None, (finding.origin, finding.scenario.title))):
        say(console, heading, "dim")
    setup = finding.scenario.setup
    if (
        finding.found_in_steps is not None
        and not setup.keep_config
        and (settings := unusual_settings(setup.config))
    ):
        say(console, f"With {'; '.join(settings)}", "dim")
    say(console)
    _print_story(console, finding)
    say(console)
    say(console, mismatch.text, "bold")
    for line in sum_and_stacks(mismatch):
        say(console, line and f"  {line}")
    for other in finding.also[:4]:
        when = "Also" if other.step == finding.violation.step else f"Then, {_when(other.step, finding)}"
        say(console, f"{when} ({other.signature.property}): {other.mismatch.text}", "dim")
    if finding.scenario.cause:
        say(console, f"Cause: {finding.scenario.cause}")
    say(console, f"Replay: {wording.replay_command(finding, out)}")
    say(console)


def _when(step: int, finding: Finding) -> str:
    return f"at step {step}" if step <= len(finding.scenario.steps) else "in the teardown"


def _print_story(console: Console, finding: Finding) -> None:
    for line in earlier_steps(finding):
        say(console, line, "dim")
    rows = []
    for step, number, action, effects in story_rows(finding):
        style = "bold" if step.is_bad else "dim" if step.tearing_down else ""
        rows.append(
            [Text(number, "bold red" if step.is_bad else style), Text(action, style), Text(effects, "cyan")]
        )
    print_grid(console, rows, 0)


def _print_others(console: Console, findings: list[Finding], result: Result) -> None:
    """A line each. Catalogued bugs are there on every run, so they share one, unless met on the user's queues."""
    catalogued = [each for each in findings if each.bug and each.status != "new" and not result.config]
    rows = [
        [
            plain(
                (wording.standing(each) if result.config else each.status)
                + " warning" * (each.severity == "warning"),
                "red" if result.fails_on(each) else "dim",
            ),
            plain(str(each.signature)),
            *([plain(wording.queues_of(each), "cyan")] if result.config else []),
            plain(each.file, "dim"),
        ]
        for each in findings
        if each not in catalogued
    ]
    if rows:
        print_grid(console, rows)
        say(console)
    if catalogued:
        ids = sorted({each.jira for each in catalogued if each.jira})
        others = len({each.bug for each in catalogued if not each.jira})
        names = ", ".join([*ids, *([f"{others} without a JIRA id"] if others else [])])
        say(console, f"Catalogued bugs that it has: {names}.", "dim")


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
        if lines:
            say(console, f"{heading}:", "yellow")
            for line in lines[:_MOST_REMARKS]:
                say(console, f"  {line}")
            if len(lines) > _MOST_REMARKS:
                say(console, f"  and {len(lines) - _MOST_REMARKS:,} more, in result.json")
            say(console)


def _print_comparison(console: Console, result: Result) -> None:
    for bug in result.fixed:
        say(console, f"Fixed by this change: {bug}", "green")
    for partly in result.partly_fixed:
        say(console, f"Partly fixed: {partly}", "yellow")
    for path in result.stale:
        say(console, f"Stale, as it no longer fails: {path}", "yellow")


def _print_differences(console: Console, result: Result, out: Path) -> None:
    for each in result.differences:
        word = Text("DIFFERS", "bold red" if result.fails_on_difference else "bold yellow")
        console.print(word + plain(f" {wording.difference_heading(each)}", "bold"), soft_wrap=True)
        for line in difference_lines(each):
            say(console, line, "bold" if line.startswith(">") else "")
        say(console, f"Replay: {wording.difference_command(each, result, out)}")
        say(console)


def _print_evidence(console: Console, result: Result) -> None:
    if result.situations:
        counts = ", ".join(f"{name} {count:,}" for name, count in result.situations.items())
        console.print(plain(f"Reached: {counts}.", "dim"), soft_wrap=not console.is_terminal)
    if result.lock_order and result.lock_order.suspicions:
        told = "; ".join(f"{each.name} ({outcome(each)})" for each in result.lock_order.suspicions)
        say(console, f"Suspicious lock orders: {told}.", "dim")
    if result.coverage:
        parts = ", ".join(
            f"{name} {reached / total:.0%}"
            for name, (reached, total) in result.coverage.packages.items()
            if total
        )
        say(console, f"Statements covered: {result.coverage.fraction:.1%} ({parts}).", "dim")
        unreached = result.coverage.unreached_changes
        if unreached:
            more = ", ..." * (len(unreached) > 30)
            say(console, f"Changed lines that never ran: {', '.join(unreached[:30])}{more}", "yellow")
        elif unreached is not None:
            say(console, "Every changed statement ran.", "dim")


def _print_tables(console: Console, result: Result) -> None:
    for rows in filter(None, result.tables.values()):
        columns = [column for column in rows[0] if any(row[column] != "" for row in rows)]
        grid: list[list[Text]] = [[plain(column, "bold") for column in columns]]
        for row in rows:
            cells = [f"{row[column]:{'' if isinstance(row[column], str) else ','}}" for column in columns]
            grid.append([plain(cell, _CELL_STYLES.get(cell, "")) for cell in cells])
        print_grid(console, grid)
        say(console)
