"""What a search is asked to do."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from ..catalogue.entries import Entry, Way
from ..scenario.operations import Config
from ..scenario.scenario import Scenario
from ..strategies.universe import Profile
from ..targets.driver.build import Driver
from ..targets.spec import TargetSpec
from .aim import Aim

# About a minute on two cores.
_STEPS_PER_FUNCTION = 100_000
# The stored sequences have gone first, and have shown where to search.
_STEPS_AFTER_THE_SCREEN = 48_000


def usual_steps(verb: str, gate_steps: int) -> int:
    return gate_steps * (10 if verb == "fuzz" else 1)


class Plan(Struct, frozen=True, kw_only=True):
    verb: Literal["check", "fuzz"]
    target: TargetSpec
    base: TargetSpec | None = None
    race: Driver | None = None
    """The target again, built with the race detector."""
    catalogue: tuple[Entry, ...] = ()
    seeds: tuple[Way, ...] = ()
    """The user's, which are replayed and grown as the catalogue's are."""
    config: Config | None = None
    start: Scenario | None = None
    """Every sequence begins with its steps. `config` is then the one that they leave in force."""
    profile: Profile = "si"
    seed: int = 1
    max_steps: int | None = None
    max_seconds: float | None = None
    workers: int = 1
    fail_fast: bool = False
    fail_on_difference: bool = False
    corpus: Path | None = None
    aim: Aim | None = None
    accepted: dict[str, str] = {}
    """The reason for each signature."""

    @property
    def gate_steps(self) -> int:
        return self.target.gate_steps

    @property
    def changed(self) -> frozenset[int]:
        """The blocks that the change touches."""
        return self.aim.changed if self.aim else frozenset()

    @property
    def has_limit(self) -> bool:
        return self.max_steps is not None or self.max_seconds is not None

    @property
    def has_stored(self) -> bool:
        """Whether the shipped sequences suit it."""
        is_usual = self.target.kind == "core" and self.profile == "si" and not (self.config or self.start)
        return is_usual and any(each.built_in for each in self.catalogue)

    @property
    def relies_on_stored(self) -> bool:
        """No stored sequence has a new setting."""
        is_screened = self.verb == "check" and self.has_stored and not self.has_limit
        return is_screened and self.base is not None and not self.base.news.learned

    @property
    def steps(self) -> int | None:
        if self.has_limit:
            return self.max_steps
        if self.relies_on_stored:
            return _STEPS_AFTER_THE_SCREEN
        if self.verb == "check" and self.aim and not self.aim.other_lines:
            return min(self.gate_steps, _STEPS_PER_FUNCTION * self.aim.functions)
        return usual_steps(self.verb, self.gate_steps)

    def is_full_size(self, searched: int) -> bool:
        """Whether it must reach every situation by itself."""
        is_default = not (self.has_limit or self.relies_on_stored)
        return searched >= self.gate_steps or (is_default and searched >= (self.steps or 0))
