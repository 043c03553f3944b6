"""`check` and `fuzz`: replay the catalogue, search, then shrink and judge what was seen."""

import time
from collections import deque
from concurrent.futures import BrokenExecutor, Executor, Future

from msgspec.structs import replace

from ..invariants.sometimes import SITUATIONS, Situation
from ..scenario.config import read_tree
from ..scenario.scenario import Setup
from ..strategies.swarm import Scope
from . import coverage, tasks
from .catalogue_pass import catalogue_pass
from .docket import Docket
from .known import Known
from .memory import Memory
from .plan import Listener, Plan
from .result import Result
from .work import Harvest
from .workers import local_workers

# Units are taken back in the order they were handed out, which is what makes a run repeatable. A few for each
# worker keep all busy behind a slow one.
_AHEAD = 3
_OVERTIME = 3
# The generator does not know every rule of every version's validator.
_REJECTED_BY_CHANCE = 0.05


def run_campaign(plan: Plan, listener: Listener) -> Result:
    """An interrupt ends it early, with all that was found."""
    return _Campaign(plan, listener).run()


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
        self._docket = Docket(plan, Known(), listener)
        with plan.target.open() as target, (plan.base or plan.target).open() as base:
            self._blocks = target.blocks()
            self._scope = Scope(target.abilities & base.abilities, plan.profile, plan.config, plan.swarm)
            if plan.config:
                target.reset(Setup(plan.config))
        self._memory = Memory(plan, self._scope)

    def run(self) -> Result:
        result = self._result
        try:
            self._replay_catalogue()
            with local_workers(self._plan.workers) as pool:
                self._search(pool)
                self._wrap_up(pool)
        except (KeyboardInterrupt, BrokenExecutor) as stop:
            cause = (
                "The run was interrupted" if isinstance(stop, KeyboardInterrupt) else "A worker process died"
            )
            result.inconclusive.append(f"{cause}.")
            self._salvage()
        finally:
            tasks.close_targets()
        self._sum_up()
        return result

    def _replay_catalogue(self) -> None:
        plan = self._plan
        if plan.catalogue:
            self._listener.progress("Replaying the catalogue", None, f"{len(plan.catalogue)} scenarios")
            self._docket = catalogue_pass(plan, self._listener, self._result, self._memory.total.covered)

    def _stopped(self) -> bool:
        return self._plan.fail_fast and any(map(self._result.fails_on, self._docket.findings.values()))

    def _search(self, pool: Executor) -> None:
        plan = self._plan
        began = time.time()
        deadline = None if plan.max_seconds is None else began + plan.max_seconds
        ahead: deque[tuple[int, Future[Harvest]]] = deque()
        while True:
            if plan.fail_fast:
                self._hear(pool, self._docket.suspects(warnings=plan.base is not None))
            if self._stopped():
                for _, unit in ahead:
                    unit.cancel()
                return
            while len(ahead) < _AHEAD * plan.workers and (deadline is None or time.time() < deadline):
                left = self._steps_left(sum(steps for steps, _ in ahead))
                if left is not None and left <= 0:
                    break
                work = self._memory.next_unit(left, deadline)
                ahead.append((work.steps, pool.submit(tasks.search, work)))
            if not ahead:
                return
            harvest = ahead.popleft()[1].result()
            self._memory.absorb(harvest)
            for sighting in harvest.sightings.values():
                self._docket.file(sighting)
            self._result.seconds = time.time() - began
            self._tell_progress()

    def _tell_progress(self) -> None:
        plan, total, seconds = self._plan, self._memory.total, self._result.seconds
        fraction = max(
            total.steps / plan.steps if plan.steps else 0, seconds / (plan.max_seconds or float("inf"))
        )
        detail = f"{total.steps:,} steps, {total.steps / seconds:,.0f} a second, {len(total.sightings)} signatures seen"
        self._listener.progress("Searching", min(fraction, 1), detail)

    def _hear(self, pool: Executor, cases: list[tasks.Case], doing: str | None = None) -> None:
        futures = [pool.submit(tasks.settle, case) for case in cases]
        for done, (case, future) in enumerate(zip(cases, futures, strict=True)):
            if self._stopped():
                future.cancel()
                continue
            if doing:
                self._listener.progress(doing, done / len(cases), f"{done + 1} of {len(cases)}")
            self._docket.close(case, future.result())

    def _wrap_up(self, pool: Executor) -> None:
        plan = self._plan
        self._docket.reopen()
        while not self._stopped() and (cases := self._docket.suspects()):
            self._hear(pool, cases, "Shrinking")
        if self._stopped():
            self._result.notes.append(
                "Stopped at the first new finding. Whatever else was seen is not listed."
            )
            return
        self._hear(pool, self._docket.old_news(), "Shrinking what is not new")
        if plan.base:
            seen = sorted(self._memory.total.differences.items())
            futures = [
                pool.submit(tasks.shortest_difference, plan.target, plan.base, each, aspect)
                for aspect, each in seen
            ]
            self._result.differences = [found for future in futures if (found := future.result())]

    def _salvage(self) -> None:
        """Keeps what was seen but not yet shrunk. A second interrupt ends even this."""
        self._listener.progress("Saving what was found", None, "")
        try:
            for case in self._docket.suspects() + self._docket.old_news():
                self._docket.close(case, tasks.settle(replace(case, tries=0)))
        except KeyboardInterrupt:
            return

    def _sum_up(self) -> None:
        plan, result, total = self._plan, self._result, self._memory.total
        result.steps, result.sequences = total.steps, total.sequences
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
        if total.rejected_alone:
            result.inconclusive.append(
                "The change rejects queue configurations that the base accepts, so they went untested: "
                + total.rejected_alone
            )
        elif total.rejected > total.sequences * _REJECTED_BY_CHANCE:
            result.notes.append(f"The target rejected {total.rejected:,} of the generated configurations.")
        result.coverage = coverage.measure(self._blocks, total.covered, plan.target, plan.base)
        result.situations = {each.name: total.situations[each.name] for each in self._situations()}
        if result.verdict == "pass" and (missed := self._missed()):
            result.inconclusive.append(f"The search never reached: {', '.join(missed)}.")

    def _situations(self) -> list[Situation]:
        able = self._scope.abilities.operations | self._scope.abilities.features
        return [each for each in SITUATIONS if able.issuperset(each.needs)]

    def _missed(self) -> list[str]:
        plan, total = self._plan, self._memory.total
        tree = read_tree(plan.config) if plan.config else None
        # A small run is held only to having scheduled something.
        required = self._situations() if total.steps >= plan.gate_steps else self._situations()[:1]
        return [
            each.name
            for each in required
            if not total.situations[each.name] and (not tree or each.allowed(tree))
        ]

    def _steps_left(self, handed_out: int) -> int | None:
        plan, done = self._plan, self._memory.total.steps
        if plan.steps is None:
            return None
        # Unless the user set the size, a rare situation gets more time before bad luck fails the gate.
        overtime = plan.max_steps is None and done >= plan.steps and self._missed()
        return plan.steps * (_OVERTIME if overtime else 1) - done - handed_out
