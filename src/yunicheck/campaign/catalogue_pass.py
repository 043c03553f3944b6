"""The first phase of a search: the catalogue's scenarios on the target, and on its base."""

from collections.abc import Iterator
from itertools import takewhile
from random import Random

from msgspec.structs import replace

from ..catalogue.entries import Entry, Way
from ..results.findings import findings_of
from ..results.progress import RawFinding
from ..results.result import OLD, Finding, Result
from ..run.playing import try_play
from ..run.run import PauseMissed, Run
from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..search.batch import CorpusEntry, Sightings
from ..search.plan import Plan
from ..shrink.serializing import plainest
from ..strategies.choice import at_random
from ..strategies.inference import universe_of
from ..strategies.swarm import Scope
from ..triage.comparison import quickly_compared
from ..triage.known_bugs import KnownBugs
from ..triage.rule import Rule, faulty_steps
from .corpus.file_replay import why_unfit
from .triaging import Triaging


def catalogue_pass(plan: Plan, triaging: Triaging, result: Result) -> Iterator[tuple[Run, frozenset[int]]]:
    """Fills in `triaging` and `result`. Gives each run, and its blocks on both sides, numbered as goals are."""
    rule = triaging.rule
    known, before = rule.known, rule.before
    _note_own_entries(known, result)
    found: list[Finding] = []
    for entry, way in _ways(plan, rule):
        known.target.forget_coverage()
        origin = entry.name if entry and way.path == entry.path else ""
        scenario = way.scenario
        run = try_play(known.target, scenario, persist=True, record=bool(origin))
        covered = frozenset(known.target.newly_covered())
        if entry:
            known.note(entry, way, run)
        # A race may need another pause on this target.
        shown = known.shown(entry, way) if entry and origin else None
        if shown and shown.scenario != scenario:
            scenario = shown.scenario
            run = try_play(known.target, scenario, persist=True, record=True)
        if run is None:
            continue
        theirs = before.played(scenario) if before and (run.violations or plan.aim) else None
        if before and entry:
            before.note(entry, way, theirs if scenario is way.scenario else None)
        if before:
            run.violations = [quickly_compared(before.target, run, each, theirs) for each in run.violations]
        _file(run, triaging, elsewhere=bool(plan.config))
        if origin:
            mine = (replace(each, origin=origin) for each in findings_of(run, scenario, known.spec))
            found += [rule.judged(each) for each in mine if not before or each.violation.on_base == "same"]
        yield run, covered | {~block for block in (theirs.covered if theirs else ())}
    # A bug's own scenario comes first, so that it is the one that reports it.
    found.sort(key=lambda each: each.bug != each.origin)
    for finding in found if plan.verb == "check" and not plan.config else ():
        if finding.status in OLD:
            triaging.record(finding)


def _note_own_entries(known: KnownBugs, result: Result) -> None:
    unusable = known.unusable()
    for entry, error in unusable:
        if isinstance(error, PauseMissed):
            result.inconclusive.append(f"{entry.path}: {error}")
        else:
            result.notes.append(f"Skipped {entry.path}: {error}")
    skipped = {entry.name for entry, _ in unusable}
    own = [entry for entry in known.entries if not entry.built_in and entry.name not in skipped]
    result.stale = [str(entry.path) for entry in own if not known.shown(entry, entry.ways[0])]


def _ways(plan: Plan, rule: Rule) -> list[tuple[Entry | None, Way]]:
    ways: list[tuple[Entry | None, Way]] = [(None, way) for way in plan.seeds]
    # The catalogue's queues are not the user's, so with --config they count only for what a change breaks.
    if plan.config and not plan.base:
        return ways
    ways += [
        # Against a base, every way in which a bug has shown is worth a try, since any of them may be back.
        (entry, way)
        for entry in plan.catalogue
        for way in (entry.ways if plan.base else entry.ways[:1])
    ]
    if plan.fail_fast and (aim := plan.aim) and (before := rule.before):
        ways.sort(key=lambda each: -_runs(before, each[1], aim.replaced))
    return ways


def _runs(before: KnownBugs, way: Way, blocks: frozenset[int]) -> int:
    played = before.played(way.scenario)
    return len(played.covered & blocks) if played else 0


def _file(run: Run, triaging: Triaging, *, elsewhere: bool) -> None:
    """What may be new."""
    rule = triaging.rule
    own = [each for each in run.violations if not each.follows and (each.leads or rule.before)]
    suspects = [each for each in own if rule.status(each) not in OLD]
    # The race may have nothing to do with it.
    if not rule.before and any(each.signature.race for each in suspects):
        run = plainest(rule.known.target, run)
        suspects = [each for each in run.violations if each.leads and rule.status(each) not in OLD]
    for step in faulty_steps(suspects):
        triaging.file(RawFinding(step, run.scenario(step[0]), elsewhere))


class Seeds:
    """The scenarios that run the change. They reach deep situations at once, so the search grows them."""

    def __init__(self, plan: Plan, scope: Scope) -> None:
        self.sightings, self._scope, self._pick = Sightings(), scope, at_random(Random(plan.seed))

    def offer(self, run: Run, reached: frozenset[int]) -> None:
        self.sightings.tried += 1
        self.sightings.hits.update(reached)
        scenario = _sound_part(run)
        # Added steps could fill a shortened channel by accident.
        can_grow = scenario.steps and not run.setup.channel_capacity
        if reached and can_grow and not why_unfit(scenario, self._scope):
            entry = CorpusEntry(universe_of(scenario, self._scope, self._pick), scenario, frozenset())
            for goal in reached:
                self.sightings.entries.setdefault(goal, {})[self.sightings.tried] = entry


def _sound_part(run: Run) -> Scenario:
    """Up to its bug or its race, and without its claims."""
    steps = run.scenario().steps
    end = min((each.step - 1 for each in run.violations if not each.mismatch.contained), default=len(steps))
    calm = takewhile(lambda op: not isinstance(op, ops.Pause), steps[: max(end, 0)])
    kept = tuple(op for op in calm if not isinstance(op, ops.Expect))
    return Scenario(kept, replace(run.setup, inspect=()))
