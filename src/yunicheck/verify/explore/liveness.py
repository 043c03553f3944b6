"""What must happen in the end.

Fairness: the RM answers each callback and confirms each release that it is asked for, time passes, and cycles
run. It need never send anything else.
"""

from typing import Literal, NamedTuple

from ...model.gangs import is_leaving
from ...scenario import operations as ops
from ...scenario.snapshot import App
from ..world import World
from .fairness import Lasso, Obligations
from .limits import Watch
from .space import ScopeSearch

_FIRST_ANALYSIS = 1000
_FAIR: dict[type, str] = {
    ops.AnswerRm: "the RM answers",
    ops.ResumeRm: "the RM answers",
    ops.Confirm: "the RM confirms",
    ops.Advance: "time passes",
    ops.Schedule: "a cycle runs",
}


class Obligation(NamedTuple):
    kind: Literal["node registration", "application lock", "application"]
    name: str


def _owed(world: World) -> set[Obligation]:
    state = world.snapshot
    return {
        *(Obligation("node registration", name) for name, count in world.rm.unanswered.items() if count > 0),
        *(Obligation("application lock", lock.owner) for lock in state.locks),
        *(Obligation("application", name) for name, app in state.apps.items() if _work_is_gone(app)),
    }


def _work_is_gone(app: App) -> bool:
    """New and Accepted applications still wait for their first work, as a gang does after it resumes."""
    if app.state in ("New", "Accepted") or app.pending:
        return False
    return all(is_leaving(each) and not each.partner for each in app.allocations.values())


def _met(world: World) -> set[Obligation]:
    """One registration may be answered as the next is sent, so that one is always unanswered."""
    return {
        Obligation("node registration", message.node)
        for transition in world.arrival
        for message in transition.messages
        if message.kind in ("node-accepted", "node-rejected")
    }


class LivenessSearch(ScopeSearch):
    """Without symmetry: an obligation belongs to one name, and renaming would pass it to another."""

    owing = 0
    """States in which something is owed."""

    def broken(self, watch: Watch, most_states: float) -> list[Lasso[ops.Op, Obligation]]:
        """Runs that break an obligation, the simplest first.

        The graph is analysed whenever it has doubled, so that a shallow fault is reported soon.
        """
        obligations, size = Obligations[ops.Op, Obligation](), _FIRST_ANALYSIS
        while not self.complete and size <= most_states:
            while not self.complete and self.expanded < size:
                detail = f"{self.bounds.name}, {self.states:,} states"
                watch.check("Checking liveness", self.expanded, self.states, detail)
                self._add_next_state(obligations)
            if lassos := obligations.broken():
                return lassos
            size *= 2
        return []

    def _add_next_state(self, obligations: Obligations[ops.Op, Obligation]) -> None:
        source, world = self.expanded, self.state(self.expanded)
        debts = _owed(world)
        # The bound on queues may hold a confirmation back, but that does not excuse the RM.
        possible = {_FAIR[ops.Confirm]} if any(live.owed for live in world.rm.live.values()) else set()
        for op, after, number, _ in self.expand():
            if debts and number != source:
                kind = _FAIR.get(type(op), "")
                possible.add(kind)
                obligations.add_step(source, number, op, kind, (debts & _owed(after)) - _met(after))
        obligations.add_state(source, debts, frozenset(possible - {""}))
        self.owing += bool(debts)
