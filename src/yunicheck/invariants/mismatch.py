"""What a property yields when it does not hold."""

from collections.abc import Iterable

from msgspec import Struct

from ..scenario.quantities import show_resources
from ..scenario.resources import Resources, subtract
from ..scenario.snapshot import Frame


class Sum(Struct, frozen=True):
    """A total that the target keeps, beside the parts that it should be the sum of."""

    actual: Resources
    expected: Resources
    parts: tuple[tuple[str, Resources], ...] = ()


class Mismatch(Struct, frozen=True):
    subject: str
    """Which thing is wrong: "user user1 in root.a"."""
    field: str
    """What is wrong with it. Part of the signature, like `direction`, so neither holds names or amounts."""
    direction: str
    text: str
    """One sentence for people."""
    sum: Sum | None = None
    where: tuple[str, ...] = ()
    """The Go functions at fault."""
    stacks: tuple[tuple[Frame, ...], ...] = ()
    warning: bool = False
    contained: bool = False
    """Nothing else goes wrong because of it, so the sequence is still worth continuing."""
    any_step: bool = False
    """The field or `where` already gives the cause, and the step only happens to reveal it."""


def wrong_total(
    subject: str,
    field: str,
    actual: Resources,
    expected: Resources,
    parts: Iterable[tuple[str, Resources]] = (),
    *,
    source: str = "its parts add up to",
) -> Mismatch:
    """`field` starts with the kind of subject: "node available"."""
    _, excess = min(subtract(actual, expected).items())
    name = field.partition(" ")[2]
    text = f"{subject} has {name} {show_resources(actual)}, but {source} {show_resources(expected)}."
    total = Sum(actual, expected, tuple(part for part in parts if part[1]))
    return Mismatch(subject, field, "too high" if excess > 0 else "too low", text, total)


def wrong_count(subject: str, field: str, actual: int, expected: int, parts: Iterable[str] = ()) -> Mismatch:
    text = f"{subject} has {field.partition(' ')[2]} {actual}, but a recount gives {expected}."
    total = Sum({"count": actual}, {"count": expected}, tuple((part, {"count": 1}) for part in parts))
    return Mismatch(subject, field, "too high" if actual > expected else "too low", text, total)
