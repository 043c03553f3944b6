"""Victims are taken in the documented order. Each is compared with the tasks that would have freed as much."""

from collections.abc import Iterator
from itertools import product

from ...scenario.resources import fits
from ...scenario.snapshot import Allocation, App
from ..mismatch import Mismatch, Subject
from ..registry import Transition
from .preemption_laws import objection
from .preemptions import Preemption, is_staying, no_victim, preemption_check, sole_preemption

_HOUR_MS = 3_600_000
_NO_ORIGINATOR = "its kind, as it is no originator"
_IN_WORDS = {
    _NO_ORIGINATOR: "is not an originator",
    "priority": "has a lower priority",
    "age": "is younger",
    "size": "is smaller",
}


@preemption_check
def victims_are_taken_in_order(step: Transition) -> Iterator[Mismatch]:
    """Preemption takes regular tasks first, then those that opted out, and an application's originator last.
    Among equals, required-node and quota preemption take the lowest priority first, and then the youngest.

    The first order is from YUNIKORN-3517. Quota preemption counts age in hours, and then takes the smallest.
    """
    if not (found := sole_preemption(step)):
        return
    for (owner, victim), app in product(found.victims, step.after.apps.values()):
        for other in app.allocations.values():
            rule = other.key in step.before.apps[app.name].allocations and _goes_first(other, victim, found)
            if rule and _could_stand_in(app, other, owner, victim, found, step):
                kind = "is an originator" if victim.originator else "opted out of preemption"
                why = _IN_WORDS.get(rule, f"is an ordinary task, while {victim.key} {kind}")
                text = f"{victim.key} was preempted, although {other.key} would have freed enough and {why}."
                yield no_victim(
                    Subject("allocation", victim.key), found.kind, f"takes a victim against {rule}", text
                )
                return


def _could_stand_in(
    app: App, other: Allocation, owner: App, victim: Allocation, found: Preemption, step: Transition
) -> bool:
    if not is_staying(other) or other.required_node:
        return False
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
