"""Which nodes an ask fits, without a walk over all nodes for each ask. A set of nodes is an integer's bits."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache

from ...scenario.resources import Resources
from ...scenario.snapshot import Node


class Rooms:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self._nodes = nodes
        self._all = (1 << len(nodes)) - 1
        self._schedulable = sum(node.schedulable << at for at, node in enumerate(nodes))
        self._reserved = sum(bool(node.reservations) << at for at, node in enumerate(nodes))
        self._ladder = cache(self._make_ladder)

    def telling(self, size: Resources) -> list[Node]:
        """A node that would take this size. If there is none, the nearest miss for each reason."""
        large, roomy = self._fitting(size)
        usable = self._schedulable & ~self._reserved
        if roomy & usable:
            return [self._first(roomy & usable)]
        nodes = [self._first(each) for each in (roomy & self._reserved, roomy & ~self._schedulable) if each]
        if full := large & ~roomy:
            nodes.append(self._nearest(size, "available", full & usable or full & self._schedulable or full))
        elif self._all and not large:
            nodes.append(self._nearest(size, "capacity", self._all))
        return nodes

    def tally(self, size: Resources) -> str:
        """Counts the nodes by why they cannot take this size."""
        large, roomy = self._fitting(size)
        parts = {
            "too small": self._all & ~large,
            **{f"short of {kind}": each for kind, each in self._lacking(size, "available", large)},
            "with room but drained": roomy & ~self._schedulable,
            "with room but reserved": roomy & self._schedulable & self._reserved,
            "with room": roomy & self._schedulable & ~self._reserved,
        }
        counts = [f"{nodes.bit_count():,} {what}" for what, nodes in parts.items() if nodes]
        return f"Of {len(self._nodes):,} nodes: {', '.join(counts)}."

    def _fitting(self, size: Resources) -> tuple[int, int]:
        """Those that are large enough, and those of them that have room."""
        large = roomy = self._all
        for kind, amount in size.items():
            large &= self._having(amount, kind, "capacity")
            roomy &= self._having(amount, kind, "available")
        return large, roomy & large

    def _lacking(self, size: Resources, field: str, among: int) -> Iterator[tuple[str, int]]:
        return ((kind, among & ~self._having(amount, kind, field)) for kind, amount in sorted(size.items()))

    def _nearest(self, size: Resources, field: str, among: int) -> Node:
        """The one with the most of the type that most of them lack."""
        kind, _ = max(self._lacking(size, field, among), key=lambda each: each[1].bit_count())
        _, sets = self._ladder(kind, field)
        return self._first(sets[bisect_left(sets, True, key=lambda each: not each & among) - 1] & among)

    def _having(self, amount: int, kind: str, field: str) -> int:
        amounts, sets = self._ladder(kind, field)
        return sets[bisect_left(amounts, amount)]

    def _make_ladder(self, kind: str, field: str) -> tuple[list[int], list[int]]:
        """The amounts that nodes have, rising, and for each the nodes that have at least that."""
        having: dict[int, int] = {}
        for at, node in enumerate(self._nodes):
            amount = getattr(node, field).get(kind, 0)
            having[amount] = having.get(amount, 0) | 1 << at
        amounts, sets = sorted(having), [0]
        for amount in reversed(amounts):
            sets.append(sets[-1] | having[amount])
        return amounts, sets[::-1]

    def _first(self, nodes: int) -> Node:
        return self._nodes[(nodes & -nodes).bit_length() - 1]
