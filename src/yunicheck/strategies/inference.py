"""A universe in which a scenario could have been made, so that one from a file can be extended."""

from itertools import filterfalse
from math import gcd

from msgspec.structs import replace

from ..model.validator import objection_to
from ..scenario import operations as ops
from ..scenario.config import tree_if_readable
from ..scenario.plain_yaml import scalars_in
from ..scenario.resources import Resources
from ..scenario.scenario import Scenario
from .choice import Pick, distinct
from .swarm import Scope, draw_start
from .universe import Universe, User

# Quotas and gangs are small multiples of these, and must stay within 64 bits.
_LARGEST = 2**56


def universe_of(scenario: Scenario, scope: Scope, pick: Pick) -> Universe:
    """The names and amounts are the scenario's own. What it does not tell is drawn as for a new sequence."""
    drawn, _ = draw_start(scope, pick)
    steps = scenario.steps
    nodes = [op for op in steps if isinstance(op, ops.AddNode | ops.ResizeNode)]
    apps = [op for op in steps if isinstance(op, ops.AddApp | ops.AddPod) and op.app]
    asks = [op for op in steps if isinstance(op, ops.Ask)]
    pods = [op for op in steps if isinstance(op, ops.AddPod)]
    foreign = [op for op in steps if isinstance(op, ops.Foreign)]
    names = distinct(op.app for op in apps) or drawn.apps
    capacities = distinct(op.capacity for op in nodes if _is_usable(op.capacity)) or drawn.capacities
    members = [op.size for op in asks if op.placeholder] + [op.gang.size for op in pods if op.gang]
    sizes = distinct(filter(_is_usable, [op.size for op in asks] + [op.size for op in pods])) or drawn.sizes
    # A key belongs to one application for good.
    owners = {op.key: op.app for op in asks} | {op.key: "" for op in foreign}
    operations = drawn.operations | {ops.name_of(op) for op in steps}
    return replace(
        drawn,
        operations=operations if all(map(is_editable, scenario.configs())) else operations - {"reload"},
        traits=drawn.traits | ({"gangs"} if any(op.gang for op in apps) else set()),
        nodes=distinct(op.node for op in nodes) or drawn.nodes,
        apps=names,
        keys=tuple(key for key in drawn.keys if all(owners.get(f"{app}-{key}", app) == app for app in names)),
        foreign_keys=tuple(key for key in drawn.foreign_keys if not owners.get(key)),
        users=distinct(User(op.user, op.groups) for op in apps) or drawn.users,
        capacities=capacities,
        sizes=sizes,
        member=next(filter(_is_usable, members), sizes[0]),
        task_groups=distinct(op.task_group for op in asks if op.task_group) or drawn.task_groups,
        units=_units([*sizes, *capacities]) or drawn.units,
    )


def features_of(scenario: Scenario) -> set[str]:
    """Those that its configurations use. On a target that lacks one, a property may fail for no fault."""
    used = set()
    # A reload may be wrong on purpose, and is then never in force.
    for tree in filter(None, map(tree_if_readable, filterfalse(objection_to, scenario.configs()))):
        queues = tree.queues.values()
        limits = [limit for queue in queues for limit in (*queue.users.values(), *queue.groups.values())]
        signs = {
            "acls": tree.queues["root"].submit_acl != "*",
            "app-limits": any(queue.max_apps for queue in queues) or any(limit.max_apps for limit in limits),
            "backoff": any("application.unschedasks.backoff" in queue.properties for queue in queues),
            "placement-rules": tree.rules,
            "quota-preemption": tree.quota_preemption,
        }
        used |= {name for name, sign in signs.items() if sign}
    return used


def _is_usable(amounts: Resources) -> bool:
    return bool(amounts) and all(0 < amount <= _LARGEST for amount in amounts.values())


def _units(amounts: list[Resources]) -> Resources:
    kinds = dict.fromkeys(kind for each in amounts for kind in each if kind != "pods")
    return {kind: gcd(*(each.get(kind, 0) for each in amounts)) for kind in kinds}


def is_editable(config: ops.Config) -> bool:
    """Whether it has the form of a generated one, which is all that `edited` knows."""
    match config:
        case {"partitions": [{"queues": [{"name": "root", "queues": [_, *_]}]}]}:
            return None not in scalars_in(config)
    return False
