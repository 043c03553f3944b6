"""How a change differs from its base without breaking a property."""

import hashlib
from typing import Literal, get_args

from msgspec import Struct

from ..scenario.scenario import Scenario

Aspect = Literal[
    "placements",
    "victims",
    "application states",
    "other messages",
    "books",
    "metrics",
    "events",
    "REST answers",
    "defaults and routes",
]
ASPECTS: tuple[Aspect, ...] = get_args(Aspect)


class Slowdown(Struct, frozen=True):
    """The statements that one step runs, as the number of nodes, asks or the like grows."""

    function: str
    file: str
    step: str
    dimension: str
    sizes: tuple[int, ...]
    change: tuple[int, ...]
    base: tuple[int, ...]
    grows_faster: bool

    def __str__(self) -> str:
        sizes, change, base = (
            " / ".join(f"{n:,}" for n in each) for each in (self.sizes, self.change, self.base)
        )
        times = f"{self.change[-1] / max(self.base[-1], 1):.1f} times the work"
        return (
            f"{self.function} ({self.file}): {self.step} does {times}{', and grows faster' * self.grows_faster}. "
            f"With {sizes} {self.dimension} it runs {change} statements, and on the base {base}"
        )


class Difference(Struct, frozen=True):
    """A sequence on which the change behaves differently from the base. That alone is no failure."""

    aspect: Aspect
    scenario: Scenario
    change: tuple[str, ...]
    base: tuple[str, ...]
    sentence: str = ""
    step: int = 0
    """The first at which the two runs differ. Zero is the start."""
    what: str = ""
    """What differs within the aspect, without the names of nodes, applications or asks."""
    function: str = ""
    """The changed function that causes the difference, if that is known."""
    number: int = 1
    """Among those of its aspect."""
    origin: str = ""
    """The file that was replayed. Without one, it is the shortest that a search found."""
    file_suffix: str = ""

    @property
    def kind(self) -> str:
        return f"{self.aspect}: {self.what}"

    @property
    def file(self) -> str:
        tag = f"-{hashlib.sha256(self.origin.encode()).hexdigest()[:6]}" * bool(self.origin)
        tag += f"-no{self.number}" * (self.number > 1)
        return f"differences/{self.aspect.replace(' ', '-')}{tag}{self.file_suffix}.yaml"
