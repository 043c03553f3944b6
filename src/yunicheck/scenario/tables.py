"""Immutable tables whose versions share their unchanged records.

A run keeps every state, so a full copy of a large table at each step would take quadratic memory. A step should
also take time only for what it changed, so sums and searches look only at the differences between versions.
"""

from collections import deque
from collections.abc import Callable, Collection, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import filterfalse
from typing import Any, TypeVar, cast

from .resources import add, subtract

T = TypeVar("T")
K = TypeVar("K")

LARGE = 64
_unfolded: deque["_Version[Any]"] = deque()
_MOST_UNFOLDED = 24


class _Version(Mapping[str, T]):
    """Reads as a dict. It shares `base` with its neighbours, and `changes` has None for what has gone."""

    __slots__ = ("_whole", "base", "changes")

    def __init__(self, base: dict[str, T], changes: dict[str, T | None]) -> None:
        self.base, self.changes = base, changes
        self._whole: dict[str, T] | None = None

    def whole(self) -> dict[str, T]:
        if self._whole is None:
            if len(_unfolded) == _MOST_UNFOLDED:
                _unfolded.popleft()._whole = None
            _unfolded.append(self)
            self._whole = _merged(self.base, self.changes)
        return self._whole

    def get(self, key: str, default: Any = None) -> Any:
        record = self.changes[key] if key in self.changes else self.base.get(key)
        return default if record is None else record

    def __getitem__(self, key: str) -> T:
        if (record := self.changes[key] if key in self.changes else self.base[key]) is None:
            raise KeyError(key)
        return record

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __bool__(self) -> bool:
        return len(self.base) > len(self.changes) or len(self) > 0

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole())

    def __len__(self) -> int:
        changes, base = self.changes, self.base
        return len(base) + sum([(record is not None) - (key in base) for key, record in changes.items()])

    def keys(self) -> KeysView[str]:
        return self.whole().keys()

    def values(self) -> ValuesView[T]:
        return self.whole().values()

    def items(self) -> ItemsView[str, T]:
        return self.whole().items()

    def copy(self) -> dict[str, T]:
        return self.whole().copy()

    def __or__(self, other: dict[str, T]) -> dict[str, T]:
        return self.whole() | plain(other)

    def __ror__(self, other: dict[str, T]) -> dict[str, T]:
        return other | self.whole()

    def __eq__(self, other: Any) -> bool:
        return self.whole() == plain(other)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Version, (self.base, self.changes)

    def __repr__(self) -> str:
        return repr(self.whole())


def _merged(table: dict[str, T], changes: Mapping[str, T | None]) -> dict[str, T]:
    result = table.copy()
    for name, record in changes.items():
        if record is None:
            result.pop(name, None)
        else:
            result[name] = record
    return result


def plain(table: dict[str, T]) -> dict[str, T]:
    """The table as a real dict, for many look-ups. It must not be changed, or kept."""
    version: object = table
    return version.whole() if type(version) is _Version else table


def patched(table: dict[str, T], changes: Mapping[str, T | None]) -> dict[str, T]:
    """None takes a record away."""
    version: object = table
    if type(version) is _Version:
        # A record that comes back goes last, as in a dict.
        comes_back = any(version.changes.get(key, key) is None for key in changes)
        if len(version.changes) + len(changes) <= LARGE and not comes_back:
            return cast(dict[str, T], _Version(version.base, {**version.changes, **changes}))
    elif len(table) > LARGE >= len(changes):
        return cast(dict[str, T], _Version(table, dict(changes)))
    return _merged(table, changes)


def put(table: dict[str, T], key: str, record: T) -> dict[str, T]:
    return {**table, key: record} if _is_small(table) else patched(table, {key: record})


def _is_small(table: dict[str, T]) -> bool:
    return type(table) is dict and len(table) <= LARGE


def changed(old: dict[str, T], new: dict[str, T]) -> list[T]:
    """The records of `new` that are not in `old`."""
    if _is_small(new) or not old:
        return [record for key, record in new.items() if old.get(key) is not record]
    return [new[key] for key in differing(old, new) if key in new]


def narrowed(old: list[dict[str, Any]], new: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Tables with the same keys. If they are large, only the keys whose record changed in one of them are left."""
    if _is_small(new[0]) or len(old) != len(new):
        return new
    keys = sorted({key for pair in zip(old, new, strict=True) for key in differing(*pair)})
    return [{key: table[key] for key in keys if key in table} for table in new]


def among(table: dict[str, T], keys: set[str]) -> Iterable[str]:
    """The keys that the table has, in an order that does not depend on hashes."""
    return filter(keys.__contains__, table) if _is_small(table) else sorted(filter(table.__contains__, keys))


def tally(keys: Iterable[K]) -> dict[K, int]:
    """Counter takes several times as long for a few."""
    counts: dict[K, int] = {}
    for key in keys:
        counts[key] = counts.get(key, 0) + 1
    return counts


def additive(count: Callable[[Collection[T]], dict[K, int]]) -> Callable[[dict[str, T]], dict[K, int]]:
    """Makes a sum over records take a table. Of a large one, only what differs from the last version is counted."""
    last: dict[int, tuple[dict[str, T], Any]] = {}

    def of_table(table: dict[str, T]) -> dict[K, int]:
        if _is_small(table):
            return count(table.values())
        # The table that is kept keeps its base alive, and so its id unique.
        family = id(_parts(table)[0])
        if known := last.pop(family, None):
            old, sums = known
            if keys := differing(old, table):
                gone, come = ([each[key] for key in keys if key in each] for each in (old, table))
                sums = add(sums, subtract(cast(Any, count(come)), cast(Any, count(gone))))
        else:
            sums = {key: amount for key, amount in count(table.values()).items() if amount}
        if len(last) == _MOST_UNFOLDED:
            del last[next(iter(last))]
        last[family] = table, sums
        return cast(dict[K, int], sums)

    return of_table


def sparse(name_if_wanted: Callable[[T], object]) -> Callable[[dict[str, T]], dict[str, T]]:
    """Makes a filter that drops the unwanted records of a large table. A small table is returned whole."""

    @additive
    def wanted(records: Collection[T]) -> dict[str, int]:
        return {str(name): 1 for name in map(name_if_wanted, records) if name}

    return lambda table: table if _is_small(table) else {key: table[key] for key in wanted(table)}


def differing(old: dict[str, T], new: dict[str, T]) -> Collection[str]:
    """The keys that only one has, and those whose records are not the same object."""
    if old is new:
        return ()
    if type(old) is not dict or type(new) is not dict:
        (base, was), (other, now) = _parts(old), _parts(new)
        if base is other:
            keys = [key for key, record in now.items() if was.get(key, base) is not record]
            keys += filterfalse(now.__contains__, was)
            return [key for key in keys if was.get(key, base.get(key)) is not now.get(key, base.get(key))]
        old, new = plain(old), plain(new)
    return [key for key in old | new if old.get(key) is not new.get(key)]


def _parts(table: dict[str, T]) -> tuple[dict[str, T], dict[str, T | None]]:
    version: object = table
    return (version.base, version.changes) if type(version) is _Version else (table, {})
