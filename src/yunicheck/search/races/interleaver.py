"""The search for races: take a state, a step that does something there, and a rival. Pause one, run the other."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from ...run.pause_points import likeliest_groups, points_in, up_to
from ...run.run import PauseMissed, Run
from ...scenario import operations as ops
from ...scenario.scenario import Setup
from ...shrink.renaming import names_in
from ...shrink.serializing import without_holding, without_pauses
from ...strategies.choice import EITHER, SOMETIMES, USUALLY, at_random, one_in
from ...strategies.inference import universe_of
from ...strategies.moves import MOVES, RIVALS
from ...strategies.universe import Universe
from ...targets.target import Nesting, Point, Target
from ..batch import Batch, Suspect
from ..features import StepKind, kind_of_step
from ..recorder import Recorder
from ..walker import Walker

_RIVALS_PER_SCENE, _POINTS_PER_RIVAL = 4, 3
_RIVALS_PER_SUSPECT, _RIVALS_IN_A_CHANGE = 6, 16
_DEEPER = one_in(6)
_AFTERWARDS: tuple[tuple[ops.Op, ...], ...] = ((), (), (ops.Schedule(),), (ops.Schedule(), ops.Schedule()))


class _Scene(Struct, frozen=True):
    """A state, the way there, and the step that will be raced in it."""

    world: Universe
    before: Run
    step: ops.Op
    points: Sequence[Point]
    names: frozenset[tuple[str, str]]
    """The nodes, applications and keys that the step touched."""


def _is_between(nesting: Nesting, point: Point) -> bool:
    return point.taker == nesting.inner and nesting.outer in point.holders


class Interleaver:
    def __init__(self, batch: Batch, target: Target, recorder: Recorder) -> None:
        self._batch, self._target, self._recorder = batch, target, recorder
        self._random = Random(batch.seed)
        self._pick = at_random(self._random)
        self._walker = Walker(batch, target, recorder.result, self._random)
        self._suspects = list(batch.suspects)
        self._changed = {target.blocks()[each].name for each in batch.changed}
        self._can_aim = False
        """Whether some step has had a pause point within the change. Steps without one then get fewer tries."""

    def search(self) -> None:
        self._recorder.repeat(self._round)

    def _round(self, _: int) -> None:
        if self._suspects:
            self._stage(self._suspects.pop())
        elif scene := self._find_scene():
            aimed = [each for each in scene.points if not self._changed.isdisjoint(each.functions)]
            self._can_aim |= bool(aimed)
            if self._can_aim and not aimed and self._pick(USUALLY):
                return
            for rivals in self._some_rivals(scene, _RIVALS_IN_A_CHANGE if aimed else 0):
                self._race(scene, scene.step, rivals, self._some(aimed)[:1])
            # The rest of a step is a rival of the goroutines that it starts.
            started = [each for each in scene.points if each.goroutine == "spawned"]
            self._race(scene, scene.step, [], self._some(started))
            for rivals in self._some_rivals(scene, _RIVALS_PER_SCENE):
                if self._pick(EITHER):
                    self._race(scene, scene.step, rivals, self._some(scene.points))
                else:
                    points = self._points(scene, (), rivals[0])
                    self._race(scene, rivals[0], [scene.step, *rivals[1:]], self._some(points))

    def _stage(self, suspect: Suspect) -> None:
        """Stops a goroutine between the two locks. The likeliest rival is of the kind that takes them the other way."""
        steps = self._up_to_nesting(suspect)
        opposite = self._up_to_nesting(suspect.opposite) if suspect.opposite else ()
        world = universe_of(suspect.witness, self._batch.scope, self._pick)
        between = partial(_is_between, suspect.nesting)
        scene = self._scene(world, suspect.witness.setup, steps[:-1], steps[-1], between) if steps else None
        favourite = ops.name_of(opposite[-1]) if opposite else ""
        if scene:
            for rivals in self._some_rivals(scene, _RIVALS_PER_SUSPECT, favourite):
                self._recorder.result.staged[suspect.nesting] += 1
                self._race(scene, scene.step, rivals, [self._pick(scene.points)])

    def _up_to_nesting(self, suspect: Suspect) -> Sequence[ops.Op]:
        """The witness's steps, up to the one that nests the locks. None if it takes a held RM or a race."""
        run = self._play(suspect.witness.setup, ())
        found = any(
            _is_between(suspect.nesting, point)
            for op in without_pauses(without_holding(suspect.witness)).steps
            for point in points_in(run, [op])
        )
        self._recorder.result.steps += run.requests
        return run.steps if found else ()

    def _some(self, points: Sequence[Point]) -> list[Point]:
        if points:
            # One goroutine of a step may have more points than all its others.
            goroutine = self._pick(sorted({each.goroutine for each in points}))
            points = [each for each in points if each.goroutine == goroutine]
        groups = likeliest_groups(points)
        drawn = (self._pick(self._pick(groups)) for _ in range(_POINTS_PER_RIVAL if groups else 0))
        return list(dict.fromkeys(drawn))

    def _play(self, setup: Setup, steps: Sequence[ops.Op]) -> Run:
        """A run that is only used to find pause points, and is not torn down."""
        run = Run(self._target, setup)
        run.apply_all(steps)
        self._recorder.result.steps += run.requests + 1
        return run

    def _points(self, scene: _Scene, window: Sequence[ops.Op], step: ops.Op) -> Sequence[Point]:
        run = scene.before.again()
        run.apply_all(window)
        self._recorder.result.steps += run.requests + 1
        return points_in(run, [step])

    def _find_scene(self) -> _Scene | None:
        pick, batch = self._pick, self._batch
        # Every try replays the way to its scene, so a short way is worth more.
        parents = [pick(batch.entries) for _ in range(pick((0, 1, 3)) if batch.entries else 0)]
        parent = min(parents, key=lambda each: len(each.scenario.steps), default=None)
        is_short = bool(batch.scenes) and pick(USUALLY)
        parent = pick(batch.scenes) if is_short else parent
        world, setup = (parent.world, parent.scenario.setup) if parent else self._walker.draw()
        world = replace(world, operations=world.operations - {"hold-rm"})
        run = self._recorder.begin(setup)
        if parent:
            self._walker.regrow(world, run, without_pauses(without_holding(parent.scenario)).steps)
        else:
            self._walker.open(world, run)
            self._walker.walk(world, run, len(batch.given) + self._random.randint(8, 24))
        self._recorder.result.steps += run.requests + 1
        first_of: dict[StepKind, int] = {}
        for at, parts in enumerate(run.by_step()[1 + len(batch.given) :], len(batch.given)):
            for kind in filter(None, map(kind_of_step, parts)):
                first_of.setdefault(kind, at)
        if not first_of:
            return None
        # A corpus entry ends with the step that was new. Otherwise, a rare kind of step is as likely as a common one.
        at = len(run.steps) - 1 if is_short or (parent and pick(EITHER)) else pick(list(first_of.values()))
        return self._scene(world, setup, run.steps[:at], run.steps[at])

    def _scene(
        self,
        world: Universe,
        setup: Setup,
        before: Sequence[ops.Op],
        step: ops.Op,
        wanted: Callable[[Point], bool] = bool,
    ) -> _Scene | None:
        start = self._play(setup, before)
        if start.over or (step.traits.actor in ("rm", "process") and type(step) is not ops.Tick):
            return None
        run = start.again()
        points = [each for each in points_in(run, [step]) if wanted(each)]
        if not points:
            return None
        if isinstance(step, ops.Advance):
            # The queue cleaner ticks all the time, so a moment counts for what it does and not for how often.
            moments = {each.function: each.at_ms for each in points}
            early, last = up_to(self._pick(list(moments.values())), start.state.now_ms)
            if early or last != step:
                return self._scene(world, setup, (*before, *early), last, wanted)
        # Under a shim, the step's requests to the core name what it is about.
        sent = (each.op for each in run.history[len(start.history) :])
        names = {name for op in (step, *sent) for name in names_in(op)}
        for message in run.messages[len(start.messages) :]:
            names |= {("key", message.key), ("app", message.app), ("node", message.node)}
        return _Scene(world, start, step, points, frozenset(names))

    def _some_rivals(self, scene: _Scene, count: int, favourite: str = "") -> Iterator[list[ops.Op]]:
        """Each is one step, or sometimes two, that reach the core by another way than the scene's. A shim hands a
        step from one goroutine to the next, so there any step can overtake it.
        """
        world, state, view = scene.world, scene.before.state, scene.before.view
        # A configuration that the search did not write may be one that it cannot edit.
        offered = self._batch.scope.operations - ({"reload"} - world.operations)
        weights = RIVALS[world.front]
        moves = [
            MOVES[world.front][name]
            for name, weight in weights.items()
            if name in offered and MOVES[world.front][name].ready(world, state, view)
            for _ in range(sum(weights.values()) if name == favourite else weight)
        ]
        for _ in range(count if moves else 0):
            rivals: list[ops.Op] = []
            for _ in range(12):
                move = self._pick(moves)
                drawn = [move.make(world, state, view, self._pick) for _ in range(self._pick((1, 3)))]
                rival = max(drawn, key=lambda op: not scene.names.isdisjoint(names_in(op)))
                if self._target.abilities.front == "shim" or rival.traits.way != scene.step.traits.way:
                    rivals.append(rival)
                    if len(rivals) == 2 or not self._pick(SOMETIMES):
                        break
            if rivals:
                yield rivals

    def _race(self, scene: _Scene, paused: ops.Op, rivals: list[ops.Op], points: list[Point]) -> None:
        for point in points:
            if not self._recorder.steps_left():
                return
            window = [point.pause, paused, *rivals]
            if len(rivals) > 0 and self._pick(_DEEPER):
                window = self._deeper(scene, window, point)
            run = scene.before.again(self._recorder.watch)
            try:
                self._walker.regrow(scene.world, run, [*window, ops.Resume(), *self._pick(_AFTERWARDS)])
            except PauseMissed:
                self._recorder.result.steps += run.requests
                continue
            # Nearly all harm shows at once, and the teardown costs as much as the rest.
            if self._pick(SOMETIMES):
                run.tear_down()
            self._recorder.finish(run)

    def _deeper(self, scene: _Scene, window: list[ops.Op], first: Point) -> list[ops.Op]:
        """Pauses the last rival too, and perhaps then the first goroutine once more."""
        for second in self._some(self._points(scene, window[:-1], window[-1]))[:1]:
            window = [*window[:-1], second.pause, window[-1]]
            resume = ops.Resume(first.goroutine)
            for third in self._some(self._points(scene, window, resume))[: self._pick((0, 1))]:
                window += [third.pause, resume]
        return window
