"""Stand-ins for what a dump does not have. A check that reads one is reported as not judged."""

from typing import Any, NoReturn, TypeVar, cast

from msgspec import Struct, defstruct

A_LIVE_RUN = "a live run"

R = TypeVar("R", bound=Struct)


class NotInDump(Exception):
    """Its text names the data that the check would need."""


class Lacking:
    def __init__(self, what: str = A_LIVE_RUN) -> None:
        self._what = what

    def _refuse(self, *_: object) -> NoReturn:
        raise NotInDump(self._what)

    __getattr__ = __iter__ = __len__ = __contains__ = __getitem__ = _refuse


class SomeStep(Lacking):
    """A step of unknown kind, so that even `isinstance` refuses it."""

    __class__: Any = property(Lacking._refuse)


class Silence(Lacking):
    """Counts as "no messages" in a test for truth, and refuses any other use."""

    def __bool__(self) -> bool:
        return False


class History:
    """An empty history. A check that reads it and then finds nothing counts as not judged."""

    def __init__(self) -> None:
        self.was_asked = False

    def __getattr__(self, name: str) -> Silence:
        self.was_asked = True
        return Silence()


def with_only(record: type[R], *known: str) -> type[R]:
    """A subclass that refuses all fields but these. Otherwise a default would be checked as if it were a fact."""
    partial: Any = defstruct(record.__name__, [], bases=(record,))
    for name in set(record.__struct_fields__).difference(known):
        setattr(partial, name, property(Lacking()._refuse))
    return cast("type[R]", partial)
