"""Preemption as an open choice: which victims are legal, which are worth trying, and marking them."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..scenario.outcome import Outcome
from ..scenario.resources import Resources, add, fits, subtract, total, within
from ..scenario.snapshot import Allocation, App, Node, queue_paths
from . import nodes, queues
from .allocations import released
from .gangs import is_leaving
from .proxy import notify_from_app
from .state import Core, Draft

_PREEMPTION = "objects.(*Application).tryAllocate"

Owned = tuple[App, Allocation]


def may_preempt(ask: Allocation) -> bool:
    return not ask.allocated and not ask.triggered and (ask.may_preempt or bool(ask.required_node))


def may_be_victim(allocation: Allocation) -> bool:
    return not is_leaving(allocation) and not allocation.required_node


def preempt(core: Draft, preemptors: list[Owned], victims: list[Owned]) -> None:
    for app, ask in preemptors:
        core.put_allocation(app.name, replace(ask, triggered=True))
    for app, victim in victims:
        core.put_allocation(app.name, replace(victim, preempted=True))
        queues.book(core, app.queue, preempting=victim.size)
    replies = [released(app.name, victim.key, "preempted") for app, victim in victims]
    notify_from_app(core, preemptors[0][0].name, _PREEMPTION, replies)


def choices(core: Core, app: App, ask: Allocation) -> Iterator[Outcome]:
    """For an ask that fits nowhere, sets of victims on one node that make room for it."""
    if not may_preempt(ask) or not (ask.required_node or _is_owed_room(core, app, ask)):
        return
    for node in core.nodes.values():
        usable = node.name == ask.required_node if ask.required_node else node.schedulable
        if usable and not nodes.refuses(core, ask.key, node.name):
            for victims in _sufficient(core, app, ask, node):
                yield Outcome(victims=tuple(victim.key for _, victim in victims), preemptors=(ask.key,))


def _is_owed_room(core: Core, app: App, ask: Allocation) -> bool:
    settings = core.settings[app.queue]
    return (
        core.partition.preemption
        and core.now_ms >= ask.created_ms + settings.preemption_delay_ms
        and any(kind in settings.guaranteed for kind in ask.size)
        and within(ask.size, settings.guaranteed, core.queues[app.queue].allocated)
    )


def _candidates(core: Core, app: App, ask: Allocation, node: Node) -> list[Owned]:
    found = []
    for key, on_node in node.allocations.items():
        owner = core.apps.get(on_node.app)
        victim = owner.allocations.get(key) if owner else None
        if owner and victim and may_be_victim(victim) and victim.priority <= ask.priority:
            exposed = owner.queue != app.queue and core.settings[owner.queue].preemption_policy != "disabled"
            if exposed or ask.required_node:
                found.append((owner, victim))
    return found


def _sufficient(core: Core, app: App, ask: Allocation, node: Node) -> Iterator[list[Owned]]:
    """The shortest run of candidates from each start: all subsets would be exponentially many."""
    candidates = _candidates(core, app, ask, node)
    for start in range(len(candidates)):
        runs = (candidates[start : last + 1] for last in range(start, len(candidates)))
        victims = next((each for each in runs if _makes_room(core, app, ask, node, each)), None)
        if victims and (ask.required_node or _keeps_guarantees(core, app, victims)):
            yield victims


def _freed(victims: list[Owned], path: str) -> Resources:
    return total(victim.size for owner, victim in victims if path in queue_paths(owner.queue))


def _makes_room(core: Core, app: App, ask: Allocation, node: Node, victims: list[Owned]) -> bool:
    return fits(ask.size, add(node.available, _freed(victims, "root"))) and all(
        within(
            ask.size, core.settings[path].max, subtract(core.queues[path].allocated, _freed(victims, path))
        )
        for path in queue_paths(app.queue)
    )


def _keeps_guarantees(core: Core, app: App, victims: list[Owned]) -> bool:
    paths = {path for owner, _ in victims for path in queue_paths(owner.queue)}
    for path in paths.difference(queue_paths(app.queue)):
        queue, freed = core.queues[path], _freed(victims, path)
        left = subtract(subtract(queue.allocated, queue.preempting), freed)
        guaranteed = core.settings[path].guaranteed
        if any(kind in freed and left.get(kind, 0) < amount for kind, amount in guaranteed.items()):
            return False
    return True
