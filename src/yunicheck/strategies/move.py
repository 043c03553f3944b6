"""How a kind of operation is generated."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from ..rm.view import View
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from .choice import SOMETIMES, Pick
from .universe import Universe

Ready = Callable[[Universe, Snapshot, View], object]
Choices = Callable[[Universe, Snapshot, View], Iterable[object]]
Values = Callable[[Universe], Sequence[object]]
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


def always(world: Universe, state: Snapshot, rm: View) -> bool:
    return True


def bare(name: str, weight: int, ready: Ready, *more: Any) -> Move:
    """For an operation without fields."""
    return Move(name, weight, ready, lambda *_: ops.OPERATIONS[name](), *more)


def one_of(name: str, weight: int, choices: Choices, *more: Any, **fields: Values) -> Move:
    """For an operation whose first field is one of the `choices`. Any other `fields` are drawn after it."""
    kind: Callable[..., ops.Op] = ops.OPERATIONS[name]

    def make(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
        first = pick([*choices(world, state, rm)])
        return kind(first, **{field: pick(values(world)) for field, values in fields.items()})

    return Move(name, weight, choices, make, *more)
