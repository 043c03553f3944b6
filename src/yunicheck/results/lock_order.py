"""The order in which the core was seen to take its locks."""

from msgspec import Struct

from ..targets.target import Nesting


class LockEdge(Struct, frozen=True):
    """One kind of lock is asked for while another is held."""

    outer: str
    inner: str
    places: int
    """How many pairs of functions do so."""
    example: Nesting
    suspect: bool


class Suspicion(Struct, frozen=True):
    """A cycle in the order of locks, or a lock that is asked for while it is held. That alone fails no run."""

    name: str
    examples: tuple[Nesting, ...]
    """One for each edge."""
    tries: int
    deadlock: str | None
    """The name of a finding that deadlocks through it."""


class LockOrder(Struct, frozen=True):
    kinds: tuple[str, ...]
    """In the order in which they are usually taken."""
    edges: tuple[LockEdge, ...]
    suspicions: tuple[Suspicion, ...]
