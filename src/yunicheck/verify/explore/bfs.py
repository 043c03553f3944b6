"""Breadth-first search of any state space. It knows nothing of YuniKorn.

No state is kept, not even on the frontier: only its fingerprint, its parent and the action that led to it.
A state is rebuilt when its turn comes. Neighbours in the queue share most of their path, so that costs
little more than one step for each.
"""

from array import array
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

S = TypeVar("S")
A = TypeVar("A")


class Search(Generic[S, A]):
    """States are numbered in the order found, from 0, so a lower number is never further from the start."""

    def __init__(
        self,
        start: S,
        actions: Callable[[S], Iterable[A]],
        apply: Callable[[S, A], S],
        fingerprint: Callable[[S], Hashable],
    ) -> None:
        """`apply` must be pure. `fingerprint` is equal for states that have the same future."""
        self.actions, self.apply, self.fingerprint = actions, apply, fingerprint
        self.expanded = 0
        self.transitions = 0
        self._numbers = {fingerprint(start): 0}
        self._parents = array("q", [0])
        self._arrivals: list[A] = []
        self._trail = [(0, start)]

    @property
    def states(self) -> int:
        return len(self._parents)

    @property
    def complete(self) -> bool:
        return self.expanded == self.states

    def expand(self) -> list[tuple[A, S, int, bool]]:
        """Each action of the next state in line, with the state after it, its number and whether it is new."""
        state, steps = self.state(self.expanded), []
        for action in self.actions(state):
            after, fresh = self.apply(state, action), len(self._numbers)
            number = self._numbers.setdefault(self.fingerprint(after), fresh)
            if number == fresh:
                self._parents.append(self.expanded)
                self._arrivals.append(action)
            steps.append((action, after, number, number == fresh))
        self.expanded += 1
        self.transitions += len(steps)
        return steps

    def path(self, number: int) -> list[A]:
        """A shortest way to a state."""
        actions = []
        while number:
            actions.append(self._arrivals[number - 1])
            number = self._parents[number]
        return actions[::-1]

    def state(self, number: int) -> S:
        trail, missing = self._trail, []
        while trail[-1][0] != number:
            if trail[-1][0] > number:
                trail.pop()
            else:
                missing.append(number)
                number = self._parents[number]
        for each in reversed(missing):
            trail.append((each, self.apply(trail[-1][1], self._arrivals[each - 1])))
        return trail[-1][1]
