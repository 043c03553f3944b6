"""Claims that an operation keeps every property, checked with the model's own step function and the usual judge."""

from collections.abc import Iterator

from msgspec import Struct

from ...invariants.judge import Judge
from ...scenario.operations import Op
from ...scenario.resources import Resources
from ...scenario.scenario import Scenario, Setup
from ...targets.model import ModelTarget
from ..world import World, first_world, next_world
from .shapes import CONFIG, SHAPES, Shape
from .solver import Claim, Values

_SETUP = Setup(CONFIG)
_JUDGE = Judge(ModelTarget.abilities.features)


class Preservation(Struct, frozen=True):
    shape: Shape
    operation: str | None
    """None for the claim that the shape's own steps keep every property. The other claims assume that."""
    start: World

    def claim(self) -> Claim:
        name = f"{self.shape.name}: {self.operation or 'reach it'}"
        return Claim(name, self._variables(), self._holds, self._scenario)

    def _scenario(self, values: Values) -> Scenario:
        return Scenario(tuple(self._steps(values)), _SETUP)

    def _variables(self) -> tuple[str, ...]:
        names: dict[str, None] = {}

        def note(name: str) -> Resources:
            names[name] = None
            return {}

        self.shape.steps(note), self.shape.operations(note)
        return tuple(f"{name}_{kind}" for name in names for kind in self.shape.kinds)

    def _steps(self, values: Values) -> list[Op]:
        def amount(name: str) -> Resources:
            return {kind: values[f"{name}_{kind}"] for kind in self.shape.kinds}

        last = [self.shape.operations(amount)[self.operation]] if self.operation else []
        return self.shape.steps(amount) + last

    def _holds(self, values: Values) -> bool | None:
        if any(value < 1 for value in values.values()):
            return None
        steps, world = self._steps(values), self.start
        for op in steps[:-1] if self.operation else steps:
            world = next_world(world, op)
            if not self.operation and _breaks_something(world):
                return False
        if not self.shape.is_reached(world.snapshot):
            return None
        if not self.operation:
            return True
        before, world = world.snapshot, next_world(world, steps[-1])
        if _breaks_something(world):
            return False
        # A claim about an operation that never did anything would be empty.
        return (
            True
            if world.snapshot.apps is not before.apps or world.snapshot.nodes is not before.nodes
            else None
        )


def _breaks_something(world: World) -> bool:
    return any(_JUDGE.step(transition) for transition in world.arrival)


def preservations(defects: frozenset[str]) -> Iterator[Claim]:
    start = first_world(_SETUP, defects)
    for shape in SHAPES:
        for operation in (None, *shape.operations(lambda name: {})):
            yield Preservation(shape, operation, start).claim()
