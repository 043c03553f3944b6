"""Which catalogued bugs have a stack, or one near it."""

import re
from collections.abc import Sequence
from operator import eq

from ...catalogue.data_races import known_races
from ...catalogue.entries import look_up
from ...catalogue.releases import RELEASES, releases_with
from ...catalogue.traces import Trace, traces
from ...results.audit import Lead
from ..leads import lead_to, lead_to_race
from .goroutines import waits_for_a_lock
from .pasted import DPANIC, FATAL, PANIC, Stack

HELD = "lock"
"""The kind of a stack that holds a lock across the RM."""
AWAITS_LOCK, AWAITS_ANSWER = "awaits a lock", "awaits an answer"
"""The kinds of the stacks of a hang's victims."""
CRASHES = (PANIC, FATAL, DPANIC)
# As in a signature.
_DECISIVE_CALLS = 2
_NEAREST = 3
# A file with more goroutines is taken to have them all.
_MOST_IN_AN_EXCERPT = 10
_CLOSURE = re.compile(r"(?:\.(?:func|gowrap|deferwrap)?\d+)+$")


def plain(function: str) -> str:
    """As `Type.method`. What a closure is called depends on the compiler, and on what it inlined."""
    name = _CLOSURE.sub("", function.partition(".")[2]).replace("[...]", "")
    return name.rpartition("(*")[2].replace(")", "")


def victim_kind(stack: Stack) -> str:
    return AWAITS_LOCK if waits_for_a_lock(stack) else AWAITS_ANSWER


def leads_for(stack: Stack, kinds: Sequence[str], cause: str = "", file: Sequence[Stack] = ()) -> list[Lead]:
    """The bugs of these kinds that match. If none does, those that are near. `file` has the other stacks."""
    functions = _functions(stack)
    stacks = [each for each in traces() if each.functions]
    matching = [
        each
        for each in stacks
        if each.kind in kinds
        and (
            functions and _waits_alike(each, stack) and _is_held_up_alike(each, stack, file)
            if each.kind in (AWAITS_LOCK, AWAITS_ANSWER)
            else _matches(each, functions, cause)
        )
    ]
    # A crash is near only to a crash, and a hang to a hang.
    near = (
        each
        for each in stacks
        if (each.kind in CRASHES) in {kind in CRASHES for kind in kinds}
        and {*functions[:_DECISIVE_CALLS]} & {*map(plain, each.functions[:_DECISIVE_CALLS])}
    )
    ranked = sorted(matching or near, key=lambda each: -_nearness(functions, [*map(plain, each.functions)]))
    bugs = [*dict.fromkeys(each.bug for each in ranked)]
    leads = (
        lead_to(bug, RELEASES, matches=bool(matching)) for bug in (bugs if matching else bugs[:_NEAREST])
    )
    return list(filter(None, leads))


def _functions(stack: Stack) -> list[str]:
    return [plain(each.function) for each in stack.frames]


def _matches(trace: Trace, functions: Sequence[str], cause: str) -> bool:
    decisive = [*map(plain, trace.functions[:_DECISIVE_CALLS])]
    return (
        functions[: len(decisive)] == decisive
        and (not trace.holder or plain(trace.holder) in functions)
        and (not (cause and trace.cause) or _gist(cause) == _gist(trace.cause))
    )


def _waits_alike(victim: Trace, stack: Stack) -> bool:
    """Either may have one more call on top, as when a release has moved the wait into a helper."""
    theirs, ours = [*map(plain, victim.functions)], _functions(stack)
    pairs = [(ours, theirs)] + [
        pair for pair in ((ours[1:], theirs), (ours, theirs[1:])) if min(map(len, pair)) >= _DECISIVE_CALLS
    ]
    return any(all(map(eq, one[: _DECISIVE_CALLS + 1], other)) for one, other in pairs)


def _is_held_up_alike(victim: Trace, stack: Stack, file: Sequence[Stack]) -> bool:
    """Other hangs block goroutines in the same place, so the rest of the file must be consistent with this bug."""
    if stack.release in set(RELEASES).difference(releases_with(look_up(victim.bug)[0].scenario.affects)):
        return False
    behind = {*map(plain, victim.behind)}
    culprits = [each for each in file if each is not stack and behind.intersection(_functions(each))]
    if victim.kind == AWAITS_LOCK:
        # Anybody may hold a lock, so its holder must be seen to take long, or to sleep between tries.
        return any(each.minutes or each.text.startswith("sleep") for each in culprits)
    # An idle loop holds nobody up.
    return any(len(each.frames) > 1 for each in culprits) if culprits else len(file) <= _MOST_IN_AN_EXCERPT


def _gist(cause: str) -> str:
    """The start of a crash's message, without numbers. Its end may have run into the next line."""
    return re.sub(r"[^a-z]", "", cause.lower())[:24]


def _nearness(ours: Sequence[str], theirs: Sequence[str]) -> float:
    """Calls count for more the nearer they are to the top. The outer ones are those of every stack."""
    return sum(
        1 / (1 + at) / (1 + theirs.index(each)) for at, each in enumerate(ours[:8]) if each in theirs[:8]
    )


def leads_for_access(functions: Sequence[str]) -> list[Lead]:
    """The races that have one of these functions on either side. Without the other side, none is a match."""
    near = [race for race in known_races() if any(map(race.involves, functions))]
    return [lead_to_race(race, matches=False) for race in near[:_NEAREST]]
