"""Properties as data, and the decorators that make a function one."""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypeVar

from msgspec import Struct

from ..rm.view import View
from ..scenario.operations import Op
from ..scenario.snapshot import App, Crash, Message, Snapshot
from .mismatch import Mismatch

Table = Literal[
    "partition", "nodes", "queues", "settings", "apps", "ended", "trackers", "caches", "rm", "locks"
]
When = Literal["idle", "ever", "work-ended", "emptied"]


class Transition(Struct, frozen=True, gc=False):
    """One plain request, with all that was known before and after it."""

    op: Op
    before: Snapshot
    after: Snapshot
    messages: tuple[Message, ...]
    rm_before: View
    rm: View
    crash: Crash | None = None
    fresh: Snapshot | None = None
    """After an accepted reload: a new scheduler on the same configuration."""


class Check(Struct, frozen=True):
    property: str
    function: Callable[[Any], Iterable[Mismatch]]
    takes: Literal["state", "app", "step"]
    reads: tuple[Table, ...] = ()
    """It runs when one of these changed..."""
    on: tuple[type, ...] = ()
    """...or after one of these operations. With neither, after every step."""
    when: When = "idle"
    """`idle` waits until the RM has answered all callbacks. The last two are moments of the drain."""
    needs: str | None = None
    """A feature without which the target makes no such promise."""

    def statement(self) -> str:
        return " ".join((self.function.__doc__ or "").split("\n\n")[0].split())


CHECKS: list[Check] = []

OnState = TypeVar("OnState", bound=Callable[[Snapshot], Iterable[Mismatch]])
OnApp = TypeVar("OnApp", bound=Callable[[App], Iterable[Mismatch]])
OnStep = TypeVar("OnStep", bound=Callable[[Transition], Iterable[Mismatch]])


def always(name: str, *, reads: tuple[Table, ...] = (), when: When = "idle") -> Callable[[OnState], OnState]:
    """A property of one snapshot. Several functions may share a name."""

    def register(function: OnState) -> OnState:
        CHECKS.append(Check(name, function, "state", reads, when=when))
        return function

    return register


def for_each_app(name: str) -> Callable[[OnApp], OnApp]:
    """A property of one application, checked whenever that application changes."""

    def register(function: OnApp) -> OnApp:
        CHECKS.append(Check(name, function, "app", ("apps",)))
        return function

    return register


def each_step(
    name: str,
    *,
    reads: tuple[Table, ...] = (),
    on: tuple[type, ...] = (),
    when: When = "idle",
    needs: str | None = None,
) -> Callable[[OnStep], OnStep]:
    """A property that needs the operation, the messages, the state before, or the RM's view."""

    def register(function: OnStep) -> OnStep:
        CHECKS.append(Check(name, function, "step", reads, on, when, needs))
        return function

    return register


def properties() -> dict[str, list[str]]:
    """The statements of each property, in order of precedence."""
    statements: dict[str, list[str]] = {}
    for check in CHECKS:
        statements.setdefault(check.property, []).append(check.statement())
    return statements
