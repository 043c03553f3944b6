"""The vocabulary: everything that can happen to a scheduler. docs/scenarios.md describes each field."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from . import limits
from .outcome import Outcome
from .resources import Resources

Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARACTERS)]
Text = Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)]
Seconds = Annotated[float, Meta(ge=0, le=limits.VIRTUAL_SECONDS)]
Reason = Literal["stopped", "timeout", "preempted", "replaced"]
Config = dict[str, Any]
"""YuniKorn's queue configuration as plain data."""

DEFAULT_USER = "user1"


class Operation(Struct, frozen=True, omit_defaults=True, rename="kebab", tag_field="op"):
    """One step of a scenario."""


class AddNode(Operation, frozen=True, tag="add-node"):
    node: Name
    capacity: Resources
    drained: bool = False


class ResizeNode(Operation, frozen=True, tag="resize-node"):
    node: Name
    capacity: Resources


class DrainNode(Operation, frozen=True, tag="drain-node"):
    node: Name


class UndrainNode(Operation, frozen=True, tag="undrain-node"):
    node: Name


class RemoveNode(Operation, frozen=True, tag="remove-node"):
    node: Name


class Gang(Struct, frozen=True, omit_defaults=True):
    size: Resources
    style: Literal["soft", "hard"] = "soft"
    timeout: Seconds = 0
    """Zero leaves it to the core, which waits 15 minutes."""


class AddApp(Operation, frozen=True, tag="add-app"):
    app: Name
    queue: Text
    user: Name = DEFAULT_USER
    groups: tuple[Name, ...] = ()
    """With none, the user is in one group of its own name, as with YuniKorn's default resolver."""
    gang: Gang | None = None
    forced: bool = False
    tags: dict[str, str] = {}


class RemoveApp(Operation, frozen=True, tag="remove-app"):
    app: Name


class ReleaseAll(Operation, frozen=True, tag="release-all"):
    app: Name


class Ask(Operation, frozen=True, tag="ask"):
    app: Name
    key: Name
    size: Resources
    priority: Annotated[int, Meta(ge=-(2**31), lt=2**31)] = 0
    task_group: Text = ""
    placeholder: bool = False
    required_node: Text = ""
    originator: bool = False
    may_preempt: bool = True
    preemptible: bool = True


class Recover(Ask, frozen=True, kw_only=True, tag="recover"):
    """An allocation that is already placed."""

    node: Name


class Foreign(Operation, frozen=True, tag="foreign"):
    """A pod of another scheduler."""

    key: Name
    node: Name
    size: Resources


class Resize(Operation, frozen=True, tag="resize"):
    key: Name
    size: Resources


class Release(Operation, frozen=True, tag="release"):
    key: Name
    reason: Reason = "stopped"


class Confirm(Operation, frozen=True, tag="confirm"):
    """Answers the core's own release request with the reason that it gave."""

    key: Name


class Refuse(Operation, frozen=True, tag="refuse"):
    """The RM's predicates reject this pair from now on."""

    key: Name
    node: Name


class Schedule(Operation, frozen=True, tag="schedule"):
    cycles: Annotated[int, Meta(ge=1, le=limits.CYCLES)] = 1
    outcome: Outcome | None = None
    """The model's choice for the first cycle. Real code ignores it."""


class Advance(Operation, frozen=True, tag="advance"):
    seconds: Seconds


class HoldRm(Operation, frozen=True, tag="hold-rm"):
    """The RM stops answering callbacks."""


class AnswerRm(Operation, frozen=True, tag="answer-rm"):
    """The RM answers the one callback that it holds, and holds the next."""


class ResumeRm(Operation, frozen=True, tag="resume-rm"):
    """The RM answers all callbacks again."""


class Reload(Operation, frozen=True, tag="reload"):
    config: Config


class Restart(Operation, frozen=True, tag="restart"):
    """A new scheduler starts on the configuration in force, and the RM tells it all that it knows."""


class Scan(Operation, frozen=True, tag="scan"):
    """The core's scan for outstanding requests, which it reports for autoscaling."""


class Inspect(Operation, frozen=True, tag="inspect"):
    """The health check, the node usage monitor and the REST API read the whole state."""


Goroutine = Literal["cycle", "handler", "timer", "spawned", "reader"]


class Pause(Operation, frozen=True, tag="pause"):
    """From now on, the first such goroutine that comes to this lock stops before it."""

    goroutine: Goroutine
    function: Name
    occurrence: Annotated[int, Meta(ge=1, lt=2**31)] = 1
    """Counts the locks taken within the function, those of what it calls included."""


class Resume(Operation, frozen=True, tag="resume"):
    """Lets one paused goroutine go on or, if none is named, all."""

    goroutine: Goroutine | None = None


MessageKind = Literal[
    "node-accepted",
    "node-rejected",
    "app-accepted",
    "app-rejected",
    "app-state",
    "placed",
    "released",
    "ask-rejected",
    "outstanding",
    "reloaded",
    "reload-rejected",
]


class Expect(Operation, frozen=True, tag="expect"):
    """A claim about the state, or about the messages so far. A false one is a finding."""

    message: MessageKind | None = None
    key: Name | None = None
    user: Name | None = None
    group: Name | None = None
    app: Name | None = None
    node: Name | None = None
    queue: Name | None = None
    state: Name | None = None
    reason: Reason | None = None
    count: Annotated[int, Meta(ge=0)] | None = None
    size: Resources | None = None
    capacity: Resources | None = None
    available: Resources | None = None
    occupied: Resources | None = None
    allocated: Resources | None = None
    placeholder: Resources | None = None
    pending: Resources | None = None
    preempting: Resources | None = None
    tracked: Resources | None = None
    sorted: tuple[Name, ...] | None = None


class Require(Expect, frozen=True, tag="require"):
    """A claim that the set-up reached the intended situation. A false one makes the scenario invalid."""


NodeOp = AddNode | ResizeNode | DrainNode | UndrainNode | RemoveNode
Op = (
    NodeOp
    | AddApp
    | RemoveApp
    | ReleaseAll
    | Ask
    | Recover
    | Foreign
    | Resize
    | Release
    | Confirm
    | Refuse
    | Schedule
    | Advance
    | HoldRm
    | AnswerRm
    | ResumeRm
    | Reload
    | Restart
    | Scan
    | Inspect
    | Pause
    | Resume
    | Expect
    | Require
)

OPERATIONS: dict[str, type[Op]] = {kind.__struct_config__.tag: kind for kind in get_args(Op)}
_NAMES = {kind: name for name, kind in OPERATIONS.items()}


def name_of(op: Op) -> str:
    """The operation's name in a scenario file."""
    return _NAMES[type(op)]
