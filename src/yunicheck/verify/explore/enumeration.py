"""All that the generators can make in a state, by answering their choices in every way."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from ...rm.view import View
from ...scenario.operations import Op
from ...scenario.snapshot import Snapshot
from ...strategies.choice import distinct
from ...strategies.move import Move
from ...strategies.universe import Universe

T = TypeVar("T")


def every_step(
    moves: Sequence[Move], universe: Universe, state: Snapshot, rm: View, outcomes: Callable[[], Sequence[Op]]
) -> list[Op]:
    """All that these moves can do now. `outcomes` lists a cycle's results, unless the target makes that choice."""
    found: list[Op] = []
    for move in moves:
        if move.ready(universe, state, rm):
            found += (move.name == "schedule" and outcomes()) or every_operation(move, universe, state, rm)
    return found


def every_operation(move: Move, universe: Universe, state: Snapshot, rm: View) -> list[Op]:
    """Each distinct operation of this move, the simplest first."""
    # For each choice on the present path, the answer being tried is last, after those still to try.
    untried: list[list[Any]] = []
    asked = 0

    def pick(choices: Sequence[T], /) -> T:
        nonlocal asked
        if len(choices) == 1:
            return choices[0]
        if asked == len(untried):
            # A choice is listed twice only to make a random pick likelier.
            untried.append(list(distinct(choices))[::-1])
        asked += 1
        answer: T = untried[asked - 1][-1]
        return answer

    found = [move.make(universe, state, rm, pick)]
    while untried:
        untried[-1].pop()
        if not untried[-1]:
            untried.pop()
            continue
        asked = 0
        op = move.make(universe, state, rm, pick)
        if op not in found:
            found.append(op)
    return found
