"""Where a step can be paused, and the same scenario with its pauses elsewhere."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile

from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..targets.target import Point, Target
from .playing import try_play
from .races import LONGEST_STALL_MS
from .run import PauseMissed, Run

# A step has some hundred points. With several pauses, only the likeliest combinations are tried.
_MOST_AIMS = 1500
_ENDS_OF_HOLDS = (ops.AnswerRm, ops.EndFaults, ops.ResumeBinds, ops.ResumeEvents, ops.ResumeRm)


def has_pause(scenario: Scenario) -> bool:
    return any(map(_is_pause, scenario.steps))


def points_in(run: Run, steps: Sequence[ops.Op]) -> Sequence[Point]:
    """Applies the steps. The points are named as for a `pause` just ahead of them."""
    if run.over:
        return ()
    run.target.points()
    run.apply_all(steps)
    return run.target.points()


def likeliest_groups(points: Sequence[Point]) -> list[list[Point]]:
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
    """Each pause at each point that its step has on this target: first one pause moved, then two, and so on."""
    count = sum(map(_is_pause, scenario.steps))
    aims = (each for moved in range(count + 1) for each in _aims(target, scenario, 0, moved))
    return islice(aims, most if count else 0)


def woken_in_other_orders(target: Target, scenario: Scenario) -> Iterator[Scenario]:
    """The end of a hold wakes several goroutines at once. Each in turn waits for the others, at each of its points."""
    steps = scenario.steps
    for at in reversed(range(len(steps))) if not has_pause(scenario) else ():
        if isinstance(steps[at], _ENDS_OF_HOLDS):
            run = try_play(target, scenario.with_steps(steps[:at]), persist=True, teardown=False)
            for point in points_in(run, [steps[at]]) if run else ():
                yield scenario.with_steps(
                    (*steps[:at], point.pause, steps[at], ops.Resume(), *steps[at + 1 :])
                )


def _aims(target: Target, scenario: Scenario, start: int, moved: int) -> Iterator[Scenario]:
    """Of the pauses from `start` on, so many are anywhere but at the point that is most like their own."""
    steps = scenario.steps
    pauses = [(at, op) for at, op in enumerate(steps) if at >= start and isinstance(op, ops.Pause)]
    if not pauses:
        yield scenario
        return
    at, pause = pauses[0]
    points = sorted(
        _points_after(target, scenario, at),
        key=lambda each: (
            each.goroutine != pause.goroutine,
            each.function != pause.function,
            abs(each.occurrence - pause.occurrence),
        ),
    )
    for rank, point in enumerate(points):
        left = moved - bool(rank)
        if 0 <= left < len(pauses):
            aimed = scenario.with_steps((*steps[:at], point.pause, *steps[at + 1 :]))
            yield from _aims(target, aimed, at + 1, left)


def _points_after(target: Target, scenario: Scenario, at: int) -> Sequence[Point]:
    """Those of all steps in which the pause could fire, up to the next pause or the resume."""
    later = dropwhile(_is_pause, (op for op in scenario.steps[at:] if not isinstance(op, ops.Expect)))
    window = list(takewhile(lambda op: not _is_pause(op) and op != ops.Resume(), later))
    if not target.abilities.operations.issuperset(map(ops.name_of, window)):
        return ()
    run = try_play(target, scenario.with_steps(scenario.steps[:at]), persist=True, teardown=False)
    try:
        return points_in(run, window) if run else ()
    except PauseMissed:
        # A resume was meant for the goroutine that this pause would have stopped.
        return target.points()


def _is_pause(op: ops.Op) -> bool:
    return isinstance(op, ops.Pause)
