"""What an audit found in a bug report's files."""

import builtins
from typing import Literal

from msgspec import Struct, field

from ..invariants.mismatch import Mismatch
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Frame

STATE_FILE = "state.yaml"
NAMES_FILE = "state-names.json"


class Lead(Struct, frozen=True):
    """A catalogued bug that causes the same dump or stack, or a similar one."""

    bug: str
    jira: str | None
    title: str
    affects: str
    command: tuple[str, ...]
    matches: bool


class Observation(Struct, frozen=True, kw_only=True):
    """A finding without steps."""

    property: str
    signature: str
    severity: Literal["error", "warning"]
    file: str
    mismatch: Mismatch
    rule: str = ""
    """What the property says. Empty for what comes from stacks."""
    why: str = ""
    """Why it has this severity."""
    count: int = 1
    others: tuple[str, ...] = ()
    """The messages of a few more with this signature."""
    leads: tuple[Lead, ...] = ()
    """The best first."""

    def match(self) -> Lead | None:
        return next((each for each in self.leads if each.matches), None)

    @builtins.property
    def status(self) -> str:
        return "known" if self.match() else "new"


class Waiters(Struct, frozen=True, kw_only=True):
    """Asks that wait for the same reason, or pods that have no ask yet."""

    reason: str
    count: int
    applications: int
    longest_s: int | None
    example: str
    """The full explanation for the one that has waited longest."""
    keys: tuple[str, ...]
    """The first few, starting with that one."""


class Goroutines(Struct, frozen=True, kw_only=True):
    """The goroutines of one file that have the same state and the same calls in YuniKorn."""

    file: str
    numbers: tuple[int, ...]
    """The first few, where the file gives them."""
    count: int
    state: str
    minutes: int
    """The longest wait. Go prints none under a minute."""
    frames: tuple[Frame, ...]
    awaits: str = ""
    """For those that wait for a lock or for another goroutine: what, and who may have it."""


class Audit(Struct, kw_only=True):
    files: list[str] = field(default_factory=list)
    """A sentence for each thing that was read."""
    observations: list[Observation] = field(default_factory=list)
    """The worst first."""
    waiting: list[Waiters] | None = None
    """None without a dump."""
    goroutines: list[Goroutines] = field(default_factory=list)
    judged: list[str] = field(default_factory=list)
    unjudged: dict[str, list[str]] = field(default_factory=dict)
    """The properties that were not checked, by the input that is missing. One also in `judged` was checked in part."""
    state: Scenario | None = None
    state_text: str = ""
    is_folded: bool = False
    """The dump was too large to rebuild whole, so only the queues' totals match it."""
    not_carried: list[str] = field(default_factory=list)
    names: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each kind, what each name became in `state`. Empty unless they were replaced."""
    flags: tuple[str, ...] = ()
    """They choose the core on which to replay `state`."""
    stuck: str = ""
    """The key of a waiting ask in `state`, to suggest for `shrink --pending`."""
