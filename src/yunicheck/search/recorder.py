"""What every search engine does with a sequence: count what it reached, and note what it broke."""

import time
from collections import Counter
from collections.abc import Callable

from msgspec.structs import replace

from ..invariants.registry import Transition
from ..invariants.situations import BY_OPERATION, SILENT_BY_OPERATION
from ..results.progress import RawFinding
from ..run.pause_points import has_pause
from ..run.playing import try_play
from ..run.run import Run
from ..run.violation import Signature, Violation
from ..scenario.errors import ConfigRejected
from ..scenario.novelties import without
from ..scenario.operations import name_of
from ..scenario.scenario import COSTLY, Scenario, Setup
from ..shrink.serializing import plainest
from ..strategies.choice import THIRD, Pick
from ..strategies.universe import Universe
from ..targets.target import Target
from ..triage.comparison import quickly_compared
from ..triage.differences import between, blamed, differences
from ..triage.outside_differences import SEEN_FROM_OUTSIDE
from ..triage.rule import faulty_steps
from .batch import PARTING, USUAL_LENGTH, Batch, BatchResult, CorpusEntry
from .features import abstract_state

# Nearly every sequence shows an old warning about a metric or an event, which may take many runs of the base.
_OLD_WARNINGS_ONE_IN = 8
# For one cause in one batch. Each costs a run in every map order.
_DIFFERENCES_TRIED = 4
_SIGHTINGS_PER_GOAL = 6


class Recorder:
    def __init__(self, batch: Batch, target: Target, base: Target | None) -> None:
        self.result = BatchResult()
        self._batch, self._target, self._base = batch, target, base
        self._tried: Counter[str] = Counter()
        self._old_warnings: set[Signature] = set()
        self._has_hung = False
        self._on_base: dict[int, int] = {}
        """The goals that the last sequence reached there, each with the number of a step."""

    def steps_left(self) -> int:
        # Each further hang would take seconds.
        if self._has_hung or (self._batch.deadline is not None and time.time() >= self._batch.deadline):
            return 0
        return max(0, self._batch.steps - self.result.steps)

    def repeat(self, attempt: Callable[[int], None]) -> None:
        """Until the batch is used up. `attempt` is told how many steps are left."""
        while left := self.steps_left():
            try:
                attempt(left)
            except ConfigRejected:
                if self._batch.scope.config:
                    raise
                # Versions differ in what they accept. Counting it keeps one that accepts nothing from spinning.
                self.result.steps += 1

    def begin(self, setup: Setup, watch: Callable[[Transition], None] | None = None) -> Run:
        """Counts a rejected configuration before passing the error on."""
        try:
            return Run(self._target, setup, watch=watch, sampling=True)
        except ConfigRejected as error:
            self.result.rejected += 1
            start = Scenario((), setup)
            # A change may well have rules for its own new settings.
            is_usual = without(start, self._batch.scope.novelties) == start
            if self._base and is_usual and try_play(self._base, start, teardown=False):
                self.result.rejected_alone = str(error)
            raise

    def watch(self, step: Transition) -> None:
        for situation in (BY_OPERATION if step.messages else SILENT_BY_OPERATION)[type(step.op)]:
            if situation.reached(step):
                self.result.situations[situation.name] += 1

    def finish(self, run: Run) -> list[int]:
        """Takes a run that is torn down. Returns the blocks that this process reached for the first time."""
        result = self.result
        result.steps += max(run.requests, 1)
        result.sequences += 1
        self._has_hung |= any(each.signature.is_hang for each in run.violations)
        covered = list(self._target.newly_covered())
        result.covered.update(covered)
        if covered:
            result.witnesses.append((run.scenario(), frozenset(covered)))
        with_teardown = Scenario(tuple(run.steps), run.setup)
        for nesting in self._target.newly_nested():
            result.nestings.setdefault(nesting, with_teardown)
        self._on_base = {}
        is_alike = self._base and self._is_alike(self._base, run)
        plain = plainest(self._target, run)
        leading = [each for each in plain.violations if each.leads]
        if not self._base:
            self._note(plain, leading)
        elif is_alike and plain is run:
            # All that the properties read was the same there.
            self._note(run, [replace(each, on_base="same") for each in leading])
            self._count_quiet(run, len(run.steps) + 1)
        else:
            self._ask_the_base(self._base, plain)
        return covered

    def entry_of(self, world: Universe, run: Run, length: int) -> CorpusEntry | None:
        """Its first steps, unless they are too few or too many to grow."""
        if not 0 < length - len(self._batch.given) <= 2 * USUAL_LENGTH:
            return None
        return CorpusEntry(world, Scenario(tuple(run.steps[:length]), run.setup), frozenset(), run.blameless)

    def sight(
        self, world: Universe, run: Run, sound_steps: int, pick: Pick, *, is_unaimed: bool = False
    ) -> dict[int, CorpusEntry]:
        """After `finish`, keeps the way to each goal that the run reached. Returns those that it kept."""
        seen, goals, steps = self.result.sightings, set(self._batch.aimed.goals), run.by_step()
        own, reached, kept = len(run.scenario().steps), dict[int, int](), {}
        for number, step in enumerate(steps):
            if ran := goals.intersection(block for each in step for block in each.ran):
                # A later step may be in a richer state.
                is_wanted = number <= own and pick(THIRD)
                reached |= {goal: number or own for goal in sorted(ran) if is_wanted or goal not in reached}
        reached |= {goal: number for goal, number in self._on_base.items() if goal in goals}
        if is_unaimed:
            seen.tried += 1
            seen.hits.update(reached.keys())
        for goal, number in reached.items():
            has_room = len(seen.entries.get(goal, ())) < _SIGHTINGS_PER_GOAL
            if has_room and (entry := self.entry_of(world, run, min(number, sound_steps))):
                state = abstract_state(steps[number][-1]) if steps[number] else number
                kept[goal] = seen.entries.setdefault(goal, {})[state] = entry
        return kept

    def _is_alike(self, base: Target, run: Run) -> bool:
        self.result.compared += run.requests
        transcripts = self._target.transcripts()
        is_new_to_the_base = any(name_of(op) in base.news.operations for op in run.steps)
        if not transcripts or is_new_to_the_base or any(each.crash for each in run.history):
            return False
        for each in transcripts:
            theirs = base.screen(each)
            ran = (goal for goal in self._batch.aimed.goals if goal < 0 and theirs.blocks >> ~goal & 1)
            self._on_base |= dict.fromkeys(ran, len(run.steps))
            if theirs.digests != each.digests:
                self.result.parted += 1
                self._on_base[PARTING] = len(run.steps)
                return False
        return True

    def _ask_the_base(self, base: Target, run: Run) -> None:
        teardown = run.before_teardown is not None
        theirs = try_play(base, run.scenario(), persist=True, sampling=run.sampling, teardown=teardown)
        goals = self._batch.aimed.goals
        asks_all = self.result.sequences % _OLD_WARNINGS_ONE_IN == 0 or any(
            block in goals for step in run.history for block in step.ran
        )
        asked = [each for each in run.violations if asks_all or each.signature not in self._old_warnings]
        answers = [quickly_compared(base, run, each, theirs) for each in asked]
        old = [each for each in answers if each.on_base == "same"]
        self._old_warnings.update(
            each.signature for each in old if each.mismatch.warning and each.signature.property in COSTLY
        )
        self._note(run, [each for each in old if each.leads])
        self._note(run, [each for each in answers if each.on_base != "same"])
        if theirs and not has_pause(run.scenario()):
            self._compare(base, run, theirs)

    def _note(self, run: Run, found: list[Violation]) -> None:
        for step in faulty_steps(found):
            self.result.note(RawFinding(step, run.scenario(step[0])))

    def _count_quiet(self, run: Run, steps: int) -> None:
        ran = (block for step in run.by_step()[:steps] for each in step for block in each.ran)
        self.result.quiet.update(filter(self._batch.changed.__contains__, ran))

    def _compare(self, base: Target, run: Run, theirs: Run) -> None:
        batch, result, found = self._batch, self.result, between(run, theirs)
        decided = [each for each in found if each.aspect not in SEEN_FROM_OUTSIDE]
        self._count_quiet(run, decided[0].step if decided else len(run.steps) + 1)
        if decided:
            self._on_base[PARTING] = decided[0].step
        causes: dict[str, str] = {}
        for each in found:
            steps = run.by_step()[each.step :: -1] if each in decided else ()
            ran = ([block for part in step for block in part.ran] for step in steps)
            cause = blamed(self._target, ran, batch.changed, batch.quiet + result.quiet) or each.kind
            is_known = cause in batch.differing or cause in result.differences
            if not is_known and self._tried[cause] < _DIFFERENCES_TRIED:
                self._tried[cause] += 1
                causes[each.kind] = cause
        for sure in differences(self._target, base, found[-1].scenario, causes) if causes else ():
            result.differ(causes[sure.kind], sure)
