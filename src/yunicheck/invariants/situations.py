"""Situations that a run must reach. A run that passes without reaching one has not tested it."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.cluster import Cluster
from ..scenario.config import QueueTree
from ..scenario.snapshot import Allocation, App
from .core import policies
from .core.headroom import nodes_with_room, pending_asks
from .core.long_waits import has_stood_still
from .core.order import comes_first, could_be_placed, served_in
from .core.preemptions import preemptors_of
from .registry import Transition


class Situation(Struct, frozen=True):
    name: str
    on: tuple[type, ...]
    reached: Callable[[Transition], bool]
    needs: tuple[str, ...] = ()
    """Operations and features that the target must have."""
    allowed: Callable[[QueueTree], bool] = lambda tree: True
    """Whether a configuration that the user fixed leaves room for it."""
    silent: bool = False
    """A step can reach it although the RM hears nothing."""


def _heard(kind: str, reason: str = "") -> Callable[[Transition], bool]:
    return lambda step: any(each.kind == kind and each.reason == reason for each in step.messages)


def _cross_node(step: Transition) -> bool:
    live = step.rm_before.live.get(step.op.key) if isinstance(step.op, ops.Release) else None
    return bool(live and live.owed and any(m.kind == "placed" and m.node != live.node for m in step.messages))


def _preempted(by: Callable[[list[str]], bool]) -> Callable[[Transition], bool]:
    """`by` gets the required node of each ask that preempted."""
    any_victim = _heard("released", "preempted")
    return lambda step: any_victim(step) and by([ask.required_node for _, ask in preemptors_of(step)])


def _has_reserved(step: Transition) -> bool:
    return step.after.partition.reservations > step.before.partition.reservations


def _resized(step: Transition) -> bool:
    op = step.op
    live = step.rm_before.live.get(op.key) if isinstance(op, ops.Ask) else None
    return bool(live and live.node and isinstance(op, ops.Ask) and op.size != live.request.size)


def _takes_gangs(tree: QueueTree) -> bool:
    # A parent's policy is inherited, and a template may set one, so any mention counts against it.
    policies = (queue.properties.get("application.sort.policy", "fifo") for queue in tree.queues.values())
    return _takes_apps(tree) and not tree.rules and all(policy.lower() == "fifo" for policy in policies)


def _takes_apps(tree: QueueTree) -> bool:
    return any(queue.has_acl for queue in tree.queues.values())


def _never(tree: QueueTree) -> bool:
    """For situations that are counted but not required, since the configuration alone does not show they can
    happen.
    """
    return False


def _in_cluster(name: str, kind: type, reached: Callable[[Cluster, Cluster], object]) -> Situation:
    def test(step: Transition) -> bool:
        is_meant = isinstance(step.op, ops.Settled) and type(step.op.step) is kind
        return is_meant and bool(reached(step.before.kubernetes, step.after.kubernetes))

    return Situation(name, (ops.Settled,), test, ("add-pod",), _takes_apps, silent=True)


def _has_bound_a_pod(old: Cluster, new: Cluster) -> bool:
    return any(not pod.node and new.pods[key].node for key, pod in old.pods.items())


def _has_failed_a_bind(old: Cluster, new: Cluster) -> bool:
    return any(pod.bind_failed_ms != new.pods[key].bind_failed_ms for key, pod in old.pods.items())


_ON, _OFF = {"sort_by_priority": True}, {"sort_by_priority": False}
# For each sorting rule: the leaf's sort policy (empty between queues), and settings that would reverse the order.
_BY_SETTINGS: dict[str, tuple[str, Mapping[str, object]]] = {
    "priority before age": ("fifo", _OFF),
    "priority before usage": ("fair", _OFF),
    "age with priorities off": ("fifo", _ON),
    "usage with priorities off": ("fair", _ON),
    "age before usage": ("fifo", {"sort_policy": "fair"}),
    "usage before age": ("fair", {"sort_policy": "fifo"}),
    "queue priority before share": ("", _OFF),
    "share with priorities off": ("", _ON),
    "share of a guarantee": ("", {"guaranteed": {}}),
    "share of a queue's own maximum": ("", {"max": {}}),
    "priority offset": ("", {"priority_offset": 0}),
    "priority fence": ("", {"priority_policy": "default"}),
}
_OTHER_RULES = ("ask priority before age", "emptiest node", "fullest node", "node by weights")


def _between_applications(app: App, step: Transition) -> Iterator[str]:
    state = step.before
    for rival in state.apps.values():
        if rival is app or not rival.pending or rival.queue not in state.settings:
            continue
        asks = pending_asks(rival)
        if not (comes_first(app, rival, state) and any(could_be_placed(ask, rival, step) for ask in asks)):
            continue
        policy = state.settings[app.queue].sort_policy if app.queue == rival.queue else ""
        for name, otherwise in ((name, each[1]) for name, each in _BY_SETTINGS.items() if each[0] == policy):
            # Root's maximum is the sum of the nodes, and not a setting.
            settings = {
                path: each if path == "root" and "max" in otherwise else replace(each, **otherwise)
                for path, each in state.settings.items()
            }
            if settings != state.settings and comes_first(rival, app, replace(state, settings=settings)):
                yield name


def _rules_at_work(step: Transition, app: App, ask: Allocation, name: str) -> Iterator[str]:
    state, tree = step.before, step.rm.tree
    yield from _between_applications(app, step)
    older = (each for each in pending_asks(app) if each.created_ms < ask.created_ms)
    if any(each.priority < ask.priority and could_be_placed(each, app, step) for each in older):
        yield "ask priority before age"
    for node in nodes_with_room(ask, app, state, step.rm) if name in state.nodes else ():
        if policies.prefers(state.nodes[name], node, tree):
            yield "fullest node" if policies.packs(tree) else "emptiest node"
            if policies.prefers(
                node, state.nodes[name], replace(tree, weights=dict.fromkeys(node.capacity, 1))
            ):
                yield "node by weights"


# Every rule asks about the same step in turn.
_last: tuple[Transition | None, set[str]] = None, set()


def _has_decided(rule: str, step: Transition) -> bool:
    """Whether, without this sorting rule, the cycle would have served something else."""
    global _last
    if _last[0] is not step:
        served = served_in(step)
        _last = step, set(_rules_at_work(step, *served) if served else ())
    return rule in _last[1]


_CYCLE, _TIME = (ops.Schedule,), (ops.Advance,)
_POLICY = ("preemption-policy",)

SITUATIONS = (
    Situation("placement", _CYCLE, _heard("placed")),
    Situation("application completed", _TIME, _heard("app-state", "Completed"), (), _takes_apps),
    Situation("application rejected", (ops.AddApp,), _heard("app-rejected")),
    Situation("replacement", (ops.Release,), _heard("placed"), (), _takes_gangs),
    Situation("cross-node replacement", (ops.Release,), _cross_node, ("refuse",), _never),
    Situation("placeholder cancelled", _CYCLE, _heard("released", "timeout"), (), _takes_gangs),
    Situation("soft gang timeout", _TIME, _heard("app-state", "Resuming"), (), _takes_gangs),
    Situation("hard gang timeout", _TIME, _heard("app-state", "Failing"), (), _takes_gangs),
    Situation("reservation", _CYCLE, _has_reserved, ("reservations",), _takes_apps, silent=True),
    Situation("queue preemption", _CYCLE, _preempted(lambda nodes: "" in nodes), _POLICY, _never),
    Situation("required-node preemption", _CYCLE, _preempted(any), _POLICY, _takes_apps),
    Situation(
        "quota preemption",
        _CYCLE,
        _preempted(lambda nodes: not nodes),
        ("quota-preemption", "reload"),
        _never,
    ),
    Situation("recovery", (ops.Recover,), _heard("placed"), ("recover",), _takes_apps),
    Situation(
        "resize of an allocation", (ops.Ask, ops.Recover), _resized, ("resize",), _takes_apps, silent=True
    ),
    Situation(
        "foreign pod",
        (ops.Foreign,),
        lambda step: step.after.nodes != step.before.nodes,
        ("foreign",),
        silent=True,
    ),
    Situation("busy node removed", (ops.RemoveNode,), _heard("released", "stopped"), (), _takes_apps),
    Situation("reload", (ops.Reload,), _heard("reloaded"), ("reload",), _never),
    Situation("restart", (ops.Restart,), lambda step: bool(step.rm_before.live), ("restart",), silent=True),
    Situation("callback held", (ops.ResumeRm,), lambda step: step.before.waiting, ("hold-rm",), silent=True),
    Situation(
        "goroutine paused", (ops.Resume,), lambda step: bool(step.before.paused), ("pause",), silent=True
    ),
    Situation("outstanding request", (ops.Scan,), _heard("outstanding"), ("scan",), _takes_apps),
    *(
        Situation(f"order: {name}", _CYCLE, partial(_has_decided, name), ("policies", "recover"), _never)
        for name in (*_BY_SETTINGS, *_OTHER_RULES)
    ),
    Situation("still for an hour", _CYCLE, has_stood_still, ("policies", "recover"), _never, silent=True),
    _in_cluster("pod bound", ops.Schedule, _has_bound_a_pod),
    _in_cluster("bind held", ops.ResumeBinds, lambda old, new: old.flow.binding),
    _in_cluster("bind failed", ops.Schedule, _has_failed_a_bind),
    _in_cluster("events late", ops.ResumeEvents, lambda old, new: old.flow.pods.late > new.flow.pods.late),
    _in_cluster("events merged", ops.Relist, lambda old, new: old.flow.pods.late > new.flow.pods.late + 1),
    _in_cluster(
        "pods recovered", ops.Restart, lambda old, new: any(p.node for p in new.cached_pods.values())
    ),
)

BY_OPERATION = {kind: [each for each in SITUATIONS if kind in each.on] for kind in get_args(ops.Op)}

SILENT_BY_OPERATION = {
    kind: [each for each in situations if each.silent] for kind, situations in BY_OPERATION.items()
}
