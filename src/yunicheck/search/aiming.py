"""Which sequences run a change's rarest blocks, and how much of the search should grow from them."""

from collections import Counter
from itertools import islice
from random import Random

from .aim import Aim
from .batch import PARTING, Aimed, CorpusEntry, Sightings

MOST_AIMED = 0.75
_PARENTS_PER_BATCH = 24
_KEPT_PER_GOAL = 40
# After so many sequences, what most of them run needs no help.
_SAMPLE, _COMMON = 100, 0.5
# The catalogue's scenarios are short, and together count as this many sequences.
_PRIOR = 20
_WEIGHT_OF_ALL_THAT_IS_NEAR = 0.5
_LEAST_FOR_THE_NEAREST = 0.25


class Aiming:
    """A goal is a block of the change or, with its bits inverted, one of the base. Parting from the base is one too."""

    def __init__(self, aim: Aim) -> None:
        self._aim = aim
        self._own = aim.changed | aim.near | {~block for block in aim.replaced} | {PARTING}
        self.goals = self._own.union(*aim.approaches.values())
        self._entries: dict[int, dict[int, CorpusEntry]] = {}
        self._tried = 0.0
        self._hits: Counter[int] = Counter()

    def absorb(self, seen: Sightings, *, of_the_catalogue: bool = False) -> None:
        weight = _PRIOR / max(seen.tried, 1) if of_the_catalogue else 1
        self._tried += seen.tried * weight
        self._hits.update({goal: round(count * weight) for goal, count in seen.hits.items()})
        for goal, entries in seen.entries.items():
            kept = self._entries.setdefault(goal, {})
            for state, entry in entries.items():
                kept[state] = min(kept.pop(state, entry), entry, key=lambda each: len(each.scenario.steps))
            for state in list(kept)[:-_KEPT_PER_GOAL]:
                del kept[state]

    def _rate(self, goal: int) -> float:
        """Among the sequences that were not aimed."""
        return min(self._hits[goal] / max(self._tried, 1), 1)

    def next_batch(self, source: Random) -> Aimed:
        aim, unreached = self._aim, self._aim.changed - self._entries.keys()
        on_the_way = {at for goal in unreached for at in aim.approaches.get(goal, ())}
        rare = sorted(
            goal for goal in self._own | on_the_way if self._tried < _SAMPLE or self._rate(goal) < _COMMON
        )
        weights = {at: (1 - self._rate(at)) ** 4 for at in rare if at in self._own and at in self._entries}
        near = sum(weight for goal, weight in weights.items() if goal in self._aim.near)
        for goal in self._aim.near & weights.keys():
            weights[goal] *= _WEIGHT_OF_ALL_THAT_IS_NEAR / max(near, 1)
        reached = (
            filter(self._entries.__contains__, aim.approaches.get(goal, ())) for goal in sorted(unreached)
        )
        nearest = {at: None for each in reached for at in islice(each, 1)}
        for goal in nearest:
            # Many a block cannot run at all, and then one that is common gets little.
            rarity = max(1 - self._rate(goal), _LEAST_FOR_THE_NEAREST)
            weights[goal] = weights.get(goal, 0) + rarity / len(nearest)
        share = MOST_AIMED * min(sum(weights.values()), 1)
        goals = source.choices(list(weights), list(weights.values()), k=_PARENTS_PER_BATCH) if share else ()
        parents = tuple(source.choice(list(self._entries[goal].values())) for goal in goals)
        return Aimed(tuple(rare), unreached, parents, share, aim.compared)
