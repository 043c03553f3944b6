"""The shim driver's replies: the core's steps, then what changed in Kubernetes and in the shim."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.cluster import CachedPod, Cluster, Flow, KubeNode, Pod, ShimApp
from ...scenario.snapshot import Snapshot, Step
from ..core.wire import Reply, merged, next_step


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
    flow: dict[str, Flow] | None = None
    saved: str = ""
    """The API server's objects, for the next driver to start from."""


decode_shim_reply = msgspec.json.Decoder(ShimReply).decode


def whole_step(last: Snapshot, op: ops.Op, reply: ShimReply, cluster: Cluster) -> Step:
    """The reply's changes are to `cluster`, which a restart sends afresh."""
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
    if not (
        reply.kube_nodes
        or reply.pods
        or reply.cached_nodes
        or reply.cached_pods
        or reply.shim_apps
        or reply.flow
    ):
        return last
    return Cluster(
        merged(last.nodes, reply.kube_nodes) if reply.kube_nodes else last.nodes,
        merged(last.pods, reply.pods) if reply.pods else last.pods,
        merged(last.cached_nodes, reply.cached_nodes) if reply.cached_nodes else last.cached_nodes,
        merged(last.cached_pods, reply.cached_pods) if reply.cached_pods else last.cached_pods,
        merged(last.apps, reply.shim_apps) if reply.shim_apps else last.apps,
        reply.flow[""] if reply.flow else last.flow,
    )
