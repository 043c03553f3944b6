"""Fits a universe to the user's own configuration, so that its limits are actually reached."""

import re

from msgspec.structs import replace

from ..scenario.config import QueueTree
from ..scenario.resources import Resources
from ..scenario.snapshot import queue_paths
from .choice import Pick
from .universe import Universe, User

_QUEUES_PER_SEQUENCE = 3
_POD: Resources = {"memory": 2**30, "vcore": 1000}
_PLAIN_NAME = re.compile(r"[\w.@-]+")


def scaled_to(tree: QueueTree, world: Universe, pick: Pick) -> Universe:
    """Takes a few leaves, the users that their ACLs and limits name, and units that divide their limits."""
    parents = {path.rpartition(".")[0] for path in tree.queues}
    # A parent without children is there for placement rules to fill.
    ends = [path for path in tree.queues if path not in parents]
    usable = [path for path in ends if any(tree.queues[each].has_acl for each in queue_paths(path))]
    chosen = [pick(usable or ends) for _ in range(_QUEUES_PER_SEQUENCE)]
    paths = list(dict.fromkeys(path for end in chosen for path in queue_paths(end)))
    chosen = [path if tree.queues[path].leaf else f"{path}.{pick('ab')}" for path in chosen] + [
        path for path in chosen if not tree.queues[path].leaf
    ]
    users, groups = _names(tree, paths, "user"), _names(tree, paths, "group")
    people = [
        User(pick([*users, *users, each.name]), (pick([*groups, *groups, *each.groups]),))
        for each in world.users
    ]
    return replace(world, queues=tuple(chosen), users=tuple(people), units=_units(tree, paths, pick))


def _names(tree: QueueTree, paths: list[str], kind: str) -> list[str]:
    names = [name for path in paths for name in tree.queues[path].named(kind)]
    names += [str(name) for rule in tree.rules for name in (rule.get("filter") or {}).get(f"{kind}s") or ()]
    # A filter may hold a pattern instead of a name.
    return list(filter(_PLAIN_NAME.fullmatch, names))


def _units(tree: QueueTree, paths: list[str], pick: Pick) -> Resources:
    amounts: dict[str, list[int]] = {}
    for queue in map(tree.queues.__getitem__, paths):
        limits = [limit.max for limit in (*queue.users.values(), *queue.groups.values())]
        for setting in (queue.max, queue.guaranteed, *limits):
            for kind, amount in setting.items():
                amounts.setdefault(kind, []).append(amount)
    parts = pick((4, 2, 6))
    # Nodes and sums are small multiples of a unit, and must stay within 64 bits.
    return {kind: min(max(pick(each) // parts, 1), 2**56) for kind, each in amounts.items()} or _POD
