"""The vocabulary: everything that can happen to a scheduler. docs/scenarios.md describes each field."""

# ruff: noqa: F403, F405 - a class in one of these files is an operation, with no list to keep

from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Any

from .base import *
from .claims import *
from .core import *
from .kubernetes import *


class Settled(Operation, frozen=True, tag="settled"):
    """No step of a scenario. With a shim, it follows the requests that a step made the shim send."""

    step: "Op"


class Together(Operation, frozen=True, tag="together"):
    """No step of a scenario. These go to the core in one call."""

    requests: tuple["Op", ...]
    sparse: bool = False
    """Each optional field that would hold its default is left out."""


NodeOp = AddNode | ResizeNode | DrainNode | UndrainNode | RemoveNode
HoldOp = HoldRm | AnswerRm | ResumeRm
PodOp = (
    AddPod | AssignPod | FinishPod | FailPod | DeletePod | EvictPod | UngatePod | Foreign | Resize | Release
)
Request = (
    NodeOp
    | AddApp
    | RemoveApp
    | ReleaseAll
    | Ask
    | Recover
    | Foreign
    | Release
    | RollBack
    | AnswerRm
    | Reload
)
"""What may pass from a shim to the core."""


def _kinds(base: Any) -> list[Any]:
    every = [kind for child in base.__subclasses__() for kind in (child, *_kinds(child))]
    return [kind for kind in every if not kind.__name__.startswith("_")]


_NAMES: dict[type[Operation], str] = {kind: kind.__struct_config__.tag for kind in _kinds(Operation)}
if TYPE_CHECKING:
    Op = Operation
else:
    # Defining a class is all that it takes to add one.
    Op = reduce(or_, _NAMES)
OPERATIONS = {name: kind for kind, name in _NAMES.items() if kind not in (RollBack, Settled, Together)}
AT_FRONT = {
    front: frozenset(name for name, kind in OPERATIONS.items() if front in kind.traits.fronts)
    for front in BOTH
}
CORE_OPERATIONS = AT_FRONT["core"]
CLUSTER_OPERATIONS = AT_FRONT["shim"] - CORE_OPERATIONS
"""Those that only a target with a shim has."""


def name_of(op: Operation) -> str:
    """The operation's name in a scenario file."""
    return _NAMES[type(op)]
