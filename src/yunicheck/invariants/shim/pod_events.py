"""The events that the shim posts on pods, which a user sees in `kubectl describe`."""

from collections import defaultdict
from collections.abc import Iterator

from ...rm.history import is_calm
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, PodEvent, ShimApp
from ..mismatch import Mismatch, Subject
from ..registry import Transition, once_settled
from .agreement import NOT_YET_SENT, WAITING, cluster_of, step_taken
from .gangs import has_all_its_placeholders

_BOUND = "PodBindSuccessful"
# The limits of events.k8s.io/v1.
_MOST_IN_A_WORD, _MOST_IN_A_NOTE = 128, 1024

_NAMING_LABELS = {
    "queue",
    "applicationId",
    "spark-app-selector",
    "yunikorn.apache.org/queue",
    "yunikorn.apache.org/app-id",
}
_FAILED = ("Failing", "Failed")

Causes = dict[str, tuple[object, object]]
"""For each kind of event: whether this step must bring one to the pod, and whether one would be true."""

_of_events = once_settled("pod-events", when="ever", warning=True, contained=True)


def _posted(step: Transition) -> list[PodEvent]:
    old, new = step.before.kubernetes.events, step.after.kubernetes.events
    return [] if old is new else [each for each in new if each not in old]


@_of_events
def an_event_is_one_that_kubernetes_takes(step: Transition) -> Iterator[Mismatch]:
    """An event on a pod has the type Normal or Warning, and a reason, an action and a note within Kubernetes'
    limits. Its note has no `%!` from a wrong format string.
    """
    for event in _posted(step):
        faults = {
            "of an unknown type": event.type not in ("Normal", "Warning"),
            "with a bad reason or action": not all(
                0 < len(each) <= _MOST_IN_A_WORD for each in (event.reason, event.action)
            ),
            "too long": len(event.note.encode()) > _MOST_IN_A_NOTE,
            "garbled": "%!" in event.note,
        }
        for fault in filter(faults.get, faults):
            text = f"The shim posts an event on {event.key} that is {fault}: {event.note[:200]}"
            yield Mismatch(Subject("pod", event.key), f"event {event.reason}", fault, text)


@_of_events
def a_bind_makes_an_event(step: Transition) -> Iterator[Mismatch]:
    """A pod gets the event PodBindSuccessful, with its node, when the shim has bound it, and only then."""
    old, new = step.before.kubernetes, step.after.kubernetes
    told = {each.key: each.note for each in _posted(step) if each.reason == _BOUND}
    for key, pod in new.pods.items() if told or old.pods is not new.pods else ():
        subject, was = Subject("pod", key), old.pods.get(key)
        if key in told and not (pod.node and pod.node in told[key]):
            text = f"{key} is on {pod.node or 'no node'}, but its event says: {told[key]}"
            yield Mismatch(subject, f"event {_BOUND}", "untrue", text)
        # The shim takes a bind that timed out to have failed. A paused goroutine may still post the event.
        due = pod.app and pod.node and pod.bind_failed_ms is None and not step.after.paused
        if due and was and not was.node and key not in told:
            text = f"{key} was bound to {pod.node}, but no event says so."
            yield Mismatch(subject, f"event {_BOUND}", "missing", text)


@_of_events
def events_say_what_happened(step: Transition) -> Iterator[Mismatch]:
    """A pod gets an event when something happens to it or to its gang, and only then.

    The events are those of YUNIKORN-95, 556, 628, 641, 1595, 2323, 2811 and 3031.
    """
    old, new = step.before.kubernetes, step.after.kubernetes
    is_restart = step.op == ops.Settled(ops.Restart())
    if old is new or is_restart or not (is_calm(step.before) and is_calm(step.after)):
        return
    earlier, told = ({(each.key, _kind(each)) for each in side.events} for side in (old, new))
    owned: dict[str, set[str]] = defaultdict(set)
    for key, pod in new.pods.items():
        owned[pod.owner].add(key)
    timed_out = {pod.app for pod in new.pods.values() if pod.released == "timeout"}
    for key, pod in new.pods.items():
        if not pod.app:
            continue
        has_begun_it = (key, "CreatingPlaceholders") in earlier
        causes = _of_a_task(key, step) | _of_a_gang(key, step, owned[key], has_begun_it, pod.app in timed_out)
        for kind, (is_due, is_true) in causes.items():
            subject, label = Subject("pod", key), f"event {kind}"
            if is_due and (key, kind) not in told:
                yield Mismatch(subject, label, "missing", f"{key} did not get the {label}.")
            elif not is_true and (key, kind) in told - earlier:
                yield Mismatch(
                    subject, label, "untrue", f"{key} got the {label}, but what it reports did not happen."
                )


def _kind(event: PodEvent) -> str:
    if event.action == "Scheduling" and event.type == "Warning":
        return "for conflicting labels"
    return "for gates" if event.action == "Scheduling" and "scheduling gates" in event.note else event.action


def _states(key: str, cluster: Cluster, app: str) -> tuple[str, str]:
    """Of the application and of the task."""
    served = cluster.apps.get(app, ShimApp(""))
    return served.state, served.tasks.get(key, "")


def _of_a_task(key: str, step: Transition) -> Causes:
    old, (new, history) = step.before.kubernetes, cluster_of(step)
    pod, made = new.pods[key], history.manifests.get(key, ops.AddPod(key, {}))
    was = old.pods.get(key, pod)
    (app_was, task_was), (app, task) = (_states(key, side, pod.app) for side in (old, new))
    is_sent = task_was in NOT_YET_SENT and task in ("Scheduling", "Allocated", "Bound")
    # A placeholder has the labels of its task group.
    labelled = history.manifests[pod.owner].task_groups() if pod.owner in history.manifests else (made,)
    may_conflict = made.decoys or any(_NAMING_LABELS & each.labels.keys() for each in labelled)
    is_member = pod.task_group and not pod.placeholder
    is_marked = pod.condition not in ("", was.condition) and pod.failed_ms is None
    has_turn = isinstance(step_taken(step), ops.Schedule | ops.Tick)
    is_held_back = has_turn and (app_was, task_was, task) == ("Running", "New", "New")
    is_given_up = app in _FAILED and app_was not in _FAILED and task_was in WAITING and was.live
    return {
        "Scheduling": (is_sent and not was.node, not was.node),
        "TaskGroupMatch": (is_sent and not was.node and is_member, is_member),
        "for conflicting labels": (is_sent and made.app and made.decoys and not made.spelling, may_conflict),
        "for gates": (pod.gated and key not in old.pods, pod.gated),
        "FailedScheduling": (is_held_back and pod.claim not in ("", *new.claims), pod.claim),
        "Scheduled": (task_was == "Scheduling" and task == "Bound" and not was.node, not was.node),
        "PodUnschedulable": (is_marked, pod.condition or pod.failed_call or not pod.live),
        "ApplicationFailed": (is_given_up, app in _FAILED or pod.app_failed),
    }


def _of_a_gang(key: str, step: Transition, owned: set[str], has_begun_it: bool, timed_out: bool) -> Causes:
    """These go to the pod that a shim saw first. After a restart that may be any of them."""
    old, (new, history) = step.before.kubernetes, cluster_of(step)
    pod = new.pods[key]
    (app_was, _), (app, task) = (_states(key, side, pod.app) for side in (old, new))
    held = (name for name in owned if (was := old.pods.get(name)) and was.live and not was.released)
    has_lost_one = any((new.pods[name].app, new.pods[name].released) == (pod.app, "timeout") for name in held)
    was_reserving = has_begun_it and task and app_was == "Reserving"
    is_complete = was_reserving and app == "Running" and has_all_its_placeholders(pod.app, new, history)
    return {
        "CreatingPlaceholders": (task and owned and owned.isdisjoint(old.pods), pod.gang),
        "GangReservationComplete": (is_complete, pod.gang),
        "GangSchedulingFailed": (was_reserving and app == "Resuming", pod.app in history.resumed),
        "PlaceholderTimeOut": (has_begun_it and task and has_lost_one, timed_out),
    }
