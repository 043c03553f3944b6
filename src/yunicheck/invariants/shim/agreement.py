"""Kubernetes, the shim's cache and the core agree, once no event or call is outstanding."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...rm.history import ClusterHistory, is_calm, may_be_retried
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, KubeNode, Pod
from ...scenario.resources import Resources
from ...scenario.snapshot import Snapshot
from ..core.capacity import differing_nodes
from ..mismatch import THE_CORE, Kind, Mismatch, Subject, wrong_total
from ..registry import Transition, once_settled

_CACHE = "the shim's cache"
# The shim tells the core of a pod at a turn of its loop.
NOT_YET_SENT = ("New", "Pending")
WAITING = (*NOT_YET_SENT, "Scheduling")
"""The states of a task that has no allocation yet."""


def cluster_of(step: Transition) -> tuple[Cluster, ClusterHistory]:
    assert step.rm.history
    return step.after.kubernetes, step.rm.history


def step_taken(step: Transition) -> ops.Op | None:
    """The scenario's step that has now settled."""
    return step.op.step if isinstance(step.op, ops.Settled) else None


@once_settled("node-capacity-agrees")
def nodes_agree(step: Transition) -> Iterator[Mismatch]:
    """The shim's cache and the core have the same nodes as Kubernetes, with the same capacities and cordons. The
    cache also has the same labels and taints.
    """
    cluster, _ = cluster_of(step)
    if not is_calm(step.after):
        return
    # The core knows nothing of labels and taints.
    core = {
        name: replace(
            cluster.nodes.get(name, KubeNode()), capacity=node.capacity, schedulable=node.schedulable
        )
        for name, node in step.after.nodes.items()
    }
    for holder, copy in ((_CACHE, cluster.cached_nodes), (THE_CORE, core)):
        if copy == cluster.nodes:
            continue
        ours, theirs = (
            {name: node.capacity for name, node in each.items()} for each in (copy, cluster.nodes)
        )
        yield from differing_nodes(holder, ours, theirs, "Kubernetes has")
        for name, node in sorted(copy.items()):
            if ours[name] != theirs.get(name) or node == cluster.nodes[name]:
                continue
            if node.schedulable == cluster.nodes[name].schedulable:
                text = f"Node {name} has other labels or taints in {holder} than in Kubernetes."
                yield Mismatch(
                    Subject("node", name, holder=holder), f"labels or taints in {holder}", "stale", text
                )
            else:
                direction = "missing" if node.schedulable else "left over"
                there, here = ("cordoned", "schedulable") if node.schedulable else ("schedulable", "drained")
                text = f"Node {name} is {there} in Kubernetes, but {here} in {holder}."
                yield Mismatch(Subject("node", name, holder=holder), f"cordon in {holder}", direction, text)


@once_settled("restart-keeps-state")
def restart_keeps_state(step: Transition) -> Iterator[Mismatch]:
    """Once the shim has caught up after a restart, each running pod has the allocation, queue and user that it
    had before. After a reload the queue may differ, since a new scheduler runs the placement rules again
    (YUNIKORN-3658).
    """
    cluster, history = cluster_of(step)
    for name, was in history.before_restart.items() if history.quiet else ():
        app = step.after.apps.get(name)
        # The shim goes by the first pod that it sees, so pods that disagree may rightly change the answer.
        alike = (
            len({(op.queue, op.user, op.groups) for op in history.manifests.values() if op.app == name}) == 1
        )
        kept = ("user",) if name in history.reconfigured else ("queue", "user")
        for key, held in was.allocations.items():
            pod, now = cluster.pods[key], app and app.allocations.get(key)
            if not pod.live or pod.node != held.node or key in history.disruptions:
                continue
            if not app or not now:
                text = f"{key} still runs on {pod.node}, but the new scheduler has no allocation for it."
                yield Mismatch(Subject("allocation", key), "allocation", "lost", text)
                continue
            facts = [(held, now, each) for each in ("placeholder", "task_group", "priority", "required_node")]
            for old, new, field in facts + [(was, app, each) for each in kept if alike]:
                if getattr(old, field) != getattr(new, field):
                    what = field.replace("_", " ")
                    text = f"The {what} of {key} was {getattr(old, field)}, and is now {getattr(new, field)}."
                    yield Mismatch(Subject("allocation", key), what, "changed", text)


@once_settled("pods-agree")
def pods_agree(step: Transition) -> Iterator[Mismatch]:
    """The shim's cache and the core have exactly the pods that run in Kubernetes, foreign ones included, with the
    same nodes and sizes. Each pending ask is for a pending pod.
    """
    cluster, history = cluster_of(step)
    if not is_calm(step.after):
        return
    in_core = _booked(step.after)
    for key, pod in cluster.pods.items():
        if may_be_retried(pod, step.after):
            continue
        cached, booked = cluster.cached_pods.get(key), in_core.get(key)
        if cached is None and booked is None and not pod.live:
            continue
        # A pod whose node is gone stays in Kubernetes until it is collected, but counts on no node.
        due = pod.node if pod.live and pod.node in cluster.nodes else ""
        yield from _compare(key, pod, due, _CACHE, (cached.node, cached.size) if cached else None)
        app = cluster.apps.get(pod.app)
        if booked or history.quiet or not (app and app.tasks.get(key) in NOT_YET_SENT):
            yield from _compare(key, pod, due, THE_CORE, booked)


def _booked(state: Snapshot) -> dict[str, tuple[str, Resources]]:
    """The node and size of each key in the core. Other properties check that the core agrees with itself."""
    asks = {
        key: ("", ask.size)
        for app in state.apps.values()
        if app.pending
        for key, ask in app.requests.items()
        if not ask.allocated
    }
    return asks | {
        key: (name, on_node.size)
        for name, node in state.nodes.items()
        for key, on_node in node.allocations.items()
    }


def _compare(
    key: str, pod: Pod, due: str, holder: str, copy: tuple[str, Resources] | None
) -> Iterator[Mismatch]:
    node, size = copy or ("", pod.size)
    if node == due and size == pod.size and (pod.live or copy is None):
        return
    kind: Kind = "pod" if pod.app else "foreign pod"
    subject = Subject(kind, key, holder=holder)
    if not pod.live:
        direction = "left over when deleted" if pod.phase == "Deleted" else "left over when finished"
        text = f"{key} is {pod.phase.lower()} in Kubernetes, but {holder} still has it."
    elif node == due:
        yield wrong_total(
            subject, "size", size, pod.size, source="Kubernetes has", label=f"size of {kind} in {holder}"
        )
        return
    elif not node:
        direction = "still waiting" if copy else "missing"
        text = f"{key} runs on {due}, but is {direction} in {holder}."
    else:
        direction = "on another node" if due else "placed but not bound"
        text = f"{key} is on {node} in {holder}, but on {due or 'no node'} in Kubernetes."
    yield Mismatch(subject, f"{kind} in {holder}", direction, text)
