"""A snapshot as a set of facts, each of which some event announces."""

from collections.abc import Callable
from typing import Any

from ...rm.view import View
from ...scenario.config import WILDCARD, QueueTree
from ...scenario.queue_settings import QueueSettings
from ...scenario.resources import pruned
from ...scenario.snapshot import App, Node, Snapshot
from ...scenario.tables import LARGE, differing

Fact = tuple[str, str, str]
"""Its kind, its object and a reference, as in ("allocation", application, key)."""
Facts = dict[Fact, object]


class Noting(Facts):
    """Facts that remember which of them were set or removed."""

    def __init__(self) -> None:
        self.touched: set[Fact] = set()

    def __setitem__(self, fact: Fact, value: object) -> None:
        self.touched.add(fact)
        super().__setitem__(fact, value)

    def pop(self, fact: Fact, default: object = None) -> Any:
        self.touched.add(fact)
        return super().pop(fact, default)

    def replace(self, old: Facts, new: Facts) -> None:
        if old != new:
            for fact in old.keys() - new.keys():
                self.pop(fact)
            self.touched.update(new)
            self.update(new)


class Books:
    """The facts of a run's current state. Following a step takes time only for what it changed."""

    def __init__(self) -> None:
        self.facts = Noting()
        self._state = Snapshot()
        self._tree: QueueTree | None = None
        self._usage: Facts = {}

    def follow(self, state: Snapshot, view: View) -> bool:
        """Whether any record is new."""
        last, moved = self._state, False
        for name, facts_of in _OF_A_RECORD.items():
            old, new = getattr(last, name), getattr(state, name)
            for key in differing(old, new):
                was, now, moved = old.get(key), new.get(key), True
                self.facts.replace(
                    facts_of(key, was, now) if was else {}, facts_of(key, now, was) if now else {}
                )
        if state.users is not last.users or state.groups is not last.groups:
            self.facts.replace(self._usage, usage := _usage(state))
            self._usage, moved = usage, True
        if view.tree is not self._tree:
            self.facts.replace(_limits(self._tree) if self._tree else {}, _limits(view.tree))
            moved = True
        self._state, self._tree = state, view.tree
        return moved


def _sizes(kind: str, owner: str, own: dict[str, Any], other: dict[str, Any] | None) -> Facts:
    """Without what the other version of the record shares."""
    keys = differing(other, own) if other and len(own) > LARGE < len(other) else own
    return {(kind, owner, key): own[key].size for key in keys if key in own}


def _of_an_app(name: str, app: App, other: App | None) -> Facts:
    return {
        ("application", name, ""): app.state,
        ("queue application", app.queue, name): True,
        **_sizes("ask", name, app.requests, other.requests if other else None),
        **_sizes("allocation", name, app.allocations, other.allocations if other else None),
    }


def _of_a_node(name: str, node: Node, other: Node | None) -> Facts:
    return {
        ("node", name, ""): node.capacity,
        ("node state", name, ""): node.schedulable,
        **_sizes("node allocation", name, node.allocations, other.allocations if other else None),
        **{("reservation", name, key): True for key in node.reservations},
    }


def _of_a_queue(path: str, settings: QueueSettings, _: object) -> Facts:
    return {
        ("queue", path, ""): settings.managed,
        ("maximum", path, ""): pruned(settings.max),
        ("guarantee", path, ""): pruned(settings.guaranteed),
        ("queue type", path, ""): settings.leaf,
    }


_OF_A_RECORD: dict[str, Callable[[str, Any, Any], Facts]] = {
    "apps": _of_an_app,
    "nodes": _of_a_node,
    "settings": _of_a_queue,
}


def _usage(state: Snapshot) -> Facts:
    facts: Facts = {}
    for kind, trackers in (("user usage", state.users), ("group usage", state.groups)):
        for name, tracker in trackers.items():
            facts.update(
                {(kind, name, path): each.usage for path, each in tracker.queues.items() if each.usage}
            )
            facts.update({("group link", group, app): True for app, group in tracker.groups.items()})
    return facts


def _limits(tree: QueueTree) -> Facts:
    facts: Facts = {}
    for path, queue in tree.queues.items():
        facts.update({("user limit", name, path): True for name in queue.users if name != WILDCARD})
        facts.update({("group limit", name, path): True for name in queue.groups})
    return facts
