"""What a report is made of. The terminal, Markdown, JUnit and JIRA each lay it out, and escape it, in their own way."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from ..scenario.snapshot import Frame
from .commands import Command
from .wording import visible


class Line(Struct, frozen=True):
    text: str
    kind: Literal["text", "strong", "right", "dim", "item"] = "text"


class Code(Struct, frozen=True):
    """Lines for a fixed-width font."""

    lines: list[str]


class Steps(Code, frozen=True):
    rows: list[list[str]]
    """Each line as its number, its action and its effects, which the terminal colours and folds."""


class Table(Struct, frozen=True):
    rows: list[list[str]]
    """The first has the headings."""


Part = Line | Code | Table | Command


class Card(Struct, frozen=True):
    title: str
    parts: list[Part]
    severity: str = ""
    """ "error", "warning", "undecided" or "difference". Empty for a list or a table."""
    facts: tuple[str, ...] = ()
    """They go beside the title."""
    replay: Command | None = None
    anchor: str = ""
    """Its id in report.html."""


class Limits(Struct, frozen=True):
    """How many of each a report shows."""

    steps: int
    frames: int
    rows: int
    others: int = 2
    # The rest is for an audit.
    findings: int = 5
    leads: int = 3
    groups: int = 6


SCREEN = Limits(steps=20, frames=6, rows=10)
SUMMARY = Limits(steps=40, frames=20, rows=100)
FULL = Limits(steps=60, frames=50, rows=100, others=20, findings=100, leads=10, groups=100)
# One long cell should not push the next column far to the right in every row.
_WIDEST_PADDING = 80


def more(count: int, what: str = "") -> list[Line]:
    return [Line(f"And {count:,} more{what}.", "dim")] * (count > 0)


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    cells = [[*map(visible, row)] for row in rows]
    widths = [min(_WIDEST_PADDING, max(map(len, column))) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


def stack_lines(stack: Sequence[Frame], most: int) -> list[str]:
    lines = aligned([(f"  {frame.function}", frame.place) for frame in stack[:most]])
    return lines + [f"  and {len(stack) - most:,} more"] * (len(stack) > most)


def plain_text(part: Part, out: Path | None = None) -> str:
    match part:
        case Line(text):
            return visible(text)
        case Code(lines):
            return "\n".join(map(visible, lines))
        case Table(rows):
            return "\n".join(aligned(rows))
    return visible(part.anywhere(out))
