"""The shim deletes, fails and marks a pod when the core tells it to, and only then."""

from collections.abc import Iterator

from ...rm.history import is_calm, may_be_retried
from ..mismatch import Mismatch, Subject
from ..registry import Transition, once_settled
from .agreement import WAITING, cluster_of
from .gangs import is_too_late_for_placeholders

_UNSCHEDULABLE = "Unschedulable"


@once_settled("pod-fate")
def a_released_pod_goes(step: Transition) -> Iterator[Mismatch]:
    """A release that the core asked for ends with the pod deleted, even if the first try fails."""
    for key, pod in cluster_of(step)[0].pods.items() if is_calm(step.after) else ():
        if pod.released and pod.live and not pod.terminating and not may_be_retried(pod, step.after):
            text = f"The core has released {key} as {pod.released}, but the shim has not deleted it."
            yield Mismatch(Subject("pod", key), "released pod", "not deleted", text)


@once_settled("pod-fate", when="ever")
def the_shim_ends_no_other_pod(step: Transition) -> Iterator[Mismatch]:
    """The shim deletes a user's pod only if the core has released it, and fails one only if its application has
    failed. It may also fail a hard gang whose placeholders cannot be created (YUNIKORN-3230), or whose timeout
    passed before it had any. It never revives a pod that has ended.
    """
    old, (new, history) = step.before.kubernetes, cluster_of(step)
    for key, pod in new.pods.items() if old.pods is not new.pods else ():
        was, subject = old.pods.get(key), Subject("pod", key)
        if was and pod.live and not was.live:
            text = f"{key} had {was.phase.lower()}, but the shim has set it back to {pod.phase}."
            yield Mismatch(subject, "ended pod", "revived", text)
        if not pod.ended_by_shim or pod.placeholder or (was and was.ended_by_shim):
            continue
        gang = history.manifests[key].gang if key in history.manifests else None
        hard = gang if gang and gang.style == "hard" else None
        gang_may_fail = hard and (
            pod.failed_call == "create" or is_too_late_for_placeholders(pod, hard, step)
        )
        if pod.terminating and not pod.released:
            text = f"The shim deleted {key}, which the core has not released."
            yield Mismatch(subject, "pod", "deleted unasked", text)
        elif not (pod.terminating or pod.app_failed or gang_may_fail):
            text = f"The shim failed {key}, whose application has not failed."
            yield Mismatch(subject, "pod", "failed unasked", text)


@once_settled("pod-fate", contained=True)
def a_failed_application_fails_its_pods(step: Transition) -> Iterator[Mismatch]:
    """When the core rejects or fails an application, the shim fails the pods that wait for it (YUNIKORN-657)."""
    old, new = step.before.kubernetes, step.after.kubernetes
    if old.pods is new.pods or not (is_calm(step.before) and is_calm(step.after)):
        return
    for key, pod in new.pods.items():
        was, app = old.pods.get(key), old.apps.get(pod.app)
        has_waited = was and not was.app_failed and app and app.tasks.get(key) in WAITING and not pod.node
        if has_waited and pod.app_failed and pod.live and not (pod.placeholder or pod.failed_call):
            text = f"The core has given up {pod.app}, but the shim has not failed its pod {key}."
            yield Mismatch(Subject("pod", key), "pod of a failed application", "not failed", text)


@once_settled("autoscaling", contained=True)
def unschedulable_follows_the_scan(step: Transition) -> Iterator[Mismatch]:
    """The shim marks a pending pod Unschedulable while the core reports it for autoscaling, and removes the mark
    when the core withdraws it. No pod that has a node is marked as unscheduled.
    """
    for key, pod in cluster_of(step)[0].pods.items() if is_calm(step.after) else ():
        if not (pod.reported or pod.condition) or not pod.live or may_be_retried(pod, step.after):
            continue
        subject, marked = Subject("pod", key), pod.condition == _UNSCHEDULABLE
        if pod.node and pod.condition:
            text = f"{key} is on {pod.node}, but is marked {pod.condition}."
            yield Mismatch(subject, "condition of a bound pod", "left over", text)
        elif not pod.node and not marked and pod.reported == "outstanding" and key in step.rm.announced:
            text = f"{key} waits for a node, but is not marked Unschedulable, so no autoscaler adds one."
            yield Mismatch(subject, "condition Unschedulable", "missing", text)
        elif marked and pod.reported == "withdrawn":
            text = f"A new node would not help {key}, but it is still marked Unschedulable."
            yield Mismatch(subject, "condition Unschedulable", "left over", text)
