"""`check` and `fuzz`: replay the catalogue and the corpus, search, then shrink and judge what was seen."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import nullcontext, suppress
from math import inf

from msgspec.structs import replace

from ..catalogue.stored import Stored
from ..results import coverage
from ..results.findings import first_finding
from ..results.progress import Listener, SearchProgress
from ..results.result import INTERRUPTED, STATUSES, Finding, Result
from ..run.violation import OnBase
from ..scenario.errors import CannotRun, ConfigRejected
from ..scenario.scenario import DEFAULT_CONFIG, Scenario, Setup
from ..search.batch import Batch, BatchResult
from ..search.plan import Plan
from ..search.state import SearchState
from ..strategies.swarm import Scope
from ..targets.driver.process import Killed, retry_if_killed
from ..targets.target import News
from ..triage.differences import of_defaults, one_for_each_cause
from ..triage.fixes import note_fixes
from ..triage.known_bugs import KnownBugs
from ..triage.outside_differences import SEEN_FROM_OUTSIDE
from ..triage.queue import TriageQueue
from ..triage.rule import Rule
from ..triage.slowdowns import AtSize
from . import evidence
from .catalogue_pass import catalogue_pass
from .corpus.corpus import FILES_PER_BATCH, Corpus
from .corpus.folder import CorpusFolder
from .race_findings import add_free_runs
from .screening.screen import Screen, ours
from .seeds import Seeds
from .timeline import Timeline
from .triaging import Triaging
from .workers import tasks
from .workers.pool import Pending, Pool, PoolFactory, WorkersLost, local_workers

# Batches are taken back in the order they were handed out, which is what makes a run repeatable. A few for each
# worker keep all busy behind a slow one.
_AHEAD = 3
_OVERTIME = 3
_STORED_SHARE = 0.5
_MOST_JUDGED = 240
_WHERE_NOTHING_PARTS = 3
_MOST_DIFFERENCES = 32


def run_campaign(plan: Plan, listener: Listener, open_pool: PoolFactory = local_workers) -> Result:
    """An interrupt ends it early, with all that was found."""
    return _Campaign(plan, listener).run(open_pool)


class _Campaign:
    def __init__(self, plan: Plan, listener: Listener) -> None:
        self._plan, self._listener = plan, listener
        self._result = Result(
            verb=plan.verb,
            target=plan.target.label,
            base=plan.base.label if plan.base else None,
            seed=plan.seed,
            fails_on_difference=plan.fail_on_difference,
        )
        self._result.notes += dict.fromkeys([*plan.target.notes, *(plan.base.notes if plan.base else ())])
        self._known = KnownBugs(plan.catalogue, plan.target)
        self._before = KnownBugs(plan.catalogue, plan.base) if plan.base else None
        self._queue = TriageQueue(Rule(self._known, self._before, plan.accepted), listener)
        self._triaging = Triaging(plan, self._queue, self._result, listener)
        with plan.target.open() as target, (plan.base or plan.target).open() as base:
            self._blocks = target.blocks()
            self._result.differences = of_defaults(target, base)
            news = plan.base.news if plan.base else News()
            self._scope = Scope(target.abilities, plan.profile, plan.config, plan.swarm, news.learned)
        plain = Setup(plan.config or DEFAULT_CONFIG, keep_config=bool(plan.config))
        self._setup = plan.start.setup if plan.start else plain
        if plan.base:
            plan.base.require_start("The base", self._setup)
            notes, doubts = plan.target.untested_against(plan.base)
            self._result.notes += [*notes, *news.notes]
            self._result.inconclusive += doubts
        self._memory = SearchState(plan, self._scope)
        self._corpus = Corpus(plan.corpus, plan, self._scope, self._result) if plan.corpus else None
        self._timeline = Timeline(self._blocks, plan.target)
        self._deadline: float | None = None
        self._searched = 0
        """Steps, without those of stored sequences."""
        self._changed = plan.aim.changed if plan.aim else frozenset()
        self._screen: Screen | None = None

    def run(self, open_pool: PoolFactory) -> Result:
        with self._known, self._before or nullcontext():
            return self._run(open_pool)

    def _run(self, open_pool: PoolFactory) -> Result:
        try:
            if self._starts():
                with open_pool(self._plan) as pool:
                    self._result.notes += pool.notes
                    # The workers have nothing else to do while the catalogue is replayed, unless they may end the run.
                    work = None if self._plan.fail_fast else self._start_beside(pool)
                    self._replay_catalogue(pool)
                    if self._plan.fail_fast and not self._triaging.stopped:
                        work = self._start_beside(pool)
                    self._search(pool)
                    self._take(work.result() if work else AtSize())
                    self._triaging.finish(pool)
                    self._shorten_differences(pool)
                    self._note_fixes()
                    self._prepare_as_a_base(pool)
        except (KeyboardInterrupt, BrokenExecutor, Killed) as stop:
            self._result.inconclusive.append(_why(stop))
            for side in filter(None, (self._known, self._before)):
                side.is_in_a_hurry = True
            # A second interrupt ends even this.
            with suppress(Killed, KeyboardInterrupt):
                self._triaging.salvage()
        finally:
            tasks.close_targets()
        self._sum_up()
        return self._result

    def _starts(self) -> bool:
        """If it does not, that is the one finding. Every sequence would only show it again."""
        target = self._plan.target
        try:
            finding = retry_if_killed(first_finding, target, Scenario((), self._setup))
        except ConfigRejected as error:
            if self._plan.config:
                raise
            raise CannotRun(f"{target.label} rejects even the default configuration: {error}") from error
        if finding:
            on_base: OnBase | None = "otherwise" if self._before else None
            self._queue.record(
                self._queue.rule.judged(
                    replace(finding, violation=replace(finding.violation, on_base=on_base))
                )
            )
            self._result.notes.append("The scheduler fails as it starts, so nothing was searched.")
        return finding is None

    def _start_beside(self, pool: Pool) -> Pending[AtSize] | None:
        plan, work = self._plan, None
        if plan.verb == "check" and plan.base:
            if plan.target.kind == "core":
                work = pool.submit(tasks.compare_work, plan.target, plan.base, self._changed)
            self._screen = Screen(plan, self._scope, plan.target, plan.base, self._stored())
            self._screen.start(pool)
        return work

    def _stored(self) -> list[Stored]:
        return [*ours(self._plan, self._scope), *map(Stored, self._corpus.texts if self._corpus else ())]

    def _prepare_as_a_base(self, pool: Pool) -> None:
        """The tree that grows a corpus is the one that the next changes start from."""
        plan = self._plan
        if plan.verb == "fuzz" and plan.corpus and plan.target.tree and not self._triaging.stopped:
            files = [Stored(file.text) for file in CorpusFolder(plan.corpus, plan).read()[0]]
            for share in Screen(plan, self._scope, None, plan.target, ours(plan, self._scope) + files).wait(
                pool
            ):
                self._listener.progress("Keeping the digests of the stored sequences", share, "")

    def _take(self, seen: AtSize) -> None:
        self._result.slowdowns = seen.slowdowns
        self._result.inconclusive += seen.doubts
        for raw in seen.crashes:
            self._queue.file(replace(raw, elsewhere=bool(self._plan.config)))

    def _replay_catalogue(self, pool: Pool) -> None:
        plan, aiming = self._plan, self._memory.aiming
        if not (plan.catalogue or plan.seeds):
            return
        self._listener.progress("Replaying the catalogue", None, f"{len(plan.catalogue)} scenarios")
        seeds = Seeds(plan, self._scope, aiming.goals if aiming else frozenset())
        for run, covered, on_base in catalogue_pass(plan, self._queue, self._result):
            self._memory.total.covered.update(covered)
            seeds.offer(run, covered, on_base)
            if plan.fail_fast:
                self._triaging.meanwhile(pool)
                if self._triaging.stopped:
                    return
        if aiming:
            aiming.absorb(seeds.sightings, of_the_catalogue=True)

    def _search(self, pool: Pool) -> None:
        plan, corpus = self._plan, self._corpus
        self._timeline.start()
        self._deadline = None if plan.max_seconds is None else time.time() + plan.max_seconds
        # A large corpus must leave time to try something new.
        self._replay_stored(
            pool, None if plan.max_seconds is None else time.time() + plan.max_seconds * _STORED_SHARE
        )
        for batch_result in self._batch_results(pool, self._next_batch):
            self._searched += batch_result.steps
            if corpus:
                corpus.keep(batch_result)
            self._absorb(batch_result, pool, "Searching", self._searched / plan.steps if plan.steps else 0)

    def _replay_stored(self, pool: Pool, until: float | None) -> None:
        plan, corpus, memory = self._plan, self._corpus, self._memory
        if self._screen:
            for share in self._screen.wait(pool):
                self._listener.progress("Comparing stored sequences with the base", share, "")
            memory.absorb(self._screen.result())
            wanted = self._screen.to_judge(memory.aiming.goals if memory.aiming else frozenset())
        else:
            wanted = (
                [each.text for each in ours(plan, self._scope) if each.is_first]
                if plan.verb == "check"
                else []
            )
        if corpus and self._screen:
            corpus.narrow(set(wanted))
        files = set(corpus.texts if corpus else ())
        left = deque(text for text in wanted if text not in files)

        def replay_of(files: list[str]) -> Batch | None:
            return memory.replay_of(files, until) if files and time.time() < (until or inf) else None

        def next_shipped(_: int) -> Batch | None:
            # With no difference so far, a pass must not rest on those that were left out.
            is_enough = len(wanted) - len(left) >= _MOST_JUDGED and memory.total.differences
            return (
                None
                if is_enough
                else replay_of([left.popleft() for _ in range(min(FILES_PER_BATCH, len(left)))])
            )

        for batch_result in self._batch_results(pool, next_shipped):
            self._absorb(batch_result, pool, "Judging stored sequences", 1 - len(left) / len(wanted))
        for batch_result in (
            self._batch_results(pool, lambda _: replay_of(corpus.next_files())) if corpus else ()
        ):
            assert corpus
            memory.plant(corpus.take(batch_result))
            self._absorb(batch_result, pool, "Replaying the corpus", corpus.replayed_share)

    def _batch_results(self, pool: Pool, next_batch: Callable[[int], Batch | None]) -> Iterator[BatchResult]:
        """`next_batch` is told how many steps are handed out."""
        ahead: deque[tuple[int, Pending[BatchResult]]] = deque()
        while True:
            self._triaging.meanwhile(pool)
            if self._corpus:
                self._corpus.keep_findings(self._queue.findings)
            if self._triaging.stopped:
                for _, batch in ahead:
                    batch.cancel()
                return
            while (
                len(ahead) < _AHEAD * pool.width
                and (self._deadline is None or time.time() < self._deadline)
                and (work := next_batch(sum(steps for steps, _ in ahead)))
            ):
                ahead.append((work.steps, pool.submit(tasks.search, work)))
            if not ahead:
                return
            yield ahead.popleft()[1].result()

    def _next_batch(self, handed_out: int) -> Batch | None:
        plan, done, left = self._plan, self._searched, None
        if plan.steps is not None:
            # Unless the user set the size, a rare situation gets more time before bad luck fails the gate.
            overtime = (
                not plan.has_limit
                and done >= plan.steps
                and evidence.missed(plan, self._scope, self._memory.total, done)
            )
            size = max(plan.steps, plan.gate_steps) * _OVERTIME if overtime else plan.steps
            total = self._memory.total
            if plan.rests_on_the_screen and not total.parted and self._changed <= total.covered:
                size //= _WHERE_NOTHING_PARTS
            left = size - done - handed_out
            if left <= 0:
                return None
        batch = self._memory.next_batch(left, self._deadline)
        return replace(batch, witnessed=self._corpus.witnessed) if self._corpus else batch

    def _absorb(self, batch_result: BatchResult, pool: Pool, doing: str, share: float) -> None:
        self._memory.absorb(batch_result)
        for raw in batch_result.raw_findings.values():
            self._queue.file(raw)
        if self._plan.fail_fast and self._plan.fail_on_difference:
            self._shorten_differences(pool)
        self._timeline.note(self._memory)
        now = replace(self._timeline.now, findings=len(self._new_findings()))
        share = max(share, now.seconds / (self._plan.max_seconds or float("inf")))
        self._listener.batch_done(
            doing, min(share, 1), SearchProgress(now, self._timeline.quiet_s, pool.present)
        )

    def _new_findings(self) -> list[Finding]:
        return [finding for finding in self._queue.findings if finding.status == "new"]

    def _shorten_differences(self, pool: Pool) -> None:
        plan = self._plan
        if plan.base and not self._triaging.stopped:
            total = self._memory.total
            seen = sorted(total.differences.values(), key=lambda each: each.aspect in SEEN_FROM_OUTSIDE)
            outcomes = [
                pool.submit(
                    tasks.shortest_difference, plan.target, plan.base, each, self._changed, total.quiet
                )
                for each in seen[: 1 if plan.fail_fast and plan.fail_on_difference else _MOST_DIFFERENCES]
            ]
            found = filter(None, (outcome.result() for outcome in outcomes))
            self._result.differences = one_for_each_cause([*self._result.differences, *found])

    def _note_fixes(self) -> None:
        if self._before and not self._triaging.stopped:
            self._listener.progress("Looking for what the change fixes", None, "")
            self._result.findings = self._queue.findings
            note_fixes(self._result, self._plan.catalogue, self._queue.rule)
            for finding in self._result.findings:
                self._queue.record(finding)

    def _sum_up(self) -> None:
        plan, result, total = self._plan, self._result, self._memory.total
        result.steps, result.sequences, result.compared = total.steps, total.sequences, total.compared
        result.timeline = self._timeline.samples(self._new_findings())
        result.findings = sorted(
            self._queue.findings,
            key=lambda each: (
                not result.fails_on(each),
                STATUSES.index(each.status),
                each.elsewhere,
                each.status == "new" and each.severity != "error",
                len(each.scenario.steps),
                each.signature,
            ),
        )
        result.inconclusive += [
            f"This was seen, but did not happen again on replay: {each}"
            for each in sorted(self._queue.unrepeatable)
        ]
        if self._corpus:
            # One that an interrupt left unshrunk is among the signatures.
            self._corpus.keep_findings(() if self._known.is_in_a_hurry else result.findings)
            self._corpus.sum_up()
        if total.covered:
            result.coverage = coverage.measure(self._blocks, total.covered, plan.target, plan.base)
        if total.nestings:
            # Importing networkx would slow the start of every verb.
            from ..search.races.lock_order import summarise

            result.lock_order = summarise(list(total.nestings), total.staged, result.findings)
        if plan.aim:
            count = plan.aim.functions
            result.notes.append(f"The search was aimed at {count} changed function{'s' * (count != 1)}.")
        evidence.weigh(result, plan, self._scope, total, self._searched)
        add_free_runs(result, total.free, plan, self._queue.rule)


def _why(stop: BaseException) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return INTERRUPTED
    return str(stop) if isinstance(stop, WorkersLost | Killed) else "A worker process died."
