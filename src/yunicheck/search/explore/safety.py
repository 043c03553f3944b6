"""Judges every transition of a scope."""

from ...invariants.judge import Judge
from ...scenario.operations import Op
from ...targets.model import ModelTarget
from ..world import World
from .bfs import Search
from .bounds import Bounds
from .space import ModelSpace


class SafetySearch:
    def __init__(self, bounds: Bounds, defects: frozenset[str], *, symmetry: bool) -> None:
        self.bounds = bounds
        self.search = Search(ModelSpace(bounds, defects, symmetry=symmetry))
        self.counterexample: list[Op] | None = None
        """The first found, which no other is shorter than."""
        self._judge = Judge(ModelTarget.abilities.features).step

    def expand(self) -> None:
        self.search.expand(self._visit)

    def _visit(self, before: World, op: Op, after: World, number: int, is_new: bool) -> None:
        for transition in after.arrival:
            if self._judge(transition) and self.counterexample is None:
                self.counterexample = [*self.search.path(self.search.expanded), op]
