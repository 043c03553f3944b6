"""Has a docket's cases shrunk and judged: a long run's as they come, and the rest at the end."""

from msgspec.structs import replace

from ..run.violation import Signature
from . import tasks
from .docket import Docket
from .plan import Listener, Plan
from .result import Finding, Result
from .workers import Pending, Pool


class Hearings:
    def __init__(self, plan: Plan, docket: Docket, result: Result, listener: Listener) -> None:
        self._plan, self._docket, self._result, self._listener = plan, docket, result, listener
        self._begun: set[Signature] = set()
        self._open: list[tuple[tasks.Case, Pending[Finding | None]]] = []

    @property
    def stopped(self) -> bool:
        return self._plan.fail_fast and any(map(self._result.fails_on, self._docket.findings.values()))

    def meanwhile(self, pool: Pool) -> None:
        """Between two units of search."""
        plan = self._plan
        if plan.fail_fast:
            self._hear(pool, self._docket.suspects(warnings=plan.base is not None))
        # Against a base it pays to wait, since all that the base shows during the run is evidence.
        elif plan.verb == "fuzz" and plan.base is None:
            for case in self._docket.suspects():
                if case.sighting.signature not in self._begun:
                    self._begun.add(case.sighting.signature)
                    self._open.append((case, pool.submit(tasks.settle, case)))
            while self._open and self._open[0][1].done():
                self._close_first()

    def _close_first(self) -> None:
        case, outcome = self._open[0]
        self._docket.close(case, outcome.result())
        del self._open[0]

    def _hear(self, pool: Pool, cases: list[tasks.Case], doing: str | None = None) -> None:
        self._open += [(case, pool.submit(tasks.settle, case)) for case in cases]
        count = len(self._open)
        for done in range(count):
            if self.stopped:
                self._open.pop()[1].cancel()
                continue
            if doing:
                self._listener.progress(doing, done / count, f"{done + 1} of {count}")
            self._close_first()

    def finish(self, pool: Pool) -> None:
        self._hear(pool, [], "Shrinking")
        self._docket.reopen()
        while not self.stopped and (cases := self._docket.suspects()):
            self._hear(pool, cases, "Shrinking")
        if self.stopped:
            self._result.notes.append(
                "Stopped at the first new finding. Whatever else was seen is not listed."
            )
        else:
            self._hear(pool, self._docket.old_news(), "Shrinking what is not new")

    def salvage(self) -> None:
        """Keeps what was seen but not yet shrunk. A second interrupt ends even this."""
        self._listener.progress("Saving what was found", None, "")
        try:
            for case in self._docket.suspects() + self._docket.old_news():
                self._docket.close(case, tasks.settle(replace(case, tries=0)))
        except KeyboardInterrupt:
            return
