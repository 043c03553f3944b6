"""The order in which the core and the shim take their locks, and what in it might deadlock.

A lock's kind is the type whose method takes it. That can only raise a suspicion: two goroutines that take two
kinds in opposite orders may never meet on the same objects. A deadlock is a finding only once it is staged.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from random import Random

import networkx as nx

from ...results.lock_order import LockEdge, LockOrder, Suspicion
from ...results.result import Finding
from ...scenario.scenario import Scenario
from ...scenario.snapshot import Wait
from ...targets.target import Nesting
from ..batch import Suspect

_SUSPECTS_PER_BATCH = 2
_PACKAGES = ("scheduler", "objects", "placement", "ugm")
_TYPES = ("Queue", "Application", "Allocation", "Node", "PartitionContext", "ClusterContext")


def _kind(function: str) -> str:
    """A function that is no method, such as NewRecoveryQueue, locks the type that it is named for, if any."""
    owner, _, name = function.partition(".")
    return next(filter(name.endswith, _TYPES), name) if owner in _PACKAGES else owner


def _kinds(nesting: Nesting) -> tuple[str, str]:
    return _kind(nesting.outer), _kind(nesting.inner)


def _graph(nestings: Iterable[Nesting]) -> "nx.DiGraph[str]":
    graph: nx.DiGraph[str] = nx.DiGraph()
    for nesting in sorted(nestings):
        if not graph.has_edge(*_kinds(nesting)):
            graph.add_edge(*_kinds(nesting), nestings=[], places=0)
        edge = graph.edges[_kinds(nesting)]
        edge["nestings"].append(nesting)
        edge["places"] += 1
    return graph


def suspicious(nestings: Iterable[Nesting]) -> dict[str, list[list[Nesting]]]:
    """By name: each cycle with the nestings of each of its edges, and each lock that is taken while held."""
    found: dict[str, list[list[Nesting]]] = {}
    for nesting in sorted(each for each in nestings if each.same_lock):
        # A writer that comes between two read locks waits for the first, and blocks the second.
        how = "locked" if nesting.outer_writes or nesting.inner_writes else "read-locked"
        found.setdefault(f"{_kinds(nesting)[1]} {how} twice", [[]])[0].append(nesting)
    graph = _graph(each for each in nestings if not each.same_lock)
    in_a_cycle = [(outer, inner) for outer, inner in graph.edges if nx.has_path(graph, inner, outer)]
    # Every other cycle goes through the edges of these.
    cycles = {_from_least(nx.shortest_path(graph, inner, outer)) for outer, inner in in_a_cycle}
    for cycle in sorted(cycles):
        closed = (*cycle, cycle[0])
        found[" > ".join(closed)] = [graph.edges[edge]["nestings"] for edge in pairwise(closed)]
    return found


def suspects(nestings: dict[Nesting, Scenario], source: Random) -> tuple[Suspect, ...]:
    """For the next batch to stage. Each cycle and each of its edges is as likely as any other."""
    cycles = list(suspicious(nestings).values())
    chosen = []
    for _ in range(_SUSPECTS_PER_BATCH if cycles else 0):
        edges = source.choice(cycles)
        first, *others = (source.choice(edge) for edge in source.sample(edges, len(edges)))
        opposite = Suspect(others[0], nestings[others[0]]) if others else None
        chosen.append(Suspect(first, nestings[first], opposite))
    return tuple(chosen)


def _from_least(cycle: list[str]) -> tuple[str, ...]:
    at = cycle.index(min(cycle))
    return (*cycle[at:], *cycle[:at])


def _in_order(graph: "nx.DiGraph[str]") -> tuple[str, ...]:
    """Those taken first come first. Within a cycle, as most of the code has it."""

    def lateness(kind: str) -> tuple[int, str]:
        return graph.in_degree(kind, "places") - graph.out_degree(kind, "places"), kind

    groups = nx.condensation(graph)
    members = {group: sorted(groups.nodes[group]["members"], key=lateness) for group in groups}
    order = nx.lexicographical_topological_sort(groups, key=lambda group: members[group][0])
    return tuple(kind for group in order for kind in members[group])


def _deadlocks_at(finding: Finding, nestings: Sequence[Nesting]) -> bool:
    """Whether its deadlock goes through one of these."""
    waits = finding.violation.mismatch.waits
    return any(Wait(each.outer, each.inner, each.same_lock) in waits for each in nestings)


def summarise(
    nestings: Sequence[Nesting], staged: Counter[Nesting], findings: Sequence[Finding]
) -> LockOrder:
    graph, suspicions = _graph(nestings), suspicious(nestings)
    suspect = {_kinds(edge[0]) for edges in suspicions.values() for edge in edges}
    return LockOrder(
        _in_order(graph),
        tuple(
            LockEdge(outer, inner, edge["places"], edge["nestings"][0], (outer, inner) in suspect)
            for (outer, inner), edge in graph.edges.items()
        ),
        tuple(
            Suspicion(
                name,
                tuple(edge[0] for edge in edges),
                sum(staged[each] for edge in edges for each in edge),
                next(
                    (each.name for each in findings if all(_deadlocks_at(each, edge) for edge in edges)), None
                ),
            )
            for name, edges in suspicions.items()
        ),
    )
