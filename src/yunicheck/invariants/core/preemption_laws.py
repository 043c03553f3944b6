"""YuniKorn's seven laws of preemption, and the rules of its pages simple_preemptor and quota_preemption."""

from collections.abc import Iterator
from itertools import product

from ...rm.cycle_history import is_over, standing
from ...scenario.quantities import show_resources
from ...scenario.resources import fits, subtract
from ...scenario.snapshot import Allocation, App, Snapshot, queue_paths
from ..mismatch import Mismatch, Subject
from ..registry import Transition
from .policies import are_apart, effective_priority, parting
from .preemptions import (
    Preemption,
    allocations_in,
    fence_of,
    may_be_taken,
    no_victim,
    preemption_check,
    sole_preemption,
    usage_after_preemption,
    victims_of,
)

OF_HIGHER_PRIORITY = "of higher priority"
_IN_WORDS = {"for a queue that has its guarantee": "the ask's queue is not under its guarantee"} | {
    each: f"it is {each}" for each in (OF_HIGHER_PRIORITY, "in the same queue", "outside the fence")
}
_HOUR_MS = 3_600_000
_NO_ORIGINATOR = "its kind, as it is no originator"
_WHY_FIRST = {
    _NO_ORIGINATOR: "is not an originator",
    "priority": "has a lower priority",
    "age": "is younger",
    "size": "is smaller",
}


@preemption_check
def victims_may_be_taken(step: Transition) -> Iterator[Mismatch]:
    """No victim requires its node, or has a higher effective priority than the preemptor. Queue preemption also
    needs the preemptor's queue to be under its guarantee and the delay to have passed. It takes victims only from
    other queues that are within the fence and allow preemption.
    """
    for _, victim in victims_of(step) if step.messages else ():
        if victim.required_node:
            text = f"{victim.key} requires its node, but was preempted."
            yield no_victim(Subject("allocation", victim.key), "victim", "pinned to its node", text)
    found = sole_preemption(step)
    if found is None or found.preemptor is None:
        return
    app, ask = found.preemptor
    for owner, victim in found.victims:
        if reason := objection(app, ask, owner, victim, step.before):
            text = f"{victim.key} was preempted for {ask.key}, although {_IN_WORDS.get(reason, reason)}."
            yield no_victim(Subject("allocation", victim.key, owner.queue), "victim", reason, text)


def objection(app: App, ask: Allocation, owner: App, victim: Allocation, state: Snapshot) -> str | None:
    """Why this ask may not preempt this victim. The guarantees of the victim's queues are not considered."""
    ours, theirs = ask.priority, victim.priority
    if ask.required_node:
        return OF_HIGHER_PRIORITY if theirs > ours else None
    if are_apart(app.queue, owner.queue):
        _, above_ours, above_theirs = parting(app.queue, owner.queue)
        ours = effective_priority(ours, app.queue, above_ours, state)
        theirs = effective_priority(theirs, owner.queue, above_theirs, state)
    disabled = not state.partition.preemption or state.settings[owner.queue].preemption_policy == "disabled"
    reasons = {
        OF_HIGHER_PRIORITY: theirs > ours,
        "preemption is disabled": disabled,
        "the ask may not preempt": not ask.may_preempt,
        "the delay has not passed": state.now_ms
        < ask.created_ms + state.settings[app.queue].preemption_delay_ms,
        "in the same queue": owner.queue == app.queue,
        "outside the fence": fence_of(app, state) not in queue_paths(owner.queue),
        "for a queue that has its guarantee": not _is_under_its_guarantee(app.queue, state),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _is_under_its_guarantee(leaf: str, state: Snapshot) -> bool:
    """In any type. For a type that the leaf has no guarantee of, the nearest parent that has one decides."""
    under: dict[str, bool] = {}
    for path in queue_paths(leaf):
        used = usage_after_preemption(path, state)
        for kind, least in state.settings[path].guaranteed.items():
            under.setdefault(kind, used.get(kind, 0) < least)
    return any(under.values())


@preemption_check
def guarantees_are_kept(step: Transition) -> Iterator[Mismatch]:
    """Preemption leaves no queue under its guarantee, except a queue that the preemptor is in too. Required-node
    preemption ignores guarantees.
    """
    found, state = sole_preemption(step), step.after
    if found is None or (found.preemptor and found.preemptor[1].required_node):
        return
    exempt = queue_paths(found.preemptor[0].queue) if found.preemptor else ()
    for owner, victim in found.victims:
        for path in [each for each in queue_paths(owner.queue) if each not in exempt]:
            guaranteed = state.settings[path].guaranteed
            left = subtract(step.before.queues[path].allocated, state.queues[path].preempting)
            if any(left.get(kind, 0) < guaranteed.get(kind, 0) for kind in victim.size):
                text = (
                    f"Preempting {victim.key} leaves {path} with {show_resources(left)}, "
                    f"which is under its guarantee of {show_resources(guaranteed)}."
                )
                is_trimmed = any(is_over(each, step.before) for each in queue_paths(path)[:-1])
                of_a_quota = "quota victim's queue" if is_trimmed else "queue above a trimmed one"
                subject = Subject("allocation", victim.key, path)
                label = "victim queue" if found.preemptor else of_a_quota
                yield Mismatch(subject, label, "left under its guarantee", text)


@preemption_check
def quota_preemption_waits(step: Transition) -> Iterator[Mismatch]:
    """Quota preemption takes victims only from a queue that has been over its maximum for its whole delay."""
    found, state = sole_preemption(step), step.before
    for owner, victim in found.victims if found and not found.preemptor else ():
        subject, since = Subject("allocation", victim.key), step.rm_before.cycles.over_since
        over = [path for path in queue_paths(owner.queue) if is_over(path, state)]
        delays = {path: state.settings[path].quota_delay_ms for path in over if path in since}
        if not over:
            text = f"{victim.key} was preempted, but no ask needs its room and its queues are within their maxima."
            yield no_victim(subject, "quota preemption", "within the maximum", text)
        elif not state.partition.quota_preemption or not any(delays.values()):
            text = f"{victim.key} was preempted, but no ask needs its room and quota preemption is off in {over[0]}."
            yield no_victim(subject, "quota preemption", "switched off", text)
        elif all(state.now_ms < since[path] + delay for path, delay in delays.items()):
            path = next(iter(delays))
            text = (
                f"{victim.key} was preempted {(state.now_ms - since[path]) / 1000:g} s after {path} went over "
                f"its maximum, but its delay is {delays[path] / 1000:g} s."
            )
            yield no_victim(subject, "quota preemption", "before its delay", text)


@preemption_check
def preemption_does_not_loop(step: Transition) -> Iterator[Mismatch]:
    """Preemption does not loop: if the victims are submitted again and nothing else changes, no state comes back.

    Siblings that have only their parent's guarantee are exempt, since the documentation warns of that loop.
    """
    earlier, state = step.rm_before.cycles.preempted_in, step.before
    found = sole_preemption(step) if earlier else None
    if found and found.preemptor and standing(state) in earlier:
        app, ask = found.preemptor
        if ask.required_node or state.settings[app.queue].guaranteed:
            victim = found.victims[0][1].key
            text = f"{victim} was preempted for {ask.key}, and earlier preemptions have led back to this same state."
            yield no_victim(Subject("allocation", victim), "preemption", "goes round in a loop", text)


@preemption_check
def victims_are_taken_in_order(step: Transition) -> Iterator[Mismatch]:
    """Preemption takes regular tasks first, then those that opted out, and an application's originator last.
    Among equals, required-node and quota preemption take the lowest priority first, and then the youngest.

    The first order is from YUNIKORN-3517. Quota preemption counts age in hours, and then takes the smallest.
    Each victim is compared with the tasks that would have freed as much.
    """
    if not (found := sole_preemption(step)):
        return
    for (owner, victim), (app, other) in product(found.victims, allocations_in(step.after)):
        rule = other.key in step.before.apps[app.name].allocations and _goes_first(other, victim, found)
        if rule and may_be_taken(other) and _could_stand_in(app, other, owner, victim, found, step):
            kind = "is an originator" if victim.originator else "opted out of preemption"
            why = _WHY_FIRST.get(rule, f"is an ordinary task, while {victim.key} {kind}")
            text = f"{victim.key} was preempted, although {other.key} would have freed enough and {why}."
            subject = Subject("allocation", victim.key)
            yield no_victim(subject, found.kind, f"takes a victim against {rule}", text)
            return


def _could_stand_in(
    app: App, other: Allocation, owner: App, victim: Allocation, found: Preemption, step: Transition
) -> bool:
    if found.preemptor is None:
        # Quota preemption takes each task in turn that fits the excess, so a smaller task would have fitted too.
        return (
            app.queue == owner.queue
            and other.size.keys() == victim.size.keys()
            and fits(other.size, victim.size)
        )
    alike = app.queue == owner.queue and other.size == victim.size
    ask = found.preemptor[1]
    return (
        other.node == victim.node
        and (fits(victim.size, other.size) if ask.required_node else alike)
        and not objection(*found.preemptor, app, other, step.before)
        and victim.key not in step.rm.blockers.get((ask.key, victim.node), ())
    )


def _goes_first(one: Allocation, other: Allocation, found: Preemption) -> str | None:
    ours, theirs = (2 if each.originator else int(not each.preemptible) for each in (one, other))
    for_a_node = bool(found.preemptor and found.preemptor[1].required_node)
    if ours < theirs:
        return _NO_ORIGINATOR if ours else "its kind"
    # No order is documented for two originators of which one has opted out.
    if ours > theirs or one.preemptible != other.preemptible:
        return None
    if found.preemptor and not for_a_node:
        return None
    if one.priority != other.priority:
        return "priority" if one.priority < other.priority else None
    unit = 1 if for_a_node else _HOUR_MS
    if (born := one.created_ms // unit - other.created_ms // unit) or for_a_node:
        return "age" if born > 0 else None
    # v1.8.0 uses the order of simple_preemptor for quotas too, and that goes by the exact age.
    smaller = all(amount < other.size.get(kind, 0) for kind, amount in one.size.items())
    return "size" if smaller and one.created_ms >= other.created_ms else None
