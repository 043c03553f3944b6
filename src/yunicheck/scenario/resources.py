"""Arithmetic on amounts of several resource types.

In a size or a total, zero and absent are equal, and results hold no zeros. In a limit they differ: zero
allows nothing and absent allows anything. No function changes its arguments.
"""

from collections.abc import Iterable

import msgspec

Resources = dict[str, int]

NOTHING: Resources = {}


def pruned(amounts: Resources) -> Resources:
    return {kind: amount for kind, amount in amounts.items() if amount != 0}


def add(left: Resources, right: Resources) -> Resources:
    if not right:
        return left
    result = left.copy()
    for kind, amount in right.items():
        summed = result.get(kind, 0) + amount
        if summed != 0:
            result[kind] = summed
        else:
            result.pop(kind, None)
    return result


def subtract(left: Resources, right: Resources) -> Resources:
    if not right:
        return left
    result = left.copy()
    for kind, amount in right.items():
        rest = result.get(kind, 0) - amount
        if rest != 0:
            result[kind] = rest
        else:
            result.pop(kind, None)
    return result


def total(sizes: Iterable[Resources]) -> Resources:
    result: Resources = {}
    for size in sizes:
        for kind in size:
            result[kind] = result.get(kind, 0) + size[kind]
    return pruned(result) if 0 in result.values() else result


def fits(size: Resources, room: Resources) -> bool:
    """Whether `size` fits where an absent type has no room, as on a node."""
    for kind, amount in size.items():  # noqa: SIM110 - a generator costs three times as much here
        if amount > 0 and amount > room.get(kind, 0):
            return False
    return True


def within(size: Resources, limit: Resources, used: Resources = NOTHING) -> bool:
    """Whether `size` on top of `used` stays within `limit`, in the types that both name."""
    for kind, amount in size.items():
        if amount > 0 and kind in limit and amount + used.get(kind, 0) > limit[kind]:
            return False
    return True


class _Quantity(msgspec.Struct, frozen=True, gc=False):
    value: int = 0


class WireResource(msgspec.Struct, frozen=True, gc=False):
    """The scheduler interface's `Resource` as JSON. Events and the tags for a namespace's quota have this form."""

    resources: dict[str, _Quantity] = {}

    def amounts(self) -> Resources:
        return {kind: each.value for kind, each in self.resources.items()}


def from_tag(text: str) -> Resources:
    return msgspec.json.decode(text, type=WireResource).amounts()


def to_tag(amounts: Resources) -> str:
    return msgspec.json.encode(
        WireResource({kind: _Quantity(each) for kind, each in amounts.items()})
    ).decode()
