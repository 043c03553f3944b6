"""The plot of a search over time: one small panel for each measure, so that each has a scale of its own."""

import math
from collections.abc import Callable, Sequence

from msgspec import Struct

from ...results.result import Sample
from ..wording import duration

WIDTH, HEIGHT = 1000, 100
"""Of a panel's drawing, which the page stretches."""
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
    count = "{:,.0f}".format
    found = [
        _panel("Abstract states", samples, lambda each: each.states, count),
        _panel("Signatures seen, known ones included", samples, lambda each: each.signatures, count),
        _panel("New findings", samples, lambda each: each.findings, count, alarming=True),
    ]
    first = samples[0].coverage
    if first is None:
        return found
    # Most statements are reached at once, and from zero the rest would look flat.
    floor = math.floor(first * 100) / 100
    return [
        _panel("Statements covered", samples, lambda each: each.coverage or 0, "{:.1%}".format, floor),
        *found,
    ]


def _panel(
    title: str,
    samples: Sequence[Sample],
    measure: Callable[[Sample], float],
    show: Callable[[float], str],
    floor: float = 0,
    *,
    alarming: bool = False,
) -> Panel:
    end, top = samples[-1].seconds, measure(samples[-1])
    path, level, risen_at = f"M0,{HEIGHT}", floor, None
    for each in samples:
        if measure(each) > level:
            level, risen_at = measure(each), each.seconds
            path += f" H{each.seconds / end * WIDTH:.1f} V{(top - level) / (top - floor) * HEIGHT:.1f}"
    rise = "" if risen_at is None else f"last rose at {duration(risen_at)} of {duration(end)}"
    return Panel(title, f"{path} H{WIDTH}", show(top), show(floor), rise, alarming and top > 0)


def ticks(end_s: float) -> list[tuple[float, str]]:
    """For each, how far along the axis it is, from 0 to 1, and its label."""
    days = 86400 * math.ceil(end_s / 86400 / _MOST_TICKS)
    span = next((each for each in _SPANS_S if end_s / each <= _MOST_TICKS), days)
    unit, name = (3600, "h") if span >= 3600 else (60, "min") if span >= 60 else (1, "s")
    return [(n * span / end_s, f"{n * span / unit:g} {name}") for n in range(int(end_s / span) + 1)]
