"""The same story with its ties broken in other ways."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message
from ..shrink.reductions import reload_first
from ..shrink.renaming import all_names, renamed
from ..strategies.swarm import MAP_ORDERS
from .comparison import in_order

_NEIGHBOURS = 400


def neighbours(scenario: Scenario, messages: Sequence[Message]) -> Iterator[Scenario]:
    source = Random(0)
    # A reload that the change gets right may bring it to a state that the base has only from the start.
    starts = [scenario, _steered(scenario, messages), *reload_first(scenario)]
    yield from starts[1:]
    for _ in range(_NEIGHBOURS if scenario.steps else 0):
        near = in_order(source.choice(starts), source.randrange(MAP_ORDERS))
        for _ in range(source.choice((1, 1, 2, 3))):
            near = source.choice((_swap_names, _move_step, _add_step))(near, source)
        yield near


def _steered(scenario: Scenario, messages: Sequence[Message]) -> Scenario:
    """Predicates leave the base only the nodes that the change chose."""
    nodes = [name for kind, name in all_names(scenario) if kind == "node"]
    chosen = {each.key: each.node for each in messages if each.kind == "placed"}
    refusals = [ops.Refuse(key, node) for key in chosen for node in nodes if chosen[key] != node]
    return replace(scenario, steps=(*refusals, *scenario.steps))


def _swap_names(scenario: Scenario, source: Random) -> Scenario:
    pairs = [(one, two) for one, two in permutations(all_names(scenario), 2) if one[0] == two[0]]
    if not pairs:
        return scenario
    one, two = source.choice(pairs)
    swapped = renamed(scenario, {one: two[1], two: one[1]})
    # Swapped throughout, their names break the tie otherwise. Swapped from some step on, their roles do.
    keep = source.choice((0, source.randrange(len(scenario.steps))))
    return replace(scenario, steps=scenario.steps[:keep] + swapped.steps[keep:])


def _move_step(scenario: Scenario, source: Random) -> Scenario:
    steps = list(scenario.steps)
    at = source.randrange(len(steps))
    steps.insert(max(0, at + source.choice((-2, -1, 1, 2))), steps.pop(at))
    return replace(scenario, steps=tuple(steps))


def _add_step(scenario: Scenario, source: Random) -> Scenario:
    """Another cycle lets the loser of a tie have its turn, and a second breaks ties of age."""
    steps = list(scenario.steps)
    steps.insert(source.randrange(len(steps) + 1), source.choice((ops.Schedule(), ops.Advance(1))))
    return replace(scenario, steps=tuple(steps))
