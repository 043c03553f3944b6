"""What a search is asked to do, and how it tells of its progress."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from ..catalogue.entries import Entry
from ..scenario.operations import Config
from ..strategies.universe import Profile
from ..targets.core.build import Driver
from ..targets.spec import TargetSpec
from .result import Finding, Sample
from .work import Sighting


class Plan(Struct, frozen=True, kw_only=True):
    verb: Literal["check", "fuzz"]
    target: TargetSpec
    base: TargetSpec | None = None
    race: Driver | None = None
    """The target again, built with the race detector."""
    catalogue: tuple[Entry, ...] = ()
    config: Config | None = None
    profile: Profile = "si"
    seed: int = 1
    max_steps: int | None = None
    max_seconds: float | None = None
    workers: int = 1
    fail_fast: bool = False
    corpus: Path | None = None
    # These two are for the benchmark that shows what each technique is worth. Keeping what reaches new
    # `code` does not help there, so it is off.
    swarm: bool = True
    guides: frozenset[str] = frozenset({"states"})

    @property
    def gate_steps(self) -> int:
        """The size of a default `check`. The model has far less to reach, and a shim's steps cost more."""
        if self.target.has_shim:
            return 60_000
        return 400_000 if self.target.driver else 100_000

    @property
    def steps(self) -> int | None:
        if self.max_steps is None and self.max_seconds is None:
            return self.gate_steps * (10 if self.verb == "fuzz" else 1)
        return self.max_steps


class Pulse(Struct, frozen=True):
    now: Sample
    quiet_s: float
    """The time since anything was new."""
    workers: int


class Listener:
    """Does nothing. The terminal report overrides it."""

    def progress(self, doing: str, fraction: float | None, detail: str) -> None: ...

    def pulse(self, doing: str, fraction: float, pulse: Pulse) -> None:
        """After each unit of search."""

    def suspected(self, sighting: Sighting) -> None:
        """Something that may be new, before it is shrunk."""

    def settled(self, finding: Finding) -> None: ...
