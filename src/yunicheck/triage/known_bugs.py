"""Which catalogued bugs one target has, and which of them has a finding's symptom."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..catalogue.data_races import NO_DATA_RACE, known_race
from ..catalogue.entries import Entry, Way
from ..run.patterns import read_pattern
from ..run.pause_points import aimed_elsewhere
from ..run.playing import play, try_play
from ..run.run import LacksOperation, RequirementMissed, Run
from ..run.violation import EXPECTATION, Signature, Violation
from ..scenario.errors import BadInput, ConfigRejected
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from ..targets.target import Target
from .comparison import Played
from .memory import Memory

# Enough for all the points of one step.
_AIMS = 400
_MODEL = TargetSpec()


class Shown(Struct, frozen=True):
    """A scenario of a bug that still fails on this target."""

    scenario: Scenario
    signatures: tuple[Signature, ...]
    patterns: tuple[str, ...]
    """What it stands for."""


class Bug(Struct, frozen=True):
    name: str
    jira: str | None
    title: str
    cause: str
    is_sure: bool = True
    """It alone has the finding's whole signature. Otherwise only the symptom is known to be the same."""


class KnownBugs(ExitStack):
    """A symptom is known only while a scenario that lists it fails here. Once a bug is fixed, its return is new.

    Scenarios are replayed when they are first needed, on a target of its own, unless the cache knows.
    """

    is_interrupted = False
    """After an interrupt, the reports must not wait for the cache."""

    def __init__(self, entries: Sequence[Entry] = (), spec: TargetSpec = _MODEL) -> None:
        super().__init__()
        self.entries, self.spec = entries, spec
        self._shown: dict[Path, Shown | None] = {}
        self._bugs: dict[Signature, list[Bug]] = {}

    @cached_property
    def target(self) -> Target:
        return self.enter_context(self.spec.open())

    @cached_property
    def _memory(self) -> Memory:
        memory = Memory(self.spec)
        self.callback(lambda: None if self.is_interrupted else memory.save())
        return memory

    @cached_property
    def _targets(self) -> list[Target]:
        """A shim can meet the core's bugs, whose scenarios only the core alone can run."""
        core = self.target.core_alone()
        return [self.target, self.enter_context(core)] if core else [self.target]

    def unusable(self) -> list[tuple[Entry, LacksOperation]]:
        """The user's entries that this target cannot run. An invalid one raises BadInput."""
        found = []
        for entry in self.entries:
            try:
                if not entry.built_in and not self.shown(entry, entry.ways[0]):
                    play(self.target, entry.scenario, persist=True)
            except LacksOperation as error:
                found.append((entry, error))
            except (ConfigRejected, RequirementMissed) as error:
                raise BadInput(f"{entry.path}: {error}") from error
        return found

    def note(self, entry: Entry, way: Way, run: Run | Played | None) -> bool:
        """Whether this run of its scenario shows the bug, which then needs no replay."""
        shown = _shown(entry, run, way.scenario) if self.spec.driver else None
        if shown:
            self._shown[way.path] = shown
        return shown is not None

    def shown(self, entry: Entry, way: Way) -> Shown | None:
        # The model has no known bugs: what a defect causes always counts as new.
        if entry.built_in and not self.spec.driver:
            return None
        if way.path not in self._shown:
            self._shown[way.path] = self._memory.recall(
                f"shown {entry.built_in}", way.scenario, partial(self._work_out, entry, way)
            )
        return self._shown[way.path]

    def _work_out(self, entry: Entry, way: Way) -> tuple[Shown | None, bool]:
        is_sure = True
        for target in self._targets:
            for each in _aims(target, way.scenario):
                run = try_play(target, each, persist=True)
                is_sure = is_sure and _is_sure(run)
                if shown := _shown(entry, run, each):
                    return shown, is_sure
        return None, is_sure

    def played(self, scenario: Scenario) -> Played | None:
        def work_out() -> tuple[Played | None, bool]:
            self.target.forget_coverage()
            run = try_play(self.target, scenario, persist=True)
            covered = frozenset(self.target.newly_covered())
            return Played(run.violations, run.history, covered) if run else None, _is_sure(run)

        return self._memory.recall("played", scenario, work_out)

    def has(self, name: str) -> bool:
        return any(
            self.shown(entry, way) for entry in self.entries if entry.name == name for way in entry.ways
        )

    def bug_with(self, violation: Violation, preferred: str = "") -> Bug | None:
        """The likeliest of this target's bugs that have its symptom. `preferred` names the one that was replayed."""
        signature = violation.signature
        if signature.property == NO_DATA_RACE:
            race = known_race(*violation.mismatch.where) if self.entries else None
            return Bug(race.name, race.jira, race.title, race.cause) if race else None
        bugs = self._bugs_with(signature)
        own = next((each for each in bugs if each.name == preferred), None)
        return own or next((replace(each, is_sure=each.is_sure and len(bugs) == 1) for each in bugs), None)

    def listing(self, signature: Signature) -> set[str]:
        """The names of this target's bugs that list all of it."""
        return {each.name for each in self._bugs_with(signature) if each.is_sure}

    def _bugs_with(self, signature: Signature) -> list[Bug]:
        if signature not in self._bugs:
            self._bugs[signature] = self._look_up(signature)
        return self._bugs[signature]

    def _look_up(self, signature: Signature) -> list[Bug]:
        # A user's entry stands for what it says, and ours for what it is seen to show.
        matching = self._patterns(lambda _, pattern: signature.matches(pattern), _vagueness)
        whole = [
            (entry, pattern)
            for entry, pattern, shown in matching
            if not entry.built_in
            or any(each.tag == signature.tag and each.matches(pattern) for each in shown.signatures)
        ]
        if whole:
            rank = _vagueness(whole[0][1])
            return list(dict.fromkeys(_bug(entry) for entry, pattern in whole if _vagueness(pattern) == rank))
        alike = self._patterns(partial(_has_symptom, signature), partial(_distance, signature))
        return next(([replace(_bug(entry), is_sure=False)] for entry, _, _ in alike), [])

    def _patterns(
        self, wanted: Callable[[Entry, str], bool], rank: Callable[[str], tuple[int, ...]]
    ) -> Iterator[tuple[Entry, str, Shown]]:
        """The wanted patterns that this target shows, the lowest rank first."""
        listed: list[tuple[Entry, Way, str]] = []
        for entry in self.entries:
            for way in entry.ways:
                # A user's entry need not say what it shows.
                silent = None if entry.built_in or way.scenario.shows else self.shown(entry, way)
                patterns = silent.patterns if silent else way.scenario.shows
                listed += [(entry, way, each) for each in patterns if wanted(entry, each)]
        for entry, way, pattern in sorted(listed, key=lambda each: rank(each[2])):
            if (shown := self.shown(entry, way)) and pattern in shown.patterns:
                yield entry, pattern, shown


def _bug(entry: Entry) -> Bug:
    return Bug(entry.name, entry.scenario.jira, entry.scenario.title, entry.scenario.cause)


def _vagueness(pattern: str) -> tuple[int, ...]:
    """The more of the signature a pattern spells out, the sooner it comes."""
    read = read_pattern(pattern)
    return not read.property, bool(read.wildcard), -len(pattern)


def _has_symptom(signature: Signature, entry: Entry, pattern: str) -> bool:
    """The same thing is wrong in the same direction, or the same function crashes or holds the lock."""
    read = read_pattern(pattern)
    if not entry.built_in:
        # A free run cannot tell which goroutines raced.
        return read.property == signature.property and signature.matches(read.serial)
    own = signature.property, _bare(signature.symptom()), signature.where[:1]
    return own == (read.property, _bare(read.symptom), read.where[:1])


def _bare(symptom: str) -> str:
    """Without its circumstances, which point at a cause."""
    return symptom.partition(", ")[0]


def _distance(signature: Signature, pattern: str) -> tuple[int, ...]:
    read = read_pattern(pattern)
    theirs, ours = f"{read.symptom} {read.meaning}", f"{signature.symptom()} {signature.meaning}"
    return (
        read.symptom != signature.symptom(),
        len({*read.race} ^ {*signature.race}),
        len({*theirs.split()} ^ {*ours.split()}),
    )


def _aims(target: Target, scenario: Scenario) -> Iterator[Scenario]:
    """A race is still there if any pause in its step shows it, although its own may have moved or gone."""
    yield scenario
    # A claim is about its own pause.
    if any(read_pattern(each).property != EXPECTATION for each in scenario.shows):
        yield from aimed_elsewhere(target, scenario, _AIMS)


def _is_sure(run: Run | None) -> bool:
    return not (run and any(each.signature.is_hang for each in run.violations))


def _shown(entry: Entry, run: Run | Played | None, scenario: Scenario) -> Shown | None:
    violations: list[Violation] = run.violations if run else []
    wanted = scenario.shows or tuple(
        str(each.signature) for each in violations if each.leads and not entry.built_in
    )
    seen = {
        pattern: each.signature
        for each in reversed(violations)
        for pattern in wanted
        if each.signature.matches(pattern)
    }
    return Shown(scenario, tuple(seen.values()), tuple(seen) if entry.built_in else wanted) if seen else None
