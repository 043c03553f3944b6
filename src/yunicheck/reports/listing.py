"""The properties and the defects, for `yunicheck list`."""

from rich.console import Console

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
