"""`explore --from --pauses`: each step of a scenario paused at each of its points, against every operation."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ...results.result import Result
from ...run.pause_points import points_in, up_to
from ...run.races import LONGEST_STALL_MS
from ...run.run import Run
from ...run.violation import Signature
from ...scenario import operations as ops
from ...scenario.scenario import Scenario
from ...search.walker import Walker
from ...shrink.serializing import plainest
from ...strategies.moves import possible
from ...strategies.universe import Universe
from ...targets.target import Point, Target
from .enumeration import every_operation
from .limits import Watch

# These happen in the RM, or to the whole scheduler, and so beside no goroutine.
_BESIDE_NONE = ("rm", "answer", "process")
_HELD = "Steps while the RM is held are not swept."
_TICK = ops.Advance(LONGEST_STALL_MS / 1000)


class _Piece(Struct, frozen=True):
    """One cycle, one request, or the last second before a timer."""

    before: Run
    step: ops.Op
    after: tuple[ops.Op, ...]
    points: Sequence[Point]
    rivals: list[ops.Op]


class Exhaustion:
    """A search that plays each sequence from the start."""

    def __init__(
        self, target: Target, start: Scenario, universe: Universe, result: Result, watch: Watch
    ) -> None:
        self._target, self._start, self._universe = target, start, universe
        self._result, self._watch = result, watch
        self.raw_findings: dict[Signature, Scenario] = {}
        """The first of each, which is a shortest."""

    def _finish(self, run: Run) -> None:
        run.tear_down()
        self._result.steps += run.requests
        self._result.sequences += 1
        if any(each.leads and each.signature not in self.raw_findings for each in run.violations):
            run = plainest(self._target, run)
            for violation in run.violations:
                if violation.leads:
                    self.raw_findings.setdefault(violation.signature, run.scenario(violation))


class Sweep(Exhaustion):
    def search(self) -> None:
        result = self._result
        pieces = list(self._pieces())
        total = sum(len(piece.points) * len(piece.rivals) for piece in pieces)
        for piece in pieces:
            for rival in piece.rivals:
                for point in piece.points:
                    detail = f"{result.sequences:,} of {total:,} interleavings"
                    self._watch.check("Sweeping", result.sequences, total, detail)
                    self._race(piece, point, rival)
        if total:
            points = sum(len(piece.points) for piece in pieces)
            result.notes.append(
                f"The sweep was complete: all {total:,} interleavings, at {points:,} pause points."
            )
        else:
            result.inconclusive.append("No step of the scenario takes a lock, so there was nothing to sweep.")

    def _pieces(self) -> Iterator[_Piece]:
        """Up to a step that fails by itself, after which all would be noise."""
        steps = self._one_by_one()
        for at, step in enumerate(steps):
            before = Run(self._target, self._start.setup)
            before.apply_all(steps[:at])
            if before.over:
                self._result.notes.append(
                    "The scenario fails by itself, so the steps after that were not swept."
                )
                return
            # In a longer stretch of time, only timers fire that were swept when they first did.
            is_long = isinstance(step, ops.Advance) and step.seconds > _TICK.seconds
            if before.view.holding and _HELD not in self._result.notes:
                self._result.notes.append(_HELD)
            if not (before.view.holding or is_long or step.traits.actor in _BESIDE_NONE):
                rivals = [op for op in self._operations(before) if op.traits.way != step.traits.way]
                yield _Piece(before, step, steps[at + 1 :], points_in(before.again(), [step]), rivals)

    def _one_by_one(self) -> tuple[ops.Op, ...]:
        """The same story with a step for each cycle, and for each timer that does something new."""
        run, steps = Run(self._target, self._start.setup), list[ops.Op]()
        for step in self._start.steps:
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

    def _operations(self, run: Run) -> list[ops.Op]:
        moves = [
            each
            for each in possible(self._universe, run.state, run.view)
            if each.actor not in ("timer", *_BESIDE_NONE)
        ]
        made = [op for move in moves for op in every_operation(move, self._universe, run.state, run.view)]
        # The edits of a configuration are too many, so only the scenario's own are tried.
        return [*made, _TICK, *(op for op in self._start.steps if isinstance(op, ops.Reload))]

    def _race(self, piece: _Piece, point: Point, rival: ops.Op) -> None:
        run = piece.before.again()
        run.apply_all((point.pause, piece.step, rival, ops.Resume()))
        Walker.regrow(self._universe, run, piece.after)
        self._finish(run)
