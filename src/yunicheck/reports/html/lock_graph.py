"""The order of locks, drawn as a column: an arc on the right keeps that order, and one on the left breaks it."""

from msgspec import Struct

from ...results.lock_order import LockEdge, LockOrder, Suspicion
from ...targets.target import Nesting

_ROW, _BOX_WIDTH, _BOX_HEIGHT, _MARGIN = 34, 170, 24, 10
# How far an arc swings out, for each row that it spans.
_SWING = 24


class Arc(Struct, frozen=True):
    path: str
    title: str
    suspect: bool


class Picture(Struct, frozen=True):
    width: int
    height: int
    box: tuple[int, int, int]
    """The left edge, the width and the height of each."""
    tops: dict[str, int]
    arcs: list[Arc]


def draw(order: LockOrder) -> Picture:
    row = {kind: at for at, kind in enumerate(order.kinds)}
    spans = [row[edge.inner] - row[edge.outer] for edge in order.edges]
    left = _MARGIN + _SWING * (2 - min(0, *spans))
    tops = {kind: _MARGIN + at * _ROW for kind, at in row.items()}
    arcs = [_arc(edge, span, left, tops) for edge, span in zip(order.edges, spans, strict=True)]
    return Picture(
        left + _BOX_WIDTH + _SWING * (1 + max(spans)) + _MARGIN,
        len(row) * _ROW + _MARGIN,
        (left, _BOX_WIDTH, _BOX_HEIGHT),
        tops,
        sorted(arcs, key=lambda arc: arc.suspect),
    )


def _arc(edge: LockEdge, span: int, left: int, tops: dict[str, int]) -> Arc:
    # An arc leaves a box near its bottom and arrives near its top, so that the two kinds of end do not overlap.
    start, end = tops[edge.outer] + _BOX_HEIGHT - 6, tops[edge.inner] + 6
    x = left + _BOX_WIDTH if span > 0 else left
    far = x + _SWING * (span + 1 if span > 0 else span - 2)
    others = f", and {edge.places - 1} more" if edge.places > 1 else ""
    return Arc(
        f"M{x},{start} C{far},{start} {far},{end} {x},{end}", describe(edge.example) + others, edge.suspect
    )


def describe(nesting: Nesting) -> str:
    outer, inner = ("write" if each else "read" for each in (nesting.outer_writes, nesting.inner_writes))
    return f"{nesting.outer} ({outer}), then {nesting.inner} ({inner})"


def outcome(suspicion: Suspicion) -> str:
    if suspicion.deadlock:
        return "deadlocks"
    return f"no deadlock in {suspicion.tries:,} tries" if suspicion.tries else "not tried"
