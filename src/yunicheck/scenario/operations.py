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


class PodGang(Struct, frozen=True, omit_defaults=True):
    """A pod's gang annotations, with one task group."""

    size: Resources
    """Of each placeholder."""
    members: Annotated[int, Meta(ge=1, le=limits.GANG_MEMBERS)] = 1
    style: Literal["soft", "hard"] = "soft"
    timeout: Annotated[int, Meta(ge=0, le=limits.VIRTUAL_SECONDS)] = 0


class AddPod(Operation, frozen=True, tag="add-pod"):
    """The key is the pod's name and its UID, so it serves only once. Without `app`, a foreign pod."""

    key: Name
    size: Resources
    app: Text = ""
    queue: Text = ""
    user: Name = DEFAULT_USER
    groups: tuple[Name, ...] = ()
    node: Text = ""
    """Already assigned."""
    required_node: Text = ""
    """As for a daemon set."""
    priority: Annotated[int, Meta(ge=-(2**31), lt=2**31)] = 0
    task_group: Text = ""
    gang: PodGang | None = None
    sidecar: Resources = {}
    init: Resources = {}
    overhead: Resources = {}


class AssignPod(Operation, frozen=True, tag="assign-pod"):
    """Another scheduler binds a foreign pod."""

    key: Name
    node: Name


class FinishPod(Operation, frozen=True, tag="finish-pod"):
    key: Name


class DeletePod(Operation, frozen=True, tag="delete-pod"):
    key: Name


class Tick(Operation, frozen=True, tag="tick"):
    """A turn of the shim's loop, without the core's cycle that `schedule` adds."""


EventKind = Literal["nodes", "pods"]


class HoldEvents(Operation, frozen=True, tag="hold-events"):
    kind: EventKind


class DeliverEvent(Operation, frozen=True, tag="deliver-event"):
    """The oldest that is held."""

    kind: EventKind


class ResumeEvents(Operation, frozen=True, tag="resume-events"):
    kind: EventKind


class Relist(Operation, frozen=True, tag="relist"):
    """The watch breaks and starts again: held events arrive merged, and unchanged objects once more."""

    kind: EventKind


class HoldBinds(Operation, frozen=True, tag="hold-binds"):
    """The API server stops answering binds."""


class ResumeBinds(Operation, frozen=True, tag="resume-binds"):
    pass


class FailBind(Operation, frozen=True, tag="fail-bind"):
    """The next bind of this pod fails."""

    key: Name


class Settled(Operation, frozen=True, tag="settled"):
    """No step of a scenario. With a shim, it follows the requests that a step made the shim send."""

    step: "Op"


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
PodOp = AddPod | AssignPod | FinishPod | DeletePod | Foreign | Resize | Release
Request = NodeOp | AddApp | RemoveApp | ReleaseAll | Ask | Recover | Foreign | Release | AnswerRm
"""What may pass from a shim to the core."""
ClusterOp = (
    AddPod
    | AssignPod
    | FinishPod
    | DeletePod
    | Tick
    | HoldEvents
    | DeliverEvent
    | ResumeEvents
    | Relist
    | HoldBinds
    | ResumeBinds
    | FailBind
)
Op = (
    NodeOp
    | ClusterOp
    | Settled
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

_NAMES: dict[type[Op], str] = {kind: kind.__struct_config__.tag for kind in get_args(Op)}
OPERATIONS = {name: kind for kind, name in _NAMES.items() if kind is not Settled}
CLUSTER_OPERATIONS = frozenset(_NAMES[kind] for kind in get_args(ClusterOp))
"""Those that only a target with a shim has."""
CORE_OPERATIONS = frozenset(OPERATIONS.keys() - CLUSTER_OPERATIONS)


def name_of(op: Op) -> str:
    """The operation's name in a scenario file."""
    return _NAMES[type(op)]
