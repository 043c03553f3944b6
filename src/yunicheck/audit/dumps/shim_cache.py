"""The shim's part of a dump, as a cluster. Its copies of pods and nodes are all that is known of Kubernetes."""

import math
import re
from decimal import Decimal

from ...scenario.cluster import CachedPod, Cluster, Flow, KubeNode, Pod
from ...scenario.quantities import CPU
from ...scenario.resources import Resources, pruned
from ...scenario.snapshot import Snapshot
from . import dao
from .lacking import with_only

SCHEDULER_NAME = "yunikorn"
_CORDON = dao.Taint("node.kubernetes.io/unschedulable")
# Our own shim target puts a scenario's `gpu` into this domain for Kubernetes, but not for the core.
_OWN_DOMAIN = "yunicheck.example/"
_QUANTITY = re.compile(r"([+-]?\d{1,30}(?:\.\d{0,30})?(?:[eE][+-]?\d{1,2})?)([numkMGTPE]|[KMGTPE]i)?")
_SCALES = {
    **{suffix: Decimal(1000) ** power for power, suffix in enumerate(("n", "u", "m", "", *"kMGTPE"), -3)},
    **{f"{prefix}i": Decimal(1024) ** power for power, prefix in enumerate("KMGTPE", 1)},
}
# Nothing is taken to be under way or about to be retried. That is why a second dump has to confirm a mismatch.
_Pod = with_only(Pod, "phase", "app", "node", "size", "failed_ms")
_Flow = with_only(Flow, "nodes", "pods", "binding", "hanging", "retrying")
_Cluster = with_only(Cluster, "nodes", "pods", "cached_nodes", "cached_pods", "apps", "flow")


def cluster_of(cache: dao.ShimCache, state: Snapshot, *, has_foreign_pods: bool) -> Cluster:
    """A dump lacks init containers and overheads, so pod sizes are the core's. It shows a cordon only as a taint."""
    nodes = {
        name: KubeNode(
            _amounts(node.allocatable),
            _CORDON not in node.taints and (name not in state.nodes or state.nodes[name].schedulable),
        )
        for name, node in cache.nodes.items()
    }
    booked = {
        key: _Pod(phase="Deleted", app=each.app, node=name, size=each.size)
        for name, node in state.nodes.items()
        for key, each in node.allocations.items()
        if each.app or has_foreign_pods
    }
    asks = [(app.name, ask) for app in state.apps.values() for ask in app.requests.values()]
    booked |= {
        ask.key: _Pod(phase="Deleted", app=app, size=ask.size) for app, ask in asks if not ask.allocated
    }
    # The shim hears of such an ask's node only once its placeholder is gone.
    replacing = {ask.key for _, ask in asks if ask.partner and not ask.placeholder}
    pods, cached = dict(booked), {}
    for name, pod in cache.pods.items():
        known, ours = booked.get(pod.uid), pod.scheduler_name == SCHEDULER_NAME
        if known or (pod.node_name and (ours or has_foreign_pods)):
            app, size = (known.app, known.size) if known else ((pod.app or name) * ours, {})
            ended = pod.status.phase in ("Succeeded", "Failed")
            pods[pod.uid] = _Pod(
                phase="Succeeded" if ended else "Running" if pod.node_name else "Pending",
                app=app,
                node=pod.node_name,
                size=size,
            )
            node = cache.scheduling_state.get(name, dao.SchedulingState()).assigned_node
            cached[pod.uid] = CachedPod(node=node, size=size, orphan=bool(pod.node_name and not node))
    return _Cluster(
        nodes=nodes,
        pods={key: pod for key, pod in pods.items() if key not in replacing},
        cached_nodes=nodes,
        cached_pods=cached,
        flow=_Flow(),
    )


def _amounts(allocatable: dict[str, str]) -> Resources:
    """As the shim passes them to the core. Kubernetes rounds up."""
    amounts = {}
    for kind, written in allocatable.items():
        if not (parts := _QUANTITY.fullmatch(written)):
            raise ValueError(f"the shim's part has {written!r} for a node's {kind}, which is not a quantity")
        amount = Decimal(parts[1]) * _SCALES[parts[2] or ""]
        name = CPU if kind == "cpu" else kind.removeprefix(_OWN_DOMAIN)
        amounts[name] = math.ceil(amount * 1000 if kind == "cpu" else amount)
    return pruned(amounts)
