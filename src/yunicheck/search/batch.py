"""A batch of search, and what comes back from it. Both are plain data, and a batch alone decides its result."""

from collections import Counter
from typing import Literal

from msgspec import Struct, field

from ..results.differences import Difference
from ..results.progress import RawFinding, RawKey
from ..run.violation import Signature, Violation
from ..scenario.operations import Op
from ..scenario.scenario import Scenario
from ..strategies.compared import Compared
from ..strategies.swarm import Scope
from ..strategies.universe import Universe
from ..targets.driver.build import Driver
from ..targets.spec import TargetSpec
from ..targets.target import Nesting
from .features import StepKind

PARTING = -(2**31)
"""The goal that a sequence reaches by parting from the base."""

USUAL_LENGTH = 60
"""Of a sequence, in steps."""

Engine = Literal["fuzz", "hypothesis", "interleave", "corpus"]


class CorpusEntry(Struct, frozen=True):
    """A sequence up to the step at which it reached something new."""

    world: Universe
    scenario: Scenario
    features: frozenset[int]
    judged: int = 0
    """How many of its first steps are known to break nothing on this target."""


class Aimed(Struct, frozen=True):
    """A batch's part in aiming at a change. `aiming.py` says what a goal is."""

    goals: tuple[int, ...] = ()
    unreached: frozenset[int] = frozenset()
    """Changed blocks that nothing has run yet."""
    parents: tuple[CorpusEntry, ...] = ()
    share: float = 0
    """Of the sequences, those to grow from the parents."""
    compared: Compared = Compared()


class Sightings(Struct):
    tried: int = 0
    """Sequences that were not aimed."""
    hits: Counter[int] = field(default_factory=Counter)
    """How many of them reached each goal."""
    entries: dict[int, dict[int, CorpusEntry]] = field(default_factory=dict)
    """By goal, and by the abstract state in which it was reached."""


class FileReplay(Struct, frozen=True, kw_only=True):
    """What came of replaying one file of a corpus."""

    damage: str = ""
    """Why it is no scenario."""
    misfit: str = ""
    """Why it is none for this run."""
    sound: Scenario = Scenario(())
    """Its first steps, as far as they can be grown."""
    whole: bool = False
    """Whether its last step ran."""
    states: frozenset[int] = frozenset()
    blocks: frozenset[int] = frozenset()
    """Without those of the batch's earlier files."""
    signatures: frozenset[Signature] = frozenset()


class Suspect(Struct, frozen=True):
    """A nesting of locks that might deadlock against another, or against itself."""

    nesting: Nesting
    witness: Scenario
    """A sequence that reaches it."""
    opposite: "Suspect | None" = None


class Batch(Struct, frozen=True, kw_only=True):
    engine: Engine
    target: TargetSpec
    base: TargetSpec | None = None
    changed: frozenset[int] = frozenset()
    """The blocks that have a changed line."""
    quiet: Counter[int] = field(default_factory=Counter)
    differing: frozenset[str] = frozenset()
    """These two are as in the results so far."""
    race: Driver | None = None
    scope: Scope
    start: Scenario | None = None
    seed: int
    steps: int
    deadline: float | None = None
    """As `time.time` gives it."""
    guided: bool = False
    """Whether to keep and grow the sequences that reach a new abstract state."""
    entries: tuple[CorpusEntry, ...] = ()
    features: frozenset[int] = frozenset()
    """What is no longer new."""
    fatality: dict[str, float] = {}
    """For each meaning of a step, the share of them that ended their sequence."""
    files: tuple[str, ...] = ()
    """The texts that the `corpus` engine replays."""
    suspects: tuple[Suspect, ...] = ()
    scenes: tuple[CorpusEntry, ...] = ()
    """To be raced at their last step."""
    aimed: Aimed = Aimed()

    @property
    def given(self) -> tuple[Op, ...]:
        """The steps with which every sequence begins."""
        return self.start.steps if self.start else ()


class FreeRuns(Struct):
    """What the free runs of `--race` have shown."""

    sequences: int = 0
    steps: int = 0
    placed: int = 0
    seen: dict[Signature, tuple[Violation, Scenario]] = field(default_factory=dict)
    """Each with the shortest scenario that was running at the time."""

    def note(self, violation: Violation, scenario: Scenario) -> None:
        before = self.seen.get(violation.signature)
        if before is None or len(scenario.steps) < len(before[1].steps):
            self.seen[violation.signature] = (violation, scenario)

    def absorb(self, other: "FreeRuns") -> None:
        self.sequences += other.sequences
        self.steps += other.steps
        self.placed += other.placed
        for violation, scenario in other.seen.values():
            self.note(violation, scenario)


class BatchResult(Struct):
    steps: int = 0
    sequences: int = 0
    raw_findings: dict[RawKey, RawFinding] = field(default_factory=dict)
    """The shortest for each key."""
    differences: dict[str, Difference] = field(default_factory=dict)
    """The shortest for each likely cause."""
    compared: int = 0
    """Steps."""
    parted: int = 0
    """Sequences whose digests are not the base's, crashes aside."""
    quiet: Counter[int] = field(default_factory=Counter)
    """For each changed block, the steps that ran it and after which both sides were still alike."""
    situations: Counter[str] = field(default_factory=Counter)
    covered: set[int] = field(default_factory=set)
    entries: list[CorpusEntry] = field(default_factory=list)
    scenes: dict[StepKind, CorpusEntry] = field(default_factory=dict)
    """For each kind of step, the shortest sequence that ends with one."""
    witnesses: list[tuple[Scenario, frozenset[int]]] = field(default_factory=list)
    """Whole sequences, each with the blocks that it was the batch's first to reach."""
    replays: list[FileReplay] = field(default_factory=list)
    """For the batch's files, as far as it got."""
    rejected: int = 0
    """Generated configurations that the target would not start on."""
    rejected_alone: str = ""
    """The target's reason for one of them, if the base does start on it."""
    tried: Counter[str] = field(default_factory=Counter)
    fatal: Counter[str] = field(default_factory=Counter)
    free: FreeRuns = field(default_factory=FreeRuns)
    nestings: dict[Nesting, Scenario] = field(default_factory=dict)
    """Each with the first sequence that reached it, teardown included."""
    staged: Counter[Nesting] = field(default_factory=Counter)
    """Tries to make each deadlock."""
    sightings: Sightings = field(default_factory=Sightings)

    def note(self, raw: RawFinding) -> None:
        earlier = self.raw_findings.get(raw.key)
        if not earlier or len(raw.scenario.steps) < len(earlier.scenario.steps):
            self.raw_findings[raw.key] = raw

    def differ(self, cause: str, found: Difference) -> None:
        self.differences[cause] = min(self.differences.get(cause, found), found, key=lambda each: each.step)
