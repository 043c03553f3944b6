"""Selectors, affinities and tolerations, and the labels and taints of nodes. There are few, so that they match."""

from typing import Any

from ...scenario.constraints import Labels
from ..choice import EITHER, SOMETIMES, THIRD, USUALLY, Pick
from ..universe import Universe

ZONES: tuple[Labels, ...] = ({"zone": "a"}, {"zone": "b"})
TAINT = "dedicated"
NAMESPACES = ("default", "a", "b")
CLASSES = ("high", "low")
CLAIMS = ("data1", "data2")
_KINDS: tuple[Labels, ...] = ({"kind": "x"}, {"kind": "x"}, {"kind": "y"})


def constraints(world: Universe, pick: Pick) -> dict[str, Any]:
    """Fields of `Constraints`."""
    wishes: dict[str, Any] = {}
    zoned = "label-node" in world.operations
    if zoned and pick(THIRD):
        wishes[pick(("selector", "not_on"))] = pick(ZONES)
    if "taint-node" in world.operations and pick(EITHER):
        wishes["tolerates"] = (TAINT,)
    if "affinities" in world.traits:
        if pick(USUALLY):
            wishes["labels"] = pick(_KINDS)
        if pick(EITHER):
            wishes[pick(("avoids", "avoids", "joins", "spread"))] = pick(_KINDS)
            wishes["topology"] = "zone" if zoned and pick(EITHER) else ""
    return wishes


def of_its_own(world: Universe, classes: list[str], pick: Pick) -> dict[str, Any]:
    """Fields of `AddPod` in which the pods of one application may differ."""
    wishes: dict[str, Any] = {}
    if "grace" in world.traits:
        wishes["grace"] = pick((30, 2, 0))
    if "ungate-pod" in world.operations and pick(THIRD):
        wishes["gated"] = True
    if "add-claim" in world.operations and pick(THIRD):
        wishes["claim"] = pick(CLAIMS)
    if "preemption-flags" in world.traits and pick(SOMETIMES):
        wishes["preemptible"] = pick(EITHER)
    if len(classes) > 0 and pick(USUALLY):
        return wishes | {"priority_class": pick(classes)}
    return wishes | {"priority": pick(world.priorities)}
