"""Whether a cycle shows one rule of order at work: without that rule, it would have served something else."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from ...scenario.config import QueueTree
from ...scenario.snapshot import App, Node
from ..registry import Transition
from . import policies
from .headroom import nodes_with_room
from .order import comes_first, could_be_placed, served_in

_ON, _OFF = {"sort_by_priority": True}, {"sort_by_priority": False}
# The leaf's policy, or none between queues, and the settings under which the rival would have come first.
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


def _beaten(step: Transition) -> Iterator[tuple[App, App]]:
    served, state = served_in(step), step.before
    for other in state.apps.values() if served else ():
        assert served
        is_rival = other is not served[0] and other.pending and other.queue in state.settings
        if is_rival and comes_first(served[0], other, state):
            yield from [(served[0], other)] * any(
                not ask.allocated and could_be_placed(ask, other, step) for ask in other.requests.values()
            )


def _by_settings(step: Transition) -> Iterator[str]:
    state = step.before
    for app, rival in _beaten(step):
        policy = state.settings[app.queue].sort_policy if app.queue == rival.queue else ""
        for name, otherwise in ((name, each[1]) for name, each in _BY_SETTINGS.items() if each[0] == policy):
            # Root's maximum is the nodes, and no setting.
            settings = {
                path: each if path == "root" and "max" in otherwise else replace(each, **otherwise)
                for path, each in state.settings.items()
            }
            if settings != state.settings and comes_first(rival, app, replace(state, settings=settings)):
                yield name


def _among_asks_and_nodes(step: Transition) -> Iterator[str]:
    state, tree = step.before, step.rm.tree
    for app, ask, name in filter(None, [served_in(step)]):
        older = (
            each for each in app.requests.values() if not each.allocated and each.created_ms < ask.created_ms
        )
        if any(each.priority < ask.priority and could_be_placed(each, app, step) for each in older):
            yield "ask priority before age"
        packs = tree.node_policy.lower() == "binpacking"

        def is_ahead(one: Node, other: Node, tree: QueueTree, packs: bool = packs) -> bool:
            return policies.is_less(
                *(policies.utilisation(each, tree) for each in (one, other)[:: -1 if packs else 1])
            )

        for node in nodes_with_room(ask, app, state, step.rm) if name in state.nodes else ():
            if is_ahead(state.nodes[name], node, tree):
                yield "fullest node" if packs else "emptiest node"
                if is_ahead(node, state.nodes[name], replace(tree, weights=dict.fromkeys(node.capacity, 1))):
                    yield "node by weights"


# Every rule asks about the same step in turn.
_last: tuple[Transition | None, set[str]] = None, set()


def _shows(name: str, step: Transition) -> bool:
    global _last
    if _last[0] is not step:
        _last = step, {*_by_settings(step), *_among_asks_and_nodes(step)}
    return name in _last[1]


RULES: dict[str, Callable[[Transition], bool]] = {
    name: partial(_shows, name)
    for name in (*_BY_SETTINGS, "ask priority before age", "emptiest node", "fullest node", "node by weights")
}
