"""What a text report is made of. The terminal, Markdown and JUnit each lay it out, and escape it, in their own way."""

from typing import Literal

from msgspec import Struct

from ..results.result import Finding
from .commands import Command


class Line(Struct, frozen=True):
    text: str
    kind: Literal["text", "strong", "right", "dim", "item"] = "text"


class Code(Struct, frozen=True):
    """Lines for a fixed-width font."""

    lines: list[str]


class Table(Struct, frozen=True):
    rows: list[list[str]]
    """The first has the headings."""


class Steps(Struct, frozen=True):
    """The last steps up to the failing one. The terminal colours and folds them."""

    finding: Finding
    most: int


Part = Line | Code | Table | Steps | Command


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
    # The rest is for an audit.
    findings: int = 5
    others: int = 2
    leads: int = 3
    groups: int = 6


SCREEN = Limits(steps=20, frames=6, rows=10)
SUMMARY = Limits(steps=40, frames=20, rows=100)
FULL = Limits(steps=40, frames=50, rows=100, findings=100, others=20, leads=10, groups=100)


def more(count: int, what: str = "") -> list[Line]:
    return [Line(f"And {count:,} more{what}.", "dim")] * (count > 0)
