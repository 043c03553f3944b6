"""The fast search: a plain random walk over the moves, which also grows earlier walks that reached something."""

from collections.abc import Sequence
from itertools import takewhile
from random import Random

from msgspec.structs import replace

from ..invariants.registry import Transition
from ..run.run import Run
from ..scenario import operations as ops
from ..scenario.scenario import Scenario, Setup
from ..strategies.choice import EITHER, SOMETIMES, THIRD, at_random, one_in
from ..strategies.compared import around, redrawn
from ..strategies.core.crowding import standing_still
from ..strategies.core.moves import TEARING_DOWN
from ..strategies.moves import MOVES
from ..strategies.novelties import with_novelties
from ..strategies.universe import Universe
from ..targets.target import Target
from .aiming import MOST_AIMED
from .batch import USUAL_LENGTH, Batch, CorpusEntry
from .features import abstract_state, kind_of_step
from .recorder import Recorder
from .walker import Walker

_GROWN_SHARE = 0.5
_STANDS_STILL = one_in(6)

Start = tuple[Universe, Run, int]
"""A run under way, and the length to walk it to."""


class Fuzzer:
    def __init__(self, batch: Batch, target: Target, recorder: Recorder) -> None:
        self._batch, self._given, self._recorder = batch, batch.given, recorder
        self._random = Random(batch.seed)
        self._pick = at_random(self._random)
        self._walker = Walker(batch, target, recorder.result, self._random)
        self._features = set(batch.features)
        self._entries = list(batch.entries)
        self._reached: set[int] = set()
        self._reached_at = 0
        self._parents, self._aimed_share = list(batch.aimed.parents), batch.aimed.share
        self._run: Run | None = None
        abilities = batch.scope.abilities
        self._may_stand_still = abilities.front == "core" and "policies" in abilities.features
        moves = MOVES[abilities.front]
        self._last_moves = [moves[name] for name in TEARING_DOWN if name in batch.scope.operations]

    def search(self) -> None:
        self._recorder.repeat(self._sequence)

    def _sequence(self, most: int) -> None:
        source = self._random
        self._reached, self._run = set(), None
        most += len(self._given)
        is_aimed = bool(self._parents) and source.random() < self._aimed_share
        if is_aimed:
            world, run, wanted = self._aimed(self._pick(self._parents), most)
        elif self._entries and source.random() < _GROWN_SHARE:
            world, run, wanted = self._grown(self._pick(self._entries), most)
        else:
            world, run, wanted = self._fresh(*self._walker.draw())
        self._walker.walk(world, run, min(wanted, most))
        is_waiting = any(app.pending for app in run.state.apps.values())
        if self._may_stand_still and is_waiting and self._pick(_STANDS_STILL):
            # Something should wait behind the reservations.
            asks = 2 if run.state.partition.reservations else 0
            self._walker.walk(world, run, min(len(run.steps) + asks, most), [MOVES["core"]["ask"]])
            run.apply_all(standing_still(run.view)[: max(most - len(run.steps), 0)])
        # Removals would end a sequence early, so they are tried here, where the state is fullest and about to go.
        self._walker.walk(world, run, min(len(run.steps) + source.randrange(3), most), self._last_moves)
        walked = len(run.steps) - run.over
        self._run = None
        run.tear_down()
        self._recorder.finish(run)
        self._keep(world, run, walked)
        if self._batch.aimed.goals:
            self._note_sightings(world, run, walked, is_aimed=is_aimed)

    def _fresh(self, world: Universe, setup: Setup) -> Start:
        source, length = self._random, USUAL_LENGTH
        run = self._run = self._recorder.begin(setup, self._watch)
        self._walker.open(world, run)
        wanted = len(self._given) + source.randint(length // 2, length * 3 // 2)
        if "contention" in world.traits:
            # It is deep from the start, and thins out as it goes on.
            wanted = len(run.steps) + source.randint(length // 15, length // 2)
        return world, run, wanted

    def _retraced(self, parent: CorpusEntry, steps: Sequence[ops.Op]) -> Run:
        """`steps` follow the given ones."""
        run = self._run = self._recorder.begin(parent.scenario.setup, self._watch)
        pairs = zip((*self._given, *steps), parent.scenario.steps[: parent.judged], strict=False)
        run.retrace([ours for ours, _ in takewhile(lambda pair: pair[0] is pair[1], pairs)])
        run.apply_all(self._given[len(run.steps) :])
        self._walker.regrow(parent.world, run, steps[len(run.steps) - len(self._given) :])
        return run

    def _grown(self, parent: CorpusEntry, most: int) -> Start:
        given, length = len(self._given), USUAL_LENGTH
        run = self._retraced(parent, self._mutated(parent.scenario.steps[given:])[: most - given])
        return parent.world, run, len(run.steps) + self._random.randint(length // 6, length * 2 // 3)

    def _aimed(self, parent: CorpusEntry, most: int) -> Start:
        """The change is to run again in other circumstances, and what follows from it is to have time to show."""
        if self._batch.aimed.unreached and not self._given and self._pick(EITHER):
            parent = self._with_other_values(parent)
        source, world, given = self._random, parent.world, len(self._given)
        if self._pick(SOMETIMES):
            return self._fresh(world, parent.scenario.setup)
        steps = parent.scenario.steps[given:]
        steps = (tuple(self._mutated(steps)) if self._pick(THIRD) else steps)[: most - given]
        at = max(len(steps) - self._pick((0, 1, 1, 2, 3, source.randint(0, len(steps)))), 0)
        run = self._retraced(parent, steps[:at])
        self._walker.walk(world, run, min(len(run.steps) + source.randint(1, 5), most))
        self._walker.regrow(world, run, steps[at:])
        return world, run, len(run.steps) + source.randint(2, USUAL_LENGTH // 3)

    def _with_other_values(self, parent: CorpusEntry) -> CorpusEntry:
        """For a condition that has never held."""
        scope, pick = self._batch.scope, self._pick
        world = around(self._batch.aimed.compared, parent.world, pick)
        world = replace(world, novelties=scope.some_novelties(pick))
        scenario = Scenario(redrawn(parent.scenario.steps, world, pick), parent.scenario.setup)
        return CorpusEntry(world, with_novelties(scenario, world.novelties, pick), frozenset())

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
        self._recorder.watch(step)
        if self._run and step.messages and self._batch.guided:
            feature = abstract_state(step)
            if feature not in self._features:
                self._reached.add(feature)
                self._reached_at = len(self._run.steps)

    def _keep(self, world: Universe, run: Run, sound_steps: int) -> None:
        scenes = self._recorder.result.scenes
        for number, step in enumerate(run.by_step()[: sound_steps + 1]):
            for kind in filter(None, map(kind_of_step, step)):
                is_shorter = kind not in scenes or number < len(scenes[kind].scenario.steps)
                if is_shorter and (entry := self._recorder.entry_of(world, run, number)):
                    scenes[kind] = entry
        new = frozenset(self._reached)
        self._features |= new
        if new and (entry := self._recorder.entry_of(world, run, min(sound_steps, self._reached_at))):
            entry = replace(entry, features=new)
            self._entries.append(entry)
            self._recorder.result.entries.append(entry)

    def _note_sightings(self, world: Universe, run: Run, sound_steps: int, *, is_aimed: bool) -> None:
        seen = self._recorder.result.sightings
        sighted = self._recorder.sight(world, run, sound_steps, self._pick, is_unaimed=not is_aimed)
        for goal, entry in sighted.items():
            # Later batches have been handed out already.
            if goal in self._batch.aimed.unreached and not is_aimed:
                self._parents.append(entry)
                rate = seen.hits[goal] / seen.tried
                self._aimed_share = max(self._batch.aimed.share, MOST_AIMED * (1 - rate))
