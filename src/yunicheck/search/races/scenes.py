"""The steps that are worth racing: one of each kind, at the end of the shortest sequences seen."""

from random import Random

from ..batch import CorpusEntry
from ..features import StepKind

_KEPT_PER_KIND, _PER_BATCH = 3, 40
# The cycle and the timers run beside every request, and have many more pause points than a handler.
_WEIGHT_OF_THE_CORES_OWN = 6


class Scenes:
    def __init__(self) -> None:
        self._shortest: dict[StepKind, list[CorpusEntry]] = {}

    def absorb(self, scenes: dict[StepKind, CorpusEntry]) -> None:
        for kind, entry in scenes.items():
            both = [entry, *self._shortest.get(kind, ())]
            self._shortest[kind] = sorted(both, key=lambda each: len(each.scenario.steps))[:_KEPT_PER_KIND]

    def sample(self, source: Random) -> tuple[CorpusEntry, ...]:
        """A rare kind of step is as likely as a common one."""
        weights = [_WEIGHT_OF_THE_CORES_OWN if kind.is_the_cores_own else 1 for kind in self._shortest]
        kinds = source.choices(list(self._shortest.values()), weights, k=_PER_BATCH) if weights else ()
        return tuple(map(source.choice, kinds))
