"""The shim driver's replies: the core's steps, then what changed in Kubernetes and in the shim."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.cluster import (
    CachedPod,
    Claim,
    Cluster,
    Flow,
    KubeNode,
    Namespace,
    Pod,
    PodEvent,
    PreemptionAnswer,
    PriorityClass,
    ShimApp,
)
from ...scenario.snapshot import Snapshot, Step
from ...scenario.tables import patched
from ..core.wire import Reply, next_step


class _Pair(Struct):
    key: str
    node: str


class _Part(Reply, gc=False):
    request: ops.Request | None = None
    """None where the operation itself went to the core."""
    refused: tuple[_Pair, ...] = ()


class ShimReply(Reply, gc=False):
    parts: tuple[_Part, ...] = ()
    kube_nodes: dict[str, KubeNode | None] | None = None
    pods: dict[str, Pod | None] | None = None
    cached_nodes: dict[str, KubeNode | None] | None = None
    cached_pods: dict[str, CachedPod | None] | None = None
    shim_apps: dict[str, ShimApp | None] | None = None
    namespaces: dict[str, Namespace | None] | None = None
    classes: dict[str, PriorityClass | None] | None = None
    claims: dict[str, Claim | None] | None = None
    preemptions: dict[str, PreemptionAnswer | None] | None = None
    flow: dict[str, Flow] | None = None
    posted: tuple[PodEvent, ...] = ()
    saved: str = ""
    """The API server's objects, for the next driver to start from, or its journal."""


# The core has nodes and apps too.
_TABLES = {"nodes": "kube_nodes", "apps": "shim_apps"} | {
    name: name
    for name in ("pods", "cached_nodes", "cached_pods", "namespaces", "classes", "claims", "preemptions")
}

decode_shim_reply = msgspec.json.Decoder(ShimReply).decode


def shim_step(last: Snapshot, op: ops.Op, reply: ShimReply, cluster: Cluster) -> Step:
    """The reply holds the changes to `cluster`. Give an empty one after a restart, which sends everything."""
    parts: list[tuple[ops.Op, Step]] = []
    for part in reply.parts:
        step = next_step(last, part)
        if part.refused:
            step = replace(step, refused=frozenset((pair.key, pair.node) for pair in part.refused))
        parts.append((part.request or op, step))
        last = step.snapshot
    step = next_step(last, reply)
    step = replace(step, snapshot=replace(step.snapshot, cluster=_changed(cluster, reply)))
    return replace(step, parts=(*parts, (ops.Settled(op), step)))


def _changed(last: Cluster, reply: ShimReply) -> Cluster:
    changes = {
        table: patched(getattr(last, table), records)
        for table, sent_as in _TABLES.items()
        if (records := getattr(reply, sent_as))
    }
    if reply.posted:
        last = replace(last, events=last.events + reply.posted)
    if reply.flow:
        return replace(last, flow=reply.flow[""], **changes)
    return replace(last, **changes) if changes else last
