"""The sides of a race or of a held lock: who is paused, who waits for whom, and what runs meanwhile."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from ..results.result import Finding
from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.snapshot import Paused
from .changes import changes
from .wording import describe_message

_MOST = 6
_ACTORS = ("handler", "cycle", "timer", "reader", "kubernetes")


class Side(Struct, frozen=True):
    who: str
    does: str
    calls: tuple[str, ...] = ()
    """Its stack, innermost first."""

    def __str__(self) -> str:
        return f"{self.who} {self.does}."


def sides(finding: Finding) -> list[Side]:
    """Empty unless a goroutine was paused on the way, or the core waits for the RM at the failing step."""
    trace = finding.trace[: finding.violation.step]
    if any(each.after.paused for each in trace):
        return list(_sides_of_a_race(trace))[-_MOST:]
    if trace and trace[-1].after.waiting:
        return list(_sides_of_a_wait_for_the_rm(trace))[:_MOST]
    return []


def stack_titles(finding: Finding) -> list[str]:
    mismatch = finding.violation.mismatch
    count = len(mismatch.stacks)
    if finding.signature.property == "no-data-race":
        return ["One access", "The other access"][:count]
    if finding.signature.property == "no-lock-across-rm":
        return ["The holder of the lock"] * count
    verb = {"deadlock": "waits", "hang": "is busy"}.get(mismatch.label, "fails")
    return [f"The goroutine that {verb}" if count == 1 else f"Goroutine {n + 1} {verb}" for n in range(count)]


def newly_paused(moment: Moment) -> list[Paused]:
    return [each for each in moment.after.paused if each not in moment.before.paused]


def _sides_of_a_race(trace: Sequence[Moment]) -> Iterator[Side]:
    for number, moment in enumerate(trace, 1):
        stopped = newly_paused(moment)
        yield from (_paused_side(each, number, trace) for each in stopped)
        if moment.before.paused and not stopped:
            yield from _meanwhile(number, moment)


def _paused_side(paused: Paused, since: int, trace: Sequence[Moment]) -> Side:
    later = [n for n, each in enumerate(trace, 1) if n > since and paused not in each.after.paused]
    span = f"from step {since} " + (f"to step {later[0]}" if later else "on")
    where = f" in {paused.functions[0]}" if paused.functions else ""
    held = f"the lock taken in {' and in '.join(paused.holders)}" if paused.holders else "no lock"
    is_own_step = trace[since - 1].op.traits.actor == paused.goroutine
    who = _actor(since, trace[since - 1].op) if is_own_step else ops.GOROUTINES[paused.goroutine]
    return Side(who, f"is paused{where} {span}, holding {held}", paused.functions)


def _actor(number: int, op: ops.Op) -> str:
    """Two handlers may race, so each is named by its step."""
    return f"the {op.traits.actor.replace('kubernetes', 'shim handler')} of step {number} ({op.describe()})"


def _meanwhile(number: int, moment: Moment) -> Iterator[Side]:
    """In a snapshot, a goroutine that waits looks the same as one that had nothing to do."""
    if moment.op.traits.actor in _ACTORS:
        who = _actor(number, moment.op)
        # Kubernetes, the shim and the caches take an event even while the core is blocked.
        outside = ("cache", "Kubernetes", *["shim"] * (moment.op.traits.actor != "kubernetes"))
        if moment.messages or any(each.kind not in outside for each in changes(moment.before, moment.after)):
            yield Side(who, "runs meanwhile")
        else:
            yield Side(who, "starts meanwhile, with no effect yet: it waits, or has nothing to do")


def _sides_of_a_wait_for_the_rm(trace: Sequence[Moment]) -> Iterator[Side]:
    since = 1 + max((n for n, each in enumerate(trace, 1) if not each.after.waiting), default=0)
    locks = [each for each in trace[-1].after.locks if each.kind != "other"]
    for lock in sorted(locks, key=lambda each: each.blocked):
        held = f"the {'write' if lock.write else 'read'} lock of {lock.kind} {lock.owner}"
        awaited = "another lock" if lock.blocked else "the RM"
        yield Side(lock.function, f"holds {held}, and waits for {awaited}")
    heard = [describe_message(each) for moment in trace[since - 1 :] for each in moment.messages]
    last = f"; the last message to it was: {heard[-1]}" if heard else ""
    yield Side("the RM", f"has kept the core waiting since step {since}{last}")
    for number, moment in enumerate(trace[since:], since + 1):
        yield from _meanwhile(number, moment)
    for lock in locks:
        if not lock.blocked:
            who = f"whoever {'reads or changes' if lock.write else 'changes'} {lock.kind} {lock.owner}"
            yield Side(
                who, "must wait until the RM answers. If the RM is waiting for that caller, it is a deadlock"
            )
