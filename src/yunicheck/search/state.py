"""What a search has learned so far, and the next batch of work that follows from it."""

import pickle
import zlib
from collections.abc import Sequence
from random import Random

from msgspec.structs import replace

from ..strategies.swarm import Scope
from .aiming import Aiming
from .batch import Aimed, Batch, BatchResult, CorpusEntry, Engine
from .plan import Plan
from .races.scenes import Scenes

# About half a second each: long enough to hide the cost of handing out, short enough to stop promptly.
_FUZZ_STEPS = 4000
_HYPOTHESIS_STEPS = 500
_HYPOTHESIS_EVERY = 8
_INTERLEAVE_EVERY, _IN_A_CONCURRENT_CHANGE = 5, 2
_ENTRIES_PER_BATCH = 24
_ENTRIES_KEPT = 2000


def _packed(entry: CorpusEntry) -> bytes:
    return zlib.compress(pickle.dumps(entry))


class SearchState:
    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.total = BatchResult()
        self._plan, self._scope = plan, scope
        self._random = Random(plan.seed)
        self._features: set[int] = set()
        self._entries: list[bytes] = []
        """Packed, since as objects they would be most of the coordinator's memory."""
        self._scenes = Scenes()
        self._batches = 0
        self.aiming = Aiming(plan.aim) if plan.aim else None
        self.goals = self.aiming.goals if self.aiming else frozenset()

    @property
    def states(self) -> int:
        return len(self._features)

    def plant(self, entries: list[CorpusEntry]) -> None:
        """Takes those of a corpus, whether or not they reach anything new."""
        self._features.update(*(entry.features for entry in entries))
        self._entries += map(_packed, entries)

    def next_batch(self, steps_left: int | None, deadline: float | None) -> Batch:
        plan, total = self._plan, self.total
        self._batches += 1
        engine = self._engine()
        steps = _HYPOTHESIS_STEPS if engine == "hypothesis" else _FUZZ_STEPS
        aimed = self.aiming.next_batch(self._random) if self.aiming and engine != "hypothesis" else Aimed()
        batch = replace(
            self._empty_batch(engine, deadline),
            start=plan.start,
            seed=self._random.getrandbits(64),
            steps=min(steps, steps_left or steps),
            guided=True,
            entries=self._sample(),
            features=frozenset(self._features),
            # One death in one try is too little to go by.
            fatality={
                intent: deaths / (total.tried[intent] + 2) for intent, deaths in total.fatal.items() if deaths
            },
        )
        if engine != "interleave":
            return replace(batch, race=plan.race, aimed=aimed)
        # Importing networkx would slow the start of every verb.
        from .races.lock_order import suspects

        # Each parent ends with the step that runs the change, which is then the one to be raced.
        count = round(aimed.share * len(aimed.parents))
        return replace(
            batch,
            entries=(*aimed.parents[:count], *batch.entries[count:]),
            suspects=suspects(total.nestings, self._random),
            scenes=self._scenes.sample(self._random),
        )

    def replay_of(self, files: Sequence[str], deadline: float | None) -> Batch:
        aimed = Aimed(tuple(sorted(self.goals)))
        return replace(self._empty_batch("corpus", deadline), files=tuple(files), aimed=aimed)

    def _empty_batch(self, engine: Engine, deadline: float | None) -> Batch:
        return Batch(
            engine=engine,
            target=self._plan.target,
            base=self._plan.base,
            changed=self._plan.changed,
            quiet=self.total.quiet.copy(),
            differing=frozenset(self.total.differences),
            scope=self._scope,
            seed=0,
            steps=2**62,
            deadline=deadline,
        )

    def _engine(self) -> Engine:
        if self._plan.verb == "check" and not self._plan.start and self._batches % _HYPOTHESIS_EVERY == 2:
            return "hypothesis"
        aim = self._plan.aim
        every = _IN_A_CONCURRENT_CHANGE if aim and aim.is_concurrent else _INTERLEAVE_EVERY
        pauses = "pause" in self._scope.operations and self._batches % every == 0
        return "interleave" if pauses else "fuzz"

    def _sample(self) -> tuple[CorpusEntry, ...]:
        """What was reached late was hard to reach, so later ones are likelier."""
        kept = self._entries
        count = _ENTRIES_PER_BATCH if kept else 0
        drawn = (kept[int(len(kept) * self._random.random() ** 0.5)] for _ in range(count))
        return tuple(pickle.loads(zlib.decompress(each)) for each in drawn)

    def absorb(self, result: BatchResult) -> None:
        total = self.total
        total.steps += result.steps
        total.sequences += result.sequences
        total.rejected += result.rejected
        total.rejected_alone = total.rejected_alone or result.rejected_alone
        total.covered |= result.covered
        total.situations.update(result.situations)
        total.tried.update(result.tried)
        total.fatal.update(result.fatal)
        total.free.absorb(result.free)
        if self.aiming:
            self.aiming.absorb(result.sightings)
        total.staged.update(result.staged)
        total.nestings = result.nestings | total.nestings
        for raw in result.raw_findings.values():
            total.note(raw)
        for cause, found in result.differences.items():
            total.differ(cause, found)
        total.compared += result.compared
        total.parted += result.parted
        total.quiet.update(result.quiet)
        self._scenes.absorb(result.scenes)
        for entry in result.entries:
            # Another batch may have got there first.
            if not entry.features <= self._features:
                self._features |= entry.features
                self._entries.append(_packed(entry))
        del self._entries[:-_ENTRIES_KEPT]
