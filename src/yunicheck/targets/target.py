"""`Target`, the one interface through which the model, the core and the shim are run."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from ..rm.teardown import OF_THE_CORE, Teardown
from ..scenario.defaults import RELEASED, Defaults
from ..scenario.errors import CannotRun
from ..scenario.novelties import Novelty
from ..scenario.operations import Config, Front, Goroutine, Op, Pause
from ..scenario.outside import Outside
from ..scenario.property_file import PropertyFile
from ..scenario.scenario import Setup
from ..scenario.snapshot import Step

FEATURES = {
    "acls": "submit and admin ACLs decide who may use a queue",
    "app-limits": "queues, users and groups can limit running applications",
    "backoff": "an application backs off after too many unschedulable asks",
    "outside": "it has a REST API, metrics, events and a cache of users",
    "placement-rules": "rules place applications, and create queues",
    "policies": "the target itself decides whom to serve and where, by its queues' settings",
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
    front: Front = "core"
    """It selects the moves and the properties."""
    defaults: Defaults = RELEASED

    def __and__(self, other: "Abilities") -> "Abilities":
        return replace(
            self, operations=self.operations & other.operations, features=self.features & other.features
        )


class News(Struct, frozen=True):
    """The settings, operations and fields of a change that yunicheck does not know, or that its base lacks."""

    learned: tuple[Novelty, ...] = ()
    rejected: tuple[Novelty, ...] = ()
    """The settings that the base rejects. It gets each scenario without them, and without `operations`."""
    operations: frozenset[str] = frozenset()
    unread_fields: tuple[str, ...] = ()

    @property
    def notes(self) -> list[str]:
        settings = (each.key if each.usual is None else each for each in self.rejected)
        lacked = [*sorted(self.operations), *settings]
        told = {
            "The search also tries these new settings: {}. Policies that they affect are not checked.": self.learned,
            "The base gets the same steps, but without these, which only the change supports: {}.": lacked,
            "The change adds fields that no property reads: {}.": self.unread_fields,
        }
        return [text.format("; ".join(map(str, own))) for text, own in told.items() if own]


class Block(Struct, frozen=True, array_like=True):
    """Statements of the target's source that always run together."""

    file: str
    first_line: int
    last_line: int
    statements: int
    function: str = ""
    """As Go's coverage names it: "*Application.tryAllocate"."""

    @property
    def name(self) -> str:
        """Its function as people write it: "Application.tryAllocate"."""
        return self.function.lstrip("*")


class Point(Struct, frozen=True):
    """A lock before which a goroutine could have been paused."""

    goroutine: Goroutine
    function: str
    occurrence: int
    taker: str
    """The function that takes the lock."""
    holders: tuple[str, ...] = ()
    """The functions that took the locks which the goroutine already holds."""
    at_ms: int = 0
    functions: tuple[str, ...] = ()
    """The functions on the stack. Only for a lock of the shim."""

    @property
    def pause(self) -> Pause:
        return Pause(self.goroutine, self.function, self.occurrence)


class Nesting(Struct, frozen=True, order=True):
    """A goroutine asked for a lock in the function `inner`, while holding one that it took in `outer`."""

    outer: str
    inner: str
    outer_writes: bool = False
    inner_writes: bool = False
    same_lock: bool = False


DIGEST_LENGTH = 8


class Transcript(Struct, frozen=True, array_like=True):
    """All that one scheduler was sent from its start on, as the driver reads it."""

    requests: bytes
    is_second: bool = False
    """Whether it is a second scheduler, which a property started for a comparison."""
    digests: str = ""
    """A digest for each reply, which covers all that a property could read in it."""


class Screened(Struct, frozen=True):
    digests: str
    """Of the replies, up to the first that differs from the transcript's digests. Empty if the scheduler died."""
    blocks: int
    """A bit for each block that ran."""


class Tap:
    """Records the requests that a driver is sent, and what it prints. For the model it stays empty."""

    def __init__(self, log_level: str) -> None:
        self.log_level = log_level
        self.requests = bytearray()
        """All that the latest driver process was sent. A new process gets a new array."""
        self.output: list[str] = []
        self.collect: Callable[[], object] | None = None
        """Set while a driver process runs. It adds that process's latest output to `output`."""

    def take_output(self) -> str:
        """The log and the prints since the last call, in their order."""
        if self.collect:
            self.collect()
        output, self.output = "".join(self.output), []
        # The driver reads its coverage counters itself.
        return output.replace("warning: GOCOVERDIR not set, no coverage data emitted\n", "")


class NoDump(CannotRun):
    """The message says why, as a clause."""


class Target(ABC):
    """A scheduler that can be started afresh and stepped.

    A target gets only plain requests. The RM (`rm/requests.py`) has already turned `confirm` into a release,
    `resize` into the ask sent again, `schedule` into single cycles, and `restart` into a bare restart followed
    by the recovery; `expect` and `require` never get here.
    """

    abilities: Abilities
    teardown: Teardown = OF_THE_CORE
    spec: object = None
    """The `TargetSpec` that opened it, if one did."""
    properties: PropertyFile | None = None
    news: News = News()
    ran: tuple[int, ...] = ()
    """The watched blocks that ran in the last request, or in an `outside` read just before it."""

    @abstractmethod
    def reset(self, setup: Setup) -> Step:
        """Starts an empty scheduler. Raises ConfigRejected."""

    @abstractmethod
    def apply(self, op: Op) -> Step:
        """Runs until nothing more can happen without the RM or the clock."""

    @abstractmethod
    def fresh_start(self, config: Config) -> Step:
        """The start of a new scheduler on this configuration. The running one is left alone."""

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

    def outside(self) -> Outside | None:
        """Access to REST, metrics and events, valid until the next request. Only a real core has them.

        Raises DiedWhileRead.
        """
        return None

    def transcripts(self) -> tuple[Transcript, ...]:
        """The requests since the last reset, for each scheduler that ran. The model has none."""
        return ()

    def screen(self, transcript: Transcript, *, looks: bool = True) -> Screened:
        """Replays it without checking properties, at the driver's own speed. The caller must then reset."""
        raise NotImplementedError

    def core_alone(self) -> "Target | None":
        """For a target with a real shim, a new one that has only its core. Close it after use."""
        return None

    def blocks(self) -> Sequence[Block]:
        """The source that coverage is measured on."""
        return ()

    def newly_covered(self) -> Sequence[int]:
        """Indexes into `blocks` that have run, each given at least once."""
        return ()

    def just_run(self) -> Mapping[int, int]:
        """How often each of `blocks` has run since the last call or reset. They are then lost to `newly_covered`."""
        return {}

    def watch(self, blocks: Sequence[int]) -> None:  # noqa: B027 - a target need not have any
        """From the next reset on, `ran` says which of these blocks ran."""

    def newly_nested(self) -> Sequence[Nesting]:
        """The nestings of locks seen up to the last call of `newly_covered`, each given at least once."""
        return ()

    def forget_coverage(self) -> None:  # noqa: B027 - a target need not measure any
        """Makes every block and nesting new again."""

    def points(self) -> Sequence[Point]:
        """The pause points passed since the last call, counted from that call. A reset stops the recording."""
        return ()

    def tap(self, log_level: str) -> Tap:
        """Keeps what real code is sent and what it prints. Call it before the first reset."""
        return Tap(log_level)

    def state_dump(self) -> str:
        """YuniKorn's full state dump, as JSON. Raises NoDump. The caller must then reset."""
        raise NoDump("only the real core has one")

    def goroutine_dump(self) -> str:
        """Go's dump of all goroutines, or empty for the model. The caller must then reset."""
        return ""

    def close(self) -> None:  # noqa: B027 - a target need not hold anything
        """Frees what the target holds."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
