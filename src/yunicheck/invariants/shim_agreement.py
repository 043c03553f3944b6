"""Kubernetes, the shim's cache and the core, once nothing is under way between them."""

from collections.abc import Iterator

from ..rm.mishaps import SENT_EARLY
from ..rm.past import Past, is_calm, may_be_retried
from ..scenario import operations as ops
from ..scenario.cluster import Cluster, KubeNode, Pod
from ..scenario.resources import Resources
from ..scenario.snapshot import Snapshot
from .admission import RECOVERY_QUEUE
from .mismatch import Mismatch, wrong_total
from .registry import Transition, each_step

_CORE, _CACHE = "the core", "the shim's cache"
# The shim tells the core of a pod at a turn of its loop.
_NOT_YET_SENT = ("New", "Pending")


def cluster_of(step: Transition) -> tuple[Cluster, Past]:
    assert step.after.cluster and step.rm.past
    return step.after.cluster, step.rm.past


def history(key: str, past: Past) -> str:
    mishap = past.mishaps.get(key)
    resized = ", for a resize" * (mishap in SENT_EARLY and key in past.resized)
    return f", once {mishap}{resized}" if mishap else ""


def why_unsent(key: str, cluster: Cluster, past: Past) -> str:
    """What tells one cause from another, for a pod that the core lacks."""
    pod = cluster.pods[key]
    app, task = cluster.apps.get(pod.app), "placeholder task" if pod.placeholder else "task"
    where = f"{app.state} and its {task} {app.tasks.get(key, 'gone')}" if app else "gone"
    return history(key, past) or f", while its application is {where}"


def _differing(
    subject: str, field: str, actual: Resources, expected: Resources, context: str = ""
) -> Mismatch:
    total = wrong_total(subject, f"its {field.split()[0]}", actual, expected, source="Kubernetes has")
    return Mismatch(subject, field, total.direction + context, total.text, total.sum, any_step=True)


@each_step("node-capacity-agrees", on=(ops.Settled,))
def nodes_agree(step: Transition) -> Iterator[Mismatch]:
    """With a real shim, its cache and the core have Kubernetes' nodes, each with its capacity and its cordon."""
    cluster, _ = cluster_of(step)
    if not is_calm(step.after):
        return
    core = {name: KubeNode(node.capacity, node.schedulable) for name, node in step.after.nodes.items()}
    for holder, copy in ((_CACHE, cluster.cached_nodes), (_CORE, core)):
        for name in sorted(copy.keys() | cluster.nodes.keys()) if copy != cluster.nodes else ():
            subject, node, source = f"node {name} in {holder}", copy.get(name), cluster.nodes.get(name)
            if node is None or source is None:
                direction = "missing" if source else "left over"
                text = f"Node {name} is {direction} in {holder}."
                yield Mismatch(subject, f"node in {holder}", direction, text, any_step=True)
            elif node.capacity != source.capacity:
                yield _differing(subject, f"capacity in {holder}", node.capacity, source.capacity)
            elif node != source:
                direction = "missing" if node.schedulable else "left over"
                there, here = ("cordoned", "schedulable") if node.schedulable else ("schedulable", "drained")
                text = f"Node {name} is {there} in Kubernetes, but {here} in {holder}."
                yield Mismatch(subject, f"cordon in {holder}", direction, text, any_step=True)


@each_step("restart-keeps-state", on=(ops.Settled,))
def restart_keeps_state(step: Transition) -> Iterator[Mismatch]:
    """Once the shim has caught up after a restart, each pod that still runs has the allocation that it had, in
    the same queue and for the same user.
    """
    cluster, past = cluster_of(step)
    for name, was in past.before_restart.items() if past.quiet else ():
        app = step.after.apps.get(name)
        # The shim goes by the first pod that it sees, so pods that disagree may rightly change the answer.
        alike = len({(op.queue, op.user, op.groups) for op in past.manifests.values() if op.app == name}) == 1
        for key, held in was.allocations.items():
            pod, now = cluster.pods[key], app and app.allocations.get(key)
            if not pod.live or pod.node != held.node or key in past.mishaps:
                continue
            if not app or not now:
                text = f"{key} still runs on {pod.node}, but the new scheduler has no allocation for it."
                yield Mismatch(
                    f"allocation {key}",
                    "allocation",
                    "lost" + why_unsent(key, cluster, past),
                    text,
                    any_step=True,
                )
                continue
            facts = [(held, now, each) for each in ("placeholder", "task_group", "priority", "required_node")]
            for old, new, field in facts + [(was, app, each) for each in ("queue", "user") if alike]:
                if getattr(old, field) != getattr(new, field):
                    what = field.replace("_", " ")
                    text = f"The {what} of {key} was {getattr(old, field)}, and is now {getattr(new, field)}."
                    direction = "changed" + " to the recovery queue" * (getattr(new, field) == RECOVERY_QUEUE)
                    yield Mismatch(f"allocation {key}", what, direction, text, any_step=True)


@each_step("pods-agree", on=(ops.Settled,))
def pods_agree(step: Transition) -> Iterator[Mismatch]:
    """The shim's cache and the core have each pod that runs on a node, YuniKorn's or foreign, on that node and
    with the size that Kubernetes gives it, and have no other. Each pending ask is for a pod that waits.
    """
    cluster, past = cluster_of(step)
    if not is_calm(step.after):
        return
    in_core = _booked(step.after)
    for key, pod in cluster.pods.items():
        if may_be_retried(pod, step.after):
            continue
        cached, booked = cluster.cached_pods.get(key), in_core.get(key)
        if cached is None and booked is None and not pod.live:
            continue
        # A pod whose node is gone is on no books until Kubernetes collects it.
        due = pod.node if pod.live and pod.node in cluster.nodes else ""
        yield from _compare(
            key, pod, due, _CACHE, (cached.node, cached.size) if cached else None, history(key, past)
        )
        app = cluster.apps.get(pod.app)
        if booked or past.quiet or not (app and app.tasks.get(key) in _NOT_YET_SENT):
            context = why_unsent(key, cluster, past) if pod.app and due and not booked else history(key, past)
            yield from _compare(key, pod, due, _CORE, booked, context)


def _booked(state: Snapshot) -> dict[str, tuple[str, Resources]]:
    """The node and size of each key. Whether the core's own books agree is for other properties."""
    asks = {
        key: ("", ask.size)
        for app in state.apps.values()
        if app.pending
        for key, ask in app.requests.items()
        if not ask.allocated
    }
    return asks | {
        key: (name, tenant.size)
        for name, node in state.nodes.items()
        for key, tenant in node.allocations.items()
    }


def _compare(
    key: str, pod: Pod, due: str, holder: str, copy: tuple[str, Resources] | None, context: str
) -> Iterator[Mismatch]:
    node, size = copy or ("", pod.size)
    if node == due and size == pod.size and (pod.live or copy is None):
        return
    kind = "pod" if pod.app else "foreign pod"
    subject = f"{kind} {key} in {holder}"
    if not pod.live:
        direction = "left over when deleted" if pod.phase == "Deleted" else "left over when finished"
        text = f"{key} is {pod.phase.lower()} in Kubernetes, but {holder} still has it."
    elif node == due:
        context = " with init containers" * pod.has_init + context
        yield _differing(subject, f"size of {kind} in {holder}", size, pod.size, context)
        return
    elif not node:
        direction = "still waiting" if copy else "missing"
        text = f"{key} runs on {due}, but is {direction} in {holder}."
    else:
        direction = "on another node" if due else "placed but not bound"
        text = f"{key} is on {node} in {holder}, but on {due or 'no node'} in Kubernetes."
    yield Mismatch(subject, f"{kind} in {holder}", direction + context, text, any_step=True)
