"""Keeps the workers busy: with stored sequences, with the corpus, and then with new sequences."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from math import inf

from msgspec.structs import replace

from ..catalogue.stored import Stored
from ..results.progress import Listener, SearchProgress
from ..results.result import Result, Sample
from ..search.batch import Batch, BatchResult
from ..search.plan import Plan
from ..search.state import SearchState
from ..strategies.swarm import Scope
from ..triage.queue import TriageQueue
from . import evidence
from .corpus.corpus import FILES_PER_BATCH, Corpus
from .corpus.folder import CorpusFolder
from .screening.screen import Screen, ours
from .timeline import Timeline
from .triaging import Triaging
from .workers import tasks
from .workers.pool import Pending, Pool

# Batches are taken back in the order they were handed out, which is what makes a run repeatable. A few for each
# worker keep all busy behind a slow one.
_AHEAD = 3
_OVERTIME = 3
_STORED_SHARE = 0.5
_MOST_JUDGED = 240
_SMALLER_IF_ALL_ALIKE = 3


class Searching:
    def __init__(
        self,
        plan: Plan,
        scope: Scope,
        timeline: Timeline,
        queue: TriageQueue,
        triaging: Triaging,
        result: Result,
        listener: Listener,
    ) -> None:
        self._plan, self._scope, self._timeline = plan, scope, timeline
        self._queue, self._triaging, self._listener = queue, triaging, listener
        self.memory = SearchState(plan, scope)
        self.corpus = Corpus(plan.corpus, plan, scope, result) if plan.corpus else None
        self.steps = 0
        """Without those of stored sequences."""
        self._deadline: float | None = None
        self._screen: Screen | None = None

    def start_screen(self, pool: Pool) -> None:
        plan = self._plan
        assert plan.base
        stored = [*ours(plan, self._scope), *map(Stored, self.corpus.texts if self.corpus else ())]
        self._screen = Screen(plan, self._scope, plan.target, plan.base, stored)
        self._screen.start(pool)

    def search(self, pool: Pool) -> None:
        plan, corpus = self._plan, self.corpus
        self._timeline.start()
        self._deadline = None if plan.max_seconds is None else time.time() + plan.max_seconds
        # A large corpus must leave time to try something new.
        self._replay_stored(
            pool, None if plan.max_seconds is None else time.time() + plan.max_seconds * _STORED_SHARE
        )
        for batch_result in self._batch_results(pool, self._next_batch):
            self.steps += batch_result.steps
            if corpus:
                corpus.keep(batch_result)
            self._absorb(batch_result, pool, "Searching", self.steps / plan.steps if plan.steps else 0)

    def prepare_as_a_base(self, pool: Pool) -> None:
        """Stores the digests of a tree that grows a corpus, since it is the base of the next changes."""
        plan = self._plan
        if plan.verb == "fuzz" and plan.corpus and plan.target.tree and not self._triaging.stopped:
            files = [Stored(file.text) for file in CorpusFolder(plan.corpus, plan).read()[0]]
            screen = Screen(plan, self._scope, None, plan.target, ours(plan, self._scope) + files)
            for share in screen.wait(pool):
                self._listener.progress("Keeping the digests of the stored sequences", share, "")

    def samples(self) -> list[Sample]:
        return self._timeline.samples(self._queue.new_findings)

    def _replay_stored(self, pool: Pool, until: float | None) -> None:
        plan, corpus, memory = self._plan, self.corpus, self.memory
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
            left.extendleft(reversed(batch_result.unreplayed))
            self._absorb(batch_result, pool, "Judging stored sequences", 1 - len(left) / len(wanted))
        if corpus:
            for batch_result in self._batch_results(pool, lambda _: replay_of(corpus.next_files())):
                memory.plant(corpus.take(batch_result))
                self._absorb(batch_result, pool, "Replaying the corpus", corpus.replayed_share)

    def _batch_results(self, pool: Pool, next_batch: Callable[[int], Batch | None]) -> Iterator[BatchResult]:
        """`next_batch` is told how many steps are handed out."""
        ahead: deque[tuple[int, Pending[BatchResult]]] = deque()
        while True:
            self._triaging.meanwhile(pool)
            if self.corpus:
                self.corpus.keep_findings(self._queue.findings)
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
        plan, done, left = self._plan, self.steps, None
        if plan.steps is not None:
            # Unless the user set the size, a rare situation gets more time before bad luck fails the gate.
            overtime = (
                not plan.has_limit
                and done >= plan.steps
                and evidence.missed(plan, self._scope, self.memory.total, done)
            )
            size = max(plan.steps, plan.gate_steps) * _OVERTIME if overtime else plan.steps
            total = self.memory.total
            if plan.relies_on_stored and not total.parted and plan.changed <= total.covered:
                size //= _SMALLER_IF_ALL_ALIKE
            left = size - done - handed_out
            if left <= 0:
                return None
        batch = self.memory.next_batch(left, self._deadline)
        return replace(batch, witnessed=self.corpus.witnessed) if self.corpus else batch

    def _absorb(self, batch_result: BatchResult, pool: Pool, doing: str, share: float) -> None:
        self.memory.absorb(batch_result)
        for raw in batch_result.raw_findings.values():
            self._queue.file(raw)
        if self._plan.fail_fast and self._plan.fail_on_difference:
            self._triaging.shorten_differences(pool, self.memory.total)
        self._timeline.note(self.memory)
        now = replace(self._timeline.now, findings=len(self._queue.new_findings))
        share = max(share, now.seconds / (self._plan.max_seconds or inf))
        self._listener.batch_done(
            doing, min(share, 1), SearchProgress(now, self._timeline.quiet_s, pool.present)
        )
