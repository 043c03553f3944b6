"""What a search has learned so far, and the next unit of work that follows from it."""

from random import Random

from ..strategies.swarm import Scope
from .plan import Plan
from .races.suspects import suspects
from .work import Engine, Harvest, Seedling, Unit, nesting_id

# About half a second each: long enough to hide the cost of handing out, short enough to stop promptly.
_FUZZ_STEPS = 4000
_HYPOTHESIS_STEPS = 500
_HYPOTHESIS_EVERY = 8
_INTERLEAVE_EVERY = 5
_SEEDLINGS_PER_UNIT = 24
_SEEDLINGS_KEPT = 2000


class Memory:
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.total = Harvest()
        self._plan, self._scope = plan, scope
        self._random = Random(plan.seed)
        self._features: set[int] = set()
        self._seedlings: list[Seedling] = []
        self._nested: set[int] = set()
        self._units = 0

    @property
    def states(self) -> int:
        return len(self._features)

    def plant(self, seedlings: list[Seedling]) -> None:
        """Takes those of a corpus, whether or not they reach anything new."""
        self._features.update(*(seedling.features for seedling in seedlings))
        self._seedlings += seedlings

    def next_unit(self, steps_left: int | None, deadline: float | None) -> Unit:
        plan, total = self._plan, self.total
        self._units += 1
        engine = self._engine()
        steps = _HYPOTHESIS_STEPS if engine == "hypothesis" else _FUZZ_STEPS
        return Unit(
            engine=engine,
            target=plan.target,
            base=plan.base,
            race=None if engine == "interleave" else plan.race,
            scope=self._scope,
            seed=self._random.getrandbits(64),
            steps=min(steps, steps_left or steps),
            deadline=deadline,
            guides=plan.guides,
            seedlings=self._sample(),
            features=frozenset(self._features),
            # One death in one try is too little to go by.
            fatality={
                intent: deaths / (total.tried[intent] + 2) for intent, deaths in total.fatal.items() if deaths
            },
            nested=frozenset(self._nested),
            suspects=suspects(total.nestings, self._random) if engine == "interleave" else (),
        )

    def _engine(self) -> Engine:
        if self._plan.verb == "check" and self._units % _HYPOTHESIS_EVERY == 2:
            return "hypothesis"
        pauses = "pause" in self._scope.operations and self._units % _INTERLEAVE_EVERY == 0
        return "interleave" if pauses else "fuzz"

    def _sample(self) -> tuple[Seedling, ...]:
        """What was reached late was hard to reach, so later ones are likelier."""
        kept = self._seedlings
        count = _SEEDLINGS_PER_UNIT if kept else 0
        return tuple(kept[int(len(kept) * self._random.random() ** 0.5)] for _ in range(count))

    def absorb(self, harvest: Harvest) -> None:
        total = self.total
        total.steps += harvest.steps
        total.sequences += harvest.sequences
        total.rejected += harvest.rejected
        total.rejected_alone = total.rejected_alone or harvest.rejected_alone
        total.covered |= harvest.covered
        total.situations.update(harvest.situations)
        total.tried.update(harvest.tried)
        total.fatal.update(harvest.fatal)
        total.free.absorb(harvest.free)
        total.staged.update(harvest.staged)
        total.nestings = harvest.nestings | total.nestings
        self._nested.update(map(nesting_id, harvest.nestings))
        for sighting in harvest.sightings.values():
            total.sight(sighting)
        for aspect, scenario in harvest.differences.items():
            total.differ(aspect, scenario)
        for seedling in harvest.seedlings:
            # Another unit may have got there first.
            if not seedling.features <= self._features:
                self._features |= seedling.features
                self._seedlings.append(seedling)
        del self._seedlings[:-_SEEDLINGS_KEPT]
