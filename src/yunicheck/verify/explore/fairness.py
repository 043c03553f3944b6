"""Liveness on a state graph under weak fairness. It knows nothing of YuniKorn.

An obligation is broken by an endless run that never meets it, in which each kind of fair action is either
taken again and again, or impossible again and again. Other actions may happen or not, so a run may also
stay for ever in a state where no fair action changes anything.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Generic, TypeVar

import networkx as nx
from msgspec import Struct

A = TypeVar("A")
Debt = TypeVar("Debt", bound=Hashable)


class Lasso(Struct, Generic[A, Debt], frozen=True):
    obligation: Debt
    entry: int
    """The state at which the prefix ends."""
    loop: tuple[A, ...]
    """Leads back to the entry. Empty for a stuck state."""


class Obligations(Generic[A, Debt]):
    """For each obligation, the graph of the states that owe it and of the steps that leave it owed."""

    def __init__(self) -> None:
        self._graphs: dict[Debt, nx.DiGraph[int]] = defaultdict(nx.DiGraph)
        self._possible: dict[int, frozenset[str]] = {}

    def add_state(self, number: int, owed: Iterable[Debt], possible: frozenset[str]) -> None:
        """Call once all its steps are known. `possible` has the kinds of fair action that change it."""
        for obligation in owed:
            self._graphs[obligation].add_node(number)
            self._possible[number] = possible

    def add_step(self, source: int, target: int, action: A, kind: str, unmet: Iterable[Debt]) -> None:
        """`kind` is empty for an action that need never happen."""
        for obligation in unmet:
            graph = self._graphs[obligation]
            graph.add_edge(source, target)
            graph.edges[source, target].setdefault("actions", {}).setdefault(kind, action)

    def broken(self) -> list[Lasso[A, Debt]]:
        """One run for each obligation that some run breaks. States not yet added take no part."""
        found = (self._lasso(obligation, graph) for obligation, graph in self._graphs.items())
        return sorted(filter(None, found), key=lambda lasso: (bool(lasso.loop), lasso.entry))

    def _lasso(self, obligation: Debt, graph: "nx.DiGraph[int]") -> Lasso[A, Debt] | None:
        stuck = [number for number in graph if self._possible.get(number) == frozenset()]
        if stuck:
            return Lasso(obligation, min(stuck), ())
        components = [each for each in nx.strongly_connected_components(graph) if len(each) > 1]
        for component in sorted(components, key=min):
            if loop := self._fair_loop(graph.subgraph(component)):
                return Lasso(obligation, min(component), loop)
        return None

    def _fair_loop(self, component: "nx.DiGraph[int]") -> tuple[A, ...]:
        """A loop from the first state. Each fair kind of action possible there is taken in the loop, or is
        impossible somewhere in it. Empty if there is no such loop.
        """
        entry = at = min(component)
        loop: list[A] = []
        for kind in sorted(self._possible[entry]):
            taken = (edge for edge in component.edges(data=True) if kind in edge[2]["actions"])
            if edge := next(taken, None):
                loop += [*self._walk(component, at, edge[0]), edge[2]["actions"][kind]]
                at = edge[1]
            elif without := [number for number in component if kind not in self._possible[number]]:
                loop += self._walk(component, at, min(without))
                at = min(without)
            else:
                return ()
        return (*loop, *self._walk(component, at, entry))

    @staticmethod
    def _walk(component: "nx.DiGraph[int]", source: int, target: int) -> list[A]:
        path = nx.shortest_path(component, source, target)
        return [next(iter(component.edges[edge]["actions"].values())) for edge in pairwise(path)]
