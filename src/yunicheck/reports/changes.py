"""What a step changed, field by field."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ..invariants.mismatch import Mismatch
from ..scenario.cluster import Cluster
from ..scenario.config import main_partition, root_queue, walk_queues
from ..scenario.operations import Config, Reload
from ..scenario.quantities import show_resources
from ..scenario.scenario import DEFAULT_CONFIG, Scenario
from ..scenario.snapshot import Snapshot
from ..scenario.writer import dump_config
from .wording import first

_SETTINGS_SHOWN = 8


class Change(Struct, frozen=True):
    kind: str
    """application, queue, node, user, group, partition, cache, Kubernetes or shim."""
    name: str
    field: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.name} {self.field} {self.before} -> {self.after}"


def facts(state: Snapshot) -> dict[tuple[str, str, str], str]:
    """By kind, name and field. A fact that is missing is zero or empty."""
    return {(kind, name, field): _show(value) for kind, name, field, value in _facts(state) if value}


def facts_about(mismatch: Mismatch, state: Snapshot) -> set[tuple[str, str, str]]:
    """The keys of the facts that the mismatch says are wrong."""
    kind, name, field = mismatch.subject.kind, mismatch.subject.name, mismatch.field
    if (kind, field) == ("node", "capacity"):
        copies = {("cache", cache, f"{name} capacity") for cache in state.caches}
        copies |= {(holder, name, "allocatable") for holder in ("Kubernetes", "shim")}
        return {(kind, name, "capacity"), *copies}
    if kind == "task group":
        return {("application", mismatch.subject.app, f"{name} {field}")}
    return {(kind, name or kind, field)} if field and field != "state" else set()


def _show(value: Any) -> str:
    if isinstance(value, dict):
        return show_resources(value)
    return f"[{', '.join(value)}]" if isinstance(value, tuple) else str(value)


def _facts(state: Snapshot) -> Iterator[tuple[str, str, str, Any]]:
    for name, app in (state.ended | state.apps).items():
        for field in ("state", "pending", "allocated", "placeholder", "sorted"):
            yield "application", name, field, getattr(app, field)
        for group, counts in app.task_groups.items():
            left = counts.count - counts.replaced - counts.timed_out
            yield "application", name, f"{group} placeholder count", left
    for path, queue in state.queues.items():
        for field in ("allocated", "pending", "preempting", "running", "starting"):
            yield "queue", path, field, getattr(queue, field)
    for name, node in state.nodes.items():
        for field in ("capacity", "allocated", "occupied", "available"):
            yield "node", name, field, getattr(node, field)
        yield "node", name, "holds", tuple(sorted(node.allocations))
        yield "node", name, "reserved for", tuple(sorted(node.reservations))
    for kind, trackers in (("user", state.users), ("group", state.groups)):
        for name, tracker in trackers.items():
            if root := tracker.queues.get("root"):
                yield kind, name, "tracked", root.usage
                yield kind, name, "running", root.apps
    for field in ("allocations", "placeholders", "reservations"):
        yield "partition", "partition", f"{field[:-1]} count", getattr(state.partition, field)
    for cache, nodes in state.caches.items():
        for name, capacity in nodes.items():
            yield "cache", cache, f"{name} capacity", capacity
    yield from _cluster_facts(state.kubernetes)


def _cluster_facts(cluster: Cluster) -> Iterator[tuple[str, str, str, Any]]:
    for holder, nodes in (("Kubernetes", cluster.nodes), ("shim", cluster.cached_nodes)):
        for name, node in nodes.items():
            yield holder, name, "allocatable", node.capacity
            yield holder, name, "cordoned", int(not node.schedulable)
    for key, pod in cluster.pods.items():
        yield "Kubernetes", key, "state", pod.phase + f" on {pod.node}" * bool(pod.node)
    for key, cached in cluster.cached_pods.items():
        yield "shim", key, "state", "orphaned" if cached.orphan else f"on {cached.node or 'no node'}"
    for name, app in cluster.apps.items():
        yield "shim", name, "state", app.state
        yield "shim", name, "tasks", tuple(f"{key} {state}" for key, state in sorted(app.tasks.items()))


def changes(before: Snapshot, after: Snapshot) -> list[Change]:
    old, new = facts(before), facts(after)
    found = []
    for key, value in (new | old).items():
        if old.get(key) != new.get(key):
            nothing = "[]" if value.startswith("[") else "none" if key[2] == "state" else "0"
            found.append(Change(*key, old.get(key, nothing), new.get(key, nothing)))
    return found


def config_changes(old: Config, new: Config) -> list[str]:
    """What a reload adds, changes and deletes."""
    try:
        found = list(_differing(_settings(old), _settings(new)))
    except (AttributeError, IndexError, KeyError, TypeError):
        return ["a malformed configuration"]
    return [
        f"{'drops' if value is None else 'adds'} {' '.join(keys)}"
        if value in (None, {})
        else _yaml(keys, value)
        for keys, value in found
    ]


def steps_in_words(scenario: Scenario) -> Iterator[str]:
    """The steps without their effects, which need a run. A reload says what it changes."""
    config = scenario.setup.config
    for op in scenario.steps:
        if isinstance(op, Reload):
            yield ": ".join(filter(None, (op.describe(), "; ".join(config_changes(config, op.config)))))
            config = op.config
        else:
            yield op.describe()


def settings_lines(scenario: Scenario) -> list[str]:
    """What differs from the default, as lines of YAML. Queues with no settings are left out."""
    found = _differing(_settings(DEFAULT_CONFIG), _settings(scenario.setup.config))
    lines = first([_yaml(keys, value) for keys, value in found if value not in (None, {})], _SETTINGS_SHOWN)
    return ["Settings that differ from the default:", *(f"  {each}" for each in lines)] if lines else []


def _settings(config: Config) -> Config:
    """The partition's settings, and each queue's under its path."""
    partition = main_partition(config)
    queues = {path: _own_settings(queue) for path, queue in walk_queues(root_queue(partition))}
    names = [each.get("name") for each in config["partitions"]]
    return {"partition names": names, **_own_settings(partition), **queues}


def _own_settings(section: Config) -> Config:
    return {key: value for key, value in section.items() if key not in ("name", "queues")}


def _differing(old: Config, new: Config, keys: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each new value with the keys that lead to it. It is None if it is gone."""
    for key in old | new:
        before, after = old.get(key), new.get(key)
        if isinstance(before, dict) and isinstance(after, dict):
            yield from _differing(before, after, (*keys, str(key)))
        elif before != after:
            yield (*keys, str(key)), after


def _yaml(keys: tuple[str, ...], value: Any) -> str:
    for key in reversed(keys):
        value = {key: value}
    return dump_config(value).strip().removeprefix("{").removesuffix("}")
