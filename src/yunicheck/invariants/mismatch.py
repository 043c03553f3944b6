"""What a property yields when it does not hold. Code reads its subject and field; its words are for people."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ..scenario.quantities import show_resources
from ..scenario.resources import Resources, subtract
from ..scenario.snapshot import Frame, Wait

Kind = Literal[
    "scheduler", "shim", "partition", "queue", "node", "application", "task group", "user", "group",
    "allocation", "ask", "reservation", "pod", "foreign pod", "message", "route", "metric",
]  # fmt: skip
Field = Literal[
    "state", "live queue", "node", "group", "size", "priority", "sorted", "capacity", "maximum", "allocated",
    "placeholder", "pending", "preempting", "occupied", "available", "tracked", "running", "starting", "listed",
    "allocation count", "placeholder count", "reservation count", "application limit", "setting", "answers",
    "reported", "tried", "back-off",
]  # fmt: skip
Value = Resources | int | str


class Subject(Struct, frozen=True):
    kind: Kind
    name: str = ""
    queue: str = ""
    """For a user or a group, the queue on which it is tracked. For others, the queue that the mismatch is in."""
    app: str = ""
    """For an ask or a task group, or for a queue's share of one application."""
    holder: str = ""
    """Whose copy is wrong, such as the core or the shim's cache."""

    def __str__(self) -> str:
        text = f"{self.kind} {self.name}" if self.name else f"the {self.kind}"
        if self.app:
            return f"{text}, for {self.app}," if self.kind == "queue" else f"{text} of {self.app}"
        return f"{text} in {place}" if (place := self.queue or self.holder) else text


SCHEDULER, PARTITION, THE_SHIM = Subject("scheduler"), Subject("partition"), Subject("shim")
THE_CORE = "the core"


class Not(Struct, frozen=True):
    """Any value but this one would be right."""

    value: Value


class Sum(Struct, frozen=True):
    """A total that the target keeps, beside the parts that it should be the sum of."""

    actual: Resources
    expected: Resources
    parts: tuple[tuple[str, Resources], ...] = ()


class Mismatch(Struct, frozen=True):
    subject: Subject
    label: str
    """What is wrong, in the signature. Like `direction`, it holds no names or amounts."""
    direction: str
    text: str
    """One sentence for people."""
    field: Field | None = None
    """Of the subject, if one field is at fault."""
    right: Value | Not | None = None
    """What the field should be. An exported test asserts that, and then needs no check of its own in Go."""
    sum: Sum | None = None
    where: tuple[str, ...] = ()
    """The Go functions at fault."""
    stacks: tuple[tuple[Frame, ...], ...] = ()
    setting: str = ""
    """Which one, where the field is `setting`."""
    waits: tuple[Wait, ...] = ()
    """In a deadlock."""
    tag: str = ""
    """A circumstance that gives its cause. It is part of the signature, but not of the signature's text."""
    warning: bool = False
    contained: bool = False
    """Nothing else goes wrong because of it, so the sequence is still worth continuing."""
    any_step: bool = False
    """The label or `where` already gives the cause, and the step only happens to reveal it."""
    after: str = ""
    """What the faulty step did, for a check that finds it later in the history."""


def wrong_total(
    subject: Subject,
    field: Field,
    actual: Resources,
    expected: Resources,
    parts: Iterable[tuple[str, Resources]] = (),
    *,
    source: str = "its parts add up to",
    **more: Any,
) -> Mismatch:
    _, excess = min(subtract(actual, expected).items())
    text = f"{subject} has {field} {show_resources(actual)}, but {source} {show_resources(expected)}."
    total = Sum(actual, expected, tuple(part for part in parts if part[1]))
    direction = "too high" if excess > 0 else "too low"
    return replace(
        Mismatch(subject, f"{subject.kind} {field}", direction, text, field, expected, total), **more
    )


def wrong_count(
    subject: Subject, field: Field, actual: int, expected: int, parts: Iterable[str] = (), **more: Any
) -> Mismatch:
    name = f"{field} count" if field in ("running", "starting") else field
    text = f"{subject} has {name} {actual}, but a recount gives {expected}."
    total = Sum({"count": actual}, {"count": expected}, tuple((part, {"count": 1}) for part in parts))
    direction = "too high" if actual > expected else "too low"
    return replace(
        Mismatch(subject, f"{subject.kind} {name}", direction, text, field, expected, total), **more
    )
