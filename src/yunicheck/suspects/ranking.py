"""Ranks functions by how likely each is to hold the fault.

Each sign multiplies a line's odds, and a function has the sum of its lines. The factors are rounded from a fit to
planted and catalogued faults: see docs/benchmarks.md.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from math import prod

from ..results.result import Suspect
from ..run.violation import Violation
from .evidence import Evidence, Examination, Sign, Signs
from .source import GoSource
from .spectrum import Spectrum

_FACTORS: dict[Sign, float] = {
    "on the stack": 70,
    "frames up": 0.55,
    "in passing runs": 0.19,
    "earlier": 0.18,
    "not in neighbours": 1.1,
    "condition": 7,
    "always taken": 1.2,
    "leaves early": 2.7,
    "skipped": 0.6,
    "never run": 9,
    "often met": 1.25,
    "cuts off": 1.3,
    "calls what never runs": 4,
    "only leaves": 0.3,
    "writes": 2.6,
    "skipped write": 2.4,
    "on topic": 4,
    "decides nothing": 0.05,
}
# The first that applies.
_TOLD: dict[Sign, str] = {
    "on the stack": "is on the stack",
    "never run": "was skipped, as in every run",
    "skipped": "was skipped",
    "earlier": "ran before the failing step",
    "not in neighbours": "ran in the failing step, and not in its passing neighbours",
}
_MOST = 5


def ranked(
    violation: Violation, spectrum: Spectrum, source: GoSource, changed: Callable[[str], set[int]]
) -> tuple[Suspect, ...]:
    """`changed` gives the lines of a file that differ from the base's. A function that has one comes first."""
    by_function = defaultdict(list)
    for each in Examination(violation, spectrum, source).evidence():
        by_function[source.names[each.block]].append(each)
    edits = {name: list(_edits(own, source, changed)) for name, own in by_function.items()}

    def standing(name: str) -> tuple[bool, float, str]:
        return not edits[name], -sum(map(_odds, by_function[name])), name

    suspects = []
    for name in sorted(by_function, key=standing)[:_MOST]:
        best = max(edits[name] or by_function[name], key=_odds)
        file, is_changed = source.blocks[best.block].file, bool(edits[name])
        why = "changed, and " * is_changed + _why(best.signs)
        suspects.append(Suspect(name, f"{file}:{best.line}", why, source.around(file, best.line), is_changed))
    return tuple(suspects)


def _odds(evidence: Evidence) -> float:
    return prod(_FACTORS[sign] ** times for sign, times in evidence.signs.items())


def _why(signs: Signs) -> str:
    how = next((told for sign, told in _TOLD.items() if signs.get(sign)), "ran in the failing step")
    return "leads to a write of the wrong field, and " * bool(signs.get("writes")) + how


def _edits(own: list[Evidence], source: GoSource, changed: Callable[[str], set[int]]) -> Iterator[Evidence]:
    """A deletion may leave only a bracket, so a changed line goes by the nearest line above it that does something."""
    blocks = [source.blocks[at] for at in source.functions[source.names[own[0].block]]]
    for line in sorted(changed(blocks[0].file)):
        if blocks[0].first_line <= line <= max(each.last_line for each in blocks):
            near = min(own, key=lambda each: (each.line > line, abs(each.line - line)))
            yield Evidence(near.block, line, near.signs)
