"""How a kind of operation is generated."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from msgspec import Struct

from ..rm.view import View
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from .choice import SOMETIMES, Pick
from .universe import Universe

Ready = Callable[[Universe, Snapshot, View], object]
Make = Callable[[Universe, Snapshot, View, Pick], ops.Op]


class Move(Struct, frozen=True):
    name: str
    """The kind of operation that it makes."""
    weight: int
    """How often a random search tries it, next to the others."""
    ready: Ready
    make: Make
    """Only called when `ready` is true."""
    odds: tuple[bool, ...] = SOMETIMES
    """Of being in a sequence's vocabulary. What builds up state is in more often than what tears it down."""
    then: tuple[tuple[str, ...], float] = ((), 0.0)
    """What it makes possible or changes, and how often one of those is tried next."""
    opens: Literal["nodes", "apps"] | None = None
    """A sequence starts with it, about once for each of these."""
    traits: tuple[str, ...] = ()
    """Optional sides that only this operation has."""

    @property
    def actor(self) -> ops.Actor:
        return ops.OPERATIONS[self.name].traits.actor


def one_of(
    name: str, weight: int, choices: Callable[[Universe, Snapshot, View], Iterable[str]], **more: Any
) -> Move:
    """For an operation with one field."""
    kind: Callable[..., ops.Op] = ops.OPERATIONS[name]
    return Move(
        name, weight, choices, lambda world, state, rm, pick: kind(pick([*choices(world, state, rm)])), **more
    )
