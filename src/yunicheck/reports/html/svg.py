"""Where the boxes and arrows of a diagram go. A box's row is its distance from the start."""

import textwrap

from msgspec import Struct

from ...results.diagrams import Arrow, Diagram

_BOX_WIDTH, _COLUMN, _LINE, _PADDING, _MARGIN = 190, 280, 15, 8, 12
_LABEL_CHARACTERS, _LABEL_LINES = 38, 3
_GAP = (_LABEL_LINES + 2) * _LINE
_BOW = 70


class Box(Struct, frozen=True):
    x: int
    y: int
    width: int
    height: int
    lines: tuple[str, ...]
    marked: bool


class Curve(Struct, frozen=True):
    path: str
    x: int
    y: int
    """With `x`, where its label starts."""
    lines: list[str]
    marked: bool


class Drawing(Struct, frozen=True):
    width: int
    height: int
    boxes: list[Box]
    curves: list[Curve]


def _rows(diagram: Diagram) -> list[list[int]]:
    """Marked arrows go first, so the run that matters is the left column."""
    arrows = sorted(diagram.arrows, key=lambda arrow: not arrow.marked)
    numbers = range(len(diagram.boxes))
    rows = [[number for number in numbers if all(arrow.target != number for arrow in arrows)] or [0]]
    left = [number for number in numbers if number not in rows[0]]
    while left:
        reached = [arrow.target for arrow in arrows if arrow.source in rows[-1] and arrow.target in left]
        rows.append(list(dict.fromkeys(reached)) or left[:1])
        left = [number for number in left if number not in rows[-1]]
    return rows


def draw(diagram: Diagram) -> Drawing:
    boxes: dict[int, Box] = {}
    y = _MARGIN
    for row in _rows(diagram):
        height = max(len(diagram.boxes[number]) for number in row) * _LINE + 2 * _PADDING
        for column, number in enumerate(row):
            x = _MARGIN + column * _COLUMN
            boxes[number] = Box(x, y, _BOX_WIDTH, height, diagram.boxes[number], number in diagram.marked)
        y += height + _GAP
    curves = [_curve(arrow, boxes[arrow.source], boxes[arrow.target]) for arrow in diagram.arrows]
    width = max([box.x for box in boxes.values()] + [curve.x for curve in curves]) + _COLUMN
    return Drawing(width, y - _GAP + _MARGIN, list(boxes.values()), curves)


def _curve(arrow: Arrow, source: Box, target: Box) -> Curve:
    label = arrow.label if isinstance(arrow.label, str) else arrow.label.describe()
    lines = textwrap.wrap(label, _LABEL_CHARACTERS, max_lines=_LABEL_LINES, placeholder=" ...")
    bottom = source.y + source.height
    if target.y == bottom + _GAP:
        # It turns above the labels, each of which stands beside the last stretch of its own arrow.
        start, end = source.x + 2 * _PADDING, target.x + 2 * _PADDING
        path = f"M{start},{bottom} v{_PADDING} H{end} V{target.y}"
        return Curve(path, end + _PADDING, target.y - len(lines) * _LINE + _PADDING // 2, lines, arrow.marked)
    # Any other arrow goes round on the right, further out the longer it is.
    y1, y2 = source.y + source.height // 3, target.y + 2 * target.height // 3
    far = max(source.x, target.x) + _COLUMN + _BOW * (abs(source.y - target.y) // (2 * _GAP))
    path = f"M{source.x + source.width},{y1} H{far} V{y2} H{target.x + target.width}"
    return Curve(path, far + _PADDING, y1 - len(lines) * _LINE + _LINE, lines, arrow.marked)
