"""The laws of the resource arithmetic, on amounts of two types of which either may be absent."""

from collections.abc import Callable
from inspect import signature

from ...scenario.resources import NOTHING, Resources, add, fits, pruned, subtract, total, within
from .solver import Claim, Values

KINDS = ("memory", "vcore")

LAWS: list[Claim] = []


def law(holds: Callable[..., bool | None]) -> None:
    """Each parameter becomes an amount, in which each type is any whole number and zero is absent."""
    operands = list(signature(holds).parameters)

    def on_values(values: Values) -> bool | None:
        return holds(*(pruned({kind: values[f"{name}_{kind}"] for kind in KINDS}) for name in operands))

    variables = tuple(f"{name}_{kind}" for name in operands for kind in KINDS)
    LAWS.append(Claim(holds.__name__.replace("_", " "), variables, on_values))


def _is(result: Resources, expected: Callable[[str], int]) -> bool:
    """Also requires that no zero is stored."""
    return all(
        result[kind] == expected(kind) != 0 if kind in result else expected(kind) == 0 for kind in KINDS
    )


@law
def add_sums_each_type(a: Resources, b: Resources) -> bool:
    return _is(add(a, b), lambda kind: a.get(kind, 0) + b.get(kind, 0))


@law
def subtract_takes_from_each_type(a: Resources, b: Resources) -> bool:
    return _is(subtract(a, b), lambda kind: a.get(kind, 0) - b.get(kind, 0))


@law
def add_is_commutative(a: Resources, b: Resources) -> bool:
    return add(a, b) == add(b, a)


@law
def add_is_associative_and_total_agrees(a: Resources, b: Resources, c: Resources) -> bool:
    return add(add(a, b), c) == add(a, add(b, c)) == total([a, b, c])


@law
def nothing_is_the_identity(a: Resources) -> bool:
    return add(a, NOTHING) == add(NOTHING, a) == subtract(a, NOTHING) == a and subtract(a, a) == NOTHING


@law
def subtract_undoes_add(a: Resources, b: Resources) -> bool:
    return subtract(add(a, b), b) == a


@law
def arguments_are_left_alone(a: Resources, b: Resources) -> bool:
    before = list(a.items()), list(b.items())
    add(a, b), subtract(a, b), total([a, b])
    return before == (list(a.items()), list(b.items()))


@law
def what_fits_leaves_no_asked_type_negative(size: Resources, room: Resources) -> bool | None:
    if any(amount < 0 for amount in size.values()):
        return None
    left = subtract(room, size)
    return fits(size, room) == all(left.get(kind, 0) >= 0 for kind in size)


@law
def within_ignores_types_without_a_limit(size: Resources, limit: Resources, used: Resources) -> bool:
    limited = {kind: amount for kind, amount in size.items() if kind in limit}
    return within(size, limit, used) == fits(limited, subtract(limit, used))
