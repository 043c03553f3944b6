"""Why the asks of a dump wait, in groups. `invariants/core/waiting.py` gives the reasons."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...invariants.core.waiting import (
    PREDICATES,
    Obstacle,
    Waiting,
    unplaced_asks,
    why_no_preemption,
    why_waiting,
)
from ...results.audit import Waiters
from ...scenario.snapshot import Allocation, App
from . import dao
from .books import Books
from .rooms import Rooms
from .shim_cache import SCHEDULER_NAME

_NOTHING = "nothing that the dump shows"
# What the core itself writes into an ask's log, from pkg/common/errors.go. All else is the predicates' words.
_OF_THE_CORE = re.compile(r"Not enough (?:user|queue) quota|Preemption |No fit on required node|Victims ")
_ALL_NODES_SHOWN, _KEYS_KEPT, _LOGS_SHOWN, _UNHINDERED_JUDGED = 3, 20, 2, 20


class Waiter(Struct, frozen=True, gc=False):
    app: App
    ask: Allocation
    why: Waiting
    """Shared by all the asks of its application that are alike."""
    nodes: tuple[str, ...]
    """The nodes that were tried for it."""


class Pending:
    def __init__(self, books: Books) -> None:
        self._books, self._state = books, books.state
        self._rooms = Rooms(list(books.state.nodes.values()))
        apps = [each for each in books.written.applications if each.partition == books.partition]
        written = {ask.allocation_key: ask for app in apps for ask in (*app.allocations, *app.requests)}
        self._written = defaultdict(lambda: dao.Allocation(""), written)
        self._rejections = {app.name: app.rejected_message for app in apps}
        known: dict[Hashable, Waiter] = {}
        self._waiters: list[Waiter] = []
        brief = {name: _in_brief(app) for name, app in books.state.apps.items()}
        for app, ask in unplaced_asks(books.state):
            like = self._likeness(app, ask)
            first = known.get(like) or known.setdefault(like, self._explain(brief[app.name], ask))
            self._waiters.append(replace(first, app=app, ask=ask))

    def _likeness(self, app: App, ask: Allocation) -> Hashable:
        wishes = (ask.task_group, ask.placeholder, ask.required_node, ask.partner, ask.tried)
        own = (app.reservations.get(ask.key), bool(self._refusals(ask)))
        return app.name, frozenset(ask.size.items()), wishes, own

    def _refusals(self, ask: Allocation) -> list[dao.LogEntry]:
        return [
            each for each in self._written[ask.key].allocation_log if not _OF_THE_CORE.match(each.message)
        ]

    def _explain(self, app: App, ask: Allocation) -> Waiter:
        nodes = self._state.nodes
        if ask.required_node or len(nodes) > _ALL_NODES_SHOWN:
            own = [
                nodes[name] for name in (ask.required_node, app.reservations.get(ask.key)) if name in nodes
            ]
            nodes = {each.name: each for each in own + self._rooms.telling(ask.size)}
        why = why_waiting(ask, app, replace(self._state, nodes=nodes), self._books.view)
        if not why.obstacles and self._refusals(ask):
            text = f"it fits {why.place} and all its limits, but the predicates have refused it"
            why = replace(why, obstacles=(Obstacle("predicates", text, PREDICATES),))
        return Waiter(app, ask, why, tuple(nodes))

    def unhindered(self) -> list[App]:
        """The asks that nothing holds back, for `progress`. Not those of gangs: a dump hides a placeholder's
        release.
        """
        free = [
            each
            for each in self._waiters
            # A queue whose type has changed explains a wait, but that is still a bug.
            if not each.ask.task_group and all(obstacle.kind == "queue" for obstacle in each.why.obstacles)
        ]
        apps: dict[str, App] = {}
        for each in sorted(free, key=lambda each: each.ask.created_ms)[:_UNHINDERED_JUDGED]:
            app = apps.get(each.app.name) or replace(each.app, requests={}, allocations={})
            apps[app.name] = replace(app, requests=app.requests | {each.ask.key: each.ask})
        return list(apps.values())

    def groups(self, name: str | None) -> list[Waiters]:
        """Of all that waits, or what has this name. Asks that nothing holds back come first, then the most."""
        by_cause: dict[frozenset[str], list[Waiter]] = {}
        for each in sorted(self._named(name), key=lambda each: each.ask.created_ms):
            by_cause.setdefault(frozenset(each.why.causes), []).append(each)
        ranked = sorted(by_cause.values(), key=lambda group: (bool(group[0].why.obstacles), -len(group)))
        return [*map(self._group, ranked), *self._unasked(name)]

    def _group(self, group: Sequence[Waiter]) -> Waiters:
        app, ask = group[0].app, group[0].ask
        why = self._explain(app, ask).why
        story = [str(replace(why, key=f"{self._label(ask.key)} of {app.name} in {app.queue}"))]
        asks_for_a_node = any(
            each.kind in ("room", "reservation", "node", "predicates") for each in why.obstacles
        )
        if asks_for_a_node and not ask.required_node and len(self._state.nodes) > _ALL_NODES_SHOWN:
            story.append(self._rooms.tally(ask.size))
        story += why_no_preemption(why, ask, app, self._state)
        log = sorted(self._written[ask.key].allocation_log, key=lambda each: -each.last_occurrence)
        for each in log[:_LOGS_SHOWN]:
            ago_s = max(0, (self._books.written.timestamp - each.last_occurrence) // 10**9)
            times = "once" if each.count == 1 else f"{each.count:,} times"
            story.append(f'Its log has "{each.message}" {times}, last {ago_s:,} s before the dump.')
        return Waiters(
            reason="; ".join(why.causes) or _NOTHING,
            count=len(group),
            applications=len({each.app.name for each in group}),
            longest_s=max(0, self._state.now_ms - ask.created_ms) // 1000,
            example=" ".join(story),
            keys=tuple(each.ask.key for each in group[:_KEYS_KEPT]),
        )

    def _label(self, key: str) -> str:
        """Behind a shim, a key is a pod's UID."""
        tags = self._written[key].allocation_tags
        return f"{key} (pod {tags.namespace}/{tags.pod})" if tags.pod not in ("", key) else key

    def _names(self, key: str, app: str) -> tuple[str, ...]:
        tags = self._written[key].allocation_tags
        return (key, app, tags.pod, f"{tags.namespace}/{tags.pod}") if tags.pod else (key, app)

    def _named(self, name: str | None) -> list[Waiter]:
        return [each for each in self._waiters if name in (None, *self._names(each.ask.key, each.app.name))]

    def most_telling(self, name: str | None) -> list[Waiter]:
        """Those with this name, then those that nothing holds back, which are the likeliest to show a bug."""
        ranked = sorted(self._waiters, key=lambda each: (bool(each.why.obstacles), each.ask.created_ms))
        return ranked if name is None else self._named(name) + ranked

    def _unasked(self, name: str | None) -> list[Waiters]:
        """The shim's pods that wait although the core has no ask for them."""
        cache, cluster = self._books.written.rm_diagnostics.cache, self._state.cluster
        asked = {key for app in self._state.apps.values() for key in app.requests}
        by_reason: dict[str, list[tuple[str, dao.CachedPod]]] = {}
        for path, pod in cache.pods.items() if cache and cluster else ():
            waits = pod.scheduler_name == SCHEDULER_NAME and not pod.node_name and pod.uid not in asked
            if waits and name in (None, path, path.partition("/")[2], pod.uid, pod.app):
                by_reason.setdefault(self._why_unasked(pod)[0], []).append((path, pod))
        return [
            Waiters(
                reason=reason,
                count=len(pods),
                applications=len({pod.app for _, pod in pods}),
                longest_s=None,
                example=f"The core has no ask for the pod {pods[0][0]}{self._why_unasked(pods[0][1])[1]}.",
                keys=tuple(pod.uid for _, pod in pods[:_KEYS_KEPT]),
            )
            for reason, pods in by_reason.items()
        ]

    def _why_unasked(self, pod: dao.CachedPod) -> tuple[str, str]:
        live, ended = self._state.apps.get(pod.app), self._state.ended.get(pod.app)
        if live and any(each.placeholder for each in live.requests.values()):
            detail = f": the shim may hold it back until the placeholders of {pod.app} are placed"
            return "a gang that has not started", detail
        if ended and not live:
            return "an application that has ended", f": {self._ending(ended)}"
        return "the shim, which has sent no ask", ""

    def _ending(self, app: App) -> str:
        words = self._rejections[app.name]
        return f"{app.name} is {app.state}" + f' with "{words}"' * bool(words)

    def whereabouts(self, name: str) -> str:
        """A sentence about a name that has no waiting ask. Empty if the name is unknown."""
        for app in self._state.apps.values():
            if app.name == name:
                return f"The application {name} is {app.state}, and has no ask that waits."
            for key, each in app.allocations.items():
                if name in self._names(key, app.name):
                    return f"{self._label(key)} does not wait: it is placed on {each.node}."
        ended = self._state.ended.get(name)
        return f"The application {self._ending(ended)}." if ended else ""

    def names_to_suggest(self) -> set[str]:
        return {name for each in self._waiters[:10_000] for name in self._names(each.ask.key, each.app.name)}


def _in_brief(app: App) -> App:
    """With one placeholder of each sort and nothing else, so that a large gang is not walked for each member."""
    sorts = {
        (each.task_group, frozenset(each.size.items()), each.allocated, each.released, each.preempted): each
        for each in (app.requests | app.allocations).values()
        if each.placeholder
    }
    kept = {each.key: each for each in sorts.values()}
    return replace(app, requests=kept, allocations={key: kept[key] for key in kept if key in app.allocations})
