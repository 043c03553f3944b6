"""The checks that YuniKorn makes before it takes a queue configuration. Each raises ValueError."""

import re
from itertools import product

from msgspec import to_builtins

from ..scenario.config import WILDCARD
from ..scenario.config_sections import LimitEntry, PartitionEntry, QueueEntry, Rule
from ..scenario.operations import Config
from ..scenario.quantities import parse_quantity, show_resources
from ..scenario.resources import Resources, add, within
from .config_schema import parse

QUEUE_NAME = re.compile(r"[\w:#/@-]{1,64}", re.ASCII)
NAMES = {
    "user": re.compile(r"\*|[A-Za-z_][\w:#/.@-]*\$?", re.ASCII),
    "group": re.compile(r"\*|[A-Za-z_][\w:.-]*", re.ASCII),
}

Ceilings = dict[tuple[str, str], tuple[Resources, int]]
"""For each user and group, the resources and applications that the queues above allow."""


def validate(config: Config) -> Config:
    """Gives the configuration with root inserted and every default filled in."""
    scheduler = parse(config)
    names = [partition.name.lower() or "default" for partition in scheduler.partitions]
    _require(len(set(names)) == len(names), "two partitions have the same name")
    for partition in scheduler.partitions:
        root = _root(partition)
        _check_queue(root, "root", {}, {})
        for rule in partition.placementrules:
            _check_rule(rule)
        policy = partition.nodesortpolicy.type
        _require(policy in ("", "fair", "binpacking"), f"{policy!r} is not a node sorting policy")
    complete: Config = to_builtins(scheduler)
    return complete


def objection_to(config: Config) -> str:
    """Why YuniKorn should reject it. Empty if it is valid, or has an unknown field that a newer core may know."""
    try:
        parse(config)
    except ValueError:
        return ""
    try:
        validate(config)
    except ValueError as error:
        return str(error)
    return ""


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise ValueError(complaint)


def _root(partition: PartitionEntry) -> QueueEntry:
    if len(partition.queues) != 1 or partition.queues[0].name.lower() != "root":
        partition.queues = [QueueEntry(name="root", queues=partition.queues)]
    root = partition.queues[0]
    _require(root.name == "root", f"the top queue must be spelt root, not {root.name}")
    _require(root.resources.max is None and root.resources.guaranteed is None, "root must not have resources")
    root.limits = root.limits or partition.limits
    _require(partition.limits in ([], root.limits), "the limits of the partition and of root differ")
    return root


def _amounts(written: dict[str, str] | None, path: str) -> Resources:
    try:
        return {kind: parse_quantity(kind, amount) for kind, amount in (written or {}).items()}
    except ValueError as error:
        raise ValueError(f"queue {path}: {error}") from error


def _require_within(path: str, what: str, size: Resources, bound: str, limit: Resources) -> None:
    _require(
        within(size, limit),
        f"queue {path}: {what} ({show_resources(size)}) is over {bound} ({show_resources(limit)})",
    )


def _check_queue(queue: QueueEntry, path: str, above: Resources, ceilings: Ceilings) -> Resources:
    """Gives what the queue guarantees, by itself or else through its children."""
    maximum, guaranteed = _amounts(queue.resources.max, path), _amounts(queue.resources.guaranteed, path)
    _require_within(path, "the guarantee", guaranteed, "the maximum", maximum)
    _require_within(path, "the maximum", maximum, "a maximum above it", above)
    _amounts(queue.childtemplate.resources.max, path)
    _amounts(queue.childtemplate.resources.guaranteed, path)
    for acl in (queue.submitacl, queue.adminacl):
        _require(acl.count(" ") < 2, f"queue {path}: the ACL {acl!r} has more than one space")
    _check_children(queue, path)
    ceilings = _check_limits(queue, path, maximum, ceilings)
    promised: Resources = {}
    for child in queue.queues:
        promised = add(promised, _check_queue(child, f"{path}.{child.name}", above | maximum, ceilings))
    _require_within(path, "the sum of its children's guarantees", promised, "its own", guaranteed)
    _require_within(path, "the sum of its children's guarantees", promised, "its maximum", above | maximum)
    return guaranteed if any(guaranteed.values()) else promised


def _check_children(queue: QueueEntry, path: str) -> None:
    seen = set()
    for child in queue.queues:
        _require(
            QUEUE_NAME.fullmatch(child.name),
            f"queue {path}: {child.name!r} is not a queue name; use 1 to 64 letters, digits or _:#/@-",
        )
        _require(child.name.lower() not in seen, f"queue {path} has two children named {child.name}")
        seen.add(child.name.lower())
        _require(
            _allows(queue.maxapplications, child.maxapplications),
            f"queue {path}.{child.name}: maxapplications must be set, and at most that of its parent",
        )


def _allows(outer: int, inner: int) -> bool:
    """Zero applications means any number."""
    return not outer or 0 < inner <= outer


def _check_limits(queue: QueueEntry, path: str, maximum: Resources, above: Ceilings) -> Ceilings:
    own: Ceilings = {}
    for limit in queue.limits:
        size = _check_limit(queue, limit, path, maximum)
        for kind, name in (*product(["user"], limit.users), *product(["group"], limit.groups)):
            _require(NAMES[kind].fullmatch(name), f"queue {path}: {name!r} is not a {kind} name")
            _require((kind, name) not in own, f"queue {path}: {kind} {name} has two limits")
            _require((kind, WILDCARD) not in own, f"queue {path}: {kind} {name} comes after the wildcard")
            resources, apps = above.get((kind, name)) or above.get((kind, WILDCARD)) or ({}, 0)
            _require_within(path, f"the limit of {kind} {name}", size, "a limit above it", resources)
            _require(
                _allows(apps, limit.maxapplications),
                f"queue {path}: {kind} {name} may run more applications than in a queue above it",
            )
            own[kind, name] = (resources | size if (kind, name) in above else size, limit.maxapplications)
        groups = [name for kind, name in own if kind == "group"]
        _require(groups != [WILDCARD], f"queue {path}: a wildcard group limit needs a named one before it")
    return above | own


def _check_limit(queue: QueueEntry, limit: LimitEntry, path: str, maximum: Resources) -> Resources:
    size = _amounts(limit.maxresources, path)
    _require(limit.users or limit.groups, f"queue {path}: a limit names no user and no group")
    _require(size or limit.maxapplications, f"queue {path}: a limit limits nothing")
    _require(not size or any(size.values()), f"queue {path}: a limit's maxresources are all zero")
    _require(
        not 0 < queue.maxapplications < limit.maxapplications,
        f"queue {path}: a limit allows more applications than the queue",
    )
    _require_within(path, "a limit", size, "the maximum", maximum)
    return size


def _check_rule(rule: Rule) -> None:
    _require(
        rule.name.isascii() and rule.name.isidentifier(), f"{rule.name!r} is not a placement rule's name"
    )
    kind = rule.filter.type
    _require(kind.lower() in ("", "allow", "deny"), f"a filter's type is allow or deny, not {kind!r}")
    if rule.parent:
        _check_rule(rule.parent)
