"""What happens to pods under a real shim. It is part of a finding's signature, since the harm often shows later."""

from collections.abc import Container, Iterator

from ..scenario import operations as ops
from ..scenario.cluster import Cluster
from ..scenario.snapshot import Snapshot, Step

SENT_EARLY = _REJECTED, _AHEAD = "the core has rejected it", "it has been sent ahead of its task"
_DROPPED = "its application has completed without it"


def disruptions(op: ops.Op, before: Snapshot, step: Step, sent: Container[str]) -> Iterator[tuple[str, str]]:
    """Each with its pod's key. `sent` has the keys that the core has been told of."""
    old, new = before.kubernetes, step.snapshot.kubernetes
    if isinstance(op, ops.RemoveNode):
        placed = before.nodes[op.node].allocations if op.node in before.nodes else {}
        for key, pod in old.cached_pods.items():
            if pod.node == op.node or key in placed:
                yield _stranded(key, old)
    for message in step.messages:
        if message.kind == "ask-rejected":
            yield message.key, _REJECTED
        elif message.kind == "app-state" and message.reason == "Completed":
            yield from (
                (key, _DROPPED) for key, pod in old.pods.items() if pod.live and pod.app == message.app
            )
    if isinstance(op, ops.Settled) and old is not new:
        yield from _in_cluster(new, sent)
        for name in () if isinstance(op.step, ops.Restart) else old.apps.keys() - new.apps.keys():
            ended = step.snapshot.ended.get(name)
            if ended and ended.state == "Completed":
                yield from ((key, _DROPPED) for key in old.apps[name].tasks if key in new.cached_pods)


def _in_cluster(cluster: Cluster, sent: Container[str]) -> Iterator[tuple[str, str]]:
    for key, pod in cluster.pods.items():
        cached = cluster.cached_pods.get(key)
        if cached or pod.live:
            node = pod.node or (cached and cached.node)
            if (cached and cached.orphan) or (node and node not in cluster.nodes):
                yield _stranded(key, cluster)
        if pod.bind_failed_ms is not None:
            yield key, "its bind has failed"
        if cached and pod.name != key:
            # An informer goes by name, and may hand over the two pods as one that has changed.
            for other in cluster.cached_pods:
                if other != key and cluster.pods[other].name == pod.name:
                    yield from ((each, "its name has been reused unseen") for each in (key, other))
    for app in cluster.apps.values():
        for key, state in app.tasks.items():
            if state == "New" and key in sent:
                yield key, _AHEAD
            elif state == "Failed" and cluster.pods[key].failed_call == "volumes":
                yield key, "its volumes have failed"


def _stranded(key: str, cluster: Cluster) -> tuple[str, str]:
    return key, "its node has been away" if cluster.pods[key].node else "its node has left during its bind"
