"""Compares what the model and the core report. What is left out here is listed in docs/model-checking.md."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import astuple

from ...scenario import snapshot
from ...scenario.queue_settings import QueueSettings
from ...scenario.snapshot import Message, Snapshot, Step, Tracker

_TABLES = ("apps", "nodes", "queues", "users", "groups", "partition", "settings", "ended", "now_ms")
_LEFT_OUT: dict[type, tuple[str, ...]] = {
    # What a cycle has looked at, and when, belongs to the policy.
    snapshot.Allocation: ("checked_ms", "tried"),
    snapshot.App: ("reservations", "created_ms"),
    snapshot.Node: ("reservations",),
    # A reservation, too, makes an application count as starting.
    snapshot.Queue: ("reservations", "starting"),
    snapshot.Partition: ("reservations",),
    QueueSettings: ("submit_acl", "admin_acl"),
    # This list serves only the application limits.
    snapshot.Tracked: ("apps",),
}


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


def _in_use(trackers: dict[str, Tracker]) -> object:
    """A tracker is made whenever a cycle happens to look, so only the entries with usage are compared."""
    in_use = {
        name: {path: each for path, each in tracker.queues.items() if each.usage}
        for name, tracker in trackers.items()
    }
    return {name: queues for name, queues in in_use.items() if queues}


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
    for table in () if core.snapshot.waiting else _TABLES:
        ours, theirs = getattr(model.snapshot, table), getattr(core.snapshot, table)
        if ours is getattr(agreed[0], table) and theirs is getattr(agreed[1], table):
            continue
        if table in ("users", "groups"):
            ours, theirs = _in_use(ours), _in_use(theirs)
        yield from _differing(ours, theirs, table, table)
    yield from _differing(_by_subject(model.messages), _by_subject(core.messages), "messages", "messages")


def _differing(
    model: object, core: object, field: str, place: str, names: tuple[str, ...] = ()
) -> Iterator[Divergence]:
    if model == core:
        return
    if isinstance(model, Struct) and isinstance(core, Struct):
        for name, ours, theirs in zip(model.__struct_fields__, astuple(model), astuple(core), strict=True):
            if ours != theirs and name not in _LEFT_OUT.get(type(model), ()):
                yield from _differing(ours, theirs, f"{field}.{name}", f"{place}.{name}", names)
    elif isinstance(model, Mapping) and isinstance(core, Mapping):
        for key in sorted({*model, *core}):
            yield from _differing(model.get(key), core.get(key), field, f"{place}[{key}]", (*names, key))
    else:
        yield Divergence(field, place, _shown(model), _shown(core), names)


def _shown(value: object) -> str:
    if value is None or isinstance(value, Struct):
        return "absent" if value is None else "present"
    return f"[{', '.join(value)}]" if isinstance(value, list | tuple) else str(value) or "unset"
