"""YuniKorn's seven laws of preemption, and the rules of its pages simple_preemptor and quota_preemption.

The first law, that opting out only puts a task last, is in `victim_order.py`.
"""

from collections.abc import Iterator

from ...rm.cycle_history import is_over, standing
from ...scenario.quantities import show_resources
from ...scenario.resources import subtract
from ...scenario.snapshot import Allocation, App, Snapshot, queue_paths
from ..mismatch import Mismatch, Subject
from ..registry import Transition
from .policies import are_apart, effective_priority, parting
from .preemptions import (
    fence_of,
    no_victim,
    preemption_check,
    sole_preemption,
    usage_after_preemption,
    victims_of,
)

OF_HIGHER_PRIORITY = "of higher priority"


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


_IN_WORDS = {"for a queue that has its guarantee": "the ask's queue is not under its guarantee"} | {
    each: f"it is {each}" for each in (OF_HIGHER_PRIORITY, "in the same queue", "outside the fence")
}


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
        under = {
            kind: used.get(kind, 0) < least for kind, least in state.settings[path].guaranteed.items()
        } | under
    return any(under.values())


@preemption_check
def guarantees_are_kept(step: Transition) -> Iterator[Mismatch]:
    """Preemption leaves no queue under its guarantee, except a queue that the preemptor is in too. Required-node
    preemption ignores guarantees.
    """
    found, state = sole_preemption(step), step.after
    if found is None or (found.preemptor and found.preemptor[1].required_node):
        return
    for owner, victim in found.victims:
        line, earlier = queue_paths(owner.queue), step.before.queues
        exempt = queue_paths(found.preemptor[0].queue) if found.preemptor else ()
        for path in [each for each in line if each not in exempt]:
            guaranteed = state.settings[path].guaranteed
            left = subtract(earlier[path].allocated, state.queues[path].preempting)
            if any(left.get(kind, 0) < guaranteed.get(kind, 0) for kind in victim.size):
                text = (
                    f"Preempting {victim.key} leaves {path} with {show_resources(left)}, "
                    f"which is under its guarantee of {show_resources(guaranteed)}."
                )
                label = "victim queue" if found.preemptor else "quota victim's queue"
                if not found.preemptor and not any(
                    is_over(each, step.before) for each in queue_paths(path)[:-1]
                ):
                    label = "queue above a trimmed one"
                yield Mismatch(
                    Subject("allocation", victim.key, path), label, "left under its guarantee", text
                )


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
