"""`yunicheck list`."""

from collections.abc import Sequence

from rich.console import Console

from ..catalogue.data_races import known_races
from ..catalogue.entries import Entry
from ..invariants.registry import properties
from ..invariants.situations import SITUATIONS
from ..model.defects import DEFECTS
from .terminal import plain, print_grid, say


def print_properties(console: Console) -> None:
    say(console, "Properties", "bold")
    print_grid(console, [[plain(name, "cyan"), plain(" ".join(said))] for name, said in properties().items()])
    say(console)
    say(console, "Situations that a search counts", "bold")
    print_grid(console, [[plain(", ".join(each.name for each in SITUATIONS))]])
    say(console)


def print_defects(console: Console) -> None:
    say(console, "Defects of the model, for --defect", "bold")
    print_grid(
        console,
        [[plain(name, "cyan"), plain(each.property), plain(each.summary)] for name, each in DEFECTS.items()],
    )
    say(console)


def print_bugs(console: Console, entries: Sequence[Entry]) -> None:
    say(console, "Known bugs, for replay", "bold")
    rows = [[plain(heading, "dim") for heading in ("name", "JIRA", "affects", "shim", "title")]]
    for entry in entries:
        about = entry.scenario
        shim = {True: "yes", False: "no", None: ""}[about.shim]
        jira = about.jira or "no report found" * entry.built_in
        rows.append([plain(entry.name, "cyan"), *map(plain, (jira, about.affects, shim, about.title))])
    print_grid(console, rows)
    say(console)
    say(console, "Known data races, which only --race shows", "bold")
    races = [(each.name, each.jira or "no report found", each.affects, each.title) for each in known_races()]
    print_grid(console, [[plain(name, "cyan"), *map(plain, rest)] for name, *rest in races])
