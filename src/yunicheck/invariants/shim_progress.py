"""What a real shim must get done, while something is slow and once nothing is."""

from collections.abc import Iterator

from ..rm.past import may_be_retried
from ..scenario import operations as ops
from ..scenario.cluster import Cluster, Pod
from ..scenario.resources import fits, subtract, total
from ..scenario.snapshot import App
from .mismatch import Mismatch
from .registry import Transition, each_step
from .shim_agreement import cluster_of, why_unsent

# The core's own timers end these.
_ENDING = ("Completing", "Failing")


@each_step("no-lock-across-core", on=(ops.Settled,), when="ever")
def no_lock_across_core(step: Transition) -> Iterator[Mismatch]:
    """While the shim waits for an answer from the core, it holds none of its locks."""
    flow = cluster_of(step)[0].flow
    # Those wait for Kubernetes.
    if flow.binding or flow.retrying:
        return
    for function in flow.holders:
        text = f"{function} holds a lock of the shim while the core's answer is on its way."
        yield Mismatch("the shim", "shim lock", "held", text, where=(function,), any_step=True)


@each_step("node-not-starved", on=(ops.Settled,), when="ever")
def node_event_is_handled_at_once(step: Transition) -> Iterator[Mismatch]:
    """With a real shim, a change to a node reaches the core without waiting for any pod's bind."""
    flow = cluster_of(step)[0].flow
    # A registration rightly waits for its own answer.
    if flow.nodes.blocked and not step.rm.holding and (flow.binding or flow.retrying):
        text = "The shim's handler of node events waits behind a bind that Kubernetes has not answered."
        yield Mismatch("the shim", "node event", "waits for a bind", text, contained=True, any_step=True)


@each_step("pods-progress", on=(ops.Settled,))
def a_pod_that_fits_is_bound(step: Transition) -> Iterator[Mismatch]:
    """Once faults have stopped and the shim's loop is idle, it has asked for each pod that fits a node, and its
    predicates do not refuse that node. A gang's pods may wait for its placeholders.
    """
    cluster, past = cluster_of(step)
    cycled = isinstance(step.op, ops.Settled) and isinstance(step.op.step, ops.Schedule)
    # A bind that may yet be tried again keeps its room.
    if not past.quiet or any(may_be_retried(pod, step.after) for pod in cluster.pods.values()):
        return
    for key, pod in cluster.pods.items():
        if not (pod.live and pod.app) or pod.node:
            continue
        room = _nodes_with_room(pod, cluster)
        app, served = step.after.apps.get(pod.app), cluster.apps.get(pod.app)
        if app and key in app.requests:
            refusing = [node for node in room if cycled and (key, node) in step.rm.refused]
            if refusing and not app.requests[key].allocated:
                text = f"{key} fits {refusing[0]}, but the shim's predicates refuse it."
                yield Mismatch(f"pod {key}", "pod that fits", "refused", text, any_step=True)
        elif room and not (served and served.state == "Reserving" and _has_placeholders(app)):
            why = why_unsent(key, cluster, past)
            if served and served.state == "Reserving" and _lost_a_placeholder(pod.app, cluster):
                why += ", with a placeholder deleted"
            text = f"{key} fits {room[0]}, but the core has no ask for it{why}."
            direction = f"never asked for{why}"
            yield Mismatch(f"pod {key}", "pod that fits", direction, text, contained=True, any_step=True)


def _nodes_with_room(pod: Pod, cluster: Cluster) -> list[str]:
    def used(node: str) -> dict[str, int]:
        return total(each.size for each in cluster.pods.values() if each.live and each.node == node)

    return [
        name
        for name, node in cluster.nodes.items()
        if node.schedulable
        and pod.required_node in ("", name)
        and fits(pod.size, subtract(node.capacity, used(name)))
    ]


def _lost_a_placeholder(app: str, cluster: Cluster) -> bool:
    return any(pod.app == app and pod.placeholder and not pod.live for pod in cluster.pods.values())


def _has_placeholders(app: App | None) -> bool:
    if app is None:
        return False
    return bool(app.placeholder) or any(
        ask.placeholder and not ask.allocated for ask in app.requests.values()
    )


@each_step("pods-progress", on=(ops.Settled,))
def an_application_without_pods_ends(step: Transition) -> Iterator[Mismatch]:
    """By then, an application without pods has ended in the core and in the shim, or is about to."""
    cluster, past = cluster_of(step)
    if not past.quiet:
        return
    busy = {pod.app for pod in cluster.pods.values() if pod.live}
    for name in sorted((step.after.apps.keys() | cluster.apps.keys()) - busy):
        app = step.after.apps.get(name)
        if app and app.state in _ENDING:
            continue
        fate = f"{app.state} in the core" if app else f"{cluster.apps[name].state} in the shim"
        # What goes wrong depends on how far the shim had got.
        when = f", emptied while {past.emptied[name]}" if name in past.emptied else ""
        text = f"{name} has no pods left, but stays {fate}, and no timer will end it."
        yield Mismatch(
            f"application {name}",
            "application without pods",
            f"stays {fate}{when}",
            text,
            contained=True,
            any_step=True,
        )
