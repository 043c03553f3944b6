"""The circumstances of a shim's mismatches. Its faults often show only steps after their cause."""

from functools import partial

from ...rm.history import SENT_EARLY, ClusterHistory
from ...scenario.cluster import Cluster
from ..core.placement import RECOVERY_QUEUE
from ..mismatch import THE_CORE, Mismatch
from ..registry import Transition, circumstance
from .agreement import cluster_of, pods_agree, restart_keeps_state
from .constraints import no_bind_breaks_a_constraint, preemption_goes_by_the_constraints
from .fates import a_released_pod_goes, the_shim_ends_no_other_pod, unschedulable_follows_the_scan
from .gangs import a_gang_waits_for_its_placeholders, no_placeholder_outlives_its_application
from .metadata import an_ask_is_as_its_pod_says
from .progress import a_pod_that_fits_is_bound, an_application_without_pods_ends

in_message = partial(circumstance, part="direction and text")
_NOT_CREATED = ", once a placeholder could not be created"
_FAILED_CALLS = {"delete": ", once its deletion has failed", "update": ", once its update has failed"}


def _first_disruption(key: str, history: ClusterHistory) -> str:
    disruption = history.disruptions.get(key)
    resized = ", for a resize" * (disruption in SENT_EARLY and key in history.resized)
    return f", once {disruption}{resized}" if disruption else ""


def _why_unsent(key: str, cluster: Cluster, history: ClusterHistory) -> str:
    pod = cluster.pods[key]
    app, task = cluster.apps.get(pod.app), "placeholder task" if pod.placeholder else "task"
    where = f"{app.state} and its {task} {app.tasks.get(key, 'gone')}" if app else "gone"
    if pod.node and pod.claim not in ("", *cluster.claims):
        return ", without its claim"
    if pod.placeholder and pod.failed_call == "create":
        return _NOT_CREATED
    if pod.app_failed and pod.failed_call == "update":
        return _FAILED_CALLS["update"]
    return _first_disruption(key, history) or f", while its application is {where}"


@circumstance(pods_agree)
def pod_history(mismatch: Mismatch, step: Transition) -> str:
    (cluster, history), subject = cluster_of(step), mismatch.subject
    if (subject.kind, subject.holder, mismatch.direction) == ("pod", THE_CORE, "missing"):
        return _why_unsent(subject.name, cluster, history)
    has_init = mismatch.field == "size" and cluster.pods[subject.name].has_init
    return " with init containers" * has_init + _first_disruption(subject.name, history)


@in_message(no_bind_breaks_a_constraint, preemption_goes_by_the_constraints, an_ask_is_as_its_pod_says)
def pod_disruption(mismatch: Mismatch, step: Transition) -> str:
    return _first_disruption(mismatch.subject.name, cluster_of(step)[1])


@in_message(a_released_pod_goes, unschedulable_follows_the_scan, no_placeholder_outlives_its_application)
def failed_call(mismatch: Mismatch, step: Transition) -> str:
    (cluster, history), key = cluster_of(step), mismatch.subject.name
    return _FAILED_CALLS.get(cluster.pods[key].failed_call) or _why_unsent(key, cluster, history)


@in_message(the_shim_ends_no_other_pod)
def reused_pod_name(mismatch: Mismatch, step: Transition) -> str:
    key = mismatch.subject.name
    return ", under an earlier pod's name" if step.after.kubernetes.pods[key].name != key else ""


@in_message(a_gang_waits_for_its_placeholders)
def gang_history(mismatch: Mismatch, step: Transition) -> str:
    cluster, history = cluster_of(step)
    bound = cluster.pods[mismatch.subject.name]
    own = {key: pod for key, pod in cluster.pods.items() if pod.app == bound.app}
    met = {
        _NOT_CREATED: bound.failed_call == "create",
        ", with an earlier pod gone": any(
            not (pod.live or pod.placeholder) and pod is not bound for pod in own.values()
        ),
        ", with a pod sent ahead of its task": any(history.disruptions.get(key) in SENT_EARLY for key in own),
        ", with a placeholder released": any(pod.released for pod in own.values()),
    }
    return next(filter(met.get, met), "")


@circumstance(restart_keeps_state)
def how_it_was_recovered(mismatch: Mismatch, step: Transition) -> str:
    (cluster, history), key = cluster_of(step), mismatch.subject.name
    if mismatch.direction == "lost":
        return _why_unsent(key, cluster, history)
    was_forced = mismatch.label == "queue" and step.after.apps[cluster.pods[key].app].queue == RECOVERY_QUEUE
    return " to the recovery queue" if was_forced else ""


@in_message(a_pod_that_fits_is_bound)
def why_it_was_not_asked_for(mismatch: Mismatch, step: Transition) -> str:
    (cluster, history), key = cluster_of(step), mismatch.subject.name
    if mismatch.direction != "never asked for":
        return ""
    name = cluster.pods[key].app
    lost = any(pod.app == name and pod.placeholder and not pod.live for pod in cluster.pods.values())
    is_stuck = lost and name in cluster.apps and cluster.apps[name].state == "Reserving"
    return _why_unsent(key, cluster, history) + ", with a placeholder deleted" * is_stuck


@circumstance(an_application_without_pods_ends)
def state_when_emptied(mismatch: Mismatch, step: Transition) -> str:
    state = cluster_of(step)[1].emptied.get(mismatch.subject.name)
    return f", emptied while {state}" if state else ""
