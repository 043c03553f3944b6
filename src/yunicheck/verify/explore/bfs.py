"""Breadth-first search of any state space. It knows nothing of YuniKorn.

No state is kept, not even on the frontier: only its fingerprint, its parent and the action that led to it.
A state is rebuilt when its turn comes. Neighbours in the queue share most of their path, so that costs
little more than one step for each.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, Protocol, TypeVar

S = TypeVar("S")
A = TypeVar("A")


class Space(Protocol[S, A]):
    def initial(self) -> S: ...

    def actions(self, state: S) -> Iterable[A]: ...

    def apply(self, state: S, action: A) -> S:
        """Must be pure."""

    def fingerprint(self, state: S) -> Hashable:
        """Equal for states that have the same future."""


class Search(Generic[S, A]):
    """States are numbered in the order found, from 0, so a lower number is never further from the start."""

    def __init__(self, space: Space[S, A]) -> None:
        self.space = space
        self.expanded = 0
        self.transitions = 0
        start = space.initial()
        self._numbers = {space.fingerprint(start): 0}
        self._parents = array("q", [0])
        self._actions: list[A] = []
        self._trail = [(0, start)]

    @property
    def states(self) -> int:
        return len(self._parents)

    @property
    def complete(self) -> bool:
        return self.expanded == self.states

    def expand(self, visit: Callable[[S, A, S, int, bool], object]) -> None:
        """Takes each action of the next state in line.

        `visit` gets that state, the action, the state after it, the latter's number and whether it is new.
        """
        space, numbers, source = self.space, self._numbers, self.expanded
        state = self.state(source)
        for action in space.actions(state):
            after = space.apply(state, action)
            fresh = len(numbers)
            number = numbers.setdefault(space.fingerprint(after), fresh)
            if number == fresh:
                self._parents.append(source)
                self._actions.append(action)
            self.transitions += 1
            visit(state, action, after, number, number == fresh)
        self.expanded += 1

    def path(self, number: int) -> list[A]:
        """A shortest way to a state."""
        return [self._actions[each - 1] for each in self._ancestry(number)][::-1]

    def state(self, number: int) -> S:
        trail, missing = self._trail, []
        while trail[-1][0] != number:
            if trail[-1][0] > number:
                trail.pop()
            else:
                missing.append(number)
                number = self._parents[number]
        for each in reversed(missing):
            trail.append((each, self.space.apply(trail[-1][1], self._actions[each - 1])))
        return trail[-1][1]

    def _ancestry(self, number: int) -> Iterator[int]:
        while number:
            yield number
            number = self._parents[number]
