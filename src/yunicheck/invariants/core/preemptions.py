"""Who was preempted in a step and for whom, and what taking some victims would free."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from ...rm.cycle_history import is_over
from ...scenario.resources import Resources, add, fits, subtract, total, within
from ...scenario.snapshot import Allocation, App, Node, Snapshot, queue_paths
from ..mismatch import Mismatch, Not
from ..registry import Transition, each_cycle

Owned = tuple[App, Allocation]
preemption_check = each_cycle("preemption-useful", needs="preemption-policy")
no_victim = partial(Mismatch, field="state", right=Not("preempted"))


class Preemption(Struct, frozen=True):
    victims: list[Owned]
    preemptor: Owned | None
    """None for quota preemption."""

    @property
    def kind(self) -> str:
        if self.preemptor is None:
            return "quota preemption"
        return "required-node preemption" if self.preemptor[1].required_node else "queue preemption"


def victims_of(step: Transition) -> list[Owned]:
    apps = step.after.apps
    return [
        (apps[message.app], apps[message.app].allocations[message.key])
        for message in (() if step.before.waiting else step.messages)
        if message.reason == "preempted"
        and message.app in apps
        and message.key in apps[message.app].allocations
    ]


def preemptors_of(step: Transition) -> list[Owned]:
    """The asks that triggered preemption in this step. Quota preemption has victims and no such ask."""
    earlier = step.before.apps
    return [
        (app, ask)
        for name, app in step.after.apps.items()
        for key, ask in app.requests.items()
        if ask.triggered and name in earlier and not earlier[name].requests.get(key, ask).triggered
    ]


def sole_preemption(step: Transition) -> Preemption | None:
    """None if the cycle may have had two preemptions, since their victims cannot be told apart."""
    victims = victims_of(step) if step.messages else []
    if not victims:
        return None
    preemptors, state = preemptors_of(step), step.before
    if not preemptors:
        return Preemption(victims, None)
    trims = state.partition.quota_preemption and any(
        each.quota_delay_ms and is_over(path, state) for path, each in state.settings.items()
    )
    return None if trims or len(preemptors) > 1 else Preemption(victims, preemptors[0])


def fence_of(app: App, state: Snapshot) -> str:
    """The queue beneath which this application's asks may look for victims."""
    paths = queue_paths(app.queue)
    return next((path for path in paths if state.settings[path].preemption_policy == "fence"), "root")


def allocations_in(state: Snapshot) -> Iterator[Owned]:
    return ((app, held) for app in state.apps.values() for held in app.allocations.values())


def is_staying(held: Allocation) -> bool:
    return not (held.preempted or held.released)


def may_be_taken(held: Allocation) -> bool:
    """Whether any kind of preemption may take it."""
    return is_staying(held) and not held.required_node


def usage_after_preemption(path: str, state: Snapshot) -> Resources:
    """What the queue keeps once the victims that are already chosen have gone."""
    return subtract(state.queues[path].allocated, state.queues[path].preempting)


def usage_without(victims: Iterable[Owned], path: str, state: Snapshot) -> Resources:
    freed = total(each.size for owner, each in victims if path in queue_paths(owner.queue))
    return subtract(state.queues[path].allocated, freed)


def fits_without(victims: Sequence[Owned], ask: Allocation, app: App, node: Node, state: Snapshot) -> bool:
    """Whether the ask would then fit the node and each maximum on its queue path."""
    on_node = total(each.size for _, each in victims if each.node == node.name)
    return fits(ask.size, add(node.available, on_node)) and all(
        within(ask.size, state.settings[path].max, usage_without(victims, path, state))
        for path in queue_paths(app.queue)
    )
