"""Folding equal goroutines, and telling who waits for what."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from ...results.audit import Goroutines
from ...scenario.snapshot import Frame
from .pasted import GOROUTINE, Stack

_METHOD = re.compile(r"\w+\.\(\*(\w+)\)\.(?!.*\bfunc\d)")
_NUMBERS_KEPT, _HOLDERS_TOLD = 10, 3
_ON_ANOTHER = ("chan receive", "chan send", "sync.WaitGroup", "semacquire")
_ON_KUBERNETES = ("select", "IO wait", "sync.Cond")


def waits_for_a_lock(stack: Stack) -> bool:
    return stack.kind == GOROUTINE and (
        "Mutex" in stack.text or (bool(stack.lock) and not stack.text.startswith("run"))
    )


def waits_for_another(stack: Stack) -> bool:
    """Not true of an idle loop, which waits in its outermost call or in a select of YuniKorn's own."""
    return len(stack.frames) > 1 and may_wait_for_another(stack)


def may_wait_for_another(stack: Stack) -> bool:
    states = _ON_ANOTHER + _ON_KUBERNETES * _is_in_kubernetes(stack)
    return stack.kind == GOROUTINE and stack.text.startswith(states) and not waits_for_a_lock(stack)


def _is_in_kubernetes(stack: Stack) -> bool:
    return "k8s.io/" in stack.called


def alike(stacks: Sequence[Stack]) -> list[list[Stack]]:
    """Groups the stacks that have calls in YuniKorn. In each group, and among the groups, the longest wait is
    first.
    """
    groups: dict[object, list[Stack]] = {}
    for each in sorted(stacks, key=lambda each: -each.minutes):
        if each.frames:
            groups.setdefault((each.kind, each.text, *each.frames), []).append(each)
    return list(groups.values())


def folded(file: str, stacks: Sequence[Stack]) -> list[Goroutines]:
    """Those that wait for a lock come first, then those that wait for another, and the idle last."""
    groups = alike([each if each.frames else _by_creator(each) for each in stacks if each.kind == GOROUTINE])
    groups.sort(
        key=lambda group: (
            not waits_for_a_lock(group[0]),
            not waits_for_another(group[0]),
            not group[0].text.startswith("run"),
        )
    )
    holders = Holders(stacks)
    return [
        Goroutines(
            file=file,
            numbers=tuple(each.number for each in group[:_NUMBERS_KEPT] if each.number is not None),
            count=sum(each.count for each in group),
            state=group[0].text,
            minutes=group[0].minutes,
            frames=tuple(group[0].frames),
            awaits=holders.awaited_by(group[0]),
        )
        for group in groups
    ]


def _by_creator(stack: Stack) -> Stack:
    """A library's own goroutines may be the trouble, as when they pile up behind the API server."""
    if not stack.creator:
        return stack
    return replace(stack, frames=[Frame(f"a library, started by {stack.creator}", "")], receivers=[""])


def _type_of(function: str) -> str:
    method = _METHOD.match(function)
    return method[1] if method else ""


def _methods_in(stack: Stack) -> list[tuple[str, str]]:
    """The calls in which it may hold a lock, each with its receiver."""
    calls = [
        (frame.function, receiver) for frame, receiver in zip(stack.frames, stack.receivers, strict=True)
    ]
    # An idle loop holds no lock, and a goroutine does not hold the lock that it waits for.
    return calls[waits_for_a_lock(stack) :] if stack.kind == GOROUTINE and len(calls) > 1 else []


class Holders:
    """Go does not say who holds a lock. Any goroutine that is inside a method of the locked object may hold it."""

    def __init__(self, stacks: Sequence[Stack]) -> None:
        self._inside: dict[str, dict[tuple[str, str], Stack]] = {}
        for stack in stacks:
            for function, receiver in _methods_in(stack):
                self._inside.setdefault(_type_of(function), {}).setdefault((function, receiver), stack)

    def awaited_by(self, stack: Stack) -> str:
        if not waits_for_a_lock(stack):
            return answer_awaited_by(stack) if waits_for_another(stack) else ""
        kind, address = _type_of(stack.frames[0].function), stack.receivers[0]
        mode = "read" if "RLock" in stack.text or stack.lock == "read" else "write"
        if not kind:
            return f"a {mode} lock"
        lock = f"the {mode} lock of {kind} {address}" if address else f"the {mode} lock of some {kind}"
        users = [(*call, stack) for call in _methods_in(stack) if _type_of(call[0]) == kind]
        users += [(*call, each) for call, each in self._inside.get(kind, {}).items() if each is not stack]
        same = [each for each in users if address and each[1] == address]
        unsure = [each for each in users if not (address and each[1])]
        # The outermost call of each goroutine, which is where a lock is usually taken.
        callers = {id(each): (function, each) for function, _, each in same or unsure}
        told = [
            f"its own caller {function}" if each is stack else f"{function} in {name_of(each)}"
            for function, each in list(callers.values())[:_HOLDERS_TOLD]
        ]
        return f"{lock}. {'That' if same else 'Some'} {kind} is in use by {'; '.join(told)}" if told else lock


def answer_awaited_by(stack: Stack) -> str:
    if stack.text.startswith("chan send"):
        return "room in a channel"
    return f"an answer from {'Kubernetes' if _is_in_kubernetes(stack) else 'another goroutine'}"


def name_of(stack: Stack) -> str:
    state = stack.text * (stack.kind == GOROUTINE)
    facts = ", ".join(filter(None, (state, f"{stack.minutes:,} min" * bool(stack.minutes))))
    return ("a goroutine" if not stack.number else f"goroutine {stack.number}") + f" [{facts}]" * bool(facts)
