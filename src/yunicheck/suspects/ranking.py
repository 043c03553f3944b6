"""Ranks functions by how likely each is to hold the fault.

Any line that ran, or that was just skipped, may be the faulty one. Each piece of evidence multiplies its odds, and
a function has the sum of its lines. The factors were set on planted faults: see docs/benchmarks.md.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from msgspec import Struct

from ..results.result import Suspect
from ..run.violation import Violation
from .clues import topic, writing
from .source import GoSource
from .spectrum import Spectrum, Trial

_CHANGED = 1000
_ON_THE_STACK, _PER_FRAME = 30, 0.7
_WRITES, _CALLS_A_WRITER, _ON_TOPIC, _DECIDES_NOTHING = 10, 5, 3, 0.05
_RAN_EARLIER, _NOT_IN_NEIGHBOURS = 0.05, 2
_SKIPPED, _NEVER_RUN, _RUN_BY_NEIGHBOURS = 0.3, 10, 5
# Powers: of the share of failing runs that have a block, and of the number of a function's lines.
_IN_EVERY_FAILURE, _LENGTH = 3, 0.3
_MOST = 5
_DECIDING = re.compile(r"pkg/(scheduler|cache|dispatcher|rmproxy)/(?!objects/events/)")
_CALL = re.compile(r"(\w+)\(")
_GIVING_UP = re.compile(r"\berr\b|Errorf|errors\.|[=!]= nil")


class _Clue(Struct, frozen=True):
    odds: float
    block: int
    line: int
    why: str


def ranked(
    violation: Violation, spectrum: Spectrum, source: GoSource, changed: Callable[[str], set[int]]
) -> tuple[Suspect, ...]:
    """`changed` gives the lines of a file that differ from the base's."""
    by_function = defaultdict(list)
    for clue in _Weigher(violation, spectrum, source, changed).clues():
        by_function[source.names[clue.block]].append(clue)
    odds = {name: sum(each.odds for each in own) / len(own) ** _LENGTH for name, own in by_function.items()}
    suspects = []
    for name in sorted(odds, key=lambda each: (-odds[each], each))[:_MOST]:
        best = max(by_function[name], key=lambda each: each.odds)
        file = source.blocks[best.block].file
        is_changed = best.line in changed(file)
        why = f"changed, and {best.why}" if is_changed else best.why
        suspects.append(Suspect(name, f"{file}:{best.line}", why, source.around(file, best.line), is_changed))
    return tuple(suspects)


def _all_run(trial: Trial) -> frozenset[int]:
    return frozenset().union(*(blocks for _, blocks in (*trial.passed, *filter(None, [trial.failed]))))


class _Weigher:
    def __init__(
        self, violation: Violation, spectrum: Spectrum, source: GoSource, changed: Callable[[str], set[int]]
    ) -> None:
        self._violation, self._source, self._changed = violation, source, changed
        own = spectrum.own
        kind, self._last = own.failed or (None, frozenset[int]())
        self._ran = _all_run(own)
        others = list(spectrum.others())
        self._failing = [self._ran, *(_all_run(each) for each in others if each.failed)]
        self._passing = Counter(block for each in others if not each.failed for block in _all_run(each))
        self._ever = self._passing.keys() | set().union(*self._failing)
        self._near = {
            block
            for each in spectrum.near
            if not each.failed
            for request, blocks in each.passed
            if request is kind
            for block in blocks
        }
        self._writes, self._topic = writing(violation.mismatch), topic(violation.signature.property)
        self._writers = {
            source.names[at].rpartition(".")[2]
            for at, lines in enumerate(source.code)
            if any(self._writes.search(line) for _, line in lines)
        }

    def clues(self) -> Iterator[_Clue]:
        source = self._source
        yield from self._on_the_stack()
        for blocks in source.functions.values():
            previous = None
            for block in blocks if not self._ran.isdisjoint(blocks) else ():
                if block in self._ran:
                    yield from self._lines(block, *self._running(block))
                elif previous in self._ran:
                    yield from self._skipped(block, previous)
                previous = block

    def _running(self, block: int) -> tuple[float, str]:
        failing = sum(block in each for each in self._failing)
        odds = (
            (failing / len(self._failing)) ** _IN_EVERY_FAILURE * failing / (failing + self._passing[block])
        )
        if block not in self._last:
            return odds * _RAN_EARLIER, "ran before the failing step"
        if block not in self._near:
            return odds * _NOT_IN_NEIGHBOURS, "ran in the failing step, and not in its passing neighbours"
        return odds, "ran in the failing step"

    def _skipped(self, block: int, before: int) -> Iterator[_Clue]:
        odds = self._running(before)[0] * _SKIPPED
        source = self._source
        guard = "".join(line for _, line in source.code[before][-1:] + source.code[block])
        if _GIVING_UP.search(guard) and not any(self._concerns(line)[1] for _, line in source.code[block]):
            yield from self._lines(block, 0, "was skipped")
        elif block not in self._ever:
            yield from self._lines(block, odds * _NEVER_RUN, "was skipped, as in every run")
        elif block in self._near and block not in self._last:
            yield from self._lines(
                block, odds * _RUN_BY_NEIGHBOURS, "was skipped, but ran in passing neighbours"
            )
        else:
            yield from self._lines(block, odds, "was skipped")

    def _concerns(self, line: str) -> tuple[float, str]:
        if self._writes.search(line):
            return _WRITES, "writes the wrong field, and "
        if not self._writers.isdisjoint(_CALL.findall(line)):
            return _CALLS_A_WRITER, "calls what writes the wrong field, and "
        return 1, ""

    def _lines(self, block: int, odds: float, why: str) -> Iterator[_Clue]:
        source = self._source
        file = source.blocks[block].file
        odds *= (1 if _DECIDING.match(file) else _DECIDES_NOTHING) * (
            _ON_TOPIC if self._topic.search(source.names[block]) else 1
        )
        span = source.blocks[block]
        edited = {number for number in self._changed(file) if span.first_line <= number <= span.last_line}
        # What was deleted may have left only a bracket.
        for number, line in (dict.fromkeys(sorted(edited), "") | dict(source.code[block])).items():
            factor, more = self._concerns(line)
            if odds:
                yield _Clue(odds * factor * (_CHANGED if number in edited else 1), block, number, more + why)

    def _on_the_stack(self) -> Iterator[_Clue]:
        source = self._source
        for stack in self._violation.mismatch.stacks[:2]:
            for depth, frame in enumerate(stack):
                file, _, line = frame.place.rpartition(":")
                inside = (
                    at
                    for at, each in enumerate(source.blocks)
                    if each.file == file and each.first_line <= int(line) <= each.last_line
                )
                if (block := next(inside, None)) is not None:
                    odds = (
                        _ON_THE_STACK * _PER_FRAME**depth * (1 if _DECIDING.match(file) else _DECIDES_NOTHING)
                    )
                    yield _Clue(odds, block, int(line), "is on the stack")
