from collections.abc import Iterator
from functools import partial

from ...scenario import operations as ops
from ...scenario.quantities import show_resources
from ...scenario.resources import add, fits, subtract, total, within
from ...scenario.snapshot import Allocation, App, Snapshot, queue_paths
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_step

Owned = tuple[App, Allocation]
_no_victim = partial(Mismatch, field="state", right=Not("preempted"))


def victims_of(step: Transition) -> list[Owned]:
    apps = step.after.apps
    return [
        (apps[message.app], apps[message.app].allocations[message.key])
        for message in step.messages
        if message.reason == "preempted"
        and message.app in apps
        and message.key in apps[message.app].allocations
    ]


def preemptors_of(step: Transition) -> list[Owned]:
    """With victims but no preemptor, it was quota preemption."""
    earlier = step.before.apps
    return [
        (app, ask)
        for name, app in step.after.apps.items()
        for key, ask in app.requests.items()
        if ask.triggered and name in earlier and not earlier[name].requests.get(key, ask).triggered
    ]


@each_step("preemption-useful", on=(ops.Schedule,), needs="preemption-policy", contained=True, any_step=True)
def preemption_is_useful(step: Transition) -> Iterator[Mismatch]:
    """The victims are ones that may be taken, and their removal lets the ask fit its node and every maximum
    on its path. Victim queues keep their guarantee.

    Required-node preemption ignores guarantees. Upstream debates the guarantee clause, so it only warns.
    """
    victims = victims_of(step) if step.messages and not step.before.waiting else []
    if not victims:
        return
    state, preemptors = step.after, preemptors_of(step)
    for _, victim in victims:
        if victim.required_node:
            text = f"{victim.key} requires its node, but was preempted."
            yield _no_victim(Subject("allocation", victim.key), "victim", "pinned to its node", text)
    for app, ask in preemptors:
        yield from _makes_room(app, ask, step)
    if not preemptors:
        yield from _over_quota(victims, state)
    # Victims cannot be told apart when two preemptions share a cycle.
    elif len(preemptors) == 1 and not state.partition.quota_preemption:
        yield from _were_eligible(*preemptors[0], victims, step)


def _makes_room(app: App, ask: Allocation, step: Transition) -> Iterator[Mismatch]:
    # The same cycle may go on to place another ask, which is not the preemption's fault.
    before, state = step.before, step.after
    kind = "required-node preemption" if ask.required_node else "queue preemption"
    node = state.nodes.get(app.reservations.get(ask.key, ""))
    if node:
        held = [each for owner in state.apps.values() for each in owner.allocations.values()]
        room = add(
            before.nodes[node.name].available,
            total(each.size for each in held if each.preempted and each.node == node.name),
        )
        if not fits(ask.size, room):
            text = (
                f"{ask.key} needs {show_resources(ask.size)}, "
                f"but its victims leave {show_resources(room)} on {node.name}."
            )
            yield Mismatch(Subject("ask", ask.key), kind, "too little room on the node", text)
    for path in queue_paths(app.queue):
        queue, most = state.queues[path], state.settings[path].max
        if not within(ask.size, most, left := subtract(before.queues[path].allocated, queue.preempting)):
            text = (
                f"{ask.key} needs {show_resources(ask.size)}, but without its victims {path} still uses "
                f"{show_resources(left)} of its {show_resources(most)}."
            )
            yield Mismatch(Subject("ask", ask.key), kind, "too little room under a maximum", text)


def _over_quota(victims: list[Owned], state: Snapshot) -> Iterator[Mismatch]:
    for app, victim in victims:
        line = [(state.queues[path].allocated, state.settings[path].max) for path in queue_paths(app.queue)]
        if all(within(used, most) for used, most in line):
            text = f"{victim.key} was preempted for no ask, and no queue above it is over its maximum."
            yield _no_victim(
                Subject("allocation", victim.key), "quota preemption", "within the maximum", text
            )


def _were_eligible(app: App, ask: Allocation, victims: list[Owned], step: Transition) -> Iterator[Mismatch]:
    state = step.after
    # Offsets and priority fences change what "higher" means between queues.
    comparable = ask.required_node or has_plain_priorities(state)
    for owner, victim in victims:
        objection = "of higher priority" if comparable and victim.priority > ask.priority else None
        if not ask.required_node:
            objection = objection or _queue_objection(app, ask, owner, state)
        if objection:
            text = f"{victim.key} was preempted for {ask.key}, although {objection}."
            yield _no_victim(Subject("allocation", victim.key), "victim", objection, text)
    if ask.required_node:
        return
    for owner, victim in victims:
        for path in [each for each in queue_paths(owner.queue) if each not in queue_paths(app.queue)]:
            queue, guaranteed = state.queues[path], state.settings[path].guaranteed
            left = subtract(queue.allocated, queue.preempting)
            if any(left.get(kind, 0) < guaranteed.get(kind, 0) for kind in victim.size):
                text = (
                    f"Without {victim.key}, {path} keeps {show_resources(left)} "
                    f"of its guaranteed {show_resources(guaranteed)}."
                )
                subject = Subject("allocation", victim.key, path)
                yield Mismatch(subject, "victim queue", "left under its guarantee", text, warning=True)


def _queue_objection(app: App, ask: Allocation, owner: App, state: Snapshot) -> str | None:
    if not state.partition.preemption or state.settings[owner.queue].preemption_policy == "disabled":
        return "preemption is disabled"
    if not ask.may_preempt:
        return "the ask may not preempt"
    if state.now_ms < ask.created_ms + state.settings[app.queue].preemption_delay_ms:
        return "the delay has not passed"
    if owner.queue == app.queue:
        return "in the same queue"
    return None if fence_of(app, state) in queue_paths(owner.queue) else "outside the fence"


def fence_of(app: App, state: Snapshot) -> str:
    """The queue beneath which this application's asks may look for victims."""
    paths = queue_paths(app.queue)
    return next((path for path in paths if state.settings[path].preemption_policy == "fence"), "root")


def has_plain_priorities(state: Snapshot) -> bool:
    return not any(
        each.priority_offset or each.priority_policy != "default" for each in state.settings.values()
    )
