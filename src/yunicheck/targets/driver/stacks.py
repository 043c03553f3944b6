"""Reading Go's stack dumps, and keeping the part that is YuniKorn's."""

import re
from typing import Literal

from msgspec import Struct

from ...scenario.snapshot import Crash, Frame

_GOROUTINE = re.compile(r"^goroutine (\d+) [^\[\n]*\[([^\]\n]*)\][^\n]*:\n((?:.+\n?)+)", re.MULTILINE)
_FRAME = re.compile(r"^(\S+)\(.*\)\n\t(\S.*?:\d+)", re.MULTILINE)
_THEIRS = ("github.com/apache/yunikorn-core/", "github.com/apache/yunikorn-k8shim/")
_CAUSE = re.compile(r"^(panic|fatal error): (.*)", re.MULTILINE)


class Goroutine(Struct, frozen=True):
    state: str
    frames: tuple[Frame, ...]


class Problem(Struct):
    """A crash that the driver survives, and reports itself."""

    kind: Literal["panic", "DPanic", "deadlock"]
    text: str
    stacks: str

    def crash(self) -> Crash:
        if self.kind == "deadlock":
            return _deadlock(self.stacks)
        return first_stack(self.kind, self.text, self.stacks)


def short_name(function: str) -> str:
    return function.rpartition("/")[2]


def goroutines(dump: str) -> dict[int, Goroutine]:
    return {
        int(number): Goroutine(state, core_frames(_FRAME.findall(body)))
        for number, state, body in _GOROUTINE.findall(dump)
    }


def core_frames(calls: list[tuple[str, str]]) -> tuple[Frame, ...]:
    """Keeps YuniKorn's frames. Each call is a function with its import path, and its file and line."""
    return tuple(
        Frame(short_name(function), "pkg/" + place.partition("/pkg/")[2])
        for function, place in calls
        # Every logged line passes through pkg/log. The compiler's wrappers show only after SIGQUIT.
        if function.startswith(_THEIRS) and "/pkg/log." not in function and ".gowrap" not in function
    )


def first_stack(kind: Literal["panic", "fatal error", "DPanic", "exit"], text: str, dump: str) -> Crash:
    """Go prints the goroutine at fault first."""
    stacks = [each.frames for each in goroutines(dump).values()]
    return Crash(kind, text, tuple(filter(None, stacks[:1])))


def death(errors: str, status: int) -> Crash:
    cause = _CAUSE.search(errors)
    if cause is None:
        return Crash("exit", f"the process ended with status {status}. {errors[-500:]}".strip())
    text = re.sub(r"0x[0-9a-f]{6,}", "0x…", cause[2])
    return first_stack("panic" if cause[1] == "panic" else "fatal error", text, errors[cause.start() :])


def _deadlock(dump: str) -> Crash:
    """The stacks that wait for a lock, then those that wait for a reply. The others are idle loops."""
    blocked = [each for each in goroutines(dump).values() if each.frames]
    on_locks = [each.frames for each in blocked if "Mutex" in each.state]
    on_replies = [each.frames for each in blocked if each.state.startswith(("chan ", "sync.WaitGroup"))]
    # In a cycle, the deepest caller is the one that came back for a second lock.
    stacks = sorted(on_locks, key=len, reverse=True) + on_replies
    awaited = "a lock that is never released" if on_locks else "a reply that never comes"
    return Crash("deadlock", f"a goroutine waits for {awaited}", tuple(stacks))


def hang(dump: str, limit_s: float) -> Crash:
    busy = [each.frames for each in goroutines(dump).values() if each.state.startswith("run") and each.frames]
    return Crash("hang", f"no answer within {limit_s:.0f} s", tuple(busy))
