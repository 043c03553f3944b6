"""What the shim must get done, both while Kubernetes or the core is slow and once it is idle."""

from collections.abc import Iterator

from ...rm.history import ClusterHistory, may_be_retried
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, Pod
from ...scenario.snapshot import App
from ..mismatch import THE_SHIM, Mismatch, Subject
from ..registry import Transition, once_settled
from .agreement import cluster_of, step_taken
from .constraints import has_room, objection, placed_pods
from .gangs import has_all_its_placeholders

# The core's own timers end these.
_ENDING = ("Completing", "Failing")


@once_settled("no-lock-across-core", when="ever")
def no_lock_across_core(step: Transition) -> Iterator[Mismatch]:
    """While the shim waits for an answer from the core, it holds none of its locks."""
    flow = cluster_of(step)[0].flow
    # Then the holders wait for Kubernetes or for a paused goroutine, and not for the core.
    if flow.in_a_call or step.after.paused:
        return
    for function in flow.holders:
        text = f"{function} holds a lock of the shim while the core's answer is on its way."
        yield Mismatch(THE_SHIM, "shim lock", "held", text, where=(function,))


@once_settled("node-not-starved", when="ever")
def node_event_is_handled_at_once(step: Transition) -> Iterator[Mismatch]:
    """The shim passes a change to a node on to the core without waiting for any pod's bind."""
    cluster = cluster_of(step)[0]
    flow = cluster.flow
    # A registration rightly waits for its own answer, and any handler for a paused goroutine.
    if not flow.nodes.blocked or step.rm.holding or flow.hanging or step.after.paused:
        return
    if flow.binding or (flow.retrying and all(pod.failed_call != "volumes" for pod in cluster.pods.values())):
        text = "The shim's handler of node events waits behind a bind that Kubernetes has not answered."
        yield Mismatch(THE_SHIM, "node event", "waits for a bind", text, contained=True)


@once_settled("pods-progress")
def a_pod_that_fits_is_bound(step: Transition) -> Iterator[Mismatch]:
    """Once faults have stopped and the shim is idle, the core has an ask for each pod that fits a node and its
    constraints, and the shim's predicates accept that node. A gang's pods may wait for missing placeholders.
    """
    cluster, history = cluster_of(step)
    cycled = isinstance(step_taken(step), ops.Schedule)
    # A pod whose failed call may still be retried keeps its room on the node.
    if not history.quiet or any(may_be_retried(pod, step.after) for pod in cluster.pods.values()):
        return
    for key, pod in cluster.pods.items():
        if not (pod.live and pod.app) or pod.node or pod.gated:
            continue
        room = _nodes_with_room(pod, cluster)
        app = step.after.apps.get(pod.app)
        if app and key in app.requests:
            refusing = [node for node in room if cycled and (key, node) in step.rm.refused]
            if refusing and not app.requests[key].allocated:
                text = f"{key} fits {refusing[0]}, but the shim's predicates refuse it."
                yield Mismatch(Subject("pod", key), "pod that fits", "refused", text)
        elif room and not _waits_for_placeholders(pod.app, app, cluster, history):
            text = f"{key} fits {room[0]}, but the core has no ask for it."
            yield Mismatch(Subject("pod", key), "pod that fits", "never asked for", text, contained=True)


def _nodes_with_room(pod: Pod, cluster: Cluster) -> list[str]:
    placed = list(placed_pods(cluster).values())
    return [
        name
        for name, node in cluster.nodes.items()
        if node.schedulable
        and has_room(pod, name, cluster, placed)
        and not objection(pod, name, cluster, placed)
    ]


def _waits_for_placeholders(name: str, app: App | None, cluster: Cluster, history: ClusterHistory) -> bool:
    state = cluster.apps[name].state if name in cluster.apps else ""
    if state == "Resuming":
        # Kubernetes' garbage collector will delete a pod whose node is gone. Here that takes a step.
        own = (pod for pod in cluster.pods.values() if pod.app == name and pod.placeholder and pod.live)
        return any(pod.node not in ("", *cluster.nodes) for pod in own)
    if app is None or state != "Reserving" or has_all_its_placeholders(name, cluster, history):
        return False
    return bool(app.placeholder) or any(
        ask.placeholder and not ask.allocated for ask in app.requests.values()
    )


@once_settled("pods-progress", warning=True, contained=True)
def the_task_of_an_ended_pod_goes(step: Transition) -> Iterator[Mismatch]:
    """Once the shim is idle, a running application has no task for a pod that has ended (YUNIKORN-2465).

    The shim's CompleteTask ends a task in any state (task_state.go), so no earlier fault excuses one. But if a
    fault has kept the shim from seeing the pod end, its cache has the pod too, and `pods-agree` reports that.
    """
    cluster, history = cluster_of(step)
    for app in cluster.apps.values() if history.quiet else ():
        for key, state in app.tasks.items() if app.state == "Running" else ():
            ended_unseen = key in history.disruptions and key in cluster.cached_pods
            if not (cluster.pods[key].live or ended_unseen):
                text = f"{key} has ended, but the shim still has its task, which is {state}."
                yield Mismatch(Subject("pod", key), "task of an ended pod", "left over", text)


@once_settled("pods-progress")
def an_application_without_pods_ends(step: Transition) -> Iterator[Mismatch]:
    """Once the shim is idle, an application without pods has ended in the core and in the shim, or a timer will
    end it.
    """
    cluster, history = cluster_of(step)
    if not history.quiet:
        return
    busy = {pod.app for pod in cluster.pods.values() if pod.live}
    for name in sorted((step.after.apps.keys() | cluster.apps.keys()) - busy):
        app = step.after.apps.get(name)
        if app and app.state in _ENDING:
            continue
        fate = f"{app.state} in the core" if app else f"{cluster.apps[name].state} in the shim"
        text = f"{name} has no pods left, but stays {fate}, and no timer will end it."
        subject = Subject("application", name)
        yield Mismatch(subject, "application without pods", f"stays {fate}", text, contained=True)
