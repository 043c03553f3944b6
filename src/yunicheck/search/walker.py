"""A random walk over the moves, on a run that is under way."""

from collections.abc import Sequence
from itertools import groupby
from random import Random

from msgspec.structs import replace

from ..rm.meaning import backdrop, meaning
from ..rm.requests import requests_for
from ..run.run import Run
from ..scenario import operations as ops
from ..scenario.scenario import Setup
from ..strategies.choice import Pick, at_random
from ..strategies.inference import universe_of
from ..strategies.move import Move
from ..strategies.moves import CROWDS, MOVES, NEEDS_CONTEXT, moves_in, still_possible
from ..strategies.swarm import draw_start
from ..strategies.universe import Universe
from ..targets.target import Target
from .batch import Batch, BatchResult

# Even a step that has always ended its sequence is still tried, as something else may be wrong with it.
_MOST_AVOIDED = 0.95
# A real scheduler cycles all the time.
_CYCLE_AGAIN = 0.6
# What a step of these does is known only afterwards, so none can be avoided for being fatal.
_UNAVOIDABLE = ("cycle", "timer", "answer")


class Walker:
    def __init__(self, batch: Batch, target: Target, result: BatchResult, source: Random) -> None:
        self._batch, self._target, self._result = batch, target, result
        self._random, self._pick = source, at_random(source)

    def draw(self) -> tuple[Universe, Setup]:
        scope, start = self._batch.scope, self._batch.start
        if start is None:
            return draw_start(scope, self._pick)
        world = universe_of(start, scope, self._pick)
        return replace(
            world,
            operations=world.operations & scope.operations,
            # It has used up all its own names.
            nodes=tuple(dict.fromkeys([*world.nodes, "new-node"])),
            apps=tuple(dict.fromkeys([*world.apps, "new-app1", "new-app2"])),
        ), start.setup

    def open(self, world: Universe, run: Run) -> None:
        """Nothing of interest happens before there are nodes and applications."""
        if self._batch.start:
            run.apply_all(self._batch.start.steps)
            return
        for move in moves_in(world):
            count = len(getattr(world, move.opens)) if move.opens else 0
            for _ in range(count and self._pick((count, count, count - ("contention" not in world.traits)))):
                if not run.over:
                    run.apply(move.make(world, run.state, run.view, self._pick))
        crowd = CROWDS[world.front]
        for op in (
            crowd(world, lambda: (run.state, run.view), self._pick) if "contention" in world.traits else ()
        ):
            if run.over:
                return
            run.apply(op)

    @staticmethod
    def regrow(world: Universe, run: Run, steps: Sequence[ops.Op]) -> None:
        """Applies steps that were made in another state, but for those that no RM would send in this one."""
        for guarded, stretch in groupby(steps, lambda op: isinstance(op, NEEDS_CONTEXT)):
            if not guarded:
                run.apply_all(list(stretch))
                continue
            for op in stretch:
                if still_possible(op, world, run.view):
                    run.apply(op)

    def walk(self, world: Universe, run: Run, length: int, moves: list[Move] | None = None) -> None:
        if moves is None:
            moves = [move for move in moves_in(world) for _ in range(move.weight)]
        pick, chance = self._pick, self._random.random
        result, fatality = self._result, self._batch.fatality
        # The core waits for the RM only briefly, and any request may be the one that gets stuck behind it.
        while_waiting = moves_in(world) + [MOVES[world.front]["resume-rm"]] * 3
        follow_up, odds, idle = None, 0.0, False
        # Bounded by tries, since there may be states in which every move is avoided.
        for _ in range(length * 10):
            if run.over or len(run.steps) >= length:
                return
            choices = while_waiting if run.state.waiting else moves
            move = follow_up if follow_up and chance() < odds else pick(choices)
            # A cycle after one that did nothing would do nothing either.
            if (idle and move.name == "schedule") or not move.ready(world, run.state, run.view):
                follow_up = None
                continue
            op = self._make(move, world, run)
            intent = _intent(op, run)
            if intent in fatality and chance() < fatality[intent] * _MOST_AVOIDED:
                continue
            nodes, heard = run.state.nodes, len(run.messages)
            run.apply(op)
            if intent:
                result.tried[intent] += 1
                result.fatal[intent] += run.over
            busy = move.name == "schedule" and (len(run.messages) > heard or run.state.nodes is not nodes)
            idle = move.name == "schedule" and not busy
            follow_up, odds = _follow_up(op, busy, world, pick)

    def _make(self, move: Move, world: Universe, run: Run) -> ops.Op:
        outcomes = self._target.outcomes() if move.name == "schedule" else ()
        return self._pick(outcomes) if outcomes else move.make(world, run.state, run.view, self._pick)


def _follow_up(op: ops.Op, busy_cycle: bool, world: Universe, pick: Pick) -> tuple[Move | None, float]:
    moves = MOVES[world.front]
    if busy_cycle:
        return moves["schedule"], _CYCLE_AGAIN
    names, odds = moves[ops.name_of(op)].then
    if type(op) is ops.Ask and op.task_group and not op.placeholder:
        # A member takes its placeholder in the next cycle, so anything else about it must come first.
        names, odds = ("schedule", "refuse"), 0.8
    name = pick(names) if names else None
    return (moves[name], odds) if name and name in world.operations else (None, 0.0)


def _intent(op: ops.Op, run: Run) -> str:
    """What the step would mean, and to an application in which state."""
    if op.traits.actor in _UNAVOIDABLE:
        return ""
    state, view = run.state, run.view
    live = view.live.get(getattr(op, "key", ""))
    if live and isinstance(op, ops.Resize | ops.Confirm):
        op = requests_for(op, state, view)[0]
    app = state.apps.get(live.app if live else getattr(op, "app", ""))
    return f"{meaning(op, state, view)} {backdrop(op, state)} {app.state if app else ''} {state.waiting}"
