"""Properties as data, and the decorators that make a function one.

A property only says what must hold. A circumstance tells apart two bugs that break it in the same way, and
becomes part of the signature. It never excuses a mismatch.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from msgspec import Struct
from msgspec.structs import replace

from ..rm.teardown import Stage
from ..rm.view import View
from ..scenario.operations import Op, Schedule, Settled
from ..scenario.snapshot import Crash, Message, Snapshot
from .mismatch import Mismatch

Table = Literal[
    "partition", "nodes", "queues", "settings", "apps", "ended", "trackers", "caches", "rm", "locks"
]
Look = Literal["inspected", "inspected-ever", "finished"]
"""When a costly property is checked: on a consistent state, on any state, or once at the end of a sequence."""
Takes = Literal["state", "app", "step"]
When = Literal["idle", "ever"] | Stage | Look


class Transition(Struct, frozen=True, gc=False):
    """One request, with the state and the RM's view before and after it."""

    op: Op
    before: Snapshot
    after: Snapshot
    messages: tuple[Message, ...]
    rm_before: View
    rm: View
    crash: Crash | None = None
    fresh: Snapshot | None = None
    """After an accepted reload: a new scheduler on the same configuration."""
    fresh_refusal: str = ""
    """Why `fresh` is None, if a new scheduler rejects that configuration."""
    ran: tuple[int, ...] = ()
    """The watched blocks of Go code that the request ran."""


class Check(Struct, frozen=True):
    property: str
    function: Callable[[Any], Iterable[Mismatch]]
    takes: Takes
    reads: tuple[Table, ...] = ()
    """It runs when one of these changed..."""
    on: tuple[type, ...] = ()
    """...or after one of these operations. With neither, after every step."""
    when: When = "idle"
    """`idle` waits until the RM has answered all callbacks. A stage is one of the teardown."""
    needs: str | None = None
    """A feature without which the target makes no such promise."""

    flags: "Flags" = {}
    """They are set on each of its mismatches."""
    routes: tuple[str, ...] = ()
    """Paths of the REST API without which it cannot be judged."""

    def statement(self) -> str:
        return " ".join((self.function.__doc__ or "").split("\n\n")[0].split())


class Flags(TypedDict, total=False):
    warning: bool
    contained: bool
    any_step: bool


class _Options(Flags, total=False):
    reads: tuple[Table, ...]
    on: tuple[type, ...]
    when: When
    needs: str
    routes: tuple[str, ...]


CHECKS: list[Check] = []

F = TypeVar("F", bound=Callable[..., Iterable[Mismatch]])


class _Decorator:
    def __init__(self, takes: Takes, **usual: Unpack[_Options]) -> None:
        self._takes, self._usual = takes, usual

    def __call__(self, name: str, **given: Unpack[_Options]) -> Callable[[F], F]:
        """Several functions may share a name."""
        options: dict[str, Any] = {**self._usual, **given}
        options["flags"] = {flag: options.pop(flag) for flag in Flags.__annotations__ if flag in options}

        def register(function: F) -> F:
            CHECKS.append(Check(name, function, self._takes, **options))
            return function

        return register


always = _Decorator("state")
"""A property of one snapshot."""
for_each_app = _Decorator("app", reads=("apps",))
"""A property of one application, checked whenever that application changes."""
each_step = _Decorator("step")
"""A property that needs the operation, the messages, the state before, or the RM's view."""
each_cycle = _Decorator("step", on=(Schedule,), needs="policies", contained=True, any_step=True)
"""A property of what a scheduling cycle decides. A wrong decision leaves the state consistent."""
once_settled = _Decorator("step", on=(Settled,), any_step=True)
"""A property of a real shim, checked at the end of each step."""
inspected = _Decorator("step", when="inspected", contained=True, any_step=True)
"""A costly property, which takes an Inspection. Its violations leave the scheduler's state consistent."""


def properties() -> dict[str, list[str]]:
    """The statements of each property, in order of precedence."""
    statements: dict[str, list[str]] = {}
    for check in CHECKS:
        statements.setdefault(check.property, []).append(check.statement())
    return statements


Describe = Callable[[Mismatch, Transition], str]
"""Returns the words, with their own punctuation, or "" if the circumstance does not apply."""
Part = Literal["direction", "direction and text", "label", "tag"]
"""Where the words go. They are appended, except that they replace a label. A tag leaves the signature's text
as it is, so use one where users may have stored that text.
"""
_BY_CHECK: dict[object, list[tuple[Describe, Part]]] = {}


def circumstance(*checks: object, part: Part = "direction") -> Callable[[Describe], Describe]:
    """The decorated function is called for each mismatch that one of these checks yields."""

    def register(describe: Describe) -> Describe:
        for check in checks:
            _BY_CHECK.setdefault(check, []).append((describe, part))
        return describe

    return register


def with_circumstances(check: object, mismatch: Mismatch, step: Transition) -> Mismatch:
    for describe, part in _BY_CHECK.get(check, ()):
        if not (words := describe(mismatch, step)):
            continue
        if part == "tag":
            mismatch = replace(mismatch, tag=words)
        elif part == "label":
            # The new label gives the cause, so the step does not matter.
            mismatch = replace(mismatch, label=words, any_step=True)
        else:
            text = mismatch.text if part == "direction" else f"{mismatch.text.removesuffix('.')}{words}."
            mismatch = replace(mismatch, direction=mismatch.direction + words, text=text)
    return mismatch
