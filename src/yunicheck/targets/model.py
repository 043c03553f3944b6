"""The executable model as a target."""

from collections.abc import Sequence

from ..model import machine
from ..model.state import State
from ..scenario.operations import Config, Op
from ..scenario.scenario import DEFAULT_CONFIG, Setup
from ..scenario.snapshot import Step
from .target import Abilities, Target


class ModelTarget(Target):
    """The model has no bugs except the `defects`, which are keys of DEFECTS."""

    abilities = Abilities(machine.OPERATIONS, frozenset({"shim-caches"}))

    def __init__(self, defects: frozenset[str] = frozenset()) -> None:
        self.defects = defects
        self.state: State = machine.start(Setup(DEFAULT_CONFIG), defects)

    def reset(self, setup: Setup) -> Step:
        self.state = machine.start(setup, self.defects)
        return Step(self.state.snapshot())

    def apply(self, op: Op) -> Step:
        self.state, messages = machine.step(self.state, op)
        return Step(self.state.snapshot(), messages)

    def fresh_start(self, config: Config) -> Step:
        return Step(machine.start(Setup(config)).snapshot())

    def outcomes(self) -> Sequence[Op]:
        return machine.outcomes(self.state)
