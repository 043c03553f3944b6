"""Judges every transition of a scope."""

from ...invariants.judge import Judge
from ...scenario.operations import Op
from ...targets.model import ModelTarget
from ..world import World
from .bfs import Search
from .bounds import Bounds
from .space import ModelSpace


class _RevisitJudge(Judge):
    """For a step into a state that was judged before. It skips the properties that read only that state."""

    def __init__(self, features: frozenset[str]) -> None:
        super().__init__(features)
        # A fingerprint does not cover the applications that have ended.
        self._checks = [check for check in self._checks if check.takes == "step" or "ended" in check.reads]


class SafetySearch:
    def __init__(self, bounds: Bounds, defects: frozenset[str], *, symmetry: bool) -> None:
        self.bounds = bounds
        self.search = Search(ModelSpace(bounds, defects, symmetry=symmetry))
        self.counterexample: list[Op] | None = None
        """The first one found. No other is shorter."""
        self._judge = Judge(ModelTarget.abilities.features).step
        self._judge_revisit = _RevisitJudge(ModelTarget.abilities.features).step

    def expand(self) -> None:
        self.search.expand(self._visit)

    def _visit(self, before: World, op: Op, after: World, number: int, is_new: bool) -> None:
        judge = self._judge if is_new or len(after.arrival) > 1 else self._judge_revisit
        for transition in after.arrival:
            if judge(transition) and self.counterexample is None:
                self.counterexample = [*self.search.path(self.search.expanded), op]
