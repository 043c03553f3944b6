"""`check` and `fuzz`: replay the catalogue and the corpus, search, then shrink and judge what was seen."""

from concurrent.futures import BrokenExecutor
from contextlib import nullcontext, suppress

from msgspec.structs import replace

from ..results import coverage
from ..results.findings import first_finding
from ..results.progress import Listener
from ..results.result import INTERRUPTED, STATUSES, Result
from ..run.violation import OnBase
from ..scenario.errors import CannotRun, ConfigRejected
from ..scenario.scenario import DEFAULT_CONFIG, Scenario, Setup
from ..search.plan import Plan
from ..strategies.swarm import Scope
from ..targets.driver.process import Killed, retry_if_killed
from ..targets.target import News
from ..triage.differences import of_defaults
from ..triage.fixes import note_fixes
from ..triage.known_bugs import KnownBugs
from ..triage.queue import TriageQueue
from ..triage.rule import Rule
from ..triage.slowdowns import AtSize
from . import evidence
from .catalogue_pass import catalogue_pass
from .race_findings import add_free_runs
from .searching import Searching
from .seeds import Seeds
from .timeline import Timeline
from .triaging import Triaging
from .workers import tasks
from .workers.pool import Pending, Pool, PoolFactory, WorkersLost, local_workers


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
            self._scope = Scope(target.abilities, plan.profile, plan.config, novelties=news.learned)
        plain = Setup(plan.config or DEFAULT_CONFIG, keep_config=bool(plan.config))
        self._setup = plan.start.setup if plan.start else plain
        if plan.base:
            plan.base.require_start("The base", self._setup)
            notes, doubts = plan.target.untested_against(plan.base)
            self._result.notes += [*notes, *news.notes]
            self._result.inconclusive += doubts
        timeline = Timeline(self._blocks, plan.target)
        self._searching = Searching(
            plan, self._scope, timeline, self._queue, self._triaging, self._result, listener
        )
        self._memory = self._searching.memory

    def run(self, open_pool: PoolFactory) -> Result:
        with self._known, self._before or nullcontext():
            return self._run(open_pool)

    def _run(self, open_pool: PoolFactory) -> Result:
        try:
            if self._starts():
                with open_pool(self._plan) as pool:
                    self._result.notes += pool.notes
                    # The workers have nothing else to do while the catalogue is replayed, unless they may end the run.
                    work = None if self._plan.fail_fast else self._start_workers_early(pool)
                    self._replay_catalogue(pool)
                    if self._plan.fail_fast and not self._triaging.stopped:
                        work = self._start_workers_early(pool)
                    self._searching.search(pool)
                    self._take(work.result() if work else AtSize())
                    self._triaging.finish(pool)
                    self._triaging.shorten_differences(pool, self._memory.total)
                    self._note_fixes()
                    self._searching.prepare_as_a_base(pool)
        except (KeyboardInterrupt, BrokenExecutor, Killed) as stop:
            self._result.inconclusive.append(_why(stop))
            for side in filter(None, (self._known, self._before)):
                side.is_interrupted = True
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

    def _start_workers_early(self, pool: Pool) -> Pending[AtSize] | None:
        plan, work = self._plan, None
        if plan.verb == "check" and plan.base:
            if plan.target.kind == "core":
                work = pool.submit(tasks.compare_work, plan.target, plan.base, plan.changed)
            self._searching.start_screen(pool)
        return work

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
            self._triaging.meanwhile(pool)
            if self._triaging.stopped:
                return
        if aiming:
            aiming.absorb(seeds.sightings, of_the_catalogue=True)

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
        result.timeline = self._searching.samples()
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
        if corpus := self._searching.corpus:
            # One that an interrupt left unshrunk is among the signatures.
            corpus.keep_findings(() if self._known.is_interrupted else result.findings)
            corpus.sum_up()
        if total.covered:
            result.coverage = coverage.measure(self._blocks, total.covered, plan.target, plan.base)
        if total.nestings:
            # Importing networkx would slow the start of every verb.
            from ..search.races.lock_order import summarise

            result.lock_order = summarise(list(total.nestings), total.staged, result.findings)
        if plan.aim:
            count = plan.aim.functions
            result.notes.append(f"The search was aimed at {count} changed function{'s' * (count != 1)}.")
        evidence.weigh(result, plan, self._scope, total, self._searching.steps)
        add_free_runs(result, total.free, plan, self._queue.rule)


def _why(stop: BaseException) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return INTERRUPTED
    return str(stop) if isinstance(stop, WorkersLost | Killed) else "A worker process died."
