"""The fast search: a plain random walk over the moves, which also grows earlier walks that reached something."""

from random import Random

from ..invariants.registry import Transition
from ..run.run import Run
from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..strategies.choice import at_random
from ..strategies.moves import BY_NAME
from ..strategies.swarm import draw_start
from ..strategies.universe import Universe
from ..targets.target import Target
from .features import abstract_state, code_feature
from .gathering import Gatherer
from .walker import Walker
from .work import Seedling, Unit

_GROWN_SHARE = 0.5
_TEARING_DOWN = (
    "remove-node",
    "remove-app",
    "release-all",
    "release",
    "resize-node",
    "resize",
    "advance",
    "delete-pod",
)


class Fuzzer:
    def __init__(self, unit: Unit, target: Target, gatherer: Gatherer) -> None:
        self._unit, self._target, self._gatherer = unit, target, gatherer
        self._random = Random(unit.seed)
        self._pick = at_random(self._random)
        self._walker = Walker(unit, target, gatherer.harvest, self._random)
        self._features = set(unit.features)
        self._seedlings = list(unit.seedlings)
        self._reached: set[int] = set()
        self._reached_at = 0
        self._run: Run | None = None
        self._finales = [BY_NAME[name] for name in _TEARING_DOWN if name in unit.scope.operations]

    def search(self) -> None:
        self._gatherer.repeat(self._sequence)

    def _sequence(self, most: int) -> None:
        source, length = self._random, self._unit.length
        self._reached, self._run = set(), None
        if self._seedlings and source.random() < _GROWN_SHARE:
            parent = self._pick(self._seedlings)
            world = parent.world
            run = self._run = self._gatherer.begin(parent.scenario.setup, self._watch)
            self._walker.regrow(world, run, self._mutated(parent.scenario.steps)[:most])
            wanted = len(run.steps) + source.randint(length // 6, length * 2 // 3)
        else:
            world, setup = draw_start(self._unit.scope, self._pick)
            run = self._run = self._gatherer.begin(setup, self._watch)
            self._walker.open(world, run)
            wanted = source.randint(length // 2, length * 3 // 2)
        self._walker.walk(world, run, min(wanted, most))
        # The state is at its richest, and about to be drained. What tears down costs nothing here.
        self._walker.walk(world, run, min(len(run.steps) + source.randrange(3), most), self._finales)
        walked, sound = len(run.steps), not run.over
        self._run = None
        run.drain()
        self._keep(world, run, self._gatherer.finish(run), walked if sound else walked - 1)

    def _mutated(self, steps: tuple[ops.Op, ...]) -> list[ops.Op]:
        source, kept = self._random, list(steps)
        if source.random() < 0.3:
            del kept[source.randint(len(kept) // 2, len(kept)) :]
        for _ in range(self._pick((0, 0, 1, 2))):
            if kept:
                moved = kept.pop(source.randrange(len(kept)))
                if source.random() < 0.5:
                    kept.insert(source.randint(0, len(kept)), moved)
        return kept

    def _watch(self, step: Transition) -> None:
        self._gatherer.watch(step)
        if self._run and step.messages and "states" in self._unit.guides:
            feature = abstract_state(step)
            if feature not in self._features:
                self._reached.add(feature)
                self._reached_at = len(self._run.steps)

    def _keep(self, world: Universe, run: Run, covered: list[int], sound_steps: int) -> None:
        code = (
            {code_feature(block) for block in covered} - self._features
            if "code" in self._unit.guides
            else set()
        )
        if not code and not self._reached:
            return
        # Coverage is known only for the whole sequence.
        steps = run.steps[: sound_steps if code else min(sound_steps, self._reached_at)]
        new = frozenset(code | self._reached)
        self._features |= new
        if 0 < len(steps) <= 2 * self._unit.length:
            seedling = Seedling(world, Scenario(tuple(steps), run.setup), new)
            self._seedlings.append(seedling)
            self._gatherer.harvest.seedlings.append(seedling)
