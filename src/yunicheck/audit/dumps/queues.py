"""A dump's configuration and its queues."""

from collections.abc import Iterator
from typing import Any

from ...invariants.core import promised
from ...model.configuration import milliseconds
from ...scenario import limits
from ...scenario.config import QueueTree
from ...scenario.config_sections import TABLES
from ...scenario.operations import Config
from ...scenario.queue_settings import QueueSettings
from . import dao


def config_of(written: dict[str, Any]) -> Config:
    """The configuration in the form of queues.yaml. It also has the values that the core filled in."""
    return {"partitions": _as_yaml(written.get("Partitions"), 0)}


def _as_yaml(value: Any, depth: int) -> Any:
    if depth > limits.NESTING:
        raise ValueError(f"its configuration is nested deeper than the limit of {limits.NESTING} levels")
    if isinstance(value, list):
        return [_as_yaml(each, depth + 1) for each in value]
    if not isinstance(value, dict):
        return value
    # All keys but a table's are Go's field names, which YAML has in lower case.
    fields = (
        (name.lower(), each if name.lower() in TABLES else _as_yaml(each, depth + 1))
        for name, each in value.items()
    )
    return {name: each for name, each in fields if each not in (None, "", {}, [])}


def walk(queue: dao.Queue) -> Iterator[dao.Queue]:
    """Parents first, and siblings by name."""
    yield queue
    for child in sorted(queue.children, key=lambda each: each.queuename):
        if child.queuename.rpartition(".")[0] != queue.queuename:
            raise ValueError(f"it has the queue {child.queuename} beneath {queue.queuename}")
        yield from walk(child)


def settings_of(queue: dao.Queue, tree: QueueTree) -> QueueSettings:
    """What a dump does not have, such as ACLs, is taken from the configuration."""
    path = queue.queuename
    promise = (
        promised.of_a_configured_queue(path, tree)
        if path in tree.queues
        else promised.of_a_new_dynamic_leaf(path, tree)
    )
    delay, quota_delay = queue.preemption_delay, queue.quota_preemption_delay
    dumped: dict[str, Any] = {
        "leaf": queue.is_leaf,
        "managed": queue.is_managed,
        "state": queue.status,
        "max": queue.max_resource,
        "guaranteed": queue.guaranteed_resource,
        "max_apps": queue.max_running_apps,
        "sort_policy": queue.sorting_policy,
        "sort_by_priority": queue.priority_sorting,
        "preemption_delay_ms": None if delay is None else milliseconds(delay),
        "quota_delay_ms": None if quota_delay is None else milliseconds(quota_delay),
    }
    if queue.preemption_enabled is not None:
        unfenced = "default" if queue.preemption_enabled else "disabled"
        dumped["preemption_policy"] = "fence" if queue.is_preemption_fence else unfenced
    if queue.is_priority_fence is not None:
        dumped["priority_policy"] = "fence" if queue.is_priority_fence else "default"
        dumped["priority_offset"] = queue.priority_offset
    fields: dict[str, Any] = {name: allowed[0] for name, allowed in promise.items()}
    return QueueSettings(**fields | {name: each for name, each in dumped.items() if each is not None})
