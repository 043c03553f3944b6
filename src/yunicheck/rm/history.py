"""With a real shim as the RM: what has happened in the cluster that no snapshot shows any more."""

from collections.abc import Container, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.cluster import Cluster, Flow, Pod
from ..scenario.snapshot import App, Snapshot, Step

LONGEST_RETRY_S = 150
"""A shim that has not finished with a failed call after this long is not going to. The driver has the same."""
SENT_EARLY = _REJECTED, _AHEAD = "the core has rejected it", "it has been sent ahead of its task"
_DROPPED = "its application has completed without it"


class ClusterHistory(Struct, frozen=True, gc=False):
    manifests: dict[str, ops.AddPod] = {}
    """The step that made each pod."""
    began_ms: dict[str, int] = {}
    """When the first pod of each application was made."""
    disruptions: dict[str, str] = {}
    """The first that each pod has met. It is part of a finding's signature, since the harm often shows later."""
    resized: frozenset[str] = frozenset()
    resumed: frozenset[str] = frozenset()
    """The soft gangs that the core has sent through Resuming."""
    emptied: dict[str, str] = {}
    """The state in which the shim had each application when it learned that its last pod had gone."""
    reconfigured: frozenset[str] = frozenset()
    """The applications that were placed under another configuration than the one in force."""
    before_restart: dict[str, App] = {}
    """The core's applications, from a restart until the shim has caught up."""
    gangs_off: bool = False
    gangs_were_off: bool = False
    gangs_will_be_off: bool = False
    """By the settings of the running shim, of any so far, and of the next."""
    quiet: bool = False
    """The last step was a turn of the shim's loop that changed nothing, with nothing under way."""


def is_calm(state: Snapshot) -> bool:
    """Whether every event has been handled, and every call has returned."""
    flow = state.kubernetes.flow
    return not (state.waiting or is_behind(flow) or flow.in_a_call)


def is_behind(flow: Flow) -> bool:
    return bool(flow.nodes.late or flow.nodes.blocked or flow.pods.late or flow.pods.blocked)


def may_be_retried(pod: Pod, state: Snapshot) -> bool:
    return pod.live and pod.failed_ms is not None and state.now_ms - pod.failed_ms < LONGEST_RETRY_S * 1000


def remember(
    history: ClusterHistory,
    op: ops.Op,
    before: Snapshot,
    step: Step,
    sent: Container[str],
    reconfigured: bool,
) -> ClusterHistory:
    """`sent` has the keys that the core has been told of."""
    if isinstance(op, ops.Settled):
        history = _after_a_whole_step(history, op.step, before, step.snapshot)
    elif isinstance(op, ops.Restart):
        history = replace(history, before_restart=before.apps, quiet=False, emptied={})
    for key, disruption in _disruptions(op, before, step, sent):
        if key not in history.disruptions:
            history = replace(history, disruptions=history.disruptions | {key: disruption})
    if resumed := {each.app for each in step.messages if each.reason == "Resuming"}:
        history = replace(history, resumed=history.resumed | resumed)
    if reconfigured:
        placed = history.reconfigured | {*before.apps, *history.before_restart}
        history = replace(history, reconfigured=placed)
    return history


def _after_a_whole_step(
    history: ClusterHistory, op: ops.Op, before: Snapshot, after: Snapshot
) -> ClusterHistory:
    old, new = before.kubernetes, after.kubernetes
    quiet = old is new and isinstance(op, ops.Schedule | ops.Tick) and is_calm(after)
    history = replace(history, quiet=quiet, before_restart={} if history.quiet else history.before_restart)
    if isinstance(op, ops.ConfigureShim):
        history = replace(history, gangs_will_be_off=op.disable_gangs)
    elif isinstance(op, ops.Restart):
        off = history.gangs_will_be_off
        history = replace(history, gangs_off=off, gangs_were_off=off or history.gangs_were_off)
    if old is new:
        return history
    if isinstance(op, ops.AddPod) and op.key not in old.pods:
        began_ms = {op.app: after.now_ms} | history.began_ms
        history = replace(history, manifests=history.manifests | {op.key: op}, began_ms=began_ms)
    if isinstance(op, ops.Resize):
        history = replace(history, resized=history.resized | {op.key})
    if old.cached_pods is not new.cached_pods and (emptied := _served(old) - _served(new)):
        states = {name: old.apps[name].state for name in emptied if name in old.apps}
        history = replace(history, emptied=history.emptied | states)
    return history


def _served(cluster: Cluster) -> set[str]:
    return {cluster.pods[key].app for key in cluster.cached_pods}


def _disruptions(op: ops.Op, before: Snapshot, step: Step, sent: Container[str]) -> Iterator[tuple[str, str]]:
    """Each with its pod's key."""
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
            left = (key for key, pod in old.pods.items() if pod.live and pod.app == message.app)
            yield from ((key, _DROPPED) for key in left)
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
