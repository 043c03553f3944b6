"""The plot of a search over time: one small panel for each measure, so that each has a scale of its own."""

import math
from collections.abc import Sequence

from msgspec import Struct

from ...results.result import Sample
from ..wording import duration

WIDTH, HEIGHT = 1000, 100
"""Of a panel's drawing, which the page stretches."""
_MEASURES = {
    "coverage": "Statements covered",
    "states": "Abstract states",
    "signatures": "Signatures seen, known ones included",
    "findings": "New findings",
}
_MOST_TICKS = 6
_SPANS_S = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800, 3600, 7200, 14400, 43200)


class Panel(Struct, frozen=True):
    title: str
    path: str
    top: str
    bottom: str
    last_rise: str
    alarming: bool


def panels(samples: Sequence[Sample]) -> list[Panel]:
    return [_panel(measure, samples) for measure in _MEASURES if getattr(samples[0], measure) is not None]


def _panel(measure: str, samples: Sequence[Sample]) -> Panel:
    values = [getattr(each, measure) or 0 for each in samples]
    floor, show = 0.0, "{:,.0f}".format
    if measure == "coverage":
        # Most statements are reached at once, and from zero the rest would look flat.
        floor, show = math.floor(values[0] * 100) / 100, "{:.1%}".format
    end, top = samples[-1].seconds, values[-1]
    path, level, rise = f"M0,{HEIGHT}", floor, ""
    for each, value in zip(samples, values, strict=True):
        if value > level:
            level, rise = value, f"last rose at {duration(each.seconds)} of {duration(end)}"
            path += f" H{each.seconds / end * WIDTH:.1f} V{(top - level) / (top - floor) * HEIGHT:.1f}"
    alarming = measure == "findings" and top > 0
    return Panel(_MEASURES[measure], f"{path} H{WIDTH}", show(top), show(floor), rise, alarming)


def ticks(end_s: float) -> list[tuple[float, str]]:
    """For each, how far along the axis it is, from 0 to 1, and its label."""
    days = 86400 * math.ceil(end_s / 86400 / _MOST_TICKS)
    span = next((each for each in _SPANS_S if end_s / each <= _MOST_TICKS), days)
    unit, name = (3600, "h") if span >= 3600 else (60, "min") if span >= 60 else (1, "s")
    return [(n * span / end_s, f"{n * span / unit:g} {name}") for n in range(int(end_s / span) + 1)]
