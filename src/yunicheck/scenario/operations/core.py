"""The steps that go to the core, some of which a shim has too."""

from functools import partial
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from .. import limits
from ..outcome import Outcome
from ..resources import Resources
from .base import (
    BOTH,
    DEFAULT_USER,
    Config,
    Name,
    Operation,
    Reason,
    Seconds,
    Text,
    Traits,
    details_of,
    wishes,
)

_OF_NODES = partial(Traits, fronts=BOTH, way="nodes")


class AddNode(Operation, frozen=True, tag="add-node"):
    node: Name
    capacity: Resources
    drained: bool = False
    attributes: dict[str, str] = {}
    traits = _OF_NODES(meaning="registration of a node")

    def describe(self) -> str:
        return f"add {'drained ' * self.drained}node {self.node} {details_of(self.capacity)}"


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
    resolve: bool = False
    """It is sent without groups, so the core's cache of users and its resolver decide."""
    traits = Traits(meaning="submission of an application")

    def describe(self) -> str:
        text = f"add app {self.app} for {self.user}" + f" {details_of(*self.groups)}" * bool(self.groups)
        text += " (no groups)" * self.resolve + f" in {self.queue}" + " by force" * self.forced
        if gang := self.gang:
            text += f", {gang.style} gang {details_of(gang.size, gang.timeout and f'{gang.timeout:.10g} s')}"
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
    tags: dict[str, str] = {}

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
            *(f"{name}={text}" for name, text in self.tags.items()),
        )
        return f"{action} {details_of(self.size, *wishes(self.task_group, self.priority, self.required_node), *flags)}"


class Recover(Ask, frozen=True, kw_only=True, tag="recover"):
    """An allocation that is already placed."""

    node: Name


class Foreign(Operation, frozen=True, tag="foreign"):
    """A pod of another scheduler."""

    key: Name
    node: Name
    size: Resources
    traits = Traits("foreign pod {key} on {node} ({size})", BOTH)


class Resize(Operation, frozen=True, tag="resize"):
    key: Name
    size: Resources
    traits = Traits("resize {key} to {size}", BOTH, plain=False)


class Release(Operation, frozen=True, tag="release"):
    key: Name
    reason: Reason = "stopped"
    traits = Traits(fronts=BOTH)

    def describe(self) -> str:
        return f"release {self.key}" + f" as {self.reason}" * (self.reason != "stopped")


class Confirm(Operation, frozen=True, tag="confirm"):
    """Confirms a release that the core asked for, with the core's reason."""

    key: Name
    traits = Traits("confirm the release of {key}", plain=False)


class Refuse(Operation, frozen=True, tag="refuse"):
    """The RM's predicates reject this key on this node from now on."""

    key: Name
    node: Name
    blocker: Text = field(default="", name="while")
    """If set, only while this key is on that node, as with anti-affinity."""
    lifted: bool = False
    """It ends every refusal of the pair instead."""
    traits = Traits(actor="rm")

    def describe(self) -> str:
        if self.lifted:
            return f"predicates allow {self.key} on {self.node} again"
        condition = f" while {self.blocker} is there" * bool(self.blocker)
        return f"predicates refuse {self.key} on {self.node}{condition}"


class Schedule(Operation, frozen=True, tag="schedule"):
    cycles: Annotated[int, Meta(ge=1, le=limits.CYCLES)] = 1
    outcome: Outcome | None = None
    """The model's choice for the first cycle. Real code ignores it."""
    map_order: Annotated[int, Meta(ge=0, le=7)] = 0
    """Unless 0, these cycles iterate over Go's maps from that place on, whatever the scenario's own order."""
    traits = Traits(fronts=BOTH, actor="cycle", way="schedule", activity="cycle")

    def describe(self) -> str:
        return (
            "schedule"
            + f" {self.cycles} cycles" * (self.cycles > 1)
            + f" in map order {self.map_order}" * bool(self.map_order)
        )


class Advance(Operation, frozen=True, tag="advance"):
    seconds: Seconds
    traits = Traits("advance {seconds:.10g} s", BOTH, "timer", "advance", activity="timer")


class HoldRm(Operation, frozen=True, tag="hold-rm"):
    """The RM stops answering callbacks."""

    traits = Traits("the RM stops answering", BOTH, "rm")


class AnswerRm(Operation, frozen=True, tag="answer-rm"):
    """The RM answers the one callback that it holds, and holds the next."""

    traits = Traits("the RM answers one callback", BOTH, "answer")


class ResumeRm(Operation, frozen=True, tag="resume-rm"):
    """The RM answers all callbacks again."""

    traits = Traits("the RM answers again", BOTH, "answer")


class FailRm(Operation, frozen=True, tag="fail-rm"):
    """The RM handles its next callback, but returns an error from it."""

    traits = Traits("the RM's next callback will return an error", actor="rm")


class Reload(Operation, frozen=True, tag="reload"):
    config: Config
    settings: dict[str, str] = {}
    """Service settings, such as those of events. One that is left out goes back to its value at the start."""
    traits = Traits(fronts=BOTH, way="reload")

    def describe(self) -> str:
        settings = ", ".join(f"{name} {value}" for name, value in self.settings.items())
        return "reload the configuration" + f" with {settings}" * bool(settings)


class Restart(Operation, frozen=True, tag="restart"):
    """A new scheduler starts on the configuration in force, and the RM tells it all that it knows."""

    traits = Traits("restart the scheduler", BOTH, "process", plain=False)


class Scan(Operation, frozen=True, tag="scan"):
    """The core's scan for outstanding requests, which it reports for autoscaling."""

    traits = Traits("scan for outstanding requests", BOTH, "reader", "scan")


class Inspect(Operation, frozen=True, tag="inspect"):
    """Runs the health check, the node usage monitor and the REST API, and checks what they say."""

    traits = Traits("health check and REST reads", BOTH, "reader", "inspect")


Goroutine = Literal[
    "cycle", "handler", "timer", "spawned", "reader", "informer", "dispatcher", "loop", "callback"
]
GOROUTINES: dict[Goroutine, str] = {
    "cycle": "the cycle",
    "handler": "a handler",
    "timer": "a timer",
    "spawned": "a spawned goroutine",
    "reader": "a reader",
    "informer": "an informer's handler",
    "dispatcher": "the dispatcher",
    "loop": "the shim's loop",
    "callback": "a callback into the shim",
}


class Pause(Operation, frozen=True, tag="pause"):
    """The next goroutine of this kind that comes to this lock stops before taking it."""

    goroutine: Goroutine
    function: Name
    occurrence: Annotated[int, Meta(ge=1, lt=2**31)] = 1
    """Counts the locks taken within the function, those of what it calls included."""
    traits = Traits(fronts=BOTH, actor="driver")

    def describe(self) -> str:
        return f"pause {GOROUTINES[self.goroutine]} before lock {self.occurrence} in {self.function}"


class Resume(Operation, frozen=True, tag="resume"):
    """Lets one paused goroutine go on or, if none is named, all."""

    goroutine: Goroutine | None = None
    traits = Traits(fronts=BOTH, actor="driver", plain=False)

    def describe(self) -> str:
        return f"resume {GOROUTINES[self.goroutine]}" if self.goroutine else "resume"
