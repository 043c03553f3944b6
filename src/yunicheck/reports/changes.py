"""What a step changed, field by field."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from ..invariants.mismatch import Mismatch
from ..scenario.cluster import Cluster
from ..scenario.config import main_partition, read_tree, root_queue, walk_queues
from ..scenario.operations import Config, Reload
from ..scenario.quantities import show_resources
from ..scenario.scenario import DEFAULT_CONFIG, Scenario
from ..scenario.snapshot import Snapshot


class Change(Struct, frozen=True):
    kind: str
    """application, queue, node, user, group, partition, cache, Kubernetes or shim."""
    name: str
    field: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.name} {self.field} {self.before} -> {self.after}"


Facts = dict[tuple[str, str, str], str]
"""By kind, name and field. A fact that is missing is zero or empty."""


def facts(state: Snapshot) -> Facts:
    return {(kind, name, field): _show(value) for kind, name, field, value in _facts(state) if value}


def facts_about(mismatch: Mismatch, state: Snapshot) -> set[tuple[str, str, str]]:
    """Those that it says are wrong."""
    kind, name, field = mismatch.subject.kind, mismatch.subject.name, mismatch.field
    if (kind, field) == ("node", "capacity"):
        copies = {("cache", cache, f"{name} capacity") for cache in state.caches}
        return {
            ("node", name, "capacity"),
            ("Kubernetes", name, "allocatable"),
            ("shim", name, "allocatable"),
            *copies,
        }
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
            yield (
                "application",
                name,
                f"{group} placeholder count",
                counts.count - counts.replaced - counts.timed_out,
            )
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
    for key in {**new, **old}:
        if old.get(key) != new.get(key):
            nothing = (
                "[]" if (old.get(key) or new[key]).startswith("[") else "none" if key[2] == "state" else "0"
            )
            found.append(Change(*key, old.get(key, nothing), new.get(key, nothing)))
    return found


def config_changes(old: Config, new: Config) -> list[str]:
    """What a reload adds, changes and deletes."""
    try:
        before, after = _settings(old), _settings(new)
    except (AttributeError, IndexError, KeyError, TypeError):
        return ["a malformed configuration"]
    told = [f"drops {name}" for name in before if name not in after]
    return told + [
        f"{name} {value}".strip() if name in before or value else f"adds {name}"
        for name, value in after.items()
        if before.get(name) != value
    ]


def steps_in_words(scenario: Scenario) -> Iterator[str]:
    """Where there is no run to tell their effects. A reload has what it changes."""
    config = scenario.setup.config
    for op in scenario.steps:
        if isinstance(op, Reload):
            yield ": ".join(filter(None, (op.describe(), "; ".join(config_changes(config, op.config)))))
            config = op.config
        else:
            yield op.describe()


def unusual_settings(config: Config) -> list[str]:
    """What it has beyond open queues, of which the steps name those that matter."""
    usual = _settings(DEFAULT_CONFIG) | dict.fromkeys(read_tree(config).queues, "")
    return [
        f"{name} {value}" if value else f"another {name}"
        for name, value in _settings(config).items()
        if usual.get(name) != value
    ]


def _settings(config: Config) -> dict[str, str]:
    partition = main_partition(config)
    flat = {f"partition {each.get('name')}": "" for each in config["partitions"]}
    flat |= dict(
        _flattened("", {key: value for key, value in partition.items() if key not in ("name", "queues")})
    )
    for path, queue in walk_queues(root_queue(partition)):
        flat[path] = ""
        flat |= dict(
            _flattened(path, {key: value for key, value in queue.items() if key not in ("name", "queues")})
        )
    return flat


def _flattened(prefix: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            if key != "limit":
                yield from _flattened(
                    prefix if key in ("resources", "properties") else f"{prefix} {key}".strip(), inner
                )
    elif isinstance(value, list) and any(isinstance(each, dict) for each in value):
        for at, inner in enumerate(value, 1):
            yield from _flattened(f"{prefix} {at}", inner)
    else:
        yield prefix, ", ".join(map(str, value)) if isinstance(value, list) else str(value)
