"""The Hypothesis state machine: a rule for each kind of operation, on any target."""

import sys
from collections.abc import Sequence
from typing import Any, ClassVar

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from ..run.run import Run
from ..run.violation import Violation
from ..scenario.config_file import to_config
from ..scenario.errors import ConfigRejected
from ..scenario.operations import Config, Op
from ..scenario.scenario import DEFAULT_CONFIG, Setup
from ..scenario.snapshot import Snapshot
from ..targets.model import ModelTarget
from ..targets.target import Target
from .choice import T
from .moves import MOVES, moves_in
from .swarm import Scope, draw_start
from .universe import Profile, Universe


class Machine(RuleBasedStateMachine):
    target: ClassVar[Target] = ModelTarget()
    profile: ClassVar[Profile] = "si"
    config: ClassVar[Config | None] = None

    _run: Run | None = None
    _world = Universe(frozenset())
    _reported = 0

    @property
    def state(self) -> Snapshot:
        return self._run.state if self._run else Snapshot()

    def apply(self, op: Op) -> None:
        """Runs one operation. The properties judge it before the next rule."""
        assert self._run, "the scheduler starts before the first rule"
        self._run.apply(op)

    def on_violation(self, violation: Violation) -> None:
        """Hears of each once. The run keeps them too."""

    def _pick(self, choices: Sequence[T], /) -> T:
        return choices[self._draw_integer(0, len(choices) - 1)] if len(choices) > 1 else choices[0]

    def _scope(self) -> Scope:
        return Scope(self.target.abilities, self.profile, self.config and to_config(self.config))

    def _begin(self, setup: Setup) -> Run:
        return Run(self.target, setup)

    @initialize(data=st.data())
    def start(self, data: st.DataObject) -> None:
        # Not through `data.draw`, which would print each choice among the steps of a failure.
        self._draw_integer = data.conjecture_data.draw_integer
        self._world, setup = draw_start(self._scope(), self._pick)
        try:
            self._run = self._begin(setup)
        except ConfigRejected:
            if self.config:
                raise
            # Versions differ in what they accept.
            self._run = self._begin(Setup(DEFAULT_CONFIG))
        for move in moves_in(self._world):
            if move.opens:
                self._make(move.name)

    def _can(self, name: str) -> bool:
        run, world = self._run, self._world
        if run is None or run.over:
            # Hypothesis insists that some rule is possible.
            return name == "advance"
        return name in world.operations and bool(MOVES[world.front][name].ready(world, run.state, run.view))

    def _make(self, name: str) -> None:
        run, world = self._run, self._world
        if run and not run.over:
            op = MOVES[world.front][name].make(world, run.state, run.view, self._pick)
            outcomes = self.target.outcomes() if name == "schedule" else ()
            self.apply(self._pick(outcomes) if outcomes else op)

    @invariant()
    def properties_hold(self) -> None:
        while self._run and self._reported < len(self._run.violations):
            violation = self._run.violations[self._reported]
            self._reported += 1
            if violation.leads:
                self.on_violation(violation)

    def teardown(self) -> None:
        # Hypothesis also gets here while an exception is on its way, which a second one would replace.
        if self._run and sys.exception() is None:
            self._run.tear_down()
            self.properties_hold()


def _rule_for(name: str) -> Any:
    def take(self: Machine) -> None:
        self._make(name)

    take.__name__ = take.__qualname__ = name.replace("-", "_")
    return precondition(lambda self: self._can(name))(rule()(take))


for _name in dict.fromkeys(name for moves in MOVES.values() for name in moves):
    setattr(Machine, _name.replace("-", "_"), _rule_for(_name))
