"""Situations that a run must reach. A run that passes without reaching one has not tested it."""

from collections.abc import Callable
from typing import get_args

from msgspec import Struct

from ..scenario import operations as ops
from ..scenario.cluster import Cluster
from ..scenario.config import QueueTree
from .core.long_waits import has_stood_still
from .core.preemptions import preemptors_of
from .core.rules_of_order import RULES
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
    def reached(step: Transition) -> bool:
        return bool(step.messages) and any(m.kind == kind and m.reason == reason for m in step.messages)

    return reached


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
        Situation(f"order: {name}", _CYCLE, shows, ("policies", "recover"), _never)
        for name, shows in RULES.items()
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
