"""The state graphs that `explore` draws."""

from msgspec import Struct

from ..scenario.operations import Op


class Arrow(Struct, frozen=True):
    source: int
    target: int
    label: str | Op
    marked: bool = False


class Diagram(Struct, frozen=True):
    """A small directed graph. The wrong state and the path to it are marked."""

    title: str
    caption: str
    boxes: tuple[tuple[str, ...], ...]
    """The lines of text in each."""
    arrows: tuple[Arrow, ...]
    marked: frozenset[int] = frozenset()
