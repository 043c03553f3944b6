"""A dump's configuration and its queues."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from ...invariants.core import promised
from ...scenario import limits
from ...scenario.config import QueueTree
from ...scenario.config_sections import TABLES
from ...scenario.operations import Config
from ...scenario.queue_settings import MS_PER_UNIT, QueueSettings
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
    preemption = (
        "fence" if queue.is_preemption_fence else "default" if queue.preemption_enabled else "disabled"
    )
    dumped = {
        "leaf": queue.is_leaf,
        "managed": queue.is_managed,
        "state": queue.status,
        "max": queue.max_resource,
        "guaranteed": queue.guaranteed_resource,
        "max_apps": queue.max_running_apps,
        "sort_policy": queue.sorting_policy,
        "sort_by_priority": queue.priority_sorting,
        "preemption_policy": None if queue.preemption_enabled is None else preemption,
        "preemption_delay_ms": _milliseconds(queue.preemption_delay),
        "quota_delay_ms": _milliseconds(queue.quota_preemption_delay),
    }
    if queue.is_priority_fence is not None:
        dumped["priority_policy"] = "fence" if queue.is_priority_fence else "default"
        dumped["priority_offset"] = queue.priority_offset
    fields = {name: allowed[0] for name, allowed in promise.items()}
    return replace(
        QueueSettings(), **fields | {name: each for name, each in dumped.items() if each is not None}
    )


def _milliseconds(duration: str | None) -> int | None:
    """From the way Go prints one: 1h2m3.5s."""
    parts = re.findall(r"(\d+(?:\.\d+)?)(ms|h|m|s)", duration or "")
    return None if duration is None else round(sum(float(count) * MS_PER_UNIT[unit] for count, unit in parts))
