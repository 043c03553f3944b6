"""The known bugs in words: the ranking, and one bug in full."""

import shlex
from collections.abc import Sequence

from rich.console import Console
from rich.text import Text

from ..catalogue.entries import Entry, Way
from ..catalogue.ranking import Bug, ranked
from ..catalogue.releases import RELEASES, flag_for, releases_with
from .changes import steps_in_words
from .terminal import plain, print_grid, say
from .wording import plural

_SHIM = {True: "shown under --shim", None: "not shown under --shim", False: "the shim cannot send it"}
_WORST_SHOWN = 8


def print_overview(console: Console, bugs: Sequence[Bug]) -> None:
    """Fits 24 lines of 80 columns."""
    still_open = [bug for bug in bugs if bug.is_open]
    say(console, f"{plural(len(bugs), 'known bug')}, {len(still_open)} of them open. The worst:", "bold")
    for bug, *_ in ranked(bug for bug in still_open if bug.entry)[:_WORST_SHOWN]:
        console.print(Text.assemble("  ", plain(bug.name, "cyan"), plain(f" ({_harm(bug)})")), soft_wrap=True)
        console.print(plain(f"    {bug.about.title}"), no_wrap=True, overflow="ellipsis")
    say(console, "`yunicheck list NAME` gives a bug's cause, steps and command.")
    say(console, "`yunicheck list bugs` takes --all, --release, --harm and --function.")
    say(console)


def print_ranking(console: Console, bugs: Sequence[Bug]) -> None:
    replayable = [bug for bug in bugs if bug.entry]
    parts = {
        "Open bugs, the worst first": [bug for bug in replayable if bug.is_open],
        "Bugs that are fixed, or that no release had": [bug for bug in replayable if not bug.is_open],
        "Data races, which only --race shows": [bug for bug in bugs if not bug.entry],
    }
    for heading, part in parts.items():
        if groups := ranked(part):
            causes = f", with {plural(len(groups), 'root cause')}" * (len(groups) < len(part))
            say(console, f"{heading}: {len(part)}{causes}", "bold")
            for rank, group in enumerate(groups, 1):
                _print_group(console, rank, group)
            say(console)
    if not bugs:
        say(console, "No known bug matches.")


def _print_group(console: Console, rank: int, group: Sequence[Bug]) -> None:
    margin = f"{rank:>4}  "
    if len(group) > 1:
        say(console, f"{margin}Root cause: {group[0].about.root_cause}", "bold")
        margin = " " * 8
    for bug in group:
        title = plain(f": {bug.about.title}" * bool(bug.about.title))
        console.print(Text.assemble(margin, plain(bug.name, "cyan"), title), soft_wrap=True)
        say(console, f"{' ' * len(margin)}  {facts(bug)}", "dim")


def facts(bug: Bug) -> str:
    said = (
        ", in ".join(filter(None, (_harm(bug), bug.about.function))),
        bug.needs and f"needs {bug.needs}",
        _SHIM[bug.about.shim] if bug.entry else "",
        bug.about.affects,
        bug.fixed and f"fixed in {bug.fixed}",
        _jira_ids(bug),
    )
    return "; ".join(filter(None, said))


def print_bug(console: Console, bug: Bug, others: Sequence[Bug]) -> None:
    say(console, ": ".join(filter(None, (bug.name, bug.about.title))), "bold")
    about = bug.about
    related = [each.name for each in others if each is not bug and each.about.root_cause == about.root_cause]
    rows = {
        "Harm": _harm(bug),
        "Function": about.function,
        "Cause": about.cause,
        "Root cause": about.root_cause,
        "Shared with": ", ".join(related) if about.root_cause else "",
        "Needs": bug.needs or "no race",
        "Shim": _SHIM[about.shim] if bug.entry else "",
        "Affects": about.affects,
        "Fixed": f"in {bug.fixed}" if bug.fixed else "no fix is known" * bug.is_open,
        "JIRA": _jira_ids(bug),
    }
    print_grid(console, [(name, value) for name, value in rows.items() if value], "dim")
    if bug.entry:
        say(console)
        for number, step in enumerate(steps_in_words(bug.entry.scenario), 1):
            say(console, f"{number:>4}  {step}")
    say(console)
    for command in commands(bug):
        say(console, command)
    say(console)


def commands(bug: Bug) -> list[str]:
    """The commands that reproduce it on the last release that has it."""
    release = (releases_with(bug.about.affects) or RELEASES)[-1]
    if bug.entry is None:
        return [f"yunicheck check {flag_for(bug.about.affects)} {release} --race"]
    main = bug.entry.ways[0]
    ways = [main, *(way for way in bug.entry.ways_under_shim[:1] if way.path != main.path)]
    return [_replay(bug.entry, way, release) for way in ways]


def _replay(entry: Entry, way: Way, release: str) -> str:
    what = entry.name if entry.built_in and way.path == entry.path else str(way.path)
    flag = "--shim" if way in entry.ways_under_shim else "--core"
    return shlex.join(["yunicheck", "replay", what, flag, release])


def _harm(bug: Bug) -> str:
    return (bug.about.harm or "").replace("-", " ")


def _jira_ids(bug: Bug) -> str:
    ours = bug.entry is None or bug.entry.built_in
    also = bug.about.see_also and f"see also {', '.join(bug.about.see_also)}"
    return ", ".join(filter(None, (bug.about.jira or "no report found" * ours, also or "")))
