"""`check` and `fuzz`: replay the catalogue and the corpus, search, then shrink and judge what was seen."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor

from msgspec.structs import replace

from ..scenario.scenario import Setup
from ..strategies.swarm import Scope
from . import coverage, evidence, tasks
from .catalogue_pass import catalogue_pass
from .corpus import Corpus
from .docket import Docket
from .hearings import Hearings
from .known import Known
from .memory import Memory
from .plan import Listener, Plan, Pulse
from .race_findings import add_free_runs
from .result import Finding, Result
from .timeline import Timeline
from .work import Harvest, Unit
from .workers import Hire, Pending, Pool, WorkersLost, local_workers

# Units are taken back in the order they were handed out, which is what makes a run repeatable. A few for each
# worker keep all busy behind a slow one.
_AHEAD = 3
_OVERTIME = 3
_CORPUS_SHARE = 0.5


def run_campaign(plan: Plan, listener: Listener, hire: Hire = local_workers) -> Result:
    """An interrupt ends it early, with all that was found."""
    return _Campaign(plan, listener).run(hire)


class _Campaign:
    def __init__(self, plan: Plan, listener: Listener) -> None:
        self._plan, self._listener = plan, listener
        self._result = Result(
            verb=plan.verb,
            target=plan.target.label,
            base=plan.base.label if plan.base else None,
            seed=plan.seed,
        )
        self._result.notes += dict.fromkeys([*plan.target.notes, *(plan.base.notes if plan.base else ())])
        self._use(Docket(plan, Known(), listener))
        with plan.target.open() as target, (plan.base or plan.target).open() as base:
            self._blocks = target.blocks()
            self._scope = Scope(target.abilities & base.abilities, plan.profile, plan.config, plan.swarm)
            if plan.config:
                target.reset(Setup(plan.config))
        self._memory = Memory(plan, self._scope)
        self._corpus = Corpus(plan.corpus, plan, self._scope, self._result) if plan.corpus else None
        self._timeline = Timeline(self._blocks, plan.target)
        self._deadline: float | None = None
        self._searched = 0
        """Steps, without the corpus's."""

    def _use(self, docket: Docket) -> None:
        self._docket = docket
        self._hearings = Hearings(self._plan, docket, self._result, self._listener)

    def run(self, hire: Hire) -> Result:
        try:
            with hire(self._plan) as pool:
                self._result.notes += pool.notes
                self._replay_catalogue()
                self._search(pool)
                self._hearings.finish(pool)
                self._shorten_differences(pool)
        except (KeyboardInterrupt, BrokenExecutor) as stop:
            self._result.inconclusive.append(_why(stop))
            self._hearings.salvage()
        finally:
            tasks.close_targets()
        self._sum_up()
        return self._result

    def _replay_catalogue(self) -> None:
        plan = self._plan
        if plan.catalogue:
            self._listener.progress("Replaying the catalogue", None, f"{len(plan.catalogue)} scenarios")
            self._use(catalogue_pass(plan, self._listener, self._result, self._memory.total.covered))

    def _search(self, pool: Pool) -> None:
        plan, corpus = self._plan, self._corpus
        self._timeline.start()
        self._deadline = None if plan.max_seconds is None else time.time() + plan.max_seconds
        if corpus:
            # A large corpus must leave time to try something new.
            until = None if plan.max_seconds is None else time.time() + plan.max_seconds * _CORPUS_SHARE
            for harvest in self._harvests(pool, lambda _: corpus.next_unit(until)):
                self._memory.plant(corpus.take(harvest))
                self._absorb(harvest, pool, "Replaying the corpus", corpus.replayed_share)
        for harvest in self._harvests(pool, self._next_unit):
            self._searched += harvest.steps
            if corpus:
                corpus.keep(harvest)
            self._absorb(harvest, pool, "Searching", self._searched / plan.steps if plan.steps else 0)

    def _harvests(self, pool: Pool, next_unit: Callable[[int], Unit | None]) -> Iterator[Harvest]:
        """`next_unit` is told how many steps are handed out."""
        ahead: deque[tuple[int, Pending[Harvest]]] = deque()
        while True:
            self._hearings.meanwhile(pool)
            if self._corpus:
                self._corpus.keep_findings(self._docket.findings.values())
            if self._hearings.stopped:
                for _, unit in ahead:
                    unit.cancel()
                return
            while (
                len(ahead) < _AHEAD * pool.width
                and (self._deadline is None or time.time() < self._deadline)
                and (work := next_unit(sum(steps for steps, _ in ahead)))
            ):
                ahead.append((work.steps, pool.submit(tasks.search, work)))
            if not ahead:
                return
            yield ahead.popleft()[1].result()

    def _next_unit(self, handed_out: int) -> Unit | None:
        plan, done, left = self._plan, self._searched, None
        if plan.steps is not None:
            # Unless the user set the size, a rare situation gets more time before bad luck fails the gate.
            overtime = (
                plan.max_steps is None
                and done >= plan.steps
                and evidence.missed(plan, self._scope, self._memory.total, done)
            )
            left = plan.steps * (_OVERTIME if overtime else 1) - done - handed_out
            if left <= 0:
                return None
        unit = self._memory.next_unit(left, self._deadline)
        return replace(unit, witnessed=self._corpus.witnessed) if self._corpus else unit

    def _absorb(self, harvest: Harvest, pool: Pool, doing: str, share: float) -> None:
        self._memory.absorb(harvest)
        for sighting in harvest.sightings.values():
            self._docket.file(sighting)
        self._timeline.note(self._memory)
        now = replace(self._timeline.now, findings=len(self._new_findings()))
        share = max(share, now.seconds / (self._plan.max_seconds or float("inf")))
        self._listener.pulse(doing, min(share, 1), Pulse(now, self._timeline.quiet_s, pool.present))

    def _new_findings(self) -> list[Finding]:
        return [finding for finding in self._docket.findings.values() if finding.status == "new"]

    def _shorten_differences(self, pool: Pool) -> None:
        plan = self._plan
        if plan.base and not self._hearings.stopped:
            outcomes = [
                pool.submit(tasks.shortest_difference, plan.target, plan.base, each, aspect)
                for aspect, each in sorted(self._memory.total.differences.items())
            ]
            self._result.differences = [found for outcome in outcomes if (found := outcome.result())]

    def _sum_up(self) -> None:
        plan, result, total = self._plan, self._result, self._memory.total
        result.steps, result.sequences = total.steps, total.sequences
        result.seconds = self._timeline.now.seconds
        result.timeline = self._timeline.samples(self._new_findings())
        result.findings = sorted(
            self._docket.findings.values(),
            key=lambda each: (
                not result.fails_on(each),
                each.status != "new",
                len(each.scenario.steps),
                each.signature,
            ),
        )
        result.inconclusive += [
            f"This was seen, but did not happen again on replay: {each}"
            for each in sorted(self._docket.unrepeatable)
        ]
        if self._corpus:
            self._corpus.keep_findings(result.findings)
            self._corpus.sum_up()
        result.coverage = coverage.measure(self._blocks, total.covered, plan.target, plan.base)
        if total.nestings:
            # Importing networkx would slow the start of every verb.
            from .races.lock_order import summarise

            result.lock_order = summarise(list(total.nestings), total.staged, result.findings)
        evidence.weigh(result, plan, self._scope, total, self._searched)
        add_free_runs(result, total.free, plan, self._docket.known)


def _why(stop: BaseException) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return "The run was interrupted."
    return str(stop) if isinstance(stop, WorkersLost) else "A worker process died."
