"""The steps that empty a scheduler: answer, confirm, release and remove everything, and let timers fire."""

from collections.abc import Callable
from typing import Literal

from ..scenario import limits
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from .history import LONGEST_RETRY_S, may_be_retried
from .view import View

Phase = Callable[[Snapshot, View], list[ops.Op]]
"""Each phase sees what the one before it left."""
Stage = Literal["work-ended", "emptied"]
Teardown = tuple[Phase | Stage, ...]
"""At a stage, the properties of that stage are judged."""

# The shim takes a turn each to submit an application, to run it and to ask, and the fourth finds nothing to do.
_FROM_POD_TO_REST = ops.Schedule(4)
_WAITING_FOR_WORK = ("New", "Accepted")


def resuming_all(state: Snapshot, view: View) -> list[ops.Op]:
    """The steps after which nothing is paused, and the RM answers."""
    resume: list[ops.Op] = [ops.Resume()] if state.paused or state.armed else []
    return [*resume, ops.ResumeRm()] if view.holding else resume


def _let_apps_end(state: Snapshot, view: View) -> list[ops.Op]:
    ending = any(app.state not in _WAITING_FOR_WORK for app in state.apps.values())
    return [ops.Advance(view.defaults.past("completing_timeout_ms"))] if ending else []


def _remove(state: Snapshot, view: View) -> list[ops.Op]:
    steps: list[ops.Op] = [*map(ops.RemoveApp, state.apps), *map(ops.RemoveNode, view.nodes)]
    if state.settings.keys() <= view.tree.queues.keys():
        return steps
    return [*steps, ops.Advance(view.defaults.past("queue_cleaner_ms"))]


OF_THE_CORE: Teardown = (
    resuming_all,
    lambda state, view: [ops.Confirm(key) for key, live in view.live.items() if live.owed],
    lambda state, view: [*map(ops.Release, view.live)],
    _let_apps_end,
    "work-ended",
    _remove,
    "emptied",
)


def _end_holds(state: Snapshot, view: View) -> list[ops.Op]:
    flow = state.kubernetes.flow
    faults = (
        (flow.binds_held, ops.ResumeBinds()),
        (flow.nodes.held, ops.ResumeEvents("nodes")),
        (flow.pods.held, ops.ResumeEvents("pods")),
    )
    return [step for held, step in faults if held]


def _end_faults(state: Snapshot, view: View) -> list[ops.Op]:
    flow = state.kubernetes.flow
    return [ops.EndFaults()] if flow.faults_planned or flow.hanging else []


def _let_pods_terminate(state: Snapshot, view: View) -> list[ops.Op]:
    periods = [pod.grace for pod in state.kubernetes.pods.values() if pod.live and pod.terminating]
    return [ops.Advance(max(periods))] if periods else []


def _let_shim_catch_up(state: Snapshot, view: View) -> list[ops.Op]:
    cluster = state.kubernetes
    if cluster.flow.in_a_call or any(may_be_retried(pod, state) for pod in cluster.pods.values()):
        return [ops.Advance(LONGEST_RETRY_S), _FROM_POD_TO_REST]
    busy = view.history and not view.history.quiet and (cluster.apps or state.apps)
    return [_FROM_POD_TO_REST] if busy else []


def _let_shim_finish(state: Snapshot, view: View) -> list[ops.Op]:
    """A cycle places one pod at most, and a gang's member takes another to replace its placeholder."""
    steps = _let_shim_catch_up(state, view)
    waiting = sum(pod.live and not pod.node for pod in state.kubernetes.pods.values())
    return steps and [*steps[:-1], ops.Schedule(min(_FROM_POD_TO_REST.cycles + 2 * waiting, limits.CYCLES))]


# It is never emptied: Kubernetes has no way to remove an application or a queue.
OF_KUBERNETES: Teardown = (
    resuming_all,
    _end_holds,
    _let_shim_catch_up,
    _let_shim_finish,
    _let_shim_finish,
    _end_faults,
    _let_shim_catch_up,
    lambda state, view: [ops.DeletePod(key) for key, pod in state.kubernetes.pods.items() if pod.live],
    _let_pods_terminate,
    _let_shim_catch_up,
    _let_apps_end,
    _let_shim_catch_up,
    "work-ended",
    lambda state, view: [*map(ops.RemoveNode, state.kubernetes.nodes)],
)
