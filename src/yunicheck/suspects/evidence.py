"""What speaks for or against each line that ran, or that was just skipped."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from math import log2
from typing import Literal

from msgspec import Struct

from ..run.violation import Violation
from .clues import topic, writing
from .source import GoSource
from .spectrum import Spectrum, Trial

_DECIDING = re.compile(r"pkg/(scheduler|cache|dispatcher|rmproxy)/(?!objects/events/)")
_LEAVING = re.compile(r"\s*(return|continue|break)\b")
_TESTING = re.compile(r"\s*(\} else )?if ")
_CALL = re.compile(r"(\w+)\(")
_CALLS_AWAY = 3

Sign = Literal[
    "in passing runs", "earlier", "not in neighbours", "always taken", "leaves early", "skipped", "never run",
    "often met", "cuts off", "calls what never runs", "only leaves", "decides nothing", "on topic", "condition",
    "writes", "skipped write", "on the stack", "frames up",
]  # fmt: skip
Signs = dict[Sign, float]
"""How many times each applies. A count of runs goes in as its doublings."""


class Evidence(Struct, frozen=True):
    block: int
    line: int
    signs: Signs


def _requests(trial: Trial) -> list[frozenset[int]]:
    return [blocks for _, blocks in (*trial.passed, *filter(None, [trial.failed]))]


def _all_run(trial: Trial) -> frozenset[int]:
    return frozenset().union(*_requests(trial))


class Examination:
    def __init__(self, violation: Violation, spectrum: Spectrum, source: GoSource) -> None:
        self._violation, self._source = violation, source
        own, others = spectrum.own, list(spectrum.others())
        kind, self._last = own.failed or (None, frozenset[int]())
        self._ran = _all_run(own)
        self._failing = Counter(block for each in others if each.failed for block in _all_run(each))
        self._passing = Counter(block for each in others if not each.failed for block in _all_run(each))
        self._times = Counter(
            block for each in (own, *others) for blocks in _requests(each) for block in blocks
        )
        self._near = {
            block
            for each in spectrum.near
            if not each.failed
            for request, blocks in each.passed
            if request is kind
            for block in blocks
        }
        self._writes, self._topic = writing(violation.mismatch), topic(violation.signature.property)
        self._writers = self._leading_to_a_write()
        bare = [name.rpartition(".")[2] for name in source.names]
        self._idle = set(bare) - {bare[block] for block in self._times}

    def _leading_to_a_write(self) -> set[str]:
        """The bare names of the functions that write the wrong field, or are a few calls away from that."""
        source = self._source
        texts = [
            (name.rpartition(".")[2], "\n".join(line for block in blocks for _, line in source.code[block]))
            for name, blocks in source.functions.items()
        ]
        writers = {name for name, text in texts if self._writes.search(text)}
        calls = [(name, set(_CALL.findall(text))) for name, text in texts if writers]
        for _ in range(_CALLS_AWAY):
            writers |= {name for name, called in calls if not called.isdisjoint(writers)}
        return writers

    def evidence(self) -> Iterator[Evidence]:
        yield from self._on_the_stack()
        for blocks in self._source.functions.values():
            for at, (before, block) in enumerate(zip([None, *blocks], blocks, strict=False)):
                if block in self._ran:
                    yield from self._lines(block, self._running(block) | self._taken(block, before))
                elif before is not None and before in self._ran:
                    yield from self._lines(block, self._running(before) | self._skipped(blocks[at:], before))

    def _running(self, block: int) -> Signs:
        return {
            "in passing runs": log2(1 + self._passing[block] / (1 + self._failing[block])),
            "earlier": block not in self._last,
            "not in neighbours": block in self._last and block not in self._near,
        }

    def _taken(self, block: int, before: int | None) -> Signs:
        code, times = self._source.code, self._times
        if before is None or not any(_TESTING.match(line) for _, line in code[before][-1:]):
            return {}
        return {
            "always taken": (times[block] >= times[before]) * log2(1 + times[block]),
            "leaves early": any(_LEAVING.match(line) for _, line in code[block]),
        }

    def _skipped(self, rest: list[int], before: int) -> Signs:
        """For the first of what is left of a function."""
        code = self._source.code
        unreached = list(takewhile(lambda each: each not in self._times, rest))
        called = {name for block in unreached for _, line in code[block] for name in _CALL.findall(line)}
        return {
            "skipped": 1,
            "never run": bool(unreached),
            "often met": bool(unreached) * log2(self._times[before]),
            "cuts off": log2(len(unreached) or 1),
            "calls what never runs": not called.isdisjoint(self._idle),
            "only leaves": all(_LEAVING.match(line) for _, line in code[rest[0]]),
        }

    def _of_the_function(self, block: int) -> Signs:
        return {
            "decides nothing": not _DECIDING.match(self._source.blocks[block].file),
            "on topic": bool(self._topic.search(self._source.names[block])),
        }

    def _lines(self, block: int, signs: Signs) -> Iterator[Evidence]:
        signs |= self._of_the_function(block)
        for number, line in self._source.code[block]:
            writes = bool(self._writes.search(line)) or not self._writers.isdisjoint(_CALL.findall(line))
            own: Signs = {
                "condition": bool(_TESTING.match(line)),
                "writes": writes,
                "skipped write": writes and "skipped" in signs,
            }
            yield Evidence(block, number, signs | own)

    def _on_the_stack(self) -> Iterator[Evidence]:
        for stack in self._violation.mismatch.stacks[:2]:
            for depth, frame in enumerate(stack):
                file, _, line = frame.place.rpartition(":")
                inside = (
                    at
                    for at, each in enumerate(self._source.blocks)
                    if each.file == file and each.first_line <= int(line) <= each.last_line
                )
                if (block := next(inside, None)) is not None:
                    signs: Signs = {"on the stack": 1, "frames up": depth}
                    yield Evidence(block, int(line), self._of_the_function(block) | signs)
