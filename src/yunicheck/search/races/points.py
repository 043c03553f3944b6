"""Where a step can be paused, and the same scenario with its pauses elsewhere."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from ...run.races import LONGEST_STALL_MS
from ...run.run import Run
from ...scenario import operations as ops
from ...scenario.scenario import Scenario
from ...targets.target import Point, Target
from ..replaying import try_play

# A step has some hundred points. With several pauses, only the likeliest combinations are tried.
_MOST_AIMS = 1500


def has_pause(scenario: Scenario) -> bool:
    return any(isinstance(op, ops.Pause) for op in scenario.steps)


def points_in(run: Run, steps: Sequence[ops.Op]) -> Sequence[Point]:
    """Applies the steps. The points are named as for a `pause` just ahead of them."""
    if run.over:
        return ()
    run.target.points()
    run.apply_all(steps)
    return run.target.points()


def by_promise(points: Sequence[Point]) -> list[list[Point]]:
    """Ever narrower groups, so that a point in the last is the likeliest to be drawn.

    Inside a critical section most rivals only wait. Before the first, a step has seldom done more than look.
    """
    unlocked = [at for at, point in enumerate(points) if not point.holders]
    edges = [at for at in unlocked if any(each.holders for each in points[max(0, at - 1) : at + 2])]
    under_way = [at for at in unlocked if edges and at > edges[0]]
    groups = (range(len(points)), unlocked, under_way, edges)
    return [[points[at] for at in group] for group in groups if group]


def up_to(moment_ms: int, now_ms: int) -> tuple[list[ops.Op], ops.Advance]:
    """Time up to a timer's moment, with the last stretch apart: it is as long as a goroutine may stand still."""
    last_ms = min(moment_ms - now_ms, LONGEST_STALL_MS)
    early_ms = moment_ms - now_ms - last_ms
    return [ops.Advance(early_ms / 1000)] if early_ms else [], ops.Advance(last_ms / 1000)


def aimed_elsewhere(target: Target, scenario: Scenario, most: int = _MOST_AIMS) -> Iterator[Scenario]:
    """Each pause at each point that its step has on this target, those in the same function first."""
    return islice(_aims(target, scenario, 0), most if has_pause(scenario) else 0)


def _aims(target: Target, scenario: Scenario, start: int) -> Iterator[Scenario]:
    steps = scenario.steps
    found = next(((at, op) for at, op in enumerate(steps) if at >= start and isinstance(op, ops.Pause)), None)
    if found is None:
        yield scenario
        return
    at, pause = found
    points = _points_of_its_step(target, scenario, at, pause)
    for point in sorted(points, key=lambda each: each.function != pause.function):
        moved = replace(scenario, steps=(*steps[:at], point.pause, *steps[at + 1 :]))
        yield from _aims(target, moved, at + 1)


def _points_of_its_step(target: Target, scenario: Scenario, at: int, pause: ops.Pause) -> Sequence[Point]:
    """Its step is the first after it in which such a goroutine runs, or else the very next."""
    ahead = replace(scenario, steps=scenario.steps[:at])
    later = [op for op in scenario.steps[at + 1 :] if not isinstance(op, ops.Pause | ops.Expect)]
    count = later.index(ops.Resume()) if ops.Resume() in later else len(later)
    first: Sequence[Point] = ()
    for length in range(1, count + 1):
        run = try_play(target, ahead, persist=True, drain=False)
        points = points_in(run, later[:length]) if run else ()
        if any(each.goroutine == pause.goroutine for each in points):
            return points
        first = first or points
    return first
