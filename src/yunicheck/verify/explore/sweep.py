"""`explore --from --pauses`: each step of a scenario paused at each of its points, against every operation."""

from collections.abc import Iterator

from ...results.result import Result
from ...run.pause_points import points_in, up_to
from ...run.races import LONGEST_STALL_MS
from ...run.run import Run
from ...scenario import operations as ops
from ...scenario.scenario import Scenario
from ...search.walker import Walker
from ...strategies.moves import moves_in
from ...strategies.universe import Universe
from ...targets.target import Target
from .enumeration import every_step
from .limits import Watch

# These steps act on the RM or on the whole process, so they cannot race with a goroutine of the core.
_CANNOT_RACE = ("rm", "answer", "process")
_TICK = ops.Advance(LONGEST_STALL_MS / 1000)


def interleavings(
    target: Target, start: Scenario, universe: Universe, result: Result, watch: Watch
) -> Iterator[Run]:
    steps = _one_by_one(target, start)
    races, points = [], 0
    for at, step in enumerate(steps):
        before = Run(target, start.setup)
        before.apply_all(steps[:at])
        if before.over:
            result.note("The scenario fails by itself, so the steps after that were not swept.")
            break
        # A longer `advance` only fires timers again that were swept the first time.
        is_long = isinstance(step, ops.Advance) and step.seconds > _TICK.seconds
        if before.view.holding:
            result.note("Steps while the RM is held are not swept.")
        elif not is_long and step.traits.actor not in _CANNOT_RACE:
            rivals = [op for op in _operations(before, start, universe) if op.traits.way != step.traits.way]
            pauses = [point.pause for point in points_in(before.again(), [step])]
            races += [(before, (pause, step, rival, ops.Resume())) for rival in rivals for pause in pauses]
            points += len(pauses)
    for done, (before, race) in enumerate(races):
        watch.check("Sweeping", done, len(races), f"{done:,} of {len(races):,} interleavings")
        run = before.again()
        run.apply_all(race)
        Walker.regrow(universe, run, steps[len(before.steps) + 1 :])
        yield run
    if races:
        result.note(f"The sweep was complete: all {len(races):,} interleavings, at {points:,} pause points.")
    else:
        result.inconclusive.append("No step of the scenario takes a lock, so there was nothing to sweep.")


def _one_by_one(target: Target, start: Scenario) -> tuple[ops.Op, ...]:
    """The same steps, with one for each cycle, and one for each timer that does something new."""
    run, steps = Run(target, start.setup), list[ops.Op]()
    for step in start.steps:
        now_ms = run.state.now_ms
        points = points_in(run, [step])
        if isinstance(step, ops.Schedule):
            steps += [ops.Schedule()] * step.cycles
        elif isinstance(step, ops.Advance):
            end_ms = now_ms + round(step.seconds * 1000)
            first_ms = {each.function: each.at_ms for each in reversed(points)}
            for moment_ms in sorted(set(first_ms.values())):
                early, last = up_to(moment_ms, now_ms)
                steps, now_ms = [*steps, *early, last], moment_ms
            steps += [ops.Advance((end_ms - now_ms) / 1000)] if end_ms > now_ms else []
        else:
            steps.append(step)
    return tuple(steps)


def _operations(run: Run, start: Scenario, universe: Universe) -> list[ops.Op]:
    moves = [each for each in moves_in(universe) if each.actor not in ("timer", *_CANNOT_RACE)]
    # The edits of a configuration are too many, so only the scenario's own are tried.
    reloads = [op for op in start.steps if isinstance(op, ops.Reload)]
    return [*every_step(moves, universe, run.state, run.view, run.target.outcomes), _TICK, *reloads]
