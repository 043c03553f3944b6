"""The fast search: a plain random walk over the moves, which also grows earlier walks that reached something."""

from itertools import groupby
from random import Random

from ..invariants.registry import Transition
from ..rm.meaning import meaning
from ..rm.requests import requests_for
from ..run.run import Run
from ..scenario import operations as ops
from ..scenario.errors import ConfigRejected
from ..scenario.scenario import Scenario
from ..strategies.choice import Pick, at_random
from ..strategies.moves import BY_NAME, MOVES, NEEDS_CONTEXT, Move, still_possible
from ..strategies.swarm import draw_start
from ..strategies.universe import Universe
from ..targets.target import Target
from .features import abstract_state, code_feature
from .gathering import Gatherer
from .work import Seedling, Unit

_GROWN_SHARE = 0.5
# Even a step that has always ended its sequence is still tried, as something else may be wrong with it.
_MOST_AVOIDED = 0.95
# What an operation makes possible or changes is often tried next. A real scheduler cycles all the time.
_FOLLOW_UPS = {
    ops.Ask: (("schedule",), 0.5),
    ops.Refuse: (("schedule",), 0.6),
    ops.Advance: (("schedule",), 0.6),
    ops.Confirm: (("schedule",), 0.5),
    ops.Reload: (("add-app", "advance", "schedule"), 0.7),
}
_CYCLE_AGAIN = 0.6
_TEARING_DOWN = ("remove-node", "remove-app", "release-all", "release", "resize-node", "resize", "advance")
_SCHEDULE, _RESUME = BY_NAME["schedule"], BY_NAME["resume-rm"]
# What these mean is known only afterwards.
_UNAVOIDABLE = (ops.Schedule, ops.Advance, ops.ResumeRm, ops.AnswerRm)


class Fuzzer:
    def __init__(self, unit: Unit, target: Target, gatherer: Gatherer) -> None:
        self._unit, self._target, self._gatherer = unit, target, gatherer
        self._random = Random(unit.seed)
        self._pick = at_random(self._random)
        self._features = set(unit.features)
        self._seedlings = list(unit.seedlings)
        self._reached: set[int] = set()
        self._reached_at = 0
        self._run: Run | None = None
        self._finales = [BY_NAME[name] for name in _TEARING_DOWN if name in unit.scope.operations]

    def search(self) -> None:
        while left := self._gatherer.steps_left():
            try:
                self._sequence(left)
            except ConfigRejected:
                if self._unit.scope.config:
                    raise
                # Versions differ in what they accept. Counting it keeps one that accepts nothing from spinning.
                self._gatherer.harvest.steps += 1

    def _sequence(self, most: int) -> None:
        source, length = self._random, self._unit.length
        self._reached, self._run = set(), None
        if self._seedlings and source.random() < _GROWN_SHARE:
            parent = self._pick(self._seedlings)
            world = parent.world
            run = self._run = self._gatherer.begin(parent.scenario.setup, self._watch)
            self._regrow(world, run, self._mutated(parent.scenario.steps)[:most])
            wanted = len(run.steps) + source.randint(length // 6, length * 2 // 3)
        else:
            world, setup = draw_start(self._unit.scope, self._pick)
            run = self._run = self._gatherer.begin(setup, self._watch)
            self._open(world, run)
            wanted = source.randint(length // 2, length * 3 // 2)
        moves = [move for move in MOVES if move.name in world.operations for _ in range(move.weight)]
        self._walk(world, run, min(wanted, most), moves)
        # The state is at its richest, and about to be drained. What tears down costs nothing here.
        self._walk(world, run, min(len(run.steps) + source.randrange(3), most), self._finales)
        walked, sound = len(run.steps), not run.over
        self._run = None
        run.drain()
        self._keep(world, run, self._gatherer.finish(run), walked if sound else walked - 1)

    def _open(self, world: Universe, run: Run) -> None:
        """Nothing of interest happens before there are nodes and applications."""
        for name, count in (("add-node", len(world.nodes)), ("add-app", len(world.apps))):
            for _ in range(self._pick((count, count, count - 1))):
                if not run.over:
                    run.apply(BY_NAME[name].make(world, run.state, run.view, self._pick))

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

    @staticmethod
    def _regrow(world: Universe, run: Run, steps: list[ops.Op]) -> None:
        for guarded, stretch in groupby(steps, lambda op: isinstance(op, NEEDS_CONTEXT)):
            if not guarded:
                run.apply_all(list(stretch))
                continue
            for op in stretch:
                if still_possible(op, world, run.view):
                    run.apply(op)

    def _walk(self, world: Universe, run: Run, length: int, moves: list[Move]) -> None:
        pick, chance = self._pick, self._random.random
        harvest, fatality = self._gatherer.harvest, self._unit.fatality
        # The core waits for the RM only briefly, and any request may be the one that gets stuck behind it.
        while_waiting = [move for move in MOVES if move.name in world.operations] + [_RESUME] * 3
        follow_up, odds, idle = None, 0.0, False
        # Bounded by tries, since there may be states in which every move is avoided.
        for _ in range(length * 10):
            if run.over or len(run.steps) >= length:
                return
            choices = while_waiting if run.state.waiting else moves
            move = follow_up if follow_up and chance() < odds else pick(choices)
            # A cycle after one that did nothing would do nothing either.
            if (idle and move is _SCHEDULE) or not move.ready(world, run.state, run.view):
                follow_up = None
                continue
            op = self._make(move, world, run)
            intent = _intent(op, run)
            if intent in fatality and chance() < fatality[intent] * _MOST_AVOIDED:
                continue
            nodes, heard = run.state.nodes, len(run.messages)
            run.apply(op)
            if intent:
                harvest.tried[intent] += 1
                harvest.fatal[intent] += run.over
            busy = move is _SCHEDULE and (len(run.messages) > heard or run.state.nodes is not nodes)
            idle = move is _SCHEDULE and not busy
            follow_up, odds = _follow_up(op, busy, world, pick)

    def _make(self, move: Move, world: Universe, run: Run) -> ops.Op:
        outcomes = self._target.outcomes() if move is _SCHEDULE else ()
        return self._pick(outcomes) if outcomes else move.make(world, run.state, run.view, self._pick)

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


def _follow_up(op: ops.Op, busy_cycle: bool, world: Universe, pick: Pick) -> tuple[Move | None, float]:
    if busy_cycle:
        return _SCHEDULE, _CYCLE_AGAIN
    names, odds = _FOLLOW_UPS.get(type(op), ((), 0.0))
    if type(op) is ops.Ask and op.task_group and not op.placeholder:
        # A member takes its placeholder in the next cycle, so anything else about it must come first.
        names, odds = ("schedule", "refuse"), 0.8
    name = pick(names) if names else None
    return (BY_NAME[name], odds) if name and name in world.operations else (None, 0.0)


def _intent(op: ops.Op, run: Run) -> str:
    """What the step would mean, and to an application in which state."""
    if isinstance(op, _UNAVOIDABLE):
        return ""
    state, view = run.state, run.view
    live = view.live.get(getattr(op, "key", ""))
    if live and isinstance(op, ops.Resize | ops.Confirm):
        op = requests_for(op, view)[0]
    app = state.apps.get(live.app if live else getattr(op, "app", ""))
    return f"{meaning(op, state, view)} {app.state if app else ''} {state.waiting}"
