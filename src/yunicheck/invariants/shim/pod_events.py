"""The events that the shim posts on pods, which a user sees in `kubectl describe`."""

from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.cluster import PodEvent
from ..mismatch import Mismatch, Subject
from ..registry import Transition, each_step

_BOUND = "PodBindSuccessful"
# The limits of events.k8s.io/v1.
_MOST_IN_A_WORD, _MOST_IN_A_NOTE = 128, 1024

_of_events = each_step(
    "pod-events", on=(ops.Settled,), when="ever", warning=True, contained=True, any_step=True
)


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
