"""What a run found. Every report is made from this alone."""

import hashlib
from collections.abc import Callable, Hashable, Iterable
from typing import Literal, TypeVar, get_args

from msgspec import Struct, field
from msgspec.structs import replace

from ..run.trace import Moment
from ..run.violation import OnBase, Signature, Violation
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from .audit import Audit, Observation
from .coverage import Coverage
from .diagrams import Diagram
from .differences import Difference, Slowdown
from .lock_order import LockOrder
from .replayed import Rejection, Replayed, UnknownName

T = TypeVar("T")
Status = Literal["new", "undecided", "accepted", "known", "pre-existing"]
STATUSES: tuple[Status, ...] = get_args(Status)
"""The worst first."""
OLD = ("known", "pre-existing")
Verdict = Literal["pass", "fail", "inconclusive"]
MOST_SHOWN_IN_FULL = 5
INTERRUPTED = "The run was interrupted."
NONE_RAN = "No changed statement ran, so this run says nothing about the change."
UNTESTED = "coverage: no changed statement ran"
"""The signature by which such a change is accepted."""
_FAIL_ON_KNOWN = ("replay", "shrink", "audit")
_HARMS = {"no-crash": 0, "no-lock-across-rm": 1}
"""These stop the scheduler. A crash is worse than a held lock."""


def first_of_each(items: Iterable[T], key: Callable[[T], Hashable]) -> list[T]:
    firsts: dict[Hashable, T] = {}
    for each in items:
        firsts.setdefault(key(each), each)
    return list(firsts.values())


class Suspect(Struct, frozen=True):
    """Go code that may be at fault."""

    function: str
    """As in a stack: "objects.(*Application).tryAllocate"."""
    place: str
    """From the root of the repository: "pkg/scheduler/objects/application.go:1031"."""
    why: str
    source: tuple[tuple[int, str], ...] = ()
    """A few numbered lines around the place."""
    changed: bool = False
    """The line differs from the base's."""

    @property
    def line(self) -> int:
        return int(self.place.rpartition(":")[2])


class Finding(Struct, frozen=True, kw_only=True):
    violation: Violation
    also: tuple[Violation, ...] = ()
    """What else the same step broke, and what followed from it."""
    scenario: Scenario
    trace: tuple[Moment, ...]
    """The scenario's steps and then the teardown's, as replayed in a fresh process."""
    target: TargetSpec
    status: Status = "new"
    why: str = ""
    """Why it has that status, in a sentence."""
    bug: str | None = None
    """The name of its catalogue entry."""
    jira: str | None = None
    is_sure: bool = True
    """False if it has only the symptom of that entry's bug, and may have another cause."""
    elsewhere: bool = False
    """It happened on generated queues, not on those of `--config`."""
    found_in_steps: int | None = None
    """Before shrinking. None if it was replayed, not found."""
    origin: str = ""
    """The file or the id that was replayed."""
    verb: str = "replay"
    """The verb that reproduces it from its file."""
    free_running: bool = False
    """Seen under `--race`, where Go schedules the goroutines. A replay of its scenario may not show it."""
    suspects: tuple[Suspect, ...] = ()
    """The likeliest first. Only for a finding on real code that is shown in full."""
    file_suffix: str = ""
    """Such as "-2", if its usual file may not be replaced."""

    @property
    def signature(self) -> Signature:
        return self.violation.signature

    @property
    def severity(self) -> str:
        return self.violation.severity

    def with_answer(self, on_base: OnBase | None) -> "Finding":
        return replace(self, violation=replace(self.violation, on_base=on_base))

    def shown_by(self) -> Scenario:
        """The steps up to the one that went wrong, even if that was in the teardown."""
        steps = tuple(moment.op for moment in self.trace[: self.violation.step])
        is_about_the_end = self.signature.property == "drain"
        return Scenario(self.scenario.steps if is_about_the_end else steps, self.scenario.setup)

    @property
    def name(self) -> str:
        """Unique within a run, safe in a file name, and the same in the next run."""
        identity = f"{self.signature} {self.status} {self.origin} {self.origin and self.target.label}"
        identity += self.signature.tag + " elsewhere" * self.elsewhere
        return f"{self.signature.property}-{hashlib.sha256(identity.encode()).hexdigest()[:6]}"

    @property
    def file(self) -> str:
        """Where its scenario is saved, relative to the output folder."""
        return f"findings/{self.name}{self.file_suffix}.yaml"


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    """By status. Within one, the user's own queues come first, then errors, and crashes before other errors."""
    return sorted(
        findings,
        key=lambda each: (
            STATUSES.index(each.status),
            each.elsewhere,
            each.severity != "error",
            _HARMS.get(each.signature.property, len(_HARMS)),
        ),
    )


class PartlyFixed(Struct, frozen=True):
    bug: str
    scenario: str
    """A file that still shows it."""

    def __str__(self) -> str:
        return f"{self.bug} (it still shows in {self.scenario})"


class Sample(Struct, frozen=True):
    """A search's progress at one moment."""

    seconds: float
    steps: int
    coverage: float | None
    """The share of statements. None on the model."""
    states: int
    """How many abstract states it has reached."""
    signatures: int
    """How many it has seen, those of known bugs included."""
    findings: int = 0
    """Only the new ones."""


class CorpusUse(Struct, frozen=True):
    """Counts of files."""

    files: int = 0
    """At the start."""
    replayed: int = 0
    damaged: int = 0
    unfit: int = 0
    """Those that cannot run with this target, profile or configuration."""
    pruned: int = 0
    added: int = 0


class Result(Struct, kw_only=True):
    verb: str
    target: str
    base: str | None = None
    config: str | None = None
    """The file of `--config`."""
    seed: int | None = None
    steps: int = 0
    sequences: int = 0
    seconds: float = 0.0
    """Of the whole command."""
    findings: list[Finding] = field(default_factory=list)
    replayed: list[Replayed] = field(default_factory=list)
    unknown_names: list[UnknownName] = field(default_factory=list)
    rejected: list[Rejection] = field(default_factory=list)
    inconclusive: list[str] = field(default_factory=list)
    """See `doubts`."""
    notes: list[str] = field(default_factory=list)
    settings_changes: list[str] = field(default_factory=list)
    """What the change alters in its settings file."""
    has_accepted: bool = False
    """The settings file already has an `accepted` list, and YAML allows no second one."""
    is_unchanged: bool = False
    """Nothing that is built differs from the base, so nothing was run."""
    situations: dict[str, int] = field(default_factory=dict)
    """How often each `sometimes` property was reached, of those that the target can reach."""
    coverage: Coverage | None = None
    timeline: list[Sample] = field(default_factory=list)
    corpus: CorpusUse | None = None
    fixed: list[str] = field(default_factory=list)
    """Catalogued bugs that the base has, and that none of their scenarios shows on the change."""
    partly_fixed: list[PartlyFixed] = field(default_factory=list)
    stale: list[str] = field(default_factory=list)
    """The user's own entries that no longer fail."""
    differences: list[Difference] = field(default_factory=list)
    compared: int = 0
    """The steps of a search in which the change was compared with its base."""
    fails_on_difference: bool = False
    slowdowns: list[Slowdown] = field(default_factory=list)
    """They fail no run: a feature may be worth its cost."""
    comparing: tuple[str, ...] = ()
    """The flags that name the target and its base."""
    tables: dict[str, list[dict[str, str | int | float]]] = field(default_factory=dict)
    """A verb's other results, as rows under a name, such as "scopes" or "claims"."""
    diagrams: list[Diagram] = field(default_factory=list)
    lock_order: LockOrder | None = None
    audit: Audit | None = None

    @property
    def observations(self) -> list[Observation]:
        return self.audit.observations if self.audit else []

    def note(self, *notes: str) -> None:
        self.notes = list(dict.fromkeys([*self.notes, *notes]))

    def fails_on(self, finding: Finding) -> bool:
        if finding.free_running or finding.status == "accepted":
            return False
        if self.base is not None:
            return finding.status == "new"
        return finding.severity == "error" and (finding.status == "new" or self.verb in _FAIL_ON_KNOWN)

    def is_notable(self, finding: Finding) -> bool:
        """Whether reports list it by name. Old findings that fail nothing are only counted."""
        return self.fails_on(finding) or finding.status not in OLD

    def worst_first(self) -> list[Finding]:
        return sorted(worst_first(self.findings), key=lambda each: not self.fails_on(each))

    def shown_in_full(self) -> list[Finding]:
        """The findings that every report starts with: at most five, the worst first."""
        if not self.compares_versions:
            return [*filter(self._shows_details, self.worst_first())][:MOST_SHOWN_IN_FULL]
        # The table of versions covers the known bugs, and a new one needs its steps only once.
        new = [each for each in self.worst_first() if each.status == "new" and self.fails_on(each)]
        return first_of_each(new, lambda each: each.signature)[:MOST_SHOWN_IN_FULL]

    def _shows_details(self, finding: Finding) -> bool:
        if self.fails_on(finding) or finding.status == "undecided" or self.verb == "shrink":
            return True
        if self.verb != "replay":
            # A finding of --race cannot be replayed, so only this report can show its details.
            return finding.free_running and finding.status == "new"
        # Most scenarios meet an old warning in their teardown, and few are about it.
        return finding.violation.step <= len(finding.scenario.steps) or (
            finding.severity == "error" or finding.bug == finding.origin
        )

    @property
    def compares_versions(self) -> bool:
        return len({each.target for each in self.replayed}) > 1

    @property
    def verdict(self) -> Verdict:
        if any(map(self.fails_on, self.findings)) or (self.fails_on_difference and self.differences):
            return "fail"
        if any(each.severity == "error" for each in self.observations):
            return "fail"
        return "inconclusive" if self.doubts else "pass"

    @property
    def doubts(self) -> list[str]:
        """All reasons why the absence of new findings proves too little."""
        undecided = [each.signature for each in self.findings if each.status == "undecided"]
        reason = "It is undecided whether the change causes this symptom of a catalogued bug: {}"
        return [*map(reason.format, dict.fromkeys(map(str, undecided))), *self.inconclusive]
