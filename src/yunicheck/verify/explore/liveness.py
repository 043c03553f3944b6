"""What must happen in the end.

Fairness: the RM answers each callback and confirms each release that it is asked for, time passes, and cycles
run. It need never send anything else.
"""

from typing import Literal, NamedTuple

from ...model.gangs import is_leaving
from ...scenario import operations as ops
from ...scenario.snapshot import App
from ..world import World
from .bfs import Search
from .bounds import Bounds
from .fairness import Lasso, Obligations
from .space import ModelSpace

FAIR: dict[type, str] = {
    ops.AnswerRm: "the RM answers",
    ops.ResumeRm: "the RM answers",
    ops.Confirm: "the RM confirms",
    ops.Advance: "time passes",
    ops.Schedule: "a cycle runs",
}


class Obligation(NamedTuple):
    kind: Literal["node registration", "application lock", "application"]
    name: str


BROKEN = {
    "node registration": "never answered",
    "application lock": "never released",
    "application": "never ends",
}


def owed(world: World) -> set[Obligation]:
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


class LivenessSearch:
    """Without symmetry: an obligation belongs to one name, and renaming would pass it to another."""

    def __init__(self, bounds: Bounds, defects: frozenset[str]) -> None:
        self.bounds = bounds
        self.search = Search(ModelSpace(bounds, defects, symmetry=False))
        self.owing = 0
        """States in which something is owed."""
        self._obligations: Obligations[ops.Op, Obligation] = Obligations()

    def expand(self) -> None:
        source = self.search.expanded
        world = self.search.state(source)
        debts = owed(world)
        # The bound on queues may hold a confirmation back, but that does not excuse the RM.
        possible = {FAIR[ops.Confirm]} if any(live.owed for live in world.rm.live.values()) else set()

        def visit(before: World, op: ops.Op, after: World, number: int, is_new: bool) -> None:
            if debts and number != source:
                kind = FAIR.get(type(op), "")
                possible.add(kind)
                self._obligations.add_step(source, number, op, kind, (debts & owed(after)) - _met(after))

        self.search.expand(visit)
        self._obligations.add_state(source, debts, frozenset(possible - {""}))
        self.owing += bool(debts)

    def broken(self) -> list[Lasso[ops.Op, Obligation]]:
        """Among the states so far, the simplest run that breaks each kind of obligation."""
        lassos = self._obligations.broken()
        return list({lasso.obligation.kind: lasso for lasso in reversed(lassos)}.values())[::-1]
