"""What a step did between Kubernetes and a real shim, in words."""

from collections.abc import Iterator

from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.cluster import Pod

_CALLS = {"bind": "bind", "delete": "deletion", "update": "update", "volumes": "assuming the volumes"}


def placeholders_made(moment: Moment) -> Iterator[str]:
    """The placeholder pods that the shim created, or failed to create."""
    old, new = moment.before.kubernetes.pods, moment.after.kubernetes.pods
    made = [key for key, pod in new.items() if pod.placeholder and key not in old]
    if made:
        yield f"placeholder{'s' * (len(made) > 1)} {', '.join(sorted(made, key=lambda key: new[key].born))} created"
    for key, pod in new.items():
        if key in old and not pod.placeholder and _failed_call(old[key], pod) == "create":
            yield f"a placeholder for {key} cannot be created"


def _failed_call(was: Pod, pod: Pod) -> str:
    return "" if (pod.failed_call, pod.failed_ms) == (was.failed_call, was.failed_ms) else pod.failed_call


def shims_doing(moment: Moment) -> Iterator[str]:
    """What happened to pods as a result of the step, besides the step's own event."""
    old, new = moment.before.kubernetes, moment.after.kubernetes
    if new.flow.refusals > old.flow.refusals:
        yield f"Kubernetes refuses: {new.flow.refusal}"
    for key, pod in new.pods.items():
        was = old.pods.get(key, Pod())
        if call := _CALLS.get(_failed_call(was, pod)):
            yield f"{call} of {key} fails"
        if pod.live and pod.terminating and not was.terminating:
            yield f"{key} terminating"
        if pod.condition != was.condition and pod.condition and key in old.pods:
            yield f"{key} marked {pod.condition}"
        if key != getattr(moment.op, "key", None):
            if pod.node and not was.node:
                yield f"{key} bound to {pod.node}"
            if was.live and not pod.live:
                yield f"{key} {pod.phase.lower()}"
    yield from (f"bind of {key} waits" for key in new.flow.binding if key not in old.flow.binding)
    yield from (f"{call} hangs" for call in new.flow.hanging if call not in old.flow.hanging)


def is_held_back(moment: Moment) -> bool:
    """Whether the step's own event has not reached the shim."""
    op, flow = moment.op, moment.after.kubernetes.flow
    if isinstance(op, ops.NodeOp | ops.LabelNode | ops.TaintNode):
        return flow.nodes.held
    return isinstance(op, ops.PodOp) and flow.pods.held


def stalls(moment: Moment) -> Iterator[str]:
    old, new = moment.before.kubernetes.flow, moment.after.kubernetes.flow
    for kind in ("nodes", "pods"):
        if getattr(new, kind).blocked and not getattr(old, kind).blocked:
            yield f"the shim's handler of {kind} waits"
