"""The situations that proofs start from, and the operations that are tried in each.

A shape fixes the names and the steps. Every quantity in it is left open, as any whole number from 1.
"""

from collections.abc import Callable, Mapping

from msgspec import Struct

from ...scenario import operations as ops
from ...scenario.operations import Op
from ...scenario.outcome import Outcome
from ...scenario.resources import Resources
from ...scenario.snapshot import Snapshot
from ..world import config_with

Amount = Mapping[str, Resources]
"""The symbolic quantities, by name."""

# The group's limit is on a type that no shape uses: it binds applications to the group and stops nothing.
CONFIG = config_with({"gpu": 1}, [{"name": "parent", "queues": [{"name": "a"}, {"name": "b"}]}])


class Shape(Struct, frozen=True):
    name: str
    steps: Callable[[Amount], list[Op]]
    is_reached: Callable[[Snapshot], object]
    """Quantities with which the steps lead elsewhere are outside the claim."""
    operations: Callable[[Amount], dict[str, Op]]
    kinds: tuple[str, ...] = ("memory",)


def _jobs(amount: Amount) -> list[Op]:
    return [
        ops.AddNode("n1", amount["n1"]),
        ops.AddApp("job", "root.parent.a"),
        ops.AddApp("other", "root.parent.b"),
        ops.Recover("other", "o1", amount["o1"], node="n1"),
        ops.Recover("job", "k1", amount["k1"], node="n1"),
        ops.Ask("job", "k2", amount["k2"]),
    ]


def _removals(app: str) -> dict[str, Op]:
    return {
        "release all": ops.ReleaseAll(app),
        "remove the application": ops.RemoveApp(app),
        "remove the node": ops.RemoveNode("n1"),
    }


def _on_jobs(amount: Amount) -> dict[str, Op]:
    new = amount["new"]
    return _removals("job") | {
        "add a node": ops.AddNode("n2", new),
        "resize the node": ops.ResizeNode("n1", new),
        "ask": ops.Ask("job", "k3", new),
        "recover": ops.Recover("job", "k3", new, node="n1"),
        "recover the pending ask": ops.Recover("job", "k2", amount["k2"], node="n1"),
        "add a foreign pod": ops.Foreign("f1", "n1", new),
        "place the ask": ops.Schedule(),
        "resize the ask": ops.Resize("k2", new),
        "resize the allocation": ops.Resize("k1", new),
        "release the ask": ops.Release("k2"),
        "release the allocation": ops.Release("k1"),
    }


def _two_types(amount: Amount) -> list[Op]:
    return [
        ops.AddNode("n1", amount["n1"]),
        ops.AddApp("job", "root.parent.a"),
        ops.Ask("job", "k1", amount["k1"]),
        ops.Schedule(),
    ]


def _foreign(amount: Amount) -> list[Op]:
    return [*_two_types(amount), ops.Foreign("f1", "n1", amount["f1"])]


def _preempted(amount: Amount) -> list[Op]:
    return [*_jobs(amount), ops.Schedule(outcome=Outcome(victims=("o1",), preemptors=("k2",)))]


def _gang(amount: Amount) -> list[Op]:
    return [
        ops.AddNode("n1", amount["n1"]),
        ops.AddApp("gang", "root.parent.a", gang=ops.Gang(amount["gang"], "hard", 20)),
        ops.Recover("gang", "ph", amount["ph"], task_group="g", placeholder=True, node="n1"),
        ops.Ask("gang", "k1", amount["k1"], task_group="g"),
    ]


def _on_gang(amount: Amount) -> dict[str, Op]:
    return _removals("gang") | {
        "resize the placeholder": ops.Resize("ph", amount["new"]),
        "resize the real ask": ops.Resize("k1", amount["new"]),
        "release the placeholder": ops.Release("ph"),
        "release the real ask": ops.Release("k1"),
        "time out": ops.Advance(20),
    }


def _on_replacement(amount: Amount) -> dict[str, Op]:
    return _on_gang(amount) | {"confirm": ops.Confirm("ph")}


def _is_replacing(state: Snapshot) -> object:
    return state.apps["gang"].requests["k1"].partner


SHAPES = (
    Shape("two jobs", _jobs, lambda state: True, _on_jobs),
    Shape(
        "two resource types",
        _two_types,
        lambda state: state.apps["job"].allocations,
        lambda amount: {"resize": ops.Resize("k1", amount["new"]), "release": ops.Release("k1")},
        kinds=("memory", "vcore"),
    ),
    Shape(
        "a foreign pod",
        _foreign,
        lambda state: state.apps["job"].allocations,
        lambda amount: {"resize it": ops.Resize("f1", amount["new"]), "release it": ops.Release("f1")},
    ),
    Shape(
        "a victim",
        _preempted,
        lambda state: state.queues["root"].preempting,
        lambda amount: (
            _removals("other") | {"resize it": ops.Resize("o1", amount["new"]), "confirm": ops.Confirm("o1")}
        ),
    ),
    Shape(
        "a placeholder",
        _gang,
        lambda state: True,
        lambda amount: _on_gang(amount) | {"replace or cancel it": ops.Schedule()},
    ),
    Shape("a replacement", lambda amount: [*_gang(amount), ops.Schedule()], _is_replacing, _on_replacement),
    Shape(
        "a replacement on another node",
        lambda amount: [
            *_gang(amount),
            ops.AddNode("n2", amount["n2"]),
            ops.Refuse("k1", "n1"),
            ops.Schedule(),
        ],
        _is_replacing,
        lambda amount: _on_replacement(amount) | {"remove the other node": ops.RemoveNode("n2")},
    ),
)
