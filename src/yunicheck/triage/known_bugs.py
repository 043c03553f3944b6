"""Replaying the catalogue, to learn which known bugs this target has."""

from collections.abc import Sequence
from itertools import chain

from msgspec import Struct, field
from msgspec.structs import replace

from ..catalogue.entries import Entry
from ..results.findings import findings_of
from ..results.result import Finding
from ..run.patterns import read_pattern
from ..run.pause_points import aimed_elsewhere, has_pause
from ..run.run import LacksOperation, PauseMissed, RequirementMissed, Run, play, try_play
from ..run.violation import EXPECTATION, Signature
from ..scenario.errors import BadInput, ConfigRejected
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from ..targets.target import Target

# Enough for all the points of one step.
_AIMS = 400


class KnownBugs(Struct):
    """A bug is known on a target only while its own scenario fails there. Once fixed, its return is new."""

    present: list[tuple[Entry, tuple[str, ...]]] = field(default_factory=list)
    """The entries that fail, each with the signatures that it stands for."""
    absent: list[Entry] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    """All that the entries show, whether they are about it or not."""
    skipped: list[tuple[Entry, str]] = field(default_factory=list)
    """Each with the reason."""
    missed: list[str] = field(default_factory=list)
    """The user's entries whose pause no longer fires."""
    steps: int = 0

    def entry_for(self, signature: Signature) -> Entry | None:
        matching = [
            (entry, each) for entry, shows in self.present for each in shows if signature.matches(each)
        ]
        # The more of the signature an entry spells out, the better it knows.
        return min(matching, key=lambda each: _vagueness(each[1]))[0] if matching else None


def _vagueness(pattern: str) -> tuple[bool, bool, int]:
    return pattern.startswith("*"), "*" in pattern, -len(pattern)


def _shows(run: Run | None, patterns: Sequence[str]) -> bool:
    violations = run.violations if run else ()
    return any(violation.signature.matches(each) for violation in violations for each in patterns)


def _aimed(entry: Entry, target: Target) -> Scenario:
    """A race is still there if any pause in its step shows it, although its own may have moved or gone."""
    scenario = entry.scenario
    # A claim is about its own pause.
    if not has_pause(scenario) or all(read_pattern(each).property == EXPECTATION for each in scenario.shows):
        return scenario
    tries = chain([scenario], aimed_elsewhere(target, scenario, _AIMS))
    return next(
        (each for each in tries if _shows(try_play(target, each, persist=True), each.shows)), scenario
    )


def replay_catalogue(
    entries: Sequence[Entry], target: Target, spec: TargetSpec, covered: set[int], *, strict: bool = True
) -> KnownBugs:
    """Adds the blocks that it reaches to `covered`. If `strict`, a user's invalid entry raises BadInput."""
    known = KnownBugs()
    for entry in entries:
        try:
            scenario = _aimed(entry, target)
            run = play(target, scenario, persist=True, record=True)
        except (ConfigRejected, RequirementMissed, LacksOperation) as error:
            # Ours are written for every version, and an old one may lack a setting or an operation.
            if entry.built_in or not strict:
                continue
            if not isinstance(error, LacksOperation):
                raise BadInput(f"{entry.path}: {error}") from error
            if isinstance(error, PauseMissed):
                known.missed.append(f"{entry.path}: {error}")
            else:
                known.skipped.append((entry, str(error)))
            continue
        covered.update(target.newly_covered())
        known.steps += run.requests
        found = [replace(each, origin=entry.name) for each in findings_of(run, scenario, spec)]
        known.findings += found
        # A user's entry need not say what it shows.
        shows = entry.scenario.shows or (
            () if entry.built_in else tuple(str(each.signature) for each in found)
        )
        if not _shows(run, shows):
            known.absent.append(entry)
        # The model has no known bugs: what a defect causes always counts as new.
        elif spec.driver or not entry.built_in:
            known.present.append((entry, shows))
    # A shim can meet the core's bugs, whose scenarios only the core alone can run.
    if core := target.core_alone():
        with core:
            behind = replay_catalogue(entries, core, spec, set(), strict=False).present
        known.present += behind
        known.skipped = [each for each in known.skipped if all(each[0] is not entry for entry, _ in behind)]
        known.absent = [entry for entry in known.absent if all(entry is not each for each, _ in behind)]
    return known
