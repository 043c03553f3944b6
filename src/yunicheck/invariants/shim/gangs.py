"""Gangs and their placeholders, by the user guide's and the design's pages on gang scheduling."""

from collections import Counter
from collections.abc import Iterator

from ...rm.history import ClusterHistory, may_be_retried
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, Pod
from ...scenario.constraints import HOSTNAME
from ...scenario.resources import pruned
from ..mismatch import Mismatch, Subject
from ..registry import Transition, once_settled
from .agreement import cluster_of


def _definition(app: str, history: ClusterHistory) -> ops.AddPod | None:
    """A pod with the gang's annotations, or None if the gang cannot be checked. The shim goes by the first pod
    that it sees, so all must agree. And if a shim has run with gangs disabled, the pods may have started then.
    """
    first, *others = [op for op in history.manifests.values() if op.app == app] or [ops.AddPod("", {})]
    alike = all(op.gang == first.gang and op.task_groups() == first.task_groups() for op in others)
    return first if first.gang and alike and not history.gangs_were_off else None


def _placeholders(app: str, cluster: Cluster) -> list[Pod]:
    return [pod for pod in cluster.pods.values() if pod.placeholder and pod.app == app]


def has_all_its_placeholders(app: str, cluster: Cluster, history: ClusterHistory) -> bool:
    made = _definition(app, history)
    running = Counter(
        pod.task_group
        for pod in _placeholders(app, cluster)
        if pod.live and not pod.terminating and pod.node in cluster.nodes
    )
    return made is not None and all(running[group.name] >= group.members for group in made.task_groups())


def is_too_late_for_placeholders(pod: Pod, gang: ops.PodGang, step: Transition) -> bool:
    """The shim need not create any once the gang's timeout has passed, in whole seconds (YUNIKORN-3332)."""
    cluster, history = cluster_of(step)
    waited_s = step.after.now_ms // 1000 - history.began_ms.get(pod.app, step.after.now_ms) // 1000
    return 0 < gang.timeout <= waited_s and not any(each.live for each in _placeholders(pod.app, cluster))


@once_settled("gangs", when="ever", contained=True)
def a_gang_waits_for_its_placeholders(step: Transition) -> Iterator[Mismatch]:
    """No pod of a gang is bound before all its placeholders have been. A soft gang may start without them if it
    has gone through Resuming, a placeholder could not be created, or its timeout passed before it had any.
    """
    old, (new, history) = step.before.kubernetes, cluster_of(step)
    for key, was in old.pods.items() if old.pods is not new.pods else ():
        pod = new.pods[key]
        if was.node or not pod.node or pod.placeholder or not (made := _definition(pod.app, history)):
            continue
        assert made.gang
        placeholders = _placeholders(pod.app, new)
        given_up = pod.failed_call == "create" or pod.app in history.resumed
        given_up |= is_too_late_for_placeholders(pod, made.gang, step)
        # A pod that came with its node looks like one that an earlier scheduler has started.
        started = any(op.node for op in history.manifests.values() if op.app == pod.app)
        bound = Counter(each.task_group for each in placeholders if each.node)
        short = [group for group in made.task_groups() if bound[group.name] < group.members]
        if short and not started and not (given_up and made.gang.style == "soft"):
            group = short[0]
            share = f"{bound[group.name]} of the {group.members} placeholders"
            text = f"{key} was bound, although only {share} of its gang's task group {group.name} had been."
            yield Mismatch(Subject("pod", key), f"{made.gang.style} gang", "runs short", text)


@once_settled("gangs", when="ever", contained=True)
def a_placeholder_is_as_its_group_says(step: Transition) -> Iterator[Mismatch]:
    """A new placeholder has its task group's size, labels, selector, tolerations, affinity and spread. Its owner
    is a pod of its gang, whose namespace, priority and user it has. It has the gang's queue, pull secrets
    (YUNIKORN-1344), task groups and scheduling policy (YUNIKORN-1161). There is at most one for each member.
    """
    old, (new, history) = step.before.kubernetes, cluster_of(step)
    for key in sorted(new.pods.keys() - old.pods.keys()) if len(old.pods) != len(new.pods) else ():
        pod = new.pods[key]
        if pod.placeholder and (made := _definition(pod.app, history)):
            for what in _differences(pod, made, new):
                text = f"The placeholder {key} has the wrong {what} for the {pod.task_group} of {pod.app}."
                yield Mismatch(Subject("pod", key), f"{what} of a placeholder", "wrong", text)


def _differences(pod: Pod, made: ops.AddPod, cluster: Cluster) -> list[str]:
    group = next((each for each in made.task_groups() if each.name == pod.task_group), None)
    owner = cluster.pods.get(pod.owner)
    if group is None or owner is None or owner.app != pod.app:
        return ["owner" if group else "task group"]
    has, served = pod.constraints, cluster.apps.get(pod.app)
    peers = [
        each
        for each in _placeholders(pod.app, cluster)
        if each.live
        and (each.owner, each.task_group) == (pod.owner, pod.task_group)
        and each.node in ("", *cluster.nodes)
    ]
    members = [each for each in cluster.pods.values() if each.app == pod.app and not each.placeholder]
    by_topology = group.joins or group.avoids or group.spread
    right = {
        "size": pod.size == pruned(group.size) | {"pods": 1},
        "labels": group.labels.items() <= has.labels.items(),
        "selector": has.selector == group.selector,
        "tolerations": has.tolerates == group.tolerates,
        "affinity": (has.not_on, has.joins, has.avoids) == (group.not_on, group.joins, group.avoids),
        "topology spread": has.spread == group.spread,
        "topology": not by_topology or (has.topology or HOSTNAME) == (group.topology or HOSTNAME),
        "namespace": pod.namespace == owner.namespace,
        # After a restart, the shim may never have seen the owner.
        "priority": pod.priority == owner.priority or not (served and pod.owner in served.tasks),
        "user": pod.user in ("", owner.user),
        "queue": any(pod.queue == each.queue for each in members),
        "pull secrets": any(pod.pull_secrets == each.pull_secrets for each in members),
        "gang annotations": any(pod.gang == each.gang for each in members),
        "number": len(peers) <= group.members,
    }
    return [what for what, is_right in right.items() if not is_right]


@once_settled("gangs", contained=True)
def no_placeholder_outlives_its_application(step: Transition) -> Iterator[Mismatch]:
    """Once the shim's loop is idle, each placeholder's application is still live in the core."""
    cluster, history = cluster_of(step)
    for key, pod in cluster.pods.items() if history.quiet else ():
        # One whose node is gone holds nothing, and is Kubernetes' to collect.
        holds_room = pod.placeholder and pod.live and pod.node in ("", *cluster.nodes)
        if holds_room and pod.app not in step.after.apps and not may_be_retried(pod, step.after):
            text = f"{pod.app} has ended, but its placeholder {key} is still there."
            yield Mismatch(Subject("pod", key), "placeholder", "outlives its application", text)
