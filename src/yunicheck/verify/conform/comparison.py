"""Compares what the model and the core report. What is left out here is listed in docs/model-checking.md."""

from collections.abc import Callable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ...scenario.queue_settings import Acl
from ...scenario.snapshot import Allocation, App, Message, Snapshot, Step, Tracker


class Divergence(Struct, frozen=True):
    """The first thing in which the two differ. Nothing later is compared."""

    field: str
    """Without names: "apps.pending"."""
    place: str
    """With them: "apps[job].pending"."""
    model: str
    core: str
    names: tuple[str, ...] = ()
    """The names in `place`."""
    meaning: str = ""
    """That of the request after which they differ."""
    omission: str = ""
    """The part of YuniKorn, left out of the model, that explains it."""

    @property
    def kind(self) -> tuple[str, str]:
        return self.field, self.meaning


def _allocations(table: dict[str, Allocation]) -> dict[str, Allocation]:
    # What a cycle has looked at, and when, belongs to the policy.
    return {key: replace(each, checked_ms=None, tried=False) for key, each in table.items()}


def _apps(apps: dict[str, App]) -> object:
    return {
        name: replace(
            app,
            requests=_allocations(app.requests),
            allocations=_allocations(app.allocations),
            reservations={},
            created_ms=0,
        )
        for name, app in apps.items()
    }


def _usage(trackers: dict[str, Tracker]) -> object:
    """A tracker is made whenever a cycle happens to look, so only those in use are compared.

    Its list of running applications serves only the application limits.
    """
    in_use = {
        name: {path: replace(each, apps=()) for path, each in tracker.queues.items() if each.usage}
        for name, tracker in trackers.items()
    }
    return {name: queues for name, queues in in_use.items() if queues}


_COMPARED: dict[str, Callable[[Any], object]] = {
    "apps": _apps,
    "nodes": lambda nodes: {name: replace(node, reservations={}) for name, node in nodes.items()},
    # A reservation, too, makes an application count as starting.
    "queues": lambda queues: {
        path: replace(each, reservations={}, starting=()) for path, each in queues.items()
    },
    "users": _usage,
    "groups": _usage,
    "partition": lambda partition: replace(partition, reservations=0),
    "settings": lambda table: {
        path: replace(each, submit_acl=Acl(), admin_acl=Acl()) for path, each in table.items()
    },
    "ended": _apps,
    "now_ms": lambda now_ms: now_ms,
}


def _by_subject(messages: tuple[Message, ...]) -> dict[str, list[str]]:
    """Order counts within one application's states, one key and one node. The rest is map order."""
    grouped: dict[str, list[str]] = {}
    for each in messages:
        words = " ".join(filter(None, (each.kind, each.node, each.reason)))
        subject = each.key or each.node or each.app
        grouped.setdefault(f"ended {subject}" if each.reason == "Expired" else subject, []).append(words)
    return grouped


def divergences(model: Step, core: Step, agreed: tuple[Snapshot, Snapshot]) -> Iterator[Divergence]:
    """`agreed` are the last snapshots of each that were found alike."""
    yield from _differing(model.snapshot.waiting, core.snapshot.waiting, "waiting", "waiting")
    # While it waits for the RM, the core may be half-way through something.
    for table, compared in () if core.snapshot.waiting else _COMPARED.items():
        ours, theirs = getattr(model.snapshot, table), getattr(core.snapshot, table)
        is_unchanged = ours is getattr(agreed[0], table) and theirs is getattr(agreed[1], table)
        if not is_unchanged and ours != theirs:
            yield from _differing(compared(ours), compared(theirs), table, table)
    yield from _differing(_by_subject(model.messages), _by_subject(core.messages), "messages", "messages")


def _differing(
    model: object, core: object, field: str, place: str, names: tuple[str, ...] = ()
) -> Iterator[Divergence]:
    if model == core:
        return
    if isinstance(model, Struct) and isinstance(core, Struct):
        for name in model.__struct_fields__:
            ours, theirs = getattr(model, name), getattr(core, name)
            yield from _differing(ours, theirs, f"{field}.{name}", f"{place}.{name}", names)
    elif isinstance(model, dict) and isinstance(core, dict):
        for key in sorted(model.keys() | core.keys()):
            yield from _differing(model.get(key), core.get(key), field, f"{place}[{key}]", (*names, key))
    else:
        yield Divergence(field, place, _shown(model), _shown(core), names)


def _shown(value: object) -> str:
    if value is None or isinstance(value, Struct):
        return "absent" if value is None else "present"
    return f"[{', '.join(value)}]" if isinstance(value, list | tuple) else str(value) or "unset"
