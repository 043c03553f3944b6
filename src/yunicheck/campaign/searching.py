"""Keeps the workers busy: with stored sequences, with the corpus, and then with new sequences."""

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from math import inf

from msgspec.structs import replace

from ..results.progress import Listener, SearchProgress
from ..results.result import Result
from ..search.batch import Batch, BatchResult
from ..search.plan import Plan
from ..search.state import SearchState
from ..strategies.swarm import Scope
from . import evidence
from .corpus.corpus import Corpus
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
# A large corpus must leave time to try something new.
_STORED_SHARE = 0.5
# About as long as a batch of search takes.
_FILES_PER_BATCH = 40
_MOST_JUDGED = 240
_SMALLER_IF_ALL_ALIKE = 3


class Searching:
    def __init__(
        self,
        plan: Plan,
        scope: Scope,
        timeline: Timeline,
        triaging: Triaging,
        result: Result,
        listener: Listener,
    ) -> None:
        self._plan, self._scope, self._triaging, self._listener = plan, scope, triaging, listener
        self.state, self._timeline = SearchState(plan, scope), timeline
        self.corpus = Corpus(plan.corpus, plan, scope, result) if plan.corpus else None
        self.steps = 0
        """Without those of stored sequences."""
        self._deadline: float | None = None
        self._screen: Screen | None = None

    def start_screen(self, pool: Pool) -> None:
        texts = self.corpus.texts if self.corpus else ()
        self._screen = Screen(self._plan, self._scope, pool, texts, compares=True)

    def search(self, pool: Pool) -> None:
        plan, began = self._plan, time.time()
        self._timeline.start()
        self._deadline = None if plan.max_seconds is None else began + plan.max_seconds
        until = None if plan.max_seconds is None else began + plan.max_seconds * _STORED_SHARE
        self._replay_stored(pool, until)
        for _, batch_result in self._batch_results(pool, self._next_batch):
            self.steps += batch_result.steps
            if self.corpus:
                self.corpus.keep(batch_result)
            self._absorb(batch_result, pool, "Searching", self.steps / plan.steps if plan.steps else 0)

    def prepare_as_a_base(self, pool: Pool) -> None:
        """Stores the digests of a tree that grows a corpus, since it is the base of the next changes."""
        plan = self._plan
        if plan.verb == "fuzz" and plan.corpus and plan.target.tree and not self._triaging.stopped:
            texts = [file.text for file in CorpusFolder(plan.corpus, plan).read()[0]]
            for share in Screen(plan, self._scope, pool, texts, compares=False).wait():
                self._listener.progress("Keeping the digests of the stored sequences", share, "")

    def _replay_stored(self, pool: Pool, until: float | None) -> None:
        plan, corpus, wanted = self._plan, self.corpus, []
        if self._screen:
            for share in self._screen.wait():
                self._listener.progress("Comparing stored sequences with the base", share, "")
            self.state.absorb(self._screen.result())
            wanted = self._screen.to_judge(self.state.goals)
            if corpus:
                corpus.narrow(set(wanted))
        elif plan.verb == "check":
            wanted = [each.text for each in ours(plan, self._scope) if each.is_first]
        in_the_corpus = set(corpus.texts if corpus else ())
        shipped = [text for text in wanted if text not in in_the_corpus]
        self._replay(pool, shipped, until, optional=len(wanted) - _MOST_JUDGED)
        if corpus:
            self._replay(pool, corpus.texts, until, corpus)

    def _replay(
        self,
        pool: Pool,
        texts: Sequence[str],
        until: float | None,
        corpus: Corpus | None = None,
        optional: int = 0,
    ) -> None:
        """The last `optional` are left out once a difference is known. Without one, a pass must rest on them all."""
        left, doing = deque(texts), "Replaying the corpus" if corpus else "Judging stored sequences"

        def next_batch(_: int) -> Batch | None:
            is_enough = not left or (len(left) <= optional and self.state.total.differences)
            if is_enough or time.time() >= (until or inf):
                return None
            files = [left.popleft() for _ in range(min(_FILES_PER_BATCH, len(left)))]
            return self.state.replay_of(files, until)

        for batch, batch_result in self._batch_results(pool, next_batch):
            left.extendleft(reversed(batch.files[len(batch_result.replays) :]))
            if corpus:
                self.state.plant(corpus.take(batch.files, batch_result.replays))
            self._absorb(batch_result, pool, doing, 1 - len(left) / len(texts))

    def _batch_results(
        self, pool: Pool, next_batch: Callable[[int], Batch | None]
    ) -> Iterator[tuple[Batch, BatchResult]]:
        """`next_batch` is told how many steps are handed out."""
        ahead: deque[tuple[Batch, Pending[BatchResult]]] = deque()
        while True:
            self._triaging.meanwhile(pool)
            if self.corpus:
                self.corpus.keep_findings(self._triaging.findings)
            if self._triaging.stopped:
                for _, task in ahead:
                    task.cancel()
                return
            while (
                len(ahead) < _AHEAD * pool.width
                and time.time() < (self._deadline or inf)
                and (batch := next_batch(sum(each.steps for each, _ in ahead)))
            ):
                ahead.append((batch, pool.submit(tasks.search, batch)))
            if not ahead:
                return
            batch, task = ahead.popleft()
            yield batch, task.result()

    def _next_batch(self, handed_out: int) -> Batch | None:
        plan, total, done, left = self._plan, self.state.total, self.steps, None
        if plan.steps is not None:
            # Unless the user set the size, a rare situation gets more time before bad luck fails the gate.
            overtime = (
                not plan.has_limit and done >= plan.steps and evidence.missed(plan, self._scope, total, done)
            )
            size = max(plan.steps, plan.gate_steps) * _OVERTIME if overtime else plan.steps
            if plan.relies_on_stored and not total.parted and plan.changed <= total.covered:
                size //= _SMALLER_IF_ALL_ALIKE
            left = size - done - handed_out
            if left <= 0:
                return None
        return self.state.next_batch(left, self._deadline)

    def _absorb(self, batch_result: BatchResult, pool: Pool, doing: str, share: float) -> None:
        self.state.absorb(batch_result)
        for raw in batch_result.raw_findings.values():
            self._triaging.file(raw)
        if self._plan.fail_fast and self._plan.fail_on_difference:
            self._triaging.shorten_differences(pool, self.state.total)
        self._timeline.note(self.state)
        now = replace(self._timeline.now, findings=len(self._triaging.new_findings))
        share = max(share, now.seconds / (self._plan.max_seconds or inf))
        progress = SearchProgress(now, self._timeline.quiet_s, pool.present)
        self._listener.batch_done(doing, min(share, 1), progress)
