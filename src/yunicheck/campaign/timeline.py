"""How much a search had reached at each moment, for the live progress and the report's plot."""

import time
from bisect import bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from ..results import coverage
from ..results.result import Finding, Sample
from ..run.violation import Signature
from ..search.state import SearchState
from ..targets.spec import TargetSpec
from ..targets.target import Block

_SAMPLES_KEPT = 300


class Timeline:
    def __init__(self, blocks: Sequence[Block], target: TargetSpec) -> None:
        self._blocks, self._target = blocks, target
        self._began = time.monotonic()
        self._news: list[Sample] = []
        self._first_seen: dict[Signature, float] = {}
        self._covered = -1
        self.now = Sample(0, 0, None, 0, 0)

    def start(self) -> None:
        self._began = time.monotonic()

    @property
    def quiet_s(self) -> float:
        """The time since the last new statement, abstract state or signature."""
        return self.now.seconds - (self._news[-1].seconds if self._news else 0)

    def note(self, state: SearchState) -> None:
        total, last, seconds = state.total, self.now, time.monotonic() - self._began
        share = last.coverage
        if len(total.covered) != self._covered:
            self._covered = len(total.covered)
            measured = coverage.measure(self._blocks, total.covered, self._target, None)
            share = measured.fraction if measured else None
        for raw in total.raw_findings.values():
            self._first_seen.setdefault(raw.signature, seconds)
        self.now = Sample(seconds, total.steps, share, state.states, len(self._first_seen))
        if replace(self.now, seconds=last.seconds, steps=last.steps) != last:
            self._news.append(self.now)

    def samples(self, new: Sequence[Finding]) -> list[Sample]:
        """A finding counts from when it was first seen, however much later it was judged."""
        end = self.now.seconds
        if not end:
            return []
        found = sorted(self._first_seen.get(finding.signature, end) for finding in new)
        last_in_slot = {int(each.seconds / end * _SAMPLES_KEPT): each for each in (*self._news, self.now)}
        return [replace(each, findings=bisect_right(found, each.seconds)) for each in last_in_slot.values()]
