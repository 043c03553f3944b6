"""Bends an edited queue tree until YuniKorn's validator should accept it. Children give way to parents."""

from collections.abc import Sequence
from typing import Any

from ..scenario.config import WILDCARD
from ..scenario.quantities import parse_quantity, write_quantity
from ..scenario.resources import NOTHING, Resources

Raw = dict[str, Any]
"""A partition, a queue or a limit, as in the configuration file."""


def _read(holder: Raw, key: str) -> Resources:
    return {kind: parse_quantity(kind, amount) for kind, amount in holder.get(key, {}).items()}


def _clamp(holder: Raw, key: str, ceiling: Resources) -> Resources:
    amounts = {kind: min(amount, ceiling.get(kind, amount)) for kind, amount in _read(holder, key).items()}
    # Only in a queue's maximum does a zero mean anything.
    holder[key] = {
        kind: write_quantity(kind, amount) for kind, amount in amounts.items() if amount or key == "max"
    }
    if not holder[key]:
        del holder[key]
    return amounts


def repair(queue: Raw, ceiling: Resources = NOTHING, max_apps: int = 0, above: Sequence[Raw] = ()) -> None:
    """`above` has the limits of its ancestors."""
    resources = queue.setdefault("resources", {})
    ceiling = ceiling | _clamp(resources, "max", ceiling)
    guaranteed = _clamp(resources, "guaranteed", ceiling)
    if max_apps:
        queue["maxapplications"] = min(queue.get("maxapplications", max_apps), max_apps)
    max_apps = queue.get("maxapplications", 0)
    _repair_limits(queue, ceiling, max_apps, above)
    for child in queue.get("queues", ()):
        repair(child, ceiling, max_apps, [*above, *queue["limits"]])
    _share(queue, ceiling | guaranteed)
    for key in ("resources", "properties", "limits"):
        if not queue.get(key, True):
            del queue[key]


def _share(queue: Raw, room: Resources) -> None:
    """The guarantees beneath a queue must fit `room` together. It is used up as they take from it."""
    for child in queue.get("queues", ()):
        resources = child.get("resources", {})
        taken = _clamp(resources, "guaranteed", room)
        inner = room | taken
        _share(child, inner)
        for kind in room:
            room[kind] = room[kind] - taken[kind] if kind in taken else inner[kind]
        if not resources:
            child.pop("resources", None)


def _repair_limits(queue: Raw, ceiling: Resources, max_apps: int, above: Sequence[Raw]) -> None:
    limits = queue.get("limits", [])
    for limit in limits:
        kind = "users" if "users" in limit else "groups"
        _clamp(limit, "maxresources", ceiling)
        if max_apps and "maxapplications" in limit:
            limit["maxapplications"] = min(limit["maxapplications"], max_apps)
        for outer in (each for each in above if each.get(kind) in (limit[kind], [WILDCARD])):
            _clamp(limit, "maxresources", _read(outer, "maxresources"))
            if most := outer.get("maxapplications"):
                limit["maxapplications"] = min(limit.get("maxapplications", most), most, max_apps or most)
    limits = [limit for limit in limits if "maxresources" in limit or "maxapplications" in limit]
    if not any(limit.get("groups", [WILDCARD]) != [WILDCARD] for limit in limits):
        # A wildcard for groups may not stand alone.
        limits = [limit for limit in limits if "groups" not in limit]
    queue["limits"] = sorted(limits, key=lambda limit: [WILDCARD] in limit.values())
