"""Changed copies of tables and of sorted lists of names."""

from typing import TypeVar

Value = TypeVar("Value")


def without(table: dict[str, Value], key: str) -> dict[str, Value]:
    if key not in table:
        return table
    rest = dict(table)
    del rest[key]
    return rest


def including(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return names if name in names else tuple(sorted((*names, name)))


def excluding(names: tuple[str, ...], name: str) -> tuple[str, ...]:
    return tuple([other for other in names if other != name]) if name in names else names
