"""How a generator chooses. It is all that differs between the fuzzer, Hypothesis and the explorer."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Protocol, TypeVar

T = TypeVar("T")


class Pick(Protocol):
    def __call__(self, choices: Sequence[T], /) -> T:
        """One of the choices, of which there is at least one. The first is the plainest, and one that is
        repeated is likelier.
        """


def one_in(odds: int) -> tuple[bool, ...]:
    return (False,) * (odds - 1) + (True,)


EITHER, SOMETIMES, SELDOM, RARELY = one_in(2), one_in(4), one_in(10), one_in(30)
ALWAYS, USUALLY, THIRD = (True,), (True, True, False), one_in(3)


def at_random(source: Random) -> Pick:
    fraction = source.random

    # Random.choice costs four times as much.
    def pick(choices: Sequence[T], /) -> T:
        return choices[int(fraction() * len(choices))]

    return pick


def distinct(values: Iterable[T]) -> tuple[T, ...]:
    """In order. They need not be hashable."""
    kept: list[T] = []
    for value in values:
        if value not in kept:
            kept.append(value)
    return tuple(kept)
