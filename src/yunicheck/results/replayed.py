"""What `replay` reports besides findings."""

from typing import Literal

from msgspec import Struct


class Replayed(Struct, frozen=True):
    """One scenario on one target."""

    name: str
    target: str
    outcome: Literal["pass", "fail", "warning", "not run"]
    detail: str = ""
    """The properties that it broke, or why it could not run."""


class UnknownName(Struct, frozen=True):
    """A step refers to something that no step or configuration of its scenario introduces."""

    scenario: str
    step: int
    kind: str
    name: str
    nearest: str | None

    def describe(self) -> str:
        hint = f"; the nearest is {self.nearest!r}" if self.nearest else ""
        return f"step {self.step}: nothing introduces the {self.kind} {self.name!r}{hint}"


class Rejection(Struct, frozen=True):
    """A request that the scheduler rejected in a replay. That is no failure."""

    scenario: str
    target: str
    step: int
    kind: str
    name: str
    """Empty for a reload."""
    reason: str
