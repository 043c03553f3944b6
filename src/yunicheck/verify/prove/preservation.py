"""Claims that an operation keeps every property, checked with the model's own step function and the usual judge."""

from collections import defaultdict
from collections.abc import Iterator

from ...scenario.resources import Resources
from ...scenario.scenario import Scenario, Setup
from ..world import World, first_world, next_world
from .shapes import CONFIG, SHAPES, Shape
from .solver import Claim, Values

_SETUP = Setup(CONFIG)


def preservations(defects: frozenset[str]) -> Iterator[Claim]:
    start = first_world(_SETUP, defects)
    for shape in SHAPES:
        # Making the steps once shows which quantities they have.
        quantities: dict[str, Resources] = defaultdict(dict)
        shape.steps(quantities)
        for operation in (None, *shape.operations(quantities)):
            yield _claim(shape, operation, list(quantities), start)


def _claim(shape: Shape, operation: str | None, quantities: list[str], start: World) -> Claim:
    """Without an operation, the claim is that the shape's own steps keep every property. The others assume that."""

    def scenario(values: Values) -> Scenario:
        amount = {name: {kind: values[f"{name}_{kind}"] for kind in shape.kinds} for name in quantities}
        last = [shape.operations(amount)[operation]] if operation else []
        return Scenario((*shape.steps(amount), *last), _SETUP)

    def holds(values: Values) -> bool | None:
        if any(value < 1 for value in values.values()):
            return None
        steps, world = scenario(values).steps, start
        for op in steps[:-1] if operation else steps:
            world = next_world(world, op)
            if not operation and world.breaks_a_property():
                return False
        if not shape.is_reached(world.snapshot):
            return None
        if not operation:
            return True
        before, world = world.snapshot, next_world(world, steps[-1])
        if world.breaks_a_property():
            return False
        # A claim about an operation that never did anything would be empty.
        return None if world.snapshot.apps is before.apps and world.snapshot.nodes is before.nodes else True

    variables = tuple(f"{name}_{kind}" for name in quantities for kind in shape.kinds)
    return Claim(f"{shape.name}: {operation or 'reach it'}", variables, holds, scenario)
