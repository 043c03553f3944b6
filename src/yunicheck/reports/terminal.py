"""The report on standard output. What comes from a scenario is always Text, never markup."""

from pathlib import Path

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from ..scenario.quantities import show_resources
from ..scenario.scenario import DEFAULT_CONFIG
from ..search.result import Finding, Result
from . import wording
from .changes import config_changes
from .lock_graph import outcome
from .story import story

_STYLES = {"pass": "bold green", "fail": "bold red", "inconclusive": "bold yellow", "warning": "yellow"}
_TOLD_IN_FULL = 5
_STEPS_SHOWN = 40
_FRAMES_SHOWN = 12
_BARE = {"partitions": [{"name": "default", "queues": [{"name": "root", "submitacl": "*"}]}]}


def new_console(*, stderr: bool = False) -> Console:
    console = Console(stderr=stderr, highlight=False, markup=False, emoji=False)
    # A log has no width, and a line that was folded for it cannot be searched or pasted.
    return (
        console
        if console.is_terminal
        else Console(stderr=stderr, highlight=False, markup=False, emoji=False, width=200)
    )


def plain(text: str, style: str = "") -> Text:
    """Control characters in a name must not reach the terminal."""
    return Text(
        "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text), style
    )


def say(console: Console, text: str = "", style: str = "") -> None:
    console.print(plain(text, style), soft_wrap=True)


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
    in_table = len({each.target for each in result.replayed}) > 1
    asked_for = result.verb in ("replay", "shrink") and not in_table
    full = (
        result.findings
        if asked_for
        else [each for each in result.findings if result.stresses(each)][:_TOLD_IN_FULL]
    )
    for finding in [] if in_table else full:
        print_finding(console, finding, out)
    if not in_table:
        _print_others(console, [each for each in result.findings if each not in full], result)
    _print_replayed(console, result)
    _print_comparison(console, result, out)
    _print_evidence(console, result)
    for note in result.notes:
        say(console, f"Note: {note}", "dim")
    for reason in result.inconclusive:
        say(console, reason, "yellow")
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
    config = finding.scenario.setup.config
    if finding.found_in_steps is not None and config != DEFAULT_CONFIG:
        settings = [each for each in config_changes(_BARE, config) if not each.startswith("drops")]
        # The steps name the queues that matter.
        settings = [
            each.replace("adds ", "another ") for each in settings if not each.startswith("adds root")
        ]
        if settings:
            say(console, f"With {'; '.join(settings)}", "dim")
    say(console)
    _print_story(console, finding)
    say(console)
    say(console, mismatch.text, "bold")
    if mismatch.sum and len(mismatch.sum.parts) > 1:
        say(
            console,
            "  " + " + ".join(f"{name} ({show_resources(size)})" for name, size in mismatch.sum.parts),
        )
    for stack in mismatch.stacks[:3]:
        print_grid(
            console,
            [[plain(frame.function), plain(frame.place, "dim")] for frame in stack[:_FRAMES_SHOWN]],
            4,
        )
        say(console)
    for other in finding.also[:4]:
        when = "Also" if other.step == finding.violation.step else f"Then, {_when(other.step, finding)}"
        say(console, f"{when} ({other.signature.property}): {other.mismatch.text}", "dim")
    if finding.scenario.cause:
        say(console, f"Cause: {finding.scenario.cause}")
    say(console, f"Replay: {wording.replay_command(finding, out)}")
    say(console)


def _when(step: int, finding: Finding) -> str:
    return f"at step {step}" if step <= len(finding.scenario.steps) else "in the drain"


def _print_story(console: Console, finding: Finding) -> None:
    lines = story(finding)
    if len(lines) > _STEPS_SHOWN:
        say(console, f"  ({len(lines) - _STEPS_SHOWN} earlier steps)", "dim")
    width = len(str(len(lines)))
    rows = []
    for line in lines[-_STEPS_SHOWN:]:
        style = "bold" if line.is_bad else "dim" if line.draining else ""
        number = Text(
            f"{'>' if line.is_bad else ' '} {line.number:>{width}}", "bold red" if line.is_bad else style
        )
        rows.append(
            [
                number,
                plain("drain: " * line.draining + line.action, style),
                plain("; ".join(line.effects), "cyan"),
            ]
        )
    print_grid(console, rows, 0)


def _print_others(console: Console, findings: list[Finding], result: Result) -> None:
    """A line each. Catalogued bugs are there on every run, so they share one."""
    catalogued = [each for each in findings if each.bug and each.status != "new"]
    rows = [
        [
            plain(
                each.status + " warning" * (each.severity == "warning"),
                "red" if result.fails_on(each) else "dim",
            ),
            plain(str(each.signature)),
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
    targets = list(dict.fromkeys(each.target for each in result.replayed))
    rows = {"": [plain(""), *(plain(each.removeprefix("core "), "bold") for each in targets)]}
    for each in result.replayed:
        text = each.outcome if each.outcome in ("pass", "not run") else f"{each.outcome}: {each.detail}"
        rows.setdefault(each.name, [plain(each.name)]).append(plain(text, _STYLES.get(each.outcome, "dim")))
    print_grid(console, list(rows.values()))
    say(console)


def _print_comparison(console: Console, result: Result, out: Path) -> None:
    for bug in result.fixed:
        say(console, f"Fixed by this change: {bug}", "green")
    for path in result.stale:
        say(console, f"Stale, as it no longer fails: {path}", "yellow")
    for each in result.differences:
        say(console, f"The {each.aspect} differ from the base's after these steps ({out / each.file}):")
        steps = [
            [plain(str(n), "dim"), plain(wording.describe_step(op))]
            for n, op in enumerate(each.scenario.steps, 1)
        ]
        outcomes = [
            [plain(name, "bold"), plain(", ".join(told) or "none")]
            for name, told in (("change", each.change), ("base", each.base))
        ]
        print_grid(console, steps + outcomes)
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
            say(
                console,
                f"Changed lines that never ran: {', '.join(unreached[:30])}"
                + ", ..." * (len(unreached) > 30),
                "yellow",
            )
        elif unreached is not None:
            say(console, "Every changed statement ran.", "dim")
