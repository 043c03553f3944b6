"""With a real shim as the RM: what has happened in the cluster that no snapshot shows any more."""

from msgspec import Struct
from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.cluster import Cluster, Pod
from ..scenario.snapshot import App, Snapshot

LONGEST_RETRY_S = 150
"""A shim that has not finished with a failed call after this long is not going to. The driver has the same."""


class ClusterHistory(Struct, frozen=True, gc=False):
    manifests: dict[str, ops.AddPod] = {}
    """The step that made each pod."""
    began_ms: dict[str, int] = {}
    """When the first pod of each application was made."""
    disruptions: dict[str, str] = {}
    """The first that each pod has met."""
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
    informers = flow.nodes.late or flow.nodes.blocked or flow.pods.late or flow.pods.blocked
    return not (state.waiting or informers or flow.in_a_call)


def may_be_retried(pod: Pod, state: Snapshot) -> bool:
    return pod.live and pod.failed_ms is not None and state.now_ms - pod.failed_ms < LONGEST_RETRY_S * 1000


def remember(history: ClusterHistory, op: ops.Op, before: Snapshot, after: Snapshot) -> ClusterHistory:
    old, new = before.kubernetes, after.kubernetes
    quiet = old is new and isinstance(op, ops.Schedule | ops.Tick) and is_calm(after)
    if history.quiet or quiet:
        history = replace(
            history, quiet=quiet, before_restart={} if history.quiet else history.before_restart
        )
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
