"""The one seam between the search and the thing searched."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Self

from msgspec import Struct

from ..scenario.operations import Config, Op
from ..scenario.scenario import Setup
from ..scenario.snapshot import Snapshot, Step

FEATURES = {
    "acls": "submit and admin ACLs decide who may use a queue",
    "app-limits": "queues, users and groups can limit running applications",
    "backoff": "an application backs off after too many unschedulable asks",
    "placement-rules": "rules place applications, and create queues",
    "preemption-policy": "the target itself decides when to preempt, and whom",
    "quota-preemption": "a queue over a lowered maximum is trimmed",
    "reservations": "a waiting ask reserves a node",
    "shim-caches": "the snapshot has the shim's node caches",
}


class Abilities(Struct, frozen=True):
    operations: frozenset[str]
    """Names from the scenario file."""
    features: frozenset[str]
    """Keys of FEATURES."""

    def __and__(self, other: "Abilities") -> "Abilities":
        return Abilities(self.operations & other.operations, self.features & other.features)


class Block(Struct, frozen=True, array_like=True):
    """Statements of the target's source that always run together."""

    file: str
    first_line: int
    last_line: int
    statements: int


class Target(ABC):
    """A scheduler that can be started afresh and stepped.

    A target gets only plain requests. The RM (`rm/requests.py`) has already turned `confirm` into a release,
    `resize` into the ask sent again, `schedule` into single cycles, and `restart` into a bare restart followed
    by the recovery; `expect` and `require` never get here.
    """

    abilities: Abilities

    @abstractmethod
    def reset(self, setup: Setup) -> Step:
        """Starts an empty scheduler. Raises ConfigRejected."""

    @abstractmethod
    def apply(self, op: Op) -> Step:
        """Runs until nothing more can happen without the RM or the clock."""

    @abstractmethod
    def fresh_start(self, config: Config) -> Snapshot:
        """The state of a new scheduler on this configuration. The running one is left alone."""

    def apply_all(self, ops: Sequence[Op]) -> Iterator[Step]:
        """As `apply` for each, up to a crash. After stopping early, the caller must reset."""
        for op in ops:
            step = self.apply(op)
            yield step
            if step.crash:
                return

    def outcomes(self) -> Sequence[Op]:
        """A `schedule` for each legal result of the next cycle. Empty if the target chooses by itself."""
        return ()

    def blocks(self) -> Sequence[Block]:
        """The source that coverage is measured on."""
        return ()

    def newly_covered(self) -> Sequence[int]:
        """Indexes into `blocks` that have run, each given at least once."""
        return ()

    def forget_coverage(self) -> None:  # noqa: B027 - a target need not measure any
        """Makes every block new again."""

    def close(self) -> None:  # noqa: B027 - a target need not hold anything
        """Frees what the target holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
