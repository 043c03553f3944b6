"""The vocabulary: everything that can happen to a scheduler. docs/scenarios.md describes each field."""

from functools import partial, reduce
from operator import or_
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta, Struct, field
from msgspec.structs import asdict

from . import limits
from .outcome import Outcome
from .quantities import show_resources
from .resources import Resources

Name = Annotated[str, Meta(min_length=1, max_length=limits.NAME_CHARACTERS)]
Text = Annotated[str, Meta(max_length=limits.NAME_CHARACTERS)]
Seconds = Annotated[float, Meta(ge=0, le=limits.VIRTUAL_SECONDS)]
Reason = Literal["stopped", "timeout", "preempted", "replaced"]
Config = dict[str, Any]
"""YuniKorn's queue configuration as plain data."""

DEFAULT_USER = "user1"


Front = Literal["core", "shim"]
"""What a scenario's steps go to: the scheduler interface, or Kubernetes in front of a real shim."""
Actor = Literal["handler", "cycle", "timer", "reader", "process", "rm", "answer", "kubernetes", "driver"]
"""Who carries a step out. A `handler` serves a request or an event, and an `answer` ends a held callback."""
_BOTH: tuple[Front, ...] = get_args(Front)


class Traits(Struct, frozen=True):
    """All that the rest of yunicheck needs to know about a kind of operation, but how to make and to run it."""

    words: str = ""
    """For people, with its fields in braces. Where that will not do, override `describe`."""
    fronts: tuple[Front, ...] = ("core",)
    actor: Actor = "handler"
    way: str = "allocations"
    """Into the core. What comes by one way is served in order. Up to v1.8.0, nodes and allocations are one."""
    meaning: str = ""
    """In a signature. Unless set, its name, or what `rm/meaning.py` makes of the state that it meets."""
    activity: str = ""
    """In the name of a race. Unless set, its name."""
    plain: bool = True
    """It is its own request, whatever the RM believes, and may be sent ahead."""


_OF_NODES = partial(Traits, fronts=_BOTH, way="nodes")
_OF_KUBERNETES = partial(Traits, fronts=("shim",))


class Operation(Struct, frozen=True, omit_defaults=True, rename="kebab", tag_field="op"):
    """One step of a scenario."""

    traits: ClassVar[Traits] = Traits()

    def describe(self) -> str:
        return self.traits.words.format_map({name: _shown(value) for name, value in asdict(self).items()})


def _shown(value: object) -> object:
    return show_resources(value) if isinstance(value, dict) else value


def _details(*details: object) -> str:
    return f"({', '.join(str(_shown(each)) for each in details if each or each == {})})"


class AddNode(Operation, frozen=True, tag="add-node"):
    node: Name
    capacity: Resources
    drained: bool = False
    traits = _OF_NODES(meaning="registration of a node")

    def describe(self) -> str:
        return f"add {'drained ' * self.drained}node {self.node} {_details(self.capacity)}"


class ResizeNode(Operation, frozen=True, tag="resize-node"):
    node: Name
    capacity: Resources
    traits = _OF_NODES("resize node {node} to {capacity}", meaning="resize of a node")


class DrainNode(Operation, frozen=True, tag="drain-node"):
    node: Name
    traits = _OF_NODES("drain node {node}", meaning="draining of a node")


class UndrainNode(Operation, frozen=True, tag="undrain-node"):
    node: Name
    traits = _OF_NODES("undrain node {node}", meaning="undraining of a node", activity="drain-node")


class RemoveNode(Operation, frozen=True, tag="remove-node"):
    node: Name
    traits = _OF_NODES("remove node {node}")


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
    traits = Traits(meaning="submission of an application")

    def describe(self) -> str:
        text = f"add app {self.app} for {self.user}" + f" {_details(*self.groups)}" * bool(self.groups)
        text += f" in {self.queue}" + " by force" * self.forced
        if gang := self.gang:
            text += f", {gang.style} gang {_details(gang.size, gang.timeout and f'{gang.timeout:.10g} s')}"
        return text


class RemoveApp(Operation, frozen=True, tag="remove-app"):
    app: Name
    traits = Traits("remove app {app}")


class ReleaseAll(Operation, frozen=True, tag="release-all"):
    app: Name
    traits = Traits("release all of {app}")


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
    age: Seconds = 0
    """How long before this step its pod was made."""

    def created_ms(self, now_ms: int) -> int:
        """In whole seconds, as the shim tells it."""
        return (now_ms - round(self.age * 1000)) // 1000 * 1000

    def describe(self) -> str:
        what = f"{'placeholder ' * self.placeholder}{self.key} of {self.app}"
        action = f"recover {what} on {self.node}" if isinstance(self, Recover) else f"ask {what}"
        flags = (
            "originator" * self.originator,
            "may not preempt" * (not self.may_preempt),
            "not preemptible" * (not self.preemptible),
            self.age and f"{self.age:.10g} s old",
        )
        return f"{action} {_details(self.size, *_wishes(self), *flags)}"


def _wishes(op: "Ask | AddPod") -> list[str]:
    named = {"group": op.task_group, "priority": op.priority, "requires": op.required_node}
    return [f"{name} {value}" for name, value in named.items() if value]


class Recover(Ask, frozen=True, kw_only=True, tag="recover"):
    """An allocation that is already placed."""

    node: Name


class Foreign(Operation, frozen=True, tag="foreign"):
    """A pod of another scheduler."""

    key: Name
    node: Name
    size: Resources
    traits = Traits("foreign pod {key} on {node} ({size})", _BOTH)


class Resize(Operation, frozen=True, tag="resize"):
    key: Name
    size: Resources
    traits = Traits("resize {key} to {size}", _BOTH, plain=False)


class Release(Operation, frozen=True, tag="release"):
    key: Name
    reason: Reason = "stopped"
    traits = Traits(fronts=_BOTH)

    def describe(self) -> str:
        return f"release {self.key}" + f" as {self.reason}" * (self.reason != "stopped")


class Confirm(Operation, frozen=True, tag="confirm"):
    """Answers the core's own release request with the reason that it gave."""

    key: Name
    traits = Traits("confirm the release of {key}", plain=False)


class Refuse(Operation, frozen=True, tag="refuse"):
    """The RM's predicates reject this pair from now on."""

    key: Name
    node: Name
    blocker: Text = field(default="", name="while")
    """If set, only while this key is on that node, as with anti-affinity."""
    traits = Traits(actor="rm")

    def describe(self) -> str:
        condition = f" while {self.blocker} is there" * bool(self.blocker)
        return f"predicates refuse {self.key} on {self.node}{condition}"


class Schedule(Operation, frozen=True, tag="schedule"):
    cycles: Annotated[int, Meta(ge=1, le=limits.CYCLES)] = 1
    outcome: Outcome | None = None
    """The model's choice for the first cycle. Real code ignores it."""
    map_order: Annotated[int, Meta(ge=0, le=7)] = 0
    """Unless 0, these cycles iterate over Go's maps from that place on, whatever the scenario's own order."""
    traits = Traits(fronts=_BOTH, actor="cycle", way="schedule", activity="cycle")

    def describe(self) -> str:
        return (
            "schedule"
            + f" {self.cycles} cycles" * (self.cycles > 1)
            + f" in map order {self.map_order}" * bool(self.map_order)
        )


class Advance(Operation, frozen=True, tag="advance"):
    seconds: Seconds
    traits = Traits("advance {seconds:.10g} s", _BOTH, "timer", "advance", activity="timer")


class HoldRm(Operation, frozen=True, tag="hold-rm"):
    """The RM stops answering callbacks."""

    traits = Traits("the RM stops answering", _BOTH, "rm")


class AnswerRm(Operation, frozen=True, tag="answer-rm"):
    """The RM answers the one callback that it holds, and holds the next."""

    traits = Traits("the RM answers one callback", _BOTH, "answer")


class ResumeRm(Operation, frozen=True, tag="resume-rm"):
    """The RM answers all callbacks again."""

    traits = Traits("the RM answers again", _BOTH, "answer")


class Reload(Operation, frozen=True, tag="reload"):
    config: Config
    traits = Traits(way="reload")

    def describe(self) -> str:
        return "reload the configuration"


class Restart(Operation, frozen=True, tag="restart"):
    """A new scheduler starts on the configuration in force, and the RM tells it all that it knows."""

    traits = Traits("restart the scheduler", _BOTH, "process", plain=False)


class Scan(Operation, frozen=True, tag="scan"):
    """The core's scan for outstanding requests, which it reports for autoscaling."""

    traits = Traits("scan for outstanding requests", _BOTH, "reader", "scan")


class Inspect(Operation, frozen=True, tag="inspect"):
    """The health check, the node usage monitor and the REST API read the whole state."""

    traits = Traits("health check and REST reads", _BOTH, "reader", "inspect")


Goroutine = Literal["cycle", "handler", "timer", "spawned", "reader"]
GOROUTINES: dict[Goroutine, str] = {
    "cycle": "the cycle",
    "handler": "a handler",
    "timer": "a timer",
    "spawned": "a spawned goroutine",
    "reader": "a reader",
}


class Pause(Operation, frozen=True, tag="pause"):
    """From now on, the first such goroutine that comes to this lock stops before it."""

    goroutine: Goroutine
    function: Name
    occurrence: Annotated[int, Meta(ge=1, lt=2**31)] = 1
    """Counts the locks taken within the function, those of what it calls included."""
    traits = Traits(actor="driver")

    def describe(self) -> str:
        return f"pause {GOROUTINES[self.goroutine]} before lock {self.occurrence} in {self.function}"


class Resume(Operation, frozen=True, tag="resume"):
    """Lets one paused goroutine go on or, if none is named, all."""

    goroutine: Goroutine | None = None
    traits = Traits(actor="driver", plain=False)

    def describe(self) -> str:
        return f"resume {GOROUTINES[self.goroutine]}" if self.goroutine else "resume"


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
    traits = _OF_KUBERNETES()

    def describe(self) -> str:
        parts = {"sidecar": self.sidecar, "init container": self.init, "overhead": self.overhead}
        extra = (f"{name} {_shown(size)}" for name, size in parts.items() if size)
        text = f"add pod {self.key} of {self.app}" if self.app else f"add foreign pod {self.key}"
        text += f" for {self.user}" * (self.user != DEFAULT_USER) + f" in {self.queue}" * bool(self.queue)
        text += f" on {self.node}" * bool(self.node) + f" {_details(self.size, *extra, *_wishes(self))}"
        if gang := self.gang:
            text += f", {gang.style} gang of {gang.members} {_details(gang.size, gang.timeout and f'{gang.timeout} s')}"
        return text


class AssignPod(Operation, frozen=True, tag="assign-pod"):
    """Another scheduler binds a foreign pod."""

    key: Name
    node: Name
    traits = _OF_KUBERNETES("another scheduler binds {key} to {node}")


class FinishPod(Operation, frozen=True, tag="finish-pod"):
    key: Name
    traits = _OF_KUBERNETES("finish pod {key}")


class DeletePod(Operation, frozen=True, tag="delete-pod"):
    key: Name
    traits = _OF_KUBERNETES("delete pod {key}")


class Tick(Operation, frozen=True, tag="tick"):
    """A turn of the shim's loop, without the core's cycle that `schedule` adds."""

    traits = _OF_KUBERNETES("a turn of the shim's loop", actor="rm")


EventKind = Literal["nodes", "pods"]


class _OfInformer(Operation, frozen=True):
    kind: EventKind

    def describe(self) -> str:
        return self.traits.words.format(kind={"nodes": "node", "pods": "pod"}[self.kind])


class HoldEvents(_OfInformer, frozen=True, tag="hold-events"):
    traits = _OF_KUBERNETES("{kind} events are held back", actor="kubernetes")


class DeliverEvent(_OfInformer, frozen=True, tag="deliver-event"):
    """The oldest that is held."""

    traits = _OF_KUBERNETES("one {kind} event is delivered")


class ResumeEvents(_OfInformer, frozen=True, tag="resume-events"):
    traits = _OF_KUBERNETES("{kind} events flow again")


class Relist(_OfInformer, frozen=True, tag="relist"):
    """The watch breaks and starts again: held events arrive merged, and unchanged objects once more."""

    traits = _OF_KUBERNETES("the {kind} informer lists anew")


class HoldBinds(Operation, frozen=True, tag="hold-binds"):
    """The API server stops answering binds."""

    traits = _OF_KUBERNETES("Kubernetes stops answering binds", actor="kubernetes")


class ResumeBinds(Operation, frozen=True, tag="resume-binds"):
    traits = _OF_KUBERNETES("Kubernetes answers binds again")


class FailBind(Operation, frozen=True, tag="fail-bind"):
    """The next bind of this pod fails."""

    key: Name
    traits = _OF_KUBERNETES("the next bind of {key} will fail", actor="kubernetes")


class RollBack(Operation, frozen=True, tag="roll-back"):
    """No step of a scenario. A shim that cannot bind a pod asks for its allocation to be pending again."""

    key: Name
    traits = Traits("roll {key} back to a pending ask", meaning="rollback of an allocation")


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
    "withdrawn",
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
    traits = Traits(fronts=_BOTH, actor="rm", plain=False)

    def describe(self) -> str:
        claims = ", ".join(f"{name} {_shown(value)}" for name, value in self.claimed().items())
        return f"{name_of(self)} {self.subject} {getattr(self, self.subject)}: {claims or 'heard'}"

    @property
    def subject(self) -> str:
        """The kind of thing that it is about."""
        kinds = ("message", "key", "user", "group", "app", "node", "queue")
        return next((kind for kind in kinds if getattr(self, kind)), "")

    def claimed(self) -> dict[str, Any]:
        """All that the step sets, but for its subject."""
        return {
            name: value for name, value in asdict(self).items() if name != self.subject and value is not None
        }


class Require(Expect, frozen=True, tag="require"):
    """A claim that the set-up reached the intended situation. A false one makes the scenario invalid."""


NodeOp = AddNode | ResizeNode | DrainNode | UndrainNode | RemoveNode
HoldOp = HoldRm | AnswerRm | ResumeRm
PodOp = AddPod | AssignPod | FinishPod | DeletePod | Foreign | Resize | Release
Request = NodeOp | AddApp | RemoveApp | ReleaseAll | Ask | Recover | Foreign | Release | RollBack | AnswerRm
"""What may pass from a shim to the core."""


def _kinds(base: Any) -> list[Any]:
    return [
        kind for child in base.__subclasses__() for kind in (child, *_kinds(child)) if kind is not _OfInformer
    ]


_NAMES: dict[type[Operation], str] = {kind: kind.__struct_config__.tag for kind in _kinds(Operation)}
if TYPE_CHECKING:
    Op = Operation
else:
    # Defining a class is all that it takes to add one.
    Op = reduce(or_, _NAMES)
    ClusterOp = reduce(or_, [kind for kind in _NAMES if kind.traits.fronts == ("shim",)])
OPERATIONS = {name: kind for kind, name in _NAMES.items() if kind not in (RollBack, Settled)}
AT_FRONT = {
    front: frozenset(name for name, kind in OPERATIONS.items() if front in kind.traits.fronts)
    for front in _BOTH
}
CORE_OPERATIONS = AT_FRONT["core"]
CLUSTER_OPERATIONS = AT_FRONT["shim"] - CORE_OPERATIONS
"""Those that only a target with a shim has."""


def name_of(op: Operation) -> str:
    """The operation's name in a scenario file."""
    return _NAMES[type(op)]
