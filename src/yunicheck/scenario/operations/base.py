"""What all operations share."""

from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import asdict

from .. import limits
from ..quantities import show_resources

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
BOTH: tuple[Front, ...] = get_args(Front)


class Traits(Struct, frozen=True):
    """All that the rest of yunicheck needs to know about a kind of operation, except how to generate and run it."""

    words: str = ""
    """For people, with its fields in braces. Where that will not do, override `describe`."""
    fronts: tuple[Front, ...] = ("core",)
    actor: Actor = "handler"
    way: str = "allocations"
    """Its channel into the core, which keeps requests in order. Up to v1.8.0, nodes and allocations share one."""
    meaning: str = ""
    """What a signature calls it. Unless set, its name, or what `rm/meaning.py` derives from the state."""
    activity: str = ""
    """What the name of a race calls it. Unless set, its name."""
    plain: bool = True
    """It is sent as it is, whatever the RM knows, so it may be sent before earlier steps have been answered."""


class Operation(Struct, frozen=True, omit_defaults=True, rename="kebab", tag_field="op"):
    """One step of a scenario."""

    traits: ClassVar[Traits] = Traits()

    def describe(self) -> str:
        return self.traits.words.format_map({name: shown(value) for name, value in asdict(self).items()})


def shown(value: object) -> object:
    if not isinstance(value, dict):
        return value
    if all(type(each) is int for each in value.values()):
        return show_resources(value)
    return " ".join(f"{name}={each}" for name, each in value.items())


def details_of(*details: object) -> str:
    return f"({', '.join(str(shown(each)) for each in details if each or each == {})})"


def wishes(task_group: str, priority: int, required_node: str) -> list[str]:
    named = {"group": task_group, "priority": priority, "requires": required_node}
    return [f"{name} {value}" for name, value in named.items() if value]
