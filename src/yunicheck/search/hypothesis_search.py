"""The Hypothesis machine as a search engine. It records what it breaks and goes on; shrinking comes later."""

from contextlib import suppress

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.stateful import run_state_machine_as_test

from ..run.run import Run
from ..run.violation import Violation
from ..scenario.scenario import Setup
from ..strategies.machine import SchedulerMachine
from ..strategies.swarm import Scope
from ..targets.core.cache import cache_folder
from ..targets.target import Target
from .gathering import Gatherer
from .work import Unit


class _BudgetSpent(KeyboardInterrupt):
    """Hypothesis has no budget of steps or time, and lets only this kind of exception through untouched."""


def search_with_hypothesis(unit: Unit, chosen: Target, gatherer: Gatherer) -> None:
    class Searching(SchedulerMachine):
        target = chosen
        config = unit.scope.config

        def __init__(self) -> None:
            if not gatherer.steps_left():
                raise _BudgetSpent
            super().__init__()

        def _scope(self) -> Scope:
            return unit.scope

        def _begin(self, setup: Setup) -> Run:
            return gatherer.begin(setup, gatherer.watch)

        def on_violation(self, violation: Violation) -> None:
            """The run keeps them, and `teardown` hands them on."""

        def teardown(self) -> None:
            if self._run:
                self._run.drain()
                gatherer.finish(self._run)

    # It would otherwise write into the current folder, which may be the tree under test.
    set_hypothesis_home_dir(cache_folder() / "hypothesis")
    settings = hypothesis.settings(
        max_examples=10**9,
        stateful_step_count=unit.length,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
        derandomize=False,
        database=None,
        deadline=None,
        verbosity=hypothesis.Verbosity.quiet,
    )
    with suppress(_BudgetSpent):
        run_state_machine_as_test(hypothesis.seed(unit.seed)(Searching), settings=settings)
