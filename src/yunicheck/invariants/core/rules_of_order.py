"""Which sorting rules decided a cycle: without such a rule, the cycle would have served something else."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from ...scenario.snapshot import Allocation, App
from ..registry import Transition
from . import policies
from .headroom import nodes_with_room
from .order import comes_first, could_be_placed, served_in

_ON, _OFF = {"sort_by_priority": True}, {"sort_by_priority": False}
# For each rule: the leaf's sort policy (empty between queues), and settings that would reverse the order.
_BY_SETTINGS: dict[str, tuple[str, Mapping[str, object]]] = {
    "priority before age": ("fifo", _OFF),
    "priority before usage": ("fair", _OFF),
    "age with priorities off": ("fifo", _ON),
    "usage with priorities off": ("fair", _ON),
    "age before usage": ("fifo", {"sort_policy": "fair"}),
    "usage before age": ("fair", {"sort_policy": "fifo"}),
    "queue priority before share": ("", _OFF),
    "share with priorities off": ("", _ON),
    "share of a guarantee": ("", {"guaranteed": {}}),
    "share of a queue's own maximum": ("", {"max": {}}),
    "priority offset": ("", {"priority_offset": 0}),
    "priority fence": ("", {"priority_policy": "default"}),
}


def _between_applications(app: App, step: Transition) -> Iterator[str]:
    state = step.before
    for rival in state.apps.values():
        if rival is app or not rival.pending or rival.queue not in state.settings:
            continue
        asks = (ask for ask in rival.requests.values() if not ask.allocated)
        if not (comes_first(app, rival, state) and any(could_be_placed(ask, rival, step) for ask in asks)):
            continue
        policy = state.settings[app.queue].sort_policy if app.queue == rival.queue else ""
        for name, otherwise in ((name, each[1]) for name, each in _BY_SETTINGS.items() if each[0] == policy):
            # Root's maximum is the sum of the nodes, and not a setting.
            settings = {
                path: each if path == "root" and "max" in otherwise else replace(each, **otherwise)
                for path, each in state.settings.items()
            }
            if settings != state.settings and comes_first(rival, app, replace(state, settings=settings)):
                yield name


def _rules_at_work(step: Transition, app: App, ask: Allocation, name: str) -> Iterator[str]:
    state, tree = step.before, step.rm.tree
    yield from _between_applications(app, step)
    older = (
        each for each in app.requests.values() if not each.allocated and each.created_ms < ask.created_ms
    )
    if any(each.priority < ask.priority and could_be_placed(each, app, step) for each in older):
        yield "ask priority before age"
    for node in nodes_with_room(ask, app, state, step.rm) if name in state.nodes else ():
        if policies.prefers(state.nodes[name], node, tree):
            yield "fullest node" if policies.packs(tree) else "emptiest node"
            if policies.prefers(
                node, state.nodes[name], replace(tree, weights=dict.fromkeys(node.capacity, 1))
            ):
                yield "node by weights"


# Every rule asks about the same step in turn.
_last: tuple[Transition | None, set[str]] = None, set()


def _shows(name: str, step: Transition) -> bool:
    global _last
    if _last[0] is not step:
        served = served_in(step)
        _last = step, set(_rules_at_work(step, *served) if served else ())
    return name in _last[1]


RULES: dict[str, Callable[[Transition], bool]] = {
    name: partial(_shows, name)
    for name in (*_BY_SETTINGS, "ask priority before age", "emptiest node", "fullest node", "node by weights")
}
