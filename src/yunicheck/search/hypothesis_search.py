"""The Hypothesis machine as a search engine. It records what it breaks and goes on; shrinking comes later."""

import sys
from contextlib import suppress

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import run_state_machine_as_test

from ..run.run import Run
from ..scenario.errors import BadInput, CannotRun
from ..scenario.scenario import Setup
from ..strategies.machine import Machine
from ..strategies.swarm import Scope
from ..targets.driver.cache import cache_folder
from ..targets.target import Target
from .batch import USUAL_LENGTH, Batch
from .recorder import Recorder


class _BudgetSpent(KeyboardInterrupt):
    """Hypothesis has no budget of steps or time, and lets only this kind of exception through untouched."""


def search_with_hypothesis(batch: Batch, chosen: Target, recorder: Recorder) -> None:
    stops: list[Exception] = []

    class Searching(Machine):
        target = chosen
        config = batch.scope.config

        def __init__(self) -> None:
            if not recorder.steps_left():
                raise _BudgetSpent
            super().__init__()

        def _scope(self) -> Scope:
            return batch.scope

        def _begin(self, setup: Setup) -> Run:
            return recorder.begin(setup, recorder.watch)

        def teardown(self) -> None:
            # This runs in a `finally`. Hypothesis would take the error for a flaky test.
            try:
                if isinstance(failure := sys.exception(), BadInput | CannotRun):
                    raise failure
                if self._run:
                    self._run.tear_down()
                    recorder.finish(self._run)
            except (BadInput, CannotRun) as error:
                stops.append(error)
                raise _BudgetSpent from error

    # It would otherwise write into the current folder, which may be the tree under test.
    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    settings = hypothesis.settings(
        max_examples=10**9,
        stateful_step_count=USUAL_LENGTH,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        derandomize=False,
        database=None,
        deadline=None,
        verbosity=hypothesis.Verbosity.quiet,
    )
    with suppress(_BudgetSpent):
        run_state_machine_as_test(hypothesis.seed(batch.seed)(Searching), settings=settings)
    if stops:
        raise stops[0]
