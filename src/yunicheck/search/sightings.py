"""The beginnings of sequences that are worth growing, since they reach a goal of the aiming."""

from collections.abc import Mapping

from ..run.run import Run
from ..scenario.scenario import Scenario
from ..strategies.choice import THIRD, Pick
from ..strategies.universe import Universe
from .batch import Batch, CorpusEntry, Sightings
from .features import abstract_state

_PER_GOAL = 6


def entry_of(
    batch: Batch, world: Universe, run: Run, length: int, features: frozenset[int] = frozenset()
) -> CorpusEntry | None:
    if not 0 < length - len(batch.start.steps if batch.start else ()) <= 2 * batch.length:
        return None
    return CorpusEntry(world, Scenario(tuple(run.steps[:length]), run.setup), features, run.blameless)


def goals_reached(batch: Batch, run: Run, on_base: Mapping[int, int], pick: Pick) -> dict[int, int]:
    """Each with the number of a step that reached it. A later step may be in a richer state."""
    goals, reached = set(batch.aimed.goals), dict[int, int]()
    own = len(run.scenario().steps)
    for number, step in enumerate(run.by_step()):
        if ran := goals.intersection(block for each in step for block in each.ran):
            is_wanted = number <= own and pick(THIRD)
            reached |= {goal: number or own for goal in sorted(ran) if is_wanted or goal not in reached}
    return reached | {goal: number for goal, number in on_base.items() if goal in goals}


def sighted(
    seen: Sightings, batch: Batch, world: Universe, run: Run, sound_steps: int, reached: Mapping[int, int]
) -> dict[int, CorpusEntry]:
    """Adds to `seen`, and gives what it added."""
    steps, added = run.by_step(), {}
    for goal, number in reached.items():
        if len(seen.entries.get(goal, ())) < _PER_GOAL and (
            entry := entry_of(batch, world, run, min(number, sound_steps))
        ):
            state = abstract_state(steps[number][-1]) if steps[number] else number
            added[goal] = seen.entries.setdefault(goal, {})[state] = entry
    return added
