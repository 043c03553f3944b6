"""Queue configurations: a bare tree, and edits that add, change and delete. A reload is a few more edits."""

from collections.abc import Callable
from typing import Any

import msgspec

from ..scenario.config import QUOTA_DELAYS, WILDCARD, main_partition, walk_queues
from ..scenario.novelties import config_without
from ..scenario.operations import Config
from ..scenario.quantities import write_quantity
from ..scenario.queue_settings import ROWS
from ..scenario.resources import Resources
from .choice import EITHER, SELDOM, SOMETIMES, THIRD, USUALLY, Pick
from .config_mistakes import spoil
from .config_repair import Raw, repair
from .novelties import configure_all
from .rules import placement_rules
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
# Three siblings or more, names that begin with one another, and depth.
_CONTENDED_SHAPES: tuple[_Shape, ...] = (
    {"a": {}, "b": {}},
    {"a": {}, "b": {}, "c": {}},
    {"a": {}, "ab": {}, "b": {}},
    {"a": {}, "ab": {}, "b": {}, "c": {}},
    {"p": {"a": {}, "b": {}}},
    {"p": {"a": {}, "b": {}, "c": {}}},
    {"p": {"a": {}, "b": {}}, "c": {}},
    {"p": {"a": {}, "ab": {}}, "pq": {"b": {}, "c": {}}},
    {"p": {"q": {"a": {}, "b": {}}, "c": {}}, "r": {"d": {}}},
    {"p": {"q": {"b": {}}, "r": {"a": {}}}},
)
_WIDE: _Shape = {name: {} for name in "abcdefghijkl"}
_RIVAL_SHAPES: tuple[_Shape, ...] = (
    {"a": {}},
    {"a": {}},
    {"a": {}, "b": {}},
    {"p": {"a": {}, "b": {}}},
    _SHAPES[3],
)
# Each character that the validator allows, the longest name, and names that begin like or spell something else.
_ODD_NAMES = ("rootless", "roots-1", "x:y", "x#y", "x@y", "x/y", "x_dot_y", "0", "null", "-", "x" * 64)
_SORTING = [key for key, row in ROWS.items() if "order" in row.bears_on]
_PROPERTIES = {key: row.values for key, row in ROWS.items() if row.values}
_NUMBERS = tuple(dict.fromkeys([*(key for key in ROWS if key not in _PROPERTIES), *QUOTA_DELAYS]))
# Of the resource types in turn. They matter when they are far apart.
_WEIGHTS = ((1, 4), (4, 1, 1), (1, 9, 3), (9, 1, 0), (0, 1, 4), (1, 0, 0))
_MULTIPLES = (4, 2, 3, 6, 8, 1)


def first_config(world: Universe, pick: Pick) -> Config:
    traits = world.traits
    shape = pick(
        _RIVAL_SHAPES if "rivalry" in traits else _CONTENDED_SHAPES if "contention" in traits else _SHAPES
    )
    shape = _WIDE if "large" in traits and pick(EITHER) else shape
    root = {"name": "root", "submitacl": "*", "queues": _queues(shape)}
    partition: Raw = {"name": "default", "queues": [root]}
    for trait, edit in _edits(world):
        if trait != "reshaping":
            for _ in range(pick((1, 1, 2))):
                edit(partition, world, pick)
    for queue in _every_queue(partition) if "rivalry" in traits else ():
        _any_order(queue, world, pick)
    for queue in _every_queue(partition)[1:] if "contention" in traits and "rivalry" not in traits else ():
        # Some queues are owed much, and the others so little that they can spare something.
        rich = queue["name"] in ("a", "ab")
        if pick(USUALLY if rich else EITHER if queue.get("queues") else THIRD):
            multiples = (8, 12, 6, 4, 3) if queue.get("queues") else (4, 6, 3, 2) if rich else (1, 2, 3)
            queue.setdefault("resources", {})["guaranteed"] = _amounts(world, pick, multiples)
        if "maxima" in world.traits and pick(THIRD):
            queue.setdefault("resources", {})["max"] = _amounts(world, pick, (4, 6, 8, 12))
    if "odd-names" in traits:
        _below_root(partition, pick)["name"] = pick(_ODD_NAMES)
    repair(root)
    configure_all(partition, world.novelties, pick)
    return {"partitions": [partition]}


def edited(config: Config, world: Universe, pick: Pick) -> Config:
    copy = _copied(config)
    partition = main_partition(copy)
    edits = [_delete_setting, *(edit for _, edit in _edits(world))]
    for _ in range(pick((1, 1, 2))):
        pick(edits)(partition, world, pick)
    repair(partition["queues"][0])
    if len(world.novelties) > 0 and pick(EITHER):
        if pick(EITHER):
            copy = config_without(copy, world.novelties)
        partition = main_partition(copy)
        configure_all(partition, [each for each in world.novelties if pick(EITHER)], pick)
    if "mistakes" in world.traits and pick(SOMETIMES):
        spoil(partition, pick)
    return copy


def with_quota(config: Config, path: str, most: Resources, delay: str) -> Config:
    copy = _copied(config)
    partition = main_partition(copy)
    amounts = {kind: write_quantity(kind, amount) for kind, amount in most.items()}
    _set_quota(partition, dict(walk_queues(partition["queues"][0]))[path], amounts, delay)
    repair(partition["queues"][0])
    return copy


def _copied(config: Config) -> Config:
    return msgspec.json.decode(msgspec.json.encode(config), type=Config)


def _queues(shape: _Shape) -> list[Raw]:
    return [
        {"name": name, "queues": _queues(below)} if below else {"name": name} for name, below in shape.items()
    ]


def _every_queue(partition: Raw) -> list[Raw]:
    return [queue for _, queue in walk_queues(partition["queues"][0])]


def _below_root(partition: Raw, pick: Pick) -> Raw:
    return pick(_every_queue(partition)[1:])


def _amounts(world: Universe, pick: Pick, multiples: tuple[int, ...] = _MULTIPLES) -> dict[str, Any]:
    first, *others = world.units
    kinds = [first, *(kind for kind in others if pick(EITHER))]
    return {kind: write_quantity(kind, world.units[kind] * pick(multiples)) for kind in kinds}


def _maximum(partition: Raw, world: Universe, pick: Pick) -> None:
    queues = _every_queue(partition)[1:]
    # A maximum binds several queues only on a parent, and a change matters most where one is set.
    weighty = [queue for queue in queues if queue.get("queues") or "max" in queue.get("resources", ())]
    most = _amounts(world, pick)
    if "policies" in world.traits and pick(SOMETIMES):
        # That shuts the queue out of a type.
        most = pick((most, {})) | {pick(list(world.units)): 0}
    pick(queues + weighty * 2).setdefault("resources", {})["max"] = most


def _guarantee(partition: Raw, world: Universe, pick: Pick) -> None:
    queues = _every_queue(partition)[1:]
    queue = pick(queues + [queue for queue in queues if not queue.get("queues")] * 2)
    queue.setdefault("resources", {})["guaranteed"] = _amounts(world, pick)
    if pick(EITHER):
        queue.setdefault("properties", {})["preemption.delay"] = "1s"


def _property(partition: Raw, world: Universe, pick: Pick) -> None:
    if pick(SELDOM):
        partition.setdefault("preemption", {})["enabled"] = pick(EITHER)
    else:
        wrong = "mistakes" in world.traits and pick(THIRD)
        name = pick([*_PROPERTIES, *_NUMBERS * wrong])
        value = pick(("odd", "-1s", "")) if wrong else pick(_PROPERTIES[name])
        pick(_every_queue(partition)).setdefault("properties", {})[name] = value


def _policy(partition: Raw, world: Universe, pick: Pick) -> None:
    several = len(world.units) > 1
    if pick(USUALLY if several else THIRD):
        partition["nodesortpolicy"] = {"type": pick(("binpacking", "binpacking", "fair"))}
        if pick(USUALLY if several else SOMETIMES):
            partition["nodesortpolicy"]["resourceweights"] = dict(
                zip(world.units, pick(_WEIGHTS), strict=False)
            )
    for _ in range(pick((1, 2, 3, 6))):
        name = pick(_SORTING)
        pick(_every_queue(partition)).setdefault("properties", {})[name] = pick(_PROPERTIES[name])


def _any_order(queue: Raw, world: Universe, pick: Pick) -> None:
    """Each setting that bears on the order is drawn by itself, so that every pair of them meets."""
    for name in _SORTING:
        if pick(THIRD if ROWS[name].inherited is False else EITHER):
            queue.setdefault("properties", {})[name] = pick(_PROPERTIES[name])
    for kind, multiples, odds in (("max", (6, 10, 20, 60), EITHER), ("guaranteed", (1, 3, 6, 12), THIRD)):
        if queue["name"] != "root" and pick(odds):
            queue.setdefault("resources", {})[kind] = _amounts(world, pick, multiples)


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
    pick(_every_queue(partition))["maxapplications"] = pick((1, 2, 3))


def _acl(partition: Raw, world: Universe, pick: Pick) -> None:
    user = pick(world.users)
    partition["queues"][0]["submitacl"] = world.users[0].name
    allowed = pick((user.name, " " + pick(user.groups or (user.name,)), "*"))
    _below_root(partition, pick)[pick(("submitacl", "adminacl"))] = allowed


def _rule(partition: Raw, world: Universe, pick: Pick) -> None:
    partition["placementrules"] = placement_rules(pick, _ODD_NAMES if "odd-names" in world.traits else ())
    if pick(EITHER):
        name = pick(list(_PROPERTIES))
        template = {
            "resources": {pick(("max", "max", "guaranteed")): _amounts(world, pick)},
            "properties": {name: pick(_PROPERTIES[name])},
            "maxapplications": pick((0, 0, 1, 2)) if "app-limits" in world.traits else 0,
        }
        pick([queue for queue in _every_queue(partition) if queue.get("queues")])["childtemplate"] = template


def _quota_preemption(partition: Raw, world: Universe, pick: Pick) -> None:
    queues = _every_queue(partition)[1:]
    queue = pick(
        queues + [queue for queue in queues if "quota.preemption.delay" in queue.get("properties", ())] * 4
    )
    _set_quota(partition, queue, _amounts(world, pick), pick(("2s", "2s", "10s")))


def _set_quota(partition: Raw, queue: Raw, most: Raw, delay: str) -> None:
    partition.setdefault("preemption", {})["quotapreemptionenabled"] = True
    queue.setdefault("properties", {}).update(dict.fromkeys(QUOTA_DELAYS, delay))
    queue.setdefault("resources", {})["max"] = most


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
        (partition, key) for key in ("placementrules", "preemption", "nodesortpolicy") if key in partition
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
    "policies": _policy,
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
