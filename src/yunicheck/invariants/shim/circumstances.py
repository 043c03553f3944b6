"""The circumstances of a shim's mismatches. Its faults often show only steps after their cause."""

from collections.abc import Iterator

from ...rm.disruptions import SENT_EARLY
from ...rm.history import ClusterHistory
from ...scenario.cluster import Cluster
from ..circumstances import Circumstance, circumstance
from ..core.placement import RECOVERY_QUEUE
from ..mismatch import THE_CORE, Mismatch
from ..registry import Transition
from .agreement import cluster_of, pods_agree, restart_keeps_state
from .progress import a_pod_that_fits_is_bound, an_application_without_pods_ends


def _once(key: str, history: ClusterHistory) -> str:
    disruption = history.disruptions.get(key)
    resized = ", for a resize" * (disruption in SENT_EARLY and key in history.resized)
    return f", once {disruption}{resized}" if disruption else ""


def _why_unsent(key: str, cluster: Cluster, history: ClusterHistory) -> str:
    pod = cluster.pods[key]
    app, task = cluster.apps.get(pod.app), "placeholder task" if pod.placeholder else "task"
    where = f"{app.state} and its {task} {app.tasks.get(key, 'gone')}" if app else "gone"
    return _once(key, history) or f", while its application is {where}"


@circumstance(pods_agree)
def what_the_pod_has_met(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    (cluster, history), subject = cluster_of(step), mismatch.subject
    if mismatch.field == "size" and cluster.pods[subject.name].has_init:
        yield Circumstance(" with init containers")
    unsent = (subject.kind, subject.holder, mismatch.direction) == ("pod", THE_CORE, "missing")
    yield Circumstance(
        _why_unsent(subject.name, cluster, history) if unsent else _once(subject.name, history)
    )


@circumstance(restart_keeps_state)
def how_it_was_recovered(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    (cluster, history), key = cluster_of(step), mismatch.subject.name
    if mismatch.direction == "lost":
        yield Circumstance(_why_unsent(key, cluster, history))
    elif mismatch.label == "queue" and step.after.apps[cluster.pods[key].app].queue == RECOVERY_QUEUE:
        yield Circumstance(" to the recovery queue")


@circumstance(a_pod_that_fits_is_bound)
def why_it_was_not_asked_for(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    (cluster, history), key = cluster_of(step), mismatch.subject.name
    if mismatch.direction == "never asked for":
        yield Circumstance(_why_unsent(key, cluster, history), told=True)
        name = cluster.pods[key].app
        lost = any(pod.app == name and pod.placeholder and not pod.live for pod in cluster.pods.values())
        if lost and name in cluster.apps and cluster.apps[name].state == "Reserving":
            yield Circumstance(", with a placeholder deleted", told=True)


@circumstance(an_application_without_pods_ends)
def how_far_the_shim_had_got(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    if state := cluster_of(step)[1].emptied.get(mismatch.subject.name):
        yield Circumstance(f", emptied while {state}")
