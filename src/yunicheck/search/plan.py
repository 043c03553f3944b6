"""What a search is asked to do, and how it tells of its progress."""

from typing import Literal

from msgspec import Struct

from ..catalogue.entries import Entry
from ..run.violation import Signature
from ..scenario.operations import Config
from ..strategies.universe import Profile
from ..targets.spec import TargetSpec
from .result import Finding
from .work import Sighting


class Plan(Struct, frozen=True, kw_only=True):
    verb: Literal["check", "fuzz"]
    target: TargetSpec
    base: TargetSpec | None = None
    catalogue: tuple[Entry, ...] = ()
    config: Config | None = None
    profile: Profile = "si"
    seed: int = 1
    max_steps: int | None = None
    max_seconds: float | None = None
    workers: int = 1
    fail_fast: bool = False
    # These two are for the benchmark that shows what each technique is worth. Keeping what reaches new
    # `code` does not help there, so it is off.
    swarm: bool = True
    guides: frozenset[str] = frozenset({"states"})

    @property
    def gate_steps(self) -> int:
        """The size of a default `check`. The model has far less to reach."""
        return 400_000 if self.target.driver else 100_000

    @property
    def steps(self) -> int | None:
        if self.max_steps is None and self.max_seconds is None:
            return self.gate_steps * (10 if self.verb == "fuzz" else 1)
        return self.max_steps


class Listener:
    """Does nothing. The terminal report overrides it."""

    def progress(self, doing: str, fraction: float | None, detail: str) -> None: ...

    def sighted(self, signature: Signature) -> None:
        """Something that may be new, before it is shrunk."""

    def suspected(self, sighting: Sighting) -> None:
        """Something that may be new, before it is shrunk."""
        self.sighted(sighting.signature)

    def settled(self, finding: Finding) -> None: ...
