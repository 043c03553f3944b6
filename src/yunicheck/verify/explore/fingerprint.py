"""A number for each state, equal for states that have the same future.

It leaves out what no step within the bounds can observe: the absolute time, the order of tables, totals of
past placeholders, and applications that have ended. With symmetry it is also blind to renaming.
"""

import re
from collections.abc import Callable, Iterator
from hashlib import blake2b
from itertools import permutations, product
from typing import Any

from msgspec import json, msgpack
from msgspec.structs import replace

from ...scenario.snapshot import Allocation, App, Node, Queue, Tracker
from ...strategies.universe import Universe
from ..world import World

Renaming = dict[str, str]
Digests = tuple[int, ...]
"""Of one part of a state, under each renaming."""

_CACHED_DIGESTS = 200_000
_encode = msgpack.Encoder().encode
_encode_sorted = json.Encoder(order="sorted").encode


def renamings(universe: Universe) -> Iterator[Renaming]:
    """Every way to swap nodes, foreign pods, applications, and the keys within each application."""
    apps, keys = universe.apps, universe.keys
    for nodes, foreign, new_apps, *new_keys in product(
        permutations(universe.nodes),
        permutations(universe.foreign_keys),
        permutations(apps),
        *(permutations(keys) for _ in apps),
    ):
        names = dict(
            zip(universe.nodes + universe.foreign_keys + apps, nodes + foreign + new_apps, strict=True)
        )
        for app, suffixes in zip(apps, new_keys, strict=True):
            names |= {f"{app}-{old}": f"{names[app]}-{new}" for old, new in zip(keys, suffixes, strict=True)}
        yield names


class Fingerprinter:
    """States are combinations of far fewer parts, so each part is digested once and then looked up."""

    def __init__(self, universe: Universe, oldest_ms: int, symmetry: bool) -> None:
        """Asks older than `oldest_ms` all behave alike."""
        self._oldest_ms = oldest_ms
        every = list(renamings(universe)) if symmetry else [{}]
        self._renamings = [{old.encode(): f'"{new}"'.encode() for old, new in each.items()} for each in every]
        self._name = re.compile(b'"(' + b"|".join(map(re.escape, self._renamings[0])) + b')"')
        self._cache: dict[int, Digests] = {}

    def __call__(self, world: World) -> int:
        return min(self.under_each_renaming(world))

    def under_each_renaming(self, world: World) -> Iterator[int]:
        model, rm, digests = world.model, world.rm, self._digests
        now_ms = model.now_ms
        soon = ("completing", "placeholder")
        timers = [(each.app, each.kind, each.due_ms - now_ms) for each in model.timers if each.kind in soon]
        parts = [
            digests((name, app, self._oldest_ms and now_ms), self._app) for name, app in model.apps.items()
        ]
        parts += (
            digests((model.nodes, model.foreign, model.partition, model.caches, rm.nodes), _nodes),
            digests((model.queues, model.settings, model.users, model.groups), _queues),
            digests((model.refused, rm.live)),
            digests((model.gangs, rm.apps, timers, model.held, rm.unanswered, rm.removing_node)),
        )
        if model.replies or model.lost:
            # How long an ask has been queued is left out: it would multiply the states of a held RM many times.
            requests = [replace(each, queued_ms=None) for each in model.requests]
            parts.append(digests((model.node_requests, requests, model.replies, model.lost)))
        # A sum does not depend on the order of the applications.
        return map(sum, zip(*parts, strict=True))

    def _digests(self, part: tuple[object, ...], normalised: Callable[..., object] | None = None) -> Digests:
        key = hash(_encode(part))
        digests = self._cache.get(key)
        if digests is None:
            if len(self._cache) * len(self._renamings) > _CACHED_DIGESTS:
                self._cache.clear()
            digests = self._cache[key] = self._digest(normalised(*part) if normalised else part)
        return digests

    def _digest(self, part: object) -> Digests:
        text = _encode_sorted(part)
        if len(self._renamings) == 1:
            return (_number(text),)
        pieces = self._name.split(text)
        names = pieces[1::2]
        images = [tuple([renaming[name] for name in names]) for renaming in self._renamings]
        numbers = {}
        for image in set(images):
            pieces[1::2] = image
            numbers[image] = _number(_encode_sorted(json.decode(b"".join(pieces))))
        return tuple([numbers[image] for image in images])

    def _app(self, name: str, app: App, now_ms: int) -> object:
        def aged(table: dict[str, Allocation]) -> dict[str, Allocation]:
            return {
                key: replace(
                    each, created_ms=self._oldest_ms and min(now_ms - each.created_ms, self._oldest_ms)
                )
                for key, each in table.items()
            }

        left = {
            name: group.count - group.replaced - group.timed_out for name, group in app.task_groups.items()
        }
        books = replace(app, requests=aged(app.requests), allocations=aged(app.allocations), task_groups={})
        return books, {name: count for name, count in left.items() if count}


def _number(text: bytes) -> int:
    return int.from_bytes(blake2b(text, digest_size=8).digest())


def _unordered(names: tuple[str, ...]) -> Any:
    """As keys, names are sorted again after a renaming."""
    return dict.fromkeys(names)


def _nodes(nodes: dict[str, Node], *rest: object) -> object:
    # The order on a node counts: it is the order of eviction.
    return nodes, {name: list(node.allocations) for name, node in nodes.items()}, rest


def _queues(queues: dict[str, Queue], settings: object, *trackers: dict[str, Tracker]) -> object:
    def tracked(tracker: Tracker) -> object:
        entries = {path: replace(each, apps=_unordered(each.apps)) for path, each in tracker.queues.items()}
        return entries, tracker.groups

    books = {
        path: replace(queue, apps=_unordered(queue.apps), starting=_unordered(queue.starting))
        for path, queue in queues.items()
    }
    return books, settings, [{name: tracked(each) for name, each in table.items()} for table in trackers]
