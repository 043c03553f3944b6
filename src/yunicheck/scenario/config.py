"""The parts of a queue configuration that properties, generators and the model need."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct
from msgspec.structs import astuple

from .operations import Config
from .quantities import parse_quantity
from .resources import Resources
from .snapshot import queue_paths

WILDCARD = "*"
# The property was renamed after v1.8.0, and each version ignores the other name.
QUOTA_DELAYS = ("quota.preemption.delay", "preemption.quota.delay")


class Limit(Struct, frozen=True):
    max: Resources = {}
    max_apps: int = 0


NO_LIMIT = Limit()


class Template(Struct, frozen=True):
    """What a configured queue and a child template have in common."""

    max: Resources = {}
    guaranteed: Resources = {}
    max_apps: int = 0
    properties: dict[str, str] = {}


class ConfiguredQueue(Template, frozen=True, kw_only=True):
    leaf: bool
    template: Template | None
    submit_acl: str
    admin_acl: str
    users: dict[str, Limit]
    groups: dict[str, Limit]
    """In the order of the file, which decides the group that an application is bound to."""

    @property
    def has_acl(self) -> bool:
        return bool(self.submit_acl.strip() or self.admin_acl.strip())

    def named(self, kind: str) -> list[str]:
        """The users, or else the groups, that its limits and its ACLs name."""
        limited, side = (self.users, 0) if kind == "user" else (self.groups, 2)
        lists = (acl.partition(" ")[side].split(",") for acl in (self.submit_acl, self.admin_acl))
        return [*limited, *(name for names in lists for name in names if name not in ("", WILDCARD))]


class QueueTree(Struct, frozen=True):
    """The one partition that scenarios act on: `default`, or else the first."""

    partition: str
    queues: dict[str, ConfiguredQueue]
    """By path in lower case, parents first."""
    rules: tuple[dict[str, Any], ...]
    node_policy: str
    weights: dict[str, float]
    """The weight of each resource type in a node's utilisation."""
    preemption: bool
    quota_preemption: bool

    def user_limit(self, user: str, path: str) -> Limit:
        queue = self.queues.get(path)
        if queue is None or not queue.users:
            return NO_LIMIT
        return queue.users.get(user) or queue.users.get(WILDCARD, NO_LIMIT)

    def group_limit(self, group: str, path: str) -> Limit:
        queue = self.queues.get(path)
        return queue.groups.get(group, NO_LIMIT) if queue else NO_LIMIT

    def group_for(self, groups: tuple[str, ...], path: str) -> str | None:
        """The group that an application is bound to: the first with a limit, from its leaf upwards."""
        for queue in filter(None, map(self.queues.get, queue_paths(path))):
            named = next((group for group in queue.groups if group in groups), None)
            if named or WILDCARD in queue.groups:
                return named or WILDCARD
        return None


def main_partition(config: Config) -> dict[str, Any]:
    partitions: list[dict[str, Any]] = config["partitions"] or []
    return next((each for each in partitions if partition_name(each) == "default"), partitions[0])


def root_queue(partition: dict[str, Any]) -> dict[str, Any]:
    """YuniKorn inserts root when the file leaves it out."""
    top: list[dict[str, Any]] = partition.get("queues") or []
    if len(top) == 1 and str(top[0].get("name")).lower() == "root":
        return top[0]
    return {"name": "root", "queues": top}


def walk_queues(queue: dict[str, Any], parent: str = "") -> Iterator[tuple[str, dict[str, Any]]]:
    """The path and the raw settings of a queue and of all beneath it, parents first."""
    path = f"{parent}{queue['name']}".lower()
    yield path, queue
    for child in queue.get("queues") or ():
        yield from walk_queues(child, f"{path}.")


def with_parents(rules: Iterable[Any]) -> list[dict[str, Any]]:
    """These placement rules, then their parent rules, and so on."""
    own = [rule for rule in rules if isinstance(rule, dict)]
    return own and own + with_parents(rule.get("parent") for rule in own)


def read_tree(config: Config) -> QueueTree:
    """Raises ValueError where the shape or a quantity is wrong. Judging the rest is the target's job."""
    try:
        partition = main_partition(config)
        root = root_queue(partition)
        # A partition's limits are root's.
        root = root | {"limits": root.get("limits") or partition.get("limits")}
        queues = {path: _queue(path, raw) for path, raw in walk_queues(root)}
        nodes, preemption = partition.get("nodesortpolicy") or {}, partition.get("preemption") or {}
        return QueueTree(
            partition_name(partition),
            queues,
            tuple(partition.get("placementrules") or ()),
            str(nodes.get("type") or "fair"),
            nodes.get("resourceweights") or {"vcore": 1, "memory": 1},
            preemption.get("enabled") is not False,
            preemption.get("quotapreemptionenabled") is True,
        )
    except (AttributeError, IndexError, KeyError, TypeError) as error:
        raise ValueError(
            "expected `partitions`, a list in which each has a list of `queues`, each with a `name`"
        ) from error


def tree_if_readable(config: Config) -> QueueTree | None:
    try:
        return read_tree(config)
    except ValueError:
        return None


def partition_name(partition: dict[str, Any]) -> str:
    name = str(partition.get("name") or "default")
    return "default" if name.lower() == "default" else name


def partition_names(config: Config) -> list[str]:
    return [partition_name(each) for each in config["partitions"] or []]


def _queue(path: str, raw: dict[str, Any]) -> ConfiguredQueue:
    template = _template(raw.get("childtemplate") or {})
    users: dict[str, Limit] = {}
    groups: dict[str, Limit] = {}
    for entry in raw.get("limits") or ():
        limit = Limit(_unless_zero(_amounts(entry.get("maxresources"))), _count(entry))
        users |= {str(user): limit for user in entry.get("users") or ()}
        groups |= {str(group): limit for group in entry.get("groups") or ()}
    return ConfiguredQueue(
        *astuple(_template(raw)),
        template=template if template != Template() else None,
        leaf=path != "root" and not (raw.get("parent") or raw.get("queues")),
        submit_acl=str(raw.get("submitacl") or ""),
        admin_acl=str(raw.get("adminacl") or ""),
        users=users,
        groups=groups,
    )


def _template(raw: dict[str, Any]) -> Template:
    resources = raw.get("resources") or {}
    return Template(
        _amounts(resources.get("max")),
        _unless_zero(_amounts(resources.get("guaranteed"))),
        _count(raw),
        {key: str(value) for key, value in (raw.get("properties") or {}).items()},
    )


def _count(raw: dict[str, Any]) -> int:
    count = raw.get("maxapplications") or 0
    if not isinstance(count, int):
        raise ValueError(f"maxapplications: {count!r} must be a whole number, without quotes")
    return count


def _amounts(written: dict[str, Any] | None) -> Resources:
    return {kind: parse_quantity(kind, amount) for kind, amount in (written or {}).items()}


def _unless_zero(amounts: Resources) -> Resources:
    """A guarantee of all zeros is no guarantee, and a limit of all zeros is not allowed."""
    return amounts if any(amounts.values()) else {}
