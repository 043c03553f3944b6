"""Where the boxes and arrows of a graph go: for the states of `explore`, and for the order of locks."""

import textwrap

from msgspec import Struct

from ...results.diagrams import Arrow, Diagram
from ...results.lock_order import LockOrder, Suspicion
from ...targets.target import Nesting

BOX_WIDTH, _COLUMN, _LINE, _PADDING, _MARGIN = 190, 280, 15, 8, 12
_LABEL_CHARACTERS, _LABEL_LINES = 38, 3
_GAP = (_LABEL_LINES + 2) * _LINE
_BOW = 70
# In the order of locks: the height of a row, and how far an arc swings out for each row that it spans.
_ROW, _SWING = 40, 24


class Box(Struct, frozen=True):
    x: int
    y: int
    height: int
    lines: tuple[str, ...]
    marked: bool = False


class Curve(Struct, frozen=True):
    path: str
    marked: bool
    title: str
    """Shown when the reader points at it."""
    label: tuple[int, int, list[str]] = (0, 0, [])
    """Where it starts, and its lines."""


class Drawing(Struct, frozen=True):
    width: int
    height: int
    boxes: list[Box]
    curves: list[Curve]


def _rows(diagram: Diagram) -> list[list[int]]:
    """A box's row is its distance from the start. Marked arrows go first, so the marked run is the left column."""
    arrows = sorted(diagram.arrows, key=lambda arrow: not arrow.marked)
    numbers = range(len(diagram.boxes))
    rows = [[number for number in numbers if all(arrow.target != number for arrow in arrows)] or [0]]
    left = [number for number in numbers if number not in rows[0]]
    while left:
        reached = [arrow.target for arrow in arrows if arrow.source in rows[-1] and arrow.target in left]
        rows.append(list(dict.fromkeys(reached)) or left[:1])
        left = [number for number in left if number not in rows[-1]]
    return rows


def states(diagram: Diagram) -> Drawing:
    boxes: dict[int, Box] = {}
    y = _MARGIN
    for row in _rows(diagram):
        height = max(len(diagram.boxes[number]) for number in row) * _LINE + 2 * _PADDING
        for column, number in enumerate(row):
            x = _MARGIN + column * _COLUMN
            boxes[number] = Box(x, y, height, diagram.boxes[number], number in diagram.marked)
        y += height + _GAP
    curves = [_curve(arrow, boxes[arrow.source], boxes[arrow.target]) for arrow in diagram.arrows]
    width = max([box.x for box in boxes.values()] + [curve.label[0] for curve in curves]) + _COLUMN
    return Drawing(width, y - _GAP + _MARGIN, list(boxes.values()), curves)


def _curve(arrow: Arrow, source: Box, target: Box) -> Curve:
    label = arrow.label if isinstance(arrow.label, str) else arrow.label.describe()
    lines = textwrap.wrap(label, _LABEL_CHARACTERS, max_lines=_LABEL_LINES, placeholder=" ...")
    bottom = source.y + source.height
    if target.y == bottom + _GAP:
        # It turns above the labels, each of which stands beside the last stretch of its own arrow.
        start, end = source.x + 2 * _PADDING, target.x + 2 * _PADDING
        path = f"M{start},{bottom} v{_PADDING} H{end} V{target.y}"
        above = target.y - len(lines) * _LINE + _PADDING // 2
        return Curve(path, arrow.marked, label, (end + _PADDING, above, lines))
    # Any other arrow goes round on the right, further out the longer it is.
    y1, y2 = source.y + source.height // 3, target.y + 2 * target.height // 3
    far = max(source.x, target.x) + _COLUMN + _BOW * (abs(source.y - target.y) // (2 * _GAP))
    path = f"M{source.x + BOX_WIDTH},{y1} H{far} V{y2} H{target.x + BOX_WIDTH}"
    return Curve(path, arrow.marked, label, (far + _PADDING, y1 - len(lines) * _LINE + _LINE, lines))


def locks(order: LockOrder) -> Drawing:
    """A column: an arc on the right keeps its order, and one on the left breaks it."""
    spans = [order.kinds.index(edge.inner) - order.kinds.index(edge.outer) for edge in order.edges]
    left, height = _MARGIN + _SWING * (2 - min(0, *spans)), _LINE + 2 * _PADDING
    boxes = {kind: Box(left, _MARGIN + row * _ROW, height, (kind,)) for row, kind in enumerate(order.kinds)}
    arcs = []
    for edge, span in zip(order.edges, spans, strict=True):
        # An arc leaves a box near its bottom and arrives near its top, so that the two kinds of end do not overlap.
        start, end = boxes[edge.outer].y + height - _PADDING, boxes[edge.inner].y + _PADDING
        x = left + BOX_WIDTH if span > 0 else left
        far = x + _SWING * (span + 1 if span > 0 else span - 2)
        title = describe(edge.example) + f", and {edge.places - 1} more" * (edge.places > 1)
        arcs.append(Curve(f"M{x},{start} C{far},{start} {far},{end} {x},{end}", edge.suspect, title))
    width = left + BOX_WIDTH + _SWING * (1 + max(spans)) + _MARGIN
    return Drawing(width, len(boxes) * _ROW + _MARGIN, list(boxes.values()), arcs)


def describe(nesting: Nesting) -> str:
    outer, inner = ("write" if each else "read" for each in (nesting.outer_writes, nesting.inner_writes))
    return f"{nesting.outer} ({outer}), then {nesting.inner} ({inner})"


def outcome(suspicion: Suspicion) -> str:
    if suspicion.deadlock:
        return "deadlocks"
    return f"no deadlock in {suspicion.tries:,} tries" if suspicion.tries else "not tried"
