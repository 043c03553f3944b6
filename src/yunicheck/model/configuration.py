"""From a queue configuration to the settings and trackers that a scheduler starts with."""

import re
from collections.abc import Callable
from functools import lru_cache

from msgspec import msgpack

from ..scenario.config import WILDCARD, ConfiguredQueue, Limit, QueueTree, read_tree
from ..scenario.errors import ConfigRejected
from ..scenario.operations import Config
from ..scenario.queue_settings import Acl, QueueSettings
from ..scenario.snapshot import Tracked, Tracker, queue_paths
from .state import Configured
from .validator import validate

_DURATION = re.compile(r"(\d+(?:\.\d*)?|\.\d+)(ns|us|µs|ms|s|m|h)")
_UNIT_MS = {"ns": 1e-6, "us": 1e-3, "µs": 1e-3, "ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}
_DEFAULTS = QueueSettings()


def configure(config: Config) -> Configured:
    """Raises ConfigRejected."""
    try:
        return _configure(msgpack.encode(config))
    except (ValueError, OverflowError) as error:
        raise ConfigRejected(str(error)) from error


# A search starts thousands of times on a few configurations.
@lru_cache(maxsize=256)
def _configure(encoded: bytes) -> Configured:
    tree = read_tree(validate(msgpack.decode(encoded)))
    return Configured(
        tree,
        {path: _settings(path, queue, _properties(tree, path)) for path, queue in tree.queues.items()},
        _trackers(tree, lambda queue: [user for user in queue.users if user != WILDCARD], tree.user_limit),
        _trackers(tree, lambda queue: list(queue.groups), tree.group_limit),
    )


def _trackers(
    tree: QueueTree, named: Callable[[ConfiguredQueue], list[str]], limit: Callable[[str, str], Limit]
) -> dict[str, Tracker]:
    entries: dict[str, dict[str, Tracked]] = {}
    for leaf, queue in tree.queues.items():
        for name in named(queue):
            for path in queue_paths(leaf):
                entries.setdefault(name, {})[path] = Tracked(max=limit(name, path).max)
    return {name: Tracker(queues) for name, queues in entries.items()}


def _properties(tree: QueueTree, path: str) -> dict[str, str]:
    """A queue inherits all but its parent's priority settings and preemption fence."""
    inherited = _properties(tree, path.rpartition(".")[0]) if "." in path else {}
    inherited.pop("priority.policy", None)
    inherited.pop("priority.offset", None)
    if inherited.get("preemption.policy", "").lower() != "disabled":
        inherited.pop("preemption.policy", None)
    return inherited | tree.queues[path].properties


def _settings(path: str, queue: ConfiguredQueue, properties: dict[str, str]) -> QueueSettings:
    def one_of(key: str, default: str, *others: str) -> str:
        value = properties.get(key, "").lower()
        return value if value in others else default

    offset = properties.get("priority.offset", "")
    delay_ms = milliseconds(properties.get("preemption.delay", "")) if queue.leaf else 0
    fair = not queue.leaf or properties.get("application.sort.policy") == "fair"
    return QueueSettings(
        leaf=queue.leaf,
        max=queue.max,
        guaranteed=queue.guaranteed,
        submit_acl=Acl(everyone=path == "root"),
        sort_policy="fair" if fair else "fifo",
        sort_by_priority=one_of("application.sort.priority", "enabled", "disabled") == "enabled",
        priority_policy=one_of("priority.policy", "default", "fence"),
        priority_offset=int(offset) if re.fullmatch(r"[+-]?[0-9]{1,10}", offset) else 0,
        preemption_policy=one_of("preemption.policy", "default", "fence", "disabled"),
        preemption_delay_ms=delay_ms or _DEFAULTS.preemption_delay_ms,
    )


def milliseconds(duration: str) -> int:
    """A duration as Go writes it, such as 1m30s. Zero if the text is not one."""
    if _DURATION.sub("", duration):
        return 0
    return round(sum(float(number) * _UNIT_MS[unit] for number, unit in _DURATION.findall(duration)))
