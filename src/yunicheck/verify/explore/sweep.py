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

# These steps act on the RM or on the whole process, so they cannot race with a goroutine of the core.
_CANNOT_RACE = ("rm", "answer", "process")
_HELD = "Steps while the RM is held are not swept."
_TICK = ops.Advance(LONGEST_STALL_MS / 1000)


class _SweptStep(Struct, frozen=True):
    """One cycle, one request, or the last second before a timer."""

    before: Run
    step: ops.Op
    after: tuple[ops.Op, ...]
    points: Sequence[Point]
    rivals: list[ops.Op]


class ExhaustiveSearch:
    """A search that plays each sequence from the start."""

    def __init__(
        self, target: Target, start: Scenario, universe: Universe, result: Result, watch: Watch
    ) -> None:
        self._target, self._start, self._universe = target, start, universe
        self._result, self._watch = result, watch
        self.raw_findings: dict[Signature, Scenario] = {}
        """The first scenario for each signature. None that comes later is shorter."""

    def _finish(self, run: Run) -> None:
        run.tear_down()
        self._result.steps += run.requests
        self._result.sequences += 1
        if any(each.leads and each.signature not in self.raw_findings for each in run.violations):
            run = plainest(self._target, run)
            for violation in run.violations:
                if violation.leads:
                    self.raw_findings.setdefault(violation.signature, run.scenario(violation))


class Sweep(ExhaustiveSearch):
    def search(self) -> None:
        result = self._result
        swept = list(self._swept_steps())
        total = sum(len(swept_step.points) * len(swept_step.rivals) for swept_step in swept)
        for swept_step in swept:
            for rival in swept_step.rivals:
                for point in swept_step.points:
                    detail = f"{result.sequences:,} of {total:,} interleavings"
                    self._watch.check("Sweeping", result.sequences, total, detail)
                    self._race(swept_step, point, rival)
        if total:
            points = sum(len(swept_step.points) for swept_step in swept)
            result.notes.append(
                f"The sweep was complete: all {total:,} interleavings, at {points:,} pause points."
            )
        else:
            result.inconclusive.append("No step of the scenario takes a lock, so there was nothing to sweep.")

    def _swept_steps(self) -> Iterator[_SweptStep]:
        """Stops after a step that fails without any race, since the state is then corrupt."""
        steps = self._one_by_one()
        for at, step in enumerate(steps):
            before = Run(self._target, self._start.setup)
            before.apply_all(steps[:at])
            if before.over:
                self._result.notes.append(
                    "The scenario fails by itself, so the steps after that were not swept."
                )
                return
            # A longer `advance` only fires timers again that were swept the first time.
            is_long = isinstance(step, ops.Advance) and step.seconds > _TICK.seconds
            if before.view.holding and _HELD not in self._result.notes:
                self._result.notes.append(_HELD)
            if not (before.view.holding or is_long or step.traits.actor in _CANNOT_RACE):
                rivals = [op for op in self._operations(before) if op.traits.way != step.traits.way]
                yield _SweptStep(before, step, steps[at + 1 :], points_in(before.again(), [step]), rivals)

    def _one_by_one(self) -> tuple[ops.Op, ...]:
        """The same scenario, with a step for each cycle, and for each timer that does something new."""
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
            if each.actor not in ("timer", *_CANNOT_RACE)
        ]
        made = [op for move in moves for op in every_operation(move, self._universe, run.state, run.view)]
        # The edits of a configuration are too many, so only the scenario's own are tried.
        return [*made, _TICK, *(op for op in self._start.steps if isinstance(op, ops.Reload))]

    def _race(self, swept_step: _SweptStep, point: Point, rival: ops.Op) -> None:
        run = swept_step.before.again()
        run.apply_all((point.pause, swept_step.step, rival, ops.Resume()))
        Walker.regrow(self._universe, run, swept_step.after)
        self._finish(run)
