"""The known data races. They cannot be replayed, so they are recognised by their functions alone."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from ..scenario.scenario import Harm

NO_DATA_RACE = "no-data-race"
_OURS = Path(__file__).with_suffix(".yaml")


class KnownRace(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    title: str
    cause: str
    harm: Harm
    affects: str
    unlocked: tuple[str, ...]
    """The functions at fault. Here and in `against`, `*` stands for any text."""
    against: tuple[str, ...]
    """The functions that they can race with."""
    jira: str | None = None
    fixed: str = ""

    def explains(self, one: str, other: str) -> bool:
        return any(
            _among(first, self.unlocked) and _among(second, self.against)
            for first, second in ((one, other), (other, one))
        )

    def involves(self, function: str) -> bool:
        return _among(function, self.unlocked + self.against)


def _among(function: str, patterns: tuple[str, ...]) -> bool:
    # The star of a pointer receiver is no wildcard.
    return any(fnmatchcase(function, pattern.replace("(*", "([*]")) for pattern in patterns)


@cache
def known_races() -> tuple[KnownRace, ...]:
    return msgspec.yaml.decode(_OURS.read_bytes(), type=tuple[KnownRace, ...])


def known_race(one: str, other: str) -> KnownRace | None:
    """By the two functions, in either order."""
    return next((each for each in known_races() if each.explains(one, other)), None)
