"""`check` and `fuzz`: replay the catalogue and the corpus, search, then shrink and judge what was seen."""

from concurrent.futures import BrokenExecutor
from contextlib import nullcontext, suppress

from msgspec.structs import replace

from ..results import coverage
from ..results.findings import first_finding
from ..results.progress import Listener
from ..results.result import INTERRUPTED, Result
from ..scenario.errors import CannotRun, ConfigRejected
from ..scenario.scenario import DEFAULT_CONFIG, Scenario, Setup
from ..search.plan import Plan
from ..strategies.swarm import Scope
from ..targets.driver.process import Killed, retry_if_killed
from ..triage.differences import of_defaults
from ..triage.fixes import note_fixes
from ..triage.known_bugs import KnownBugs
from ..triage.rule import Rule
from ..triage.slowdowns import AtSize, at_size
from . import evidence
from .catalogue_pass import Seeds, catalogue_pass
from .race_findings import add_free_runs
from .searching import Searching
from .timeline import Timeline
from .triaging import Triaging
from .workers import tasks
from .workers.pool import Pending, Pool, PoolFactory, WorkersLost, local_workers


def run_campaign(plan: Plan, listener: Listener, open_pool: PoolFactory = local_workers) -> Result:
    """An interrupt ends it early, with all that was found."""
    before = KnownBugs(plan.catalogue, plan.base) if plan.base else None
    with KnownBugs(plan.catalogue, plan.target) as known, before or nullcontext():
        return _Campaign(plan, Rule(known, before, plan.accepted), listener).run(open_pool)


class _Campaign:
    def __init__(self, plan: Plan, rule: Rule, listener: Listener) -> None:
        self._plan, self._rule, self._listener = plan, rule, listener
        self._result = result = Result(
            verb=plan.verb,
            target=plan.target.label,
            base=plan.base.label if plan.base else None,
            seed=plan.seed,
            fails_on_difference=plan.fail_on_difference,
        )
        result.note(*plan.target.notes, *(plan.base.notes if plan.base else ()))
        with plan.target.open() as target, (plan.base or plan.target).open() as base:
            self._blocks = target.blocks()
            result.differences = of_defaults(target, base)
            self._scope = Scope(target.abilities, plan.profile, plan.config, novelties=base.news.learned)
        plain = Setup(plan.config or DEFAULT_CONFIG, keep_config=bool(plan.config))
        self._setup = plan.start.setup if plan.start else plain
        if plan.base:
            plan.base.require_start("The base", self._setup)
            notes, doubts = plan.target.untested_against(plan.base)
            result.notes += [*notes, *plan.base.news.notes]
            result.inconclusive += doubts
        self._timeline = Timeline(self._blocks, plan.target)
        self._triaging = Triaging(plan, rule, result, listener)
        self._searching = Searching(plan, self._scope, self._timeline, self._triaging, result, listener)

    def run(self, open_pool: PoolFactory) -> Result:
        try:
            if self._starts():
                with open_pool(self._plan) as pool:
                    self._run_phases(pool)
        except (KeyboardInterrupt, BrokenExecutor, Killed) as stop:
            self._result.inconclusive.append(_why(stop))
            for side in filter(None, (self._rule.known, self._rule.before)):
                side.is_interrupted = True
            # A second interrupt ends even this.
            with suppress(Killed, KeyboardInterrupt):
                self._triaging.salvage()
        finally:
            tasks.close_targets()
        self._sum_up()
        return self._result

    def _run_phases(self, pool: Pool) -> None:
        plan, result, triaging = self._plan, self._result, self._triaging
        result.notes += pool.notes
        # The workers have nothing else to do while the catalogue is replayed, unless they may end the run.
        sizing = None if plan.fail_fast else self._start_comparing(pool)
        self._replay_catalogue(pool)
        if plan.fail_fast and not triaging.stopped:
            sizing = self._start_comparing(pool)
        self._searching.search(pool)
        seen = sizing.result() if sizing else AtSize()
        result.slowdowns = seen.slowdowns
        result.inconclusive += seen.doubts
        for raw in seen.crashes:
            triaging.file(replace(raw, elsewhere=bool(plan.config)))
        triaging.finish(pool)
        triaging.shorten_differences(pool, self._searching.state.total)
        self._note_fixes()
        self._searching.prepare_as_a_base(pool)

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
            finding = finding.with_answer("otherwise" if self._plan.base else None)
            self._triaging.record(self._rule.judged(finding))
            self._result.notes.append("The scheduler fails as it starts, so nothing was searched.")
        return finding is None

    def _start_comparing(self, pool: Pool) -> Pending[AtSize] | None:
        """In large clusters, and on the stored sequences."""
        plan, sizing = self._plan, None
        if plan.verb == "check" and plan.base:
            if plan.target.kind == "core":
                sizing = self._triaging.on_both(pool, at_size, plan.changed)
            self._searching.start_screen(pool)
        return sizing

    def _replay_catalogue(self, pool: Pool) -> None:
        plan, state = self._plan, self._searching.state
        if not (plan.catalogue or plan.seeds):
            return
        self._listener.progress("Replaying the catalogue", None, f"{len(plan.catalogue)} scenarios")
        seeds, goals = Seeds(plan, self._scope), frozenset() if plan.start else state.goals
        for run, ran in catalogue_pass(plan, self._triaging, self._result):
            state.total.covered.update(block for block in ran if block >= 0)
            seeds.offer(run, goals & ran)
            self._triaging.meanwhile(pool)
            if self._triaging.stopped:
                return
        if state.aiming:
            state.aiming.absorb(seeds.sightings, of_the_catalogue=True)

    def _note_fixes(self) -> None:
        if self._plan.base and not self._triaging.stopped:
            self._listener.progress("Looking for what the change fixes", None, "")
            self._result.findings = self._triaging.findings
            note_fixes(self._result, self._plan.catalogue, self._rule)
            for finding in self._result.findings:
                self._triaging.record(finding)

    def _sum_up(self) -> None:
        plan, result, total = self._plan, self._result, self._searching.state.total
        result.steps, result.sequences, result.compared = total.steps, total.sequences, total.compared
        result.timeline = self._timeline.samples(self._triaging.new_findings)
        result.findings = sorted(
            self._triaging.findings, key=lambda each: (len(each.scenario.steps), each.signature)
        )
        result.findings = result.worst_first()
        result.inconclusive += [
            f"This was seen, but did not happen again on replay: {each}"
            for each in sorted(self._triaging.unrepeatable)
        ]
        if corpus := self._searching.corpus:
            # One that an interrupt left unshrunk is among the signatures.
            corpus.keep_findings(() if self._rule.known.is_interrupted else result.findings)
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
        add_free_runs(result, total.free, plan, self._rule)


def _why(stop: BaseException) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return INTERRUPTED
    return str(stop) if isinstance(stop, WorkersLost | Killed) else "A worker process died."
