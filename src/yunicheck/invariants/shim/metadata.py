"""A pod's labels and annotations reach the core, through the admission controller and the shim.

The sources are YuniKorn's pages on labels and annotations, resource quotas, user resolution and priority
scheduling.
"""

from collections.abc import Iterator, Sequence

from ...rm.history import is_calm
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, Pod
from ...scenario.resources import Resources, from_tag, pruned, total
from ...scenario.snapshot import Allocation
from ..mismatch import THE_SHIM, Mismatch, Subject
from ..registry import Transition, once_settled
from .agreement import cluster_of, step_taken

_BYPASSED_NAMESPACE = "kube-system"
_NOBODY = "nobody"


def _differing(subject: Subject, of: str, facts: dict[str, tuple[object, object]]) -> Iterator[Mismatch]:
    for what, (actual, promised) in facts.items():
        if actual != promised:
            text = f"The {what} of {subject} is {actual!r}, but should be {promised!r}."
            yield Mismatch(subject, f"{what} of {of}", "wrong", text)


def _is_preemptible(pod: Pod, own: bool | None, cluster: Cluster) -> bool | None:
    """None if its class has changed since, so that either answer may have been right."""
    if own is not None or not pod.priority_class:
        return own is not False
    named = cluster.classes.get(pod.priority_class)
    return named.preemptible is not False if named and named.version < pod.born else None


@once_settled("metadata", when="ever", contained=True)
def admission_gives_what_is_promised(step: Transition) -> Iterator[Mismatch]:
    """The admission controller hands a pod to YuniKorn unless its namespace is excluded. It keeps the pod's
    application and queue, generates an application id if there is none, and records the user who sent the pod. A
    second pass changes nothing.
    """
    op = step_taken(step)
    if not isinstance(op, ops.AddPod) or not op.admitted or op.key in step.before.kubernetes.pods:
        return
    cluster, subject = step.after.kubernetes, Subject("pod", op.key)
    pod = cluster.pods.get(op.key)
    if pod is None:
        if cluster.flow.refusal.startswith("the admission controller"):
            yield Mismatch(
                subject, "admitted pod", "denied", f"{op.key} is refused, as {cluster.flow.refusal}"
            )
        return
    enabled = cluster.namespaces[pod.namespace].settings.enabled
    if enabled is False or (enabled is None and pod.namespace == _BYPASSED_NAMESPACE):
        yield from _differing(subject, "an admitted pod", {"application": (pod.app, "")})
        return
    facts: dict[str, tuple[object, object]] = {
        "application": (pod.app, op.app or f"yunikorn-{pod.namespace}-autogen"[:63]),
        "queue": (pod.queue, op.queue),
        "user": ((pod.user, pod.groups), (op.user, op.groups or (op.user,))),
        "opting out": (pod.preemptible, _is_preemptible(pod, op.preemptible, cluster)),
        "change on a second pass": (pod.second_pass, ""),
    }
    yield from _differing(subject, "an admitted pod", facts)


@once_settled("metadata", contained=True)
def an_ask_is_as_its_pod_says(step: Transition) -> Iterator[Mismatch]:
    """Each ask has its pod's application, priority, task group, required node and preemption settings. An
    application has at most one originator, and if it has only one pod, that pod is the originator.
    """
    cluster, _ = cluster_of(step)
    if step.before.kubernetes.apps is cluster.apps:
        return
    for app in step.after.apps.values():
        own = [key for key, pod in cluster.pods.items() if pod.app == app.name and not pod.placeholder]
        asks = app.requests | app.allocations
        originators = [key for key, ask in asks.items() if ask.originator and key in own]
        for key, ask in asks.items():
            if key in cluster.pods:
                facts = _promised(ask, cluster.pods[key], cluster)
                facts["application"] = app.name, cluster.pods[key].app
                facts["originator flag"] = ask.originator, [key] in (own, originators[:1])
                yield from _differing(Subject("ask", key), "an ask", facts)


def _promised(ask: Allocation, pod: Pod, cluster: Cluster) -> dict[str, tuple[object, object]]:
    preemptible = _is_preemptible(pod, pod.preemptible, cluster)
    return {
        "priority": (ask.priority, pod.priority),
        "task group": (ask.task_group, pod.task_group),
        "placeholder flag": (ask.placeholder, pod.placeholder),
        "required node": (ask.required_node, pod.required_node),
        "leave to preempt": (ask.may_preempt, pod.may_preempt),
        "opting out": (ask.preemptible, ask.preemptible if preemptible is None else preemptible),
    }


@once_settled("metadata", contained=True)
def an_application_is_as_a_pod_says(step: Transition) -> Iterator[Mismatch]:
    """An application is submitted with the queue, user, namespace and gang of one of its pods, and with that
    namespace's quotas and parent queue. It is forced only for a pod that has a node, and has no gang if
    gangs are disabled.
    """
    cluster, history = cluster_of(step)
    for name, sent in step.rm.apps.items() if step.before.kubernetes.apps is not cluster.apps else ():
        pods = {key: pod for key, pod in cluster.pods.items() if pod.app == name}
        made = [history.manifests[key] for key in pods if key in history.manifests]
        offered: dict[str, tuple[object, Sequence[object]]] = {
            "queue": (sent.queue, [pod.queue for pod in pods.values()]),
            "user": ((sent.user, sent.groups), [(pod.user or _NOBODY, pod.groups) for pod in pods.values()]),
            "namespace": (sent.tags.get("namespace"), [pod.namespace for pod in pods.values()]),
            "gang": (sent.gang, [None] if history.gangs_off else [_gang_of(op) for op in made]),
            "forcing": (
                sent.forced,
                [False, *(bool(pod.node) or key in history.disruptions for key, pod in pods.items())],
            ),
        }
        facts = {
            what: (actual, any_of[0])
            for what, (actual, any_of) in offered.items()
            if any_of and actual not in any_of
        }
        namespace = cluster.namespaces.get(sent.tags.get("namespace", ""))
        if namespace and all(namespace.version < pod.born for pod in pods.values()):
            given, tags = namespace.settings, sent.tags
            facts["quota"] = _amounts(tags.get("namespace.resourcequota")), pruned(given.quota)
            facts["guarantee"] = _amounts(tags.get("namespace.resourceguaranteed")), pruned(given.guaranteed)
            facts["application limit"] = tags.get("namespace.resourcemaxapps", "0"), str(given.max_apps)
            facts["parent queue"] = tags.get("namespace.parentqueue", ""), given.parent_queue
        yield from _differing(Subject("application", name), "an application", facts)


def _gang_of(op: ops.AddPod) -> ops.Gang | None:
    sizes = (group.size | {"pods": 1} for group in op.task_groups() for _ in range(group.members))
    return ops.Gang(pruned(total(sizes)), op.gang.style, op.gang.timeout) if op.gang else None


def _amounts(tag: str | None) -> Resources:
    return pruned(from_tag(tag or "{}"))


@once_settled("reload")
def the_core_is_given_the_config_map(step: Transition) -> Iterator[Mismatch]:
    """The last configuration that the shim gave the core is the one in the ConfigMap yunikorn-configs."""
    if cluster_of(step)[0].flow.queues_unsent and is_calm(step.after):
        text = "The configuration that the shim last gave the core is not the one in yunikorn-configs."
        yield Mismatch(THE_SHIM, "configuration from the ConfigMap", "not passed on", text)
