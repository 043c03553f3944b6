"""The shim driver's replies: the core's steps, then what changed in Kubernetes and in the shim."""

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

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


class _Part(Reply, gc=False):
    request: ops.Request | None = None
    """None where the operation itself went to the core."""


class _Tables(Struct):
    """What changed in each table of `Cluster`."""

    nodes: dict[str, KubeNode | None] = {}
    pods: dict[str, Pod | None] = {}
    cached_nodes: dict[str, KubeNode | None] = {}
    cached_pods: dict[str, CachedPod | None] = {}
    apps: dict[str, ShimApp | None] = {}
    namespaces: dict[str, Namespace | None] = {}
    classes: dict[str, PriorityClass | None] = {}
    claims: dict[str, Claim | None] = {}
    preemptions: dict[str, PreemptionAnswer | None] = {}


class ShimReply(Reply, gc=False):
    parts: tuple[_Part, ...] = ()
    cluster: _Tables = msgspec.field(default_factory=_Tables)
    flow: dict[str, Flow] | None = None
    posted: tuple[PodEvent, ...] = ()
    saved: str = ""
    """The API server's objects, for the next driver to start from, or its journal."""


decode_shim_reply = msgspec.json.Decoder(ShimReply).decode


def shim_step(last: Snapshot, op: ops.Op, reply: ShimReply, cluster: Cluster) -> Step:
    """The reply holds the changes to `cluster`. Give an empty one after a restart, which sends everything."""
    parts: list[tuple[ops.Op, Step]] = []
    for part in reply.parts:
        step = next_step(last, part)
        parts.append((part.request or op, step))
        last = step.snapshot
    step = next_step(last, reply)
    step = replace(step, snapshot=replace(step.snapshot, cluster=_changed(cluster, reply)))
    return replace(step, parts=(*parts, (ops.Settled(op), step)))


def _changed(last: Cluster, reply: ShimReply) -> Cluster:
    tables = asdict(reply.cluster).items()
    changes = {name: patched(getattr(last, name), records) for name, records in tables if records}
    if reply.posted:
        last = replace(last, events=last.events + reply.posted)
    if reply.flow:
        return replace(last, flow=reply.flow[""], **changes)
    return replace(last, **changes) if changes else last
