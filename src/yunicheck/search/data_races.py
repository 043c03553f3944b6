"""`--race`: each generated sequence runs again, free, under Go's race detector.

What that shows cannot be replayed, so it is neither shrunk nor compared with a base, and it fails no run.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from ..catalogue.data_races import NO_DATA_RACE
from ..invariants.core.crashes import every_operation_returns
from ..invariants.mismatch import SCHEDULER, Mismatch
from ..invariants.registry import Transition
from ..run.run import Run
from ..run.violation import Signature, Violation
from ..scenario import operations as ops
from ..scenario.scenario import Scenario, Setup
from ..targets.race.detector import Race
from ..targets.race.runner import FreeRunner
from ..targets.target import Target
from .batch import Batch
from .recorder import Recorder


class RacingRecorder(Recorder):
    def __init__(self, batch: Batch, target: Target, base: Target | None, runner: FreeRunner) -> None:
        super().__init__(batch, target, base)
        self._runner = runner

    def finish(self, run: Run) -> list[int]:
        sent = list(_sent(run))
        for scenario in _between_restarts(run.setup, sent):
            self._run_free(scenario, sent[-1])
        return super().finish(run)

    def _run_free(self, scenario: Scenario, last: Transition) -> None:
        outcome, free = self._runner.run(scenario), self.result.free
        free.sequences += 1
        free.steps += len(scenario.steps)
        free.placed += outcome.placed
        found = [(NO_DATA_RACE, _mismatch(race)) for race in outcome.races]
        found += [
            ("no-crash", replace(each, text=f"{each.text} It happened while running free.", warning=True))
            for each in every_operation_returns(replace(last, crash=outcome.crash))
        ]
        for name, mismatch in found:
            where = () if name == NO_DATA_RACE else mismatch.where
            signature = Signature(name, mismatch.label, "", "", where)
            free.note(Violation(signature, mismatch, len(scenario.steps)), scenario)


def _sent(run: Run) -> Iterator[Transition]:
    for step in run.history[1:]:
        if run.target.abilities.front == "shim":
            # A free shim makes its own requests. It is never restarted, as its cluster would have to be saved.
            if not isinstance(step.op, ops.Settled) or isinstance(step.op.step, ops.Restart):
                continue
            step = replace(step, op=step.op.step)
        # A crash of the stepped run is reported from there, with a replay. Pauses mean nothing to free goroutines.
        if not step.crash and step.op.traits.actor != "driver":
            yield step


def _between_restarts(setup: Setup, sent: list[Transition]) -> Iterator[Scenario]:
    """The requests that each scheduler got, from its start or restart on."""
    steps: list[ops.Op] = []
    for step in sent:
        if isinstance(step.op, ops.Restart):
            yield Scenario(tuple(steps), setup)
            steps, setup = [], replace(setup, config=step.rm.config)
        else:
            steps.append(step.op)
    if steps:
        yield Scenario(tuple(steps), setup)


def _mismatch(race: Race) -> Mismatch:
    one, other = (f"{each.kind} in {each.culprit.function} ({each.culprit.place})" for each in race)
    return Mismatch(
        SCHEDULER,
        " and ".join(each.culprit.function for each in race),
        "",
        f"Nothing orders the {one} and the {other}.",
        where=tuple(each.culprit.function for each in race),
        stacks=tuple(each.frames for each in race),
        warning=True,
    )
