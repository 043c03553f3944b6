"""A result's tables on the terminal: the scopes explored, the claims decided, the differences excused."""

from rich.console import Console
from rich.text import Text

from ..search.result import Result
from .terminal import plain, print_grid, say

_STYLES = {
    "confirmed": "green",
    "complete": "green",
    "refuted": "red",
    "undecided": "yellow",
    "stopped": "yellow",
}


def cell_text(value: str | int | float) -> str:
    return value if isinstance(value, str) else f"{value:,}"


def print_tables(console: Console, result: Result) -> None:
    for rows in filter(None, result.tables.values()):
        columns = [column for column in rows[0] if any(row[column] != "" for row in rows)]
        grid: list[list[Text]] = [[plain(column, "bold") for column in columns]]
        for row in rows:
            cells = [cell_text(row[column]) for column in columns]
            grid.append([plain(cell, _STYLES.get(cell, "")) for cell in cells])
        print_grid(console, grid)
        say(console)
