"""A broken property at one step, and the signature by which it is told from others."""

from fnmatch import fnmatchcase
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from ..invariants.mismatch import Mismatch
from ..rm.meaning import CATCHING_UP
from .races import AND

EXPECTATION = "expectation"
"""The property of a scenario's own claims."""
IN_A_RACE = ", in a race of "


class Signature(Struct, frozen=True, order=True):
    """What makes two findings the same bug. It holds no ids, amounts or line numbers."""

    property: str
    field: str
    direction: str
    meaning: str
    """Of the first bad step. Empty where the rest already gives the cause."""
    where: tuple[str, ...] = ()
    race: str = ""
    """What last ran side by side: "cycle and release"."""

    def __str__(self) -> str:
        return f"{self.property}: {self.summary()}"

    def summary(self) -> str:
        text = f"{self.field} {self.direction}".strip()
        text += f" after {self.meaning}" if self.meaning else ""
        text += f" in {' < '.join(self.where)}" if self.where else ""
        return text + (IN_A_RACE + self.race if self.race else "")

    def serial(self) -> "Signature":
        """What it would be if the race had only set the scene."""
        return replace(self, race="")

    def matches(self, pattern: str) -> bool:
        """Whether this is a signature that a scenario file `shows`."""
        if self.meaning == CATCHING_UP and "*" not in pattern.partition(" after ")[0]:
            # Any of the queued steps may have been the cause.
            return str(self).partition(" after ")[0] == pattern.partition(" after ")[0]
        # A third party, or the whole race, may only have set the scene for a bug that needs less.
        lesser = [*map(AND.join, combinations(self.race.split(AND), 2)), ""] if self.race else []
        literal = pattern.replace("[", "[[]")
        return any(fnmatchcase(str(replace(self, race=race)), literal) for race in (self.race, *lesser))


class Violation(Struct, frozen=True):
    signature: Signature
    mismatch: Mismatch
    step: int
    """How many steps had been taken, this one and those of the drain included."""
    leads: bool = True
    """False for the further symptoms of a corruption, in the same step or later."""
    heard: int = 0
    """How many messages the RM had heard before that step."""

    @property
    def severity(self) -> str:
        return "warning" if self.mismatch.warning else "error"
