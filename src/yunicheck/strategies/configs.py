"""Queue configurations: a bare tree, and edits that add, change and delete. A reload is a few more edits."""

from collections.abc import Callable
from typing import Any

import msgspec

from ..scenario.config import WILDCARD, main_partition, walk_queues
from ..scenario.operations import Config
from ..scenario.quantities import write_quantity
from .choice import EITHER, SELDOM, SOMETIMES, Pick
from .config_repair import Raw, repair
from .universe import Universe

_Shape = dict[str, "_Shape"]
_SHAPES: tuple[_Shape, ...] = (
    {"a": {}, "b": {}},
    {"a": {}, "b": {}},
    {"p": {"a": {}, "b": {}}},
    {"p": {"a": {}, "b": {}}, "c": {}},
    {"a": {}, "b": {}, "default": {}},
    {"p": {"a": {}, "b": {}}, "q": {"c": {}}},
    {"p": {"q": {"a": {}}, "b": {}}},
)
_PROPERTIES = {
    "preemption.policy": ("disabled", "fence", "default"),
    "preemption.delay": ("1s", "5s"),
    "application.sort.policy": ("fair", "fifo"),
    "application.sort.priority": ("disabled", "enabled"),
    "priority.policy": ("fence", "default"),
    "priority.offset": ("5", "-5"),
}
_RULES: tuple[list[Raw], ...] = (
    [{"name": "provided", "create": True}],
    [{"name": "tag", "value": "namespace", "create": True}],
    [{"name": "provided"}, {"name": "user", "create": True}],
    [{"name": "user", "create": True, "parent": {"name": "tag", "value": "namespace", "create": True}}],
    [{"name": "provided", "create": True, "filter": {"type": "deny", "users": ["user2"]}}],
)
_MULTIPLES = (4, 2, 3, 6, 8, 1)


def first_config(world: Universe, pick: Pick) -> Config:
    root = {"name": "root", "submitacl": "*", "queues": _queues(pick(_SHAPES))}
    partition: Raw = {"name": "default", "queues": [root]}
    for trait, edit in _edits(world):
        if trait != "reshaping":
            for _ in range(pick((1, 1, 2))):
                edit(partition, world, pick)
    repair(root)
    return {"partitions": [partition]}


def edited(config: Config, world: Universe, pick: Pick) -> Config:
    copy: Config = msgspec.json.decode(msgspec.json.encode(config))
    partition = main_partition(copy)
    edits = [_delete_setting, *(edit for _, edit in _edits(world))]
    for _ in range(pick((1, 1, 2))):
        pick(edits)(partition, world, pick)
    repair(partition["queues"][0])
    if "mistakes" in world.traits and pick(SELDOM):
        # Root may not have a maximum, so the whole reload must be rejected.
        partition["queues"][0]["resources"] = {"max": _amounts(world, pick)}
    return copy


def _queues(shape: _Shape) -> list[Raw]:
    return [
        {"name": name, "queues": _queues(below)} if below else {"name": name} for name, below in shape.items()
    ]


def _every_queue(partition: Raw) -> list[Raw]:
    return [queue for _, queue in walk_queues(partition["queues"][0])]


def _below_root(partition: Raw, pick: Pick) -> Raw:
    return pick(_every_queue(partition)[1:])


def _amounts(world: Universe, pick: Pick) -> dict[str, Any]:
    first, *others = world.units
    kinds = [first, *(kind for kind in others if pick(EITHER))]
    return {kind: write_quantity(kind, world.units[kind] * pick(_MULTIPLES)) for kind in kinds}


def _maximum(partition: Raw, world: Universe, pick: Pick) -> None:
    queues = _every_queue(partition)[1:]
    # A maximum binds several queues only on a parent, and a change matters most where one is set.
    weighty = [queue for queue in queues if queue.get("queues") or "max" in queue.get("resources", ())]
    pick(queues + weighty * 2).setdefault("resources", {})["max"] = _amounts(world, pick)


def _guarantee(partition: Raw, world: Universe, pick: Pick) -> None:
    queues = _every_queue(partition)[1:]
    queue = pick(queues + [queue for queue in queues if not queue.get("queues")] * 2)
    queue.setdefault("resources", {})["guaranteed"] = _amounts(world, pick)
    if pick(EITHER):
        queue.setdefault("properties", {})["preemption.delay"] = "1s"


def _property(partition: Raw, world: Universe, pick: Pick) -> None:
    if pick(SELDOM):
        partition["nodesortpolicy"] = {"type": pick(("binpacking", "fair"))}
    elif pick(SELDOM):
        partition.setdefault("preemption", {})["enabled"] = pick(EITHER)
    else:
        name = pick(list(_PROPERTIES))
        pick(_every_queue(partition)).setdefault("properties", {})[name] = pick(_PROPERTIES[name])


def _limit(partition: Raw, world: Universe, pick: Pick) -> None:
    user = pick(world.users)
    kind = pick(("users", "groups"))
    name = (
        WILDCARD if pick(SOMETIMES) else user.name if kind == "users" else pick(user.groups or (user.name,))
    )
    limit: Raw = {"limit": "generated", kind: [name]}
    if "app-limits" in world.traits and pick(EITHER):
        limit["maxapplications"] = pick((1, 2))
    if "maxapplications" not in limit or pick(EITHER):
        limit["maxresources"] = _amounts(world, pick)
    queue = pick(_every_queue(partition))
    queue["limits"] = [each for each in queue.get("limits", ()) if each.get(kind) != [name]] + [limit]


def _app_limit(partition: Raw, world: Universe, pick: Pick) -> None:
    _below_root(partition, pick)["maxapplications"] = pick((1, 2, 3))


def _acl(partition: Raw, world: Universe, pick: Pick) -> None:
    user = pick(world.users)
    partition["queues"][0]["submitacl"] = world.users[0].name
    allowed = pick((user.name, " " + pick(user.groups or (user.name,)), "*"))
    _below_root(partition, pick)[pick(("submitacl", "adminacl"))] = allowed


def _rule(partition: Raw, world: Universe, pick: Pick) -> None:
    partition["placementrules"] = pick(_RULES)
    if pick(EITHER):
        template = {"resources": {"max": _amounts(world, pick)}, "properties": {"preemption.delay": "1s"}}
        pick([queue for queue in _every_queue(partition) if queue.get("queues")])["childtemplate"] = template


def _quota_preemption(partition: Raw, world: Universe, pick: Pick) -> None:
    partition.setdefault("preemption", {})["quotapreemptionenabled"] = True
    queues = _every_queue(partition)[1:]
    queue = pick(
        queues + [queue for queue in queues if "quota.preemption.delay" in queue.get("properties", ())] * 4
    )
    # The property was renamed after v1.8.0, and each version ignores the other name.
    names = ("quota.preemption.delay", "preemption.quota.delay")
    queue.setdefault("properties", {}).update(dict.fromkeys(names, pick(("2s", "2s", "10s"))))
    queue.setdefault("resources", {})["max"] = _amounts(world, pick)


def _backoff(partition: Raw, world: Universe, pick: Pick) -> None:
    properties = _below_root(partition, pick).setdefault("properties", {})
    properties["application.unschedasks.backoff"] = pick(("1", "2"))
    properties["application.unschedasks.backoff.delay"] = "5s"


def _reshape(partition: Raw, world: Universe, pick: Pick) -> None:
    """Adds or drops a queue, which may turn a leaf into a parent or back."""
    queues = _every_queue(partition)
    parent = pick(queues if pick(SELDOM) else [queue for queue in queues if queue.get("queues")])
    children = parent.get("queues", [])
    name = pick(("a", "b", "c", *(child["name"] for child in children)))
    rest = [child for child in children if child["name"] != name]
    if len(rest) == len(children):
        parent["queues"] = [*children, {"name": name}]
    elif rest:
        parent["queues"] = rest
    elif parent is not queues[0]:
        del parent["queues"]


def _delete_setting(partition: Raw, world: Universe, pick: Pick) -> None:
    places: list[tuple[Any, Any]] = [
        (partition, key) for key in ("placementrules", "preemption") if key in partition
    ]
    for queue in _every_queue(partition):
        places += [(queue, key) for key in ("maxapplications", "adminacl", "childtemplate") if key in queue]
        places += [
            (queue[table], key) for table in ("resources", "properties") for key in queue.get(table, ())
        ]
        places += [(queue["limits"], at) for at in range(len(queue.get("limits", ())))]
    if places:
        holder, key = pick(places)
        del holder[key]


_Edit = Callable[[Raw, Universe, Pick], None]
_EDITS: dict[str, _Edit] = {
    "maxima": _maximum,
    "guarantees": _guarantee,
    "properties": _property,
    "limits": _limit,
    "app-limits": _app_limit,
    "acls": _acl,
    "placement-rules": _rule,
    "quota-preemption": _quota_preemption,
    "backoff": _backoff,
    "reshaping": _reshape,
}


def _edits(world: Universe) -> list[tuple[str, _Edit]]:
    return [(trait, edit) for trait, edit in _EDITS.items() if trait in world.traits]
