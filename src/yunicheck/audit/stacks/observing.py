"""What is wrong, by the stacks of one file or several."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from ...catalogue.data_races import NO_DATA_RACE, known_race
from ...invariants.mismatch import SCHEDULER, Mismatch
from ...results.audit import Lead, Observation
from ...targets.race.detector import Access
from ..leads import lead_to_race
from . import pasted
from .goroutines import (
    Holders,
    alike,
    answer_awaited_by,
    may_wait_for_another,
    name_of,
    waits_for_a_lock,
    waits_for_another,
)
from .pasted import Stack
from .recognising import AWAITS_ANSWER, AWAITS_LOCK, CRASHES, HELD, leads_for, leads_for_access

_DEADLOCK, _LOCK_HELD, _DATA_RACE = "deadlock", "lock held", "data race"
# Goroutines that wait for locks are nearly all held up by one or two.
_STUCK_SHOWN = 4
_MOST_OF_A_KIND = 100
_BRIEF = "It has waited for under a minute, so it may not be stuck. Take a second dump to be sure."


def observations(files: Sequence[tuple[str, list[Stack]]]) -> list[Observation]:
    """One for each signature, however many files have it."""
    found: dict[str, Observation] = {}
    for file, stacks in files:
        # A copy of the same file does not show that a wait lasts.
        elsewhere = {_identity(each) for _, others in files if others != stacks for each in others}
        seen = (
            *_crashes(stacks),
            *_blocked(stacks, elsewhere),
            *_go_deadlock_reports(stacks),
            *_races(stacks),
        )
        for each in (replace(each, file=file) for each in seen):
            first = found.setdefault(each.signature, each)
            if first is not each:
                worse = each if (first.severity, each.severity) == ("warning", "error") else first
                found[each.signature] = replace(worse, count=first.count + each.count)
    return list(found.values())


def _identity(stack: Stack) -> object:
    return stack.number, *stack.frames


def _observation(
    label: str, text: str, stacks: Sequence[Stack], leads: Sequence[Lead], error: bool, why: str = ""
) -> Observation:
    name = {_LOCK_HELD: "no-lock-across-rm", _DATA_RACE: NO_DATA_RACE}.get(label, "no-crash")
    where = tuple(each.function for each in stacks[0].frames[:2])
    frames = tuple(tuple(each.frames) for each in stacks if each.frames)
    return Observation(
        property=name,
        signature=f"{name}: {label}" + f" in {' < '.join(where)}" * bool(where),
        severity="error" if error else "warning",
        file="",
        mismatch=Mismatch(SCHEDULER, label, "", text, where=where, stacks=frames),
        why=why,
        leads=tuple(leads),
    )


def _place(stack: Stack) -> str:
    return stack.frames[0].function if stack.frames else "code outside YuniKorn"


def _crashes(stacks: Sequence[Stack]) -> Iterator[Observation]:
    # Go may blame a goroutine that has no call of YuniKorn's. The process has died all the same.
    outside = [
        [each] for each in stacks if each.kind in CRASHES and each.number is not None and not each.frames
    ]
    only_logged = all(each.kind == pasted.LOGGED for each in stacks)
    kinds = (*CRASHES, pasted.EXCERPT, *[pasted.LOGGED] * only_logged)
    for group in (alike([each for each in stacks if each.kind in kinds]) + outside)[:_MOST_OF_A_KIND]:
        stack = group[0]
        if stack.kind in CRASHES:
            text = f"{stack.kind[0].upper()}{stack.kind[1:]} in {_place(stack)}: {stack.text.rstrip('.')}."
            leads = leads_for(stack, [stack.kind], stack.text)
            if stack.text.startswith("concurrent map") and not _has_match(leads):
                leads = leads_for_access([each.function for each in stack.frames[:3]]) or leads
        else:
            text = f"A stack in {_place(stack)}, " + (
                f'logged with "{stack.text}".' if stack.text else "whose cause is not in the file."
            )
            leads = leads_for(stack, [*CRASHES, _DEADLOCK, AWAITS_ANSWER])
        label = stack.kind if stack.kind in CRASHES else "stack"
        found = _observation(label, text, [stack], leads, error=stack.kind in CRASHES)
        yield replace(found, count=len(group))
    # A goroutine that was pasted alone, without the lines above it, may be that of a panic.
    if len(stacks) == 1 and (stack := stacks[0]).kind == pasted.GOROUTINE and stack.text == "running":
        text = f"A goroutine runs in {_place(stack)}, and the file does not say why its stack was printed."
        yield _observation("stack", text, [stack], leads_for(stack, CRASHES), error=False)


def _blocked(stacks: Sequence[Stack], elsewhere: set[object]) -> list[Observation]:
    """One bug blocks many goroutines. If the bug is recognised, they are not reported separately."""

    def lasting(group: Sequence[Stack]) -> str:
        if group[0].minutes:
            return f"It has waited for {group[0].minutes:,} min."
        again = any(each.number is not None and _identity(each) in elsewhere for each in group)
        return "Two files show the same goroutine there." * again

    held, unanswered = [], []
    for group in alike([*filter(may_wait_for_another, stacks)])[:_MOST_OF_A_KIND]:
        stack, why = group[0], lasting(group)
        if _has_match(leads := leads_for(stack, [HELD])):
            text = f"{_upper(name_of(stack))} waits for the RM in {_place(stack)}, with a lock held."
            held.append(_observation(_LOCK_HELD, text, [stack], leads, bool(why), why or _BRIEF))
        elif _has_match(leads := leads_for(stack, [AWAITS_ANSWER], file=stacks)) or (
            why and waits_for_another(stack)
        ):
            text = f"{_upper(name_of(stack))} waits in {_place(stack)} for {answer_awaited_by(stack)}."
            unanswered.append(_observation("long wait", text, [stack], leads, bool(why), why or _BRIEF))
    locked = _at_locks(stacks, lasting)
    causes = [each for each in locked + held if each.match()]
    found = sorted(locked + held + unanswered, key=lambda each: not each.match())
    return causes if causes and (_has_error(causes) or not _has_error(found)) else found


def _at_locks(stacks: Sequence[Stack], lasting: Callable[[Sequence[Stack]], str]) -> list[Observation]:
    """One for all the goroutines that wait for a lock, if any does."""
    stuck = alike([*filter(waits_for_a_lock, stacks)])
    if not stuck:
        return []
    ranked = [(group, leads_for(group[0], [_DEADLOCK])) for group in stuck[:_MOST_OF_A_KIND]]
    if not any(_has_match(leads) for _, leads in ranked):
        # On a busy scheduler, somebody always waits for a lock for a moment.
        ranked = [
            (group, leads_for(group[0], [AWAITS_LOCK], file=stacks) if lasting(group) else leads)
            for group, leads in ranked
        ]
    # In a cycle, the deepest caller is the one that came back for a second lock.
    ranked.sort(key=lambda each: (not _has_match(each[1]), not lasting(each[0]), -len(each[0][0].frames)))
    (first, *_), leads = ranked[0]
    why = next(filter(None, (lasting(group) for group, _ in ranked)), "")
    count = sum(each.count for group in stuck for each in group)
    text = f"{_upper(name_of(first))} waits in {_place(first)} for {Holders(stacks).awaited_by(first)}."
    text += f" In all, {count:,} goroutines wait for a lock." * (count > 1)
    shown = [group[0] for group, _ in ranked[:_STUCK_SHOWN]]
    label = _DEADLOCK if why or _has_match(leads) else "wait for a lock"
    return [_observation(label, text, shown, leads, bool(why), why or _BRIEF)]


def _has_error(found: Sequence[Observation]) -> bool:
    return any(each.severity == "error" for each in found)


def _has_match(leads: Sequence[Lead]) -> bool:
    return any(each.matches for each in leads)


def _upper(text: str) -> str:
    return text[0].upper() + text[1:]


def _go_deadlock_reports(stacks: Sequence[Stack]) -> Iterator[Observation]:
    """Timeouts, recursive locking and inconsistent lock orders."""
    seen: set[object] = set()
    for one, other in pairwise(stacks):
        if {one.kind, other.kind} != {pasted.HOLDER, pasted.WAITER}:
            continue
        waiter, holder = (one, other) if one.kind == pasted.WAITER else (other, one)
        # After a timeout the holder is given first, and for a second lock by one goroutine it is given last.
        pair = (*waiter.frames, *holder.frames)
        if bool(waiter.text) != (holder is one) or pair in seen or len(seen) == _MOST_OF_A_KIND:
            continue
        # On a Go that is newer than it knows, go-deadlock takes all goroutines for number 0.
        if not (waiter.number or waiter.text):
            continue
        seen.add(pair)
        own = bool(waiter.number) and holder.number in (None, waiter.number)
        text = f"{_upper(name_of(waiter))} " + (
            f"has waited for over {waiter.text}" if waiter.text else "asks"
        )
        taker = "it" if own else name_of(holder)
        text += f" in {_place(waiter)} for a lock that {taker} took in {_place(holder)}."
        running = (each for each in stacks if each.kind == pasted.GOROUTINE and not own)
        now = [each for each in running if each.number == (holder.number or -1)][:1]
        tries = [leads_for(each, [_DEADLOCK, HELD]) for each in (waiter, *now)]
        leads = next((each for each in tries if _has_match(each)), tries[0])
        text += "".join(f" That is now in {_place(each)} [{each.text}]." for each in now)
        yield _observation(_DEADLOCK, text, [waiter, holder, *now], leads, error=True)
    orders = [each for each in stacks if each.kind == pasted.ORDER]
    for at in range(0, min(len(orders) - 3, 4 * _MOST_OF_A_KIND), 4):
        first, second, third, fourth = four = orders[at : at + 4]
        text = (
            f"One goroutine took a lock in {_place(first)} and then one in {_place(second)}. "
            f"Another took them the other way, in {_place(third)} and then in {_place(fourth)}."
        )
        why = "That can deadlock, but has not."
        leads = leads_for(fourth, [_DEADLOCK])
        yield _observation("inconsistent locking", text, four[::-1], leads, error=False, why=why)


def _races(stacks: Sequence[Stack]) -> Iterator[Observation]:
    accesses = [each for each in stacks if each.kind == pasted.ACCESS]
    for at in range(0, min(len(accesses), 2 * _MOST_OF_A_KIND), 2):
        pair = sorted(accesses[at : at + 2], key=_culprit)
        culprits = [*map(_culprit, pair)]
        text = " races with a ".join(f"{each.text} in {_culprit(each)}" for each in pair)
        race = known_race(*culprits) if len(pair) == 2 else None
        leads = [lead_to_race(race, matches=True)] if race else leads_for_access(culprits)
        found = _observation(_DATA_RACE, f"A {text}.", pair, leads or leads_for(pair[0], ()), error=False)
        yield replace(found, signature=f"{NO_DATA_RACE}: data race of {' and '.join(culprits)}")


def _culprit(stack: Stack) -> str:
    frames = [each for each in stack.frames if each.place] or stack.frames
    return Access(stack.text, tuple(frames)).culprit.function
