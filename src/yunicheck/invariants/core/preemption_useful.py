"""The victims are enough, and no more than enough."""

from collections.abc import Iterator

from ...scenario.quantities import show_resources
from ...scenario.resources import add, fits, subtract, total, within
from ...scenario.snapshot import Allocation, App, queue_paths
from ..mismatch import Mismatch, Subject
from ..registry import Transition
from .preemptions import (
    Owned,
    Preemption,
    allocations_in,
    fits_without,
    preemption_check,
    preemptors_of,
    sole_preemption,
    usage_without,
    victims_of,
)


@preemption_check
def preemption_is_useful(step: Transition) -> Iterator[Mismatch]:
    """Once its victims are gone, a preemptor fits its node and every maximum on its queue path, and passes the
    predicates. Required-node preemption promises only the room.
    """
    for app, ask in preemptors_of(step) if step.messages and victims_of(step) else ():
        yield from _makes_room(app, ask, step)


def _makes_room(app: App, ask: Allocation, step: Transition) -> Iterator[Mismatch]:
    # The same cycle may go on to place another ask, which is not the preemption's fault.
    before, state, subject = step.before, step.after, Subject("ask", ask.key)
    kind = "required-node preemption" if ask.required_node else "queue preemption"
    node = state.nodes.get(app.reservations.get(ask.key, ""))
    if node:
        held = (each for _, each in allocations_in(state) if each.node == node.name)
        leaving = {each.key: each.size for each in held if each.preempted}
        room = add(before.nodes[node.name].available, total(leaving.values()))
        if not fits(ask.size, room):
            text = (
                f"{ask.key} needs {show_resources(ask.size)}, "
                f"but its victims leave {show_resources(room)} on {node.name}."
            )
            yield Mismatch(subject, kind, "too little room on the node", text)
        if not ask.required_node and step.rm.refuses(ask.key, node, leaving):
            text = f"The predicates refuse {ask.key} on {node.name} even without {', '.join(leaving) or 'its victims'}."
            yield Mismatch(subject, kind, "leaves what the predicates need gone", text, "node")
        if not ask.required_node and not node.schedulable:
            text = f"{ask.key} preempted in order to run on {node.name}, which is drained."
            yield Mismatch(subject, kind, "for a drained node", text)
    elif not ask.required_node and ask.key not in step.before.apps[app.name].reservations:
        text = f"{ask.key} preempted, but no node is reserved for it."
        yield Mismatch(subject, kind, "reserves no node", text, "state", "reserved")
    for path in queue_paths(app.queue):
        queue, most = state.queues[path], state.settings[path].max
        if not within(ask.size, most, left := subtract(before.queues[path].allocated, queue.preempting)):
            text = (
                f"{ask.key} needs {show_resources(ask.size)}, but without its victims {path} still uses "
                f"{show_resources(left)} of its {show_resources(most)}."
            )
            yield Mismatch(subject, kind, "too little room under a maximum", text)


@preemption_check
def no_victim_could_be_spared(step: Transition) -> Iterator[Mismatch]:
    """Every victim is needed: without any one of them, the ask would not fit, or a queue would stay over its
    maximum.
    """
    if not (found := sole_preemption(step)):
        return
    for spared in found.victims:
        rest, key = [each for each in found.victims if each is not spared], spared[1].key
        if _is_enough(rest, *found.preemptor, step) if found.preemptor else _may_stay(*spared, found, step):
            others = ", ".join(each.key for _, each in rest) or "the free room"
            text = f"{key} was preempted, although {others} would have been enough."
            yield Mismatch(Subject("allocation", key), found.kind, "takes a needless victim", text)
            return


def _is_enough(victims: list[Owned], app: App, ask: Allocation, step: Transition) -> bool:
    node = step.before.nodes.get(app.reservations.get(ask.key, ""))
    if node is None or not fits_without(victims, ask, app, node, step.before):
        return False
    return not step.rm.refuses(ask.key, node, {each.key for _, each in victims if each.node == node.name})


def _may_stay(owner: App, victim: Allocation, found: Preemption, step: Transition) -> bool:
    """Whether it fits the maxima of its queues, once the other victims have gone."""
    state = step.before
    for path in queue_paths(owner.queue):
        left = subtract(usage_without(found.victims, path, state), state.queues[path].preempting)
        if not within(victim.size, state.settings[path].max, left):
            return False
    return True
