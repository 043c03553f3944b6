"""Clusters with many of one thing, and the requests whose work is counted in them."""

from collections.abc import Callable, Sequence
from typing import Any

from ..scenario import operations as ops
from ..scenario.scenario import Setup

Cluster = tuple[Setup, list[tuple[str, ops.Op]]]
"""The requests that build a cluster, and then those that are measured, each with its name."""

_DIMENSIONS = ("nodes", "queues", "applications", "asks", "allocations")
_ONE, _ON_A_NODE = {"memory": 1}, {"memory": 1000, "vcore": 1000}
# No node has room for it, and the cluster has.
_TOO_BIG = {"vcore": 1001}
_OVERDUE_S = 3600


def _roomy(dimension: str, size: int) -> Cluster:
    nodes, queues, apps, asks, allocations = (size if each == dimension else 2 for each in _DIMENSIONS)
    leaves: list[dict[str, object]] = [{"name": f"q{at}"} for at in range(queues)]
    leaves[0]["resources"] = {"guaranteed": {"vcore": "1500m"}}
    partition: dict[str, Any] = {
        "name": "default",
        "queues": [{"name": "root", "submitacl": "*", "queues": leaves}],
    }
    names = [f"app{at}" for at in range(max(apps, queues))]
    parts: Sequence[Sequence[ops.Op]] = (
        [ops.AddNode(f"n{at}", _ON_A_NODE) for at in range(nodes)],
        [ops.AddApp(name, f"root.q{at % queues}", f"user{at}") for at, name in enumerate(names)],
        [ops.Recover("app1", f"r{at}", {"vcore": 1}, node=f"n{at % 2}") for at in range(allocations)],
        [ops.Ask(name, f"{name}-k", _TOO_BIG) for name in names],
        [ops.Ask("app0", f"k{at}", _TOO_BIG) for at in range(asks)],
    )
    return Setup({"partitions": [partition]}), [
        *(("", ops.Together(tuple(part))) for part in parts),
        ("a cycle that places nothing", ops.Schedule()),
        ("a scan", ops.Scan()),
        ("an ask", ops.Ask(names[-1], "new", _ONE)),
        ("a cycle that places an ask", ops.Schedule()),
        ("a release", ops.Release("r0")),
        ("the release of a pending ask", ops.Release("k0")),
        ("a recovery", ops.Recover("app1", "r0", _ONE, node="n0")),
        ("a new application", ops.AddApp("new", "root.q1")),
        ("a new node", ops.AddNode("new", _ON_A_NODE)),
        ("the resize of a node", ops.ResizeNode("n0", _ON_A_NODE | {"memory": 2000})),
        ("a reload", ops.Reload({"partitions": [partition | {"preemption": {"enabled": True}}]})),
        ("half a minute", ops.Advance(31)),
        ("a cycle that may preempt", ops.Schedule()),
        ("the removal of a node", ops.RemoveNode("n1")),
        ("the removal of an application", ops.RemoveApp("app0")),
    ]


def _full(dimension: str, size: int) -> Cluster:
    """One queue holds all. The others have guarantees, and one of them asks. Each has a limit, and rules place."""
    nodes, queues, allocations = (
        size if each == dimension else 8 for each in ("nodes", "queues", "allocations")
    )
    on_each = max(allocations // nodes, 1)

    def config(most: int) -> ops.Config:
        limits = [{"limit": "each", "users": ["user1"], "maxapplications": most}]
        leaves: list[dict[str, Any]] = [{"name": f"q{at}", "limits": limits} for at in range(queues)]
        for owed in (leaves[0], *leaves[2:]):
            owed["resources"] = {"guaranteed": {"memory": 4}}
        rules = [
            {"name": "provided"},
            {"name": "user", "create": True, "parent": {"name": "fixed", "value": "own", "create": True}},
        ]
        root = {"name": "root", "submitacl": "*", "queues": leaves}
        return {"partitions": [{"name": "default", "placementrules": rules, "queues": [root]}]}

    parts: Sequence[Sequence[ops.Op]] = (
        # A spare node gives root the headroom that an ask for a required node needs.
        [
            *(ops.AddNode(f"n{at}", {"memory": on_each}) for at in range(nodes)),
            ops.AddNode("spare", {"memory": 4}, True),
        ],
        [ops.AddApp("owed", "root.q0"), ops.AddApp("holder", "root.q1")],
        [ops.Recover("holder", f"r{at}", _ONE, node=f"n{at % nodes}") for at in range(nodes * on_each)],
    )
    return Setup(config(5)), [
        *(("", ops.Together(tuple(part))) for part in parts),
        ("", ops.Ask("owed", "k1", _ONE, age=_OVERDUE_S)),
        # The first may only make a reservation.
        *[("a cycle that preempts", ops.Schedule())] * 2,
        ("", ops.Ask("owed", "k2", _ONE, required_node="n1", priority=1)),
        *[("a cycle that preempts for a required node", ops.Schedule())] * 2,
        ("the placement of an application in a new queue", ops.AddApp("placed", "root.none")),
        ("a reload that changes every limit", ops.Reload(config(6))),
    ]


CLUSTERS: list[tuple[str, Callable[[str, int], Cluster]]] = [
    *((dimension, _roomy) for dimension in _DIMENSIONS),
    *((dimension, _full) for dimension in ("nodes", "queues", "allocations")),
]
