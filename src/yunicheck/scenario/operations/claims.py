"""The steps that only say what should be so."""

from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import asdict

from ..resources import Resources
from .base import BOTH, Name, Operation, Reason, Text, Traits, shown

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
Phase = Literal["pending", "running", "terminating", "succeeded", "failed", "deleted"]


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
    metric: Name | None = None
    labels: dict[str, str] | None = None
    event: Name | None = None
    object: Name | None = None
    reference: Name | None = None
    text: Name | None = None
    rest: Name | None = None
    status: Annotated[int, Meta(ge=100, le=599)] | None = None
    field: Name | None = None
    value: Text | None = None
    pod: Name | None = None
    phase: Phase | None = None
    traits = Traits(fronts=BOTH, actor="rm", plain=False)

    def describe(self) -> str:
        claims = ", ".join(f"{name} {shown(value)}" for name, value in self.claimed().items())
        said = claims or ("seen" if self.event else "heard")
        return f"{self.__struct_config__.tag} {self.subject} {getattr(self, self.subject)}: {said}"

    @property
    def subject(self) -> str:
        """The kind of thing that it is about."""
        kinds = ("metric", "event", "rest", "message", "key", "pod", "user", "group", "app", "node", "queue")
        return next((kind for kind in kinds if getattr(self, kind)), "")

    def claimed(self) -> dict[str, Any]:
        """All that the step sets, but for its subject."""
        return {
            name: value for name, value in asdict(self).items() if name != self.subject and value is not None
        }


class Require(Expect, frozen=True, tag="require"):
    """A claim that the set-up reached the intended situation. A false one makes the scenario invalid."""
