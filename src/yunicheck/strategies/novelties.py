"""Putting what was learned from a change into configurations and requests."""

from collections.abc import Sequence
from copy import deepcopy
from typing import TypeVar

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.config import main_partition, root_queue, walk_queues
from ..scenario.novelties import APP_TAG, ASK_TAG, RULE, SERVICE, Novelty
from ..scenario.scenario import Scenario
from .choice import EITHER, Pick
from .config_repair import Raw

AnOp = TypeVar("AnOp", bound=ops.Operation)

_LISTS: dict[str, Raw] = {
    "placementrules": {"name": "provided", "create": True},
    "limits": {"limit": "generated", "users": ["*"], "maxapplications": 9},
}
_SENT_WITH: dict[type, tuple[str, str]] = {
    ops.AddApp: (APP_TAG, "tags"),
    ops.Ask: (ASK_TAG, "tags"),
    ops.Recover: (ASK_TAG, "tags"),
    ops.Reload: (SERVICE, "settings"),
}


def configure(partition: Raw, novelty: Novelty, pick: Pick) -> None:
    holder = partition
    for name in novelty.place.split(".")[1:]:
        if name == "queues":
            holder = pick([queue for _, queue in walk_queues(root_queue(partition))])
        elif name in _LISTS:
            holder[name] = holder.get(name) or [deepcopy(_LISTS[name])]
            holder = pick(holder[name])
        else:
            holder[name] = holder.get(name) or {}
            holder = holder[name]
    if (novelty.place, novelty.key) == (RULE, "name"):
        # What the new rule passes over still gets a queue.
        partition["placementrules"].append(dict(_LISTS["placementrules"]))
    holder[novelty.key] = deepcopy(pick(novelty.values))


def configure_all(partition: Raw, novelties: Sequence[Novelty], pick: Pick) -> None:
    for each in novelties:
        for _ in range(pick((1, 2, 4)) if each.is_configured else 0):
            configure(partition, each, pick)


def sent_with(op: AnOp, novelties: Sequence[Novelty], pick: Pick) -> AnOp:
    place, field = _SENT_WITH.get(type(op), ("", ""))
    more = {each.key: pick(each.values) for each in novelties if each.place == place and pick(EITHER)}
    return replace(op, **{field: getattr(op, field) | more}) if more else op


def with_novelties(scenario: Scenario, novelties: Sequence[Novelty], pick: Pick) -> Scenario:
    config = deepcopy(scenario.setup.config)
    configure_all(main_partition(config), novelties, pick)
    steps = tuple(sent_with(op, novelties, pick) for op in scenario.steps)
    return Scenario(steps, replace(scenario.setup, config=config))
