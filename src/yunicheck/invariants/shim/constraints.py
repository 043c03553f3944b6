"""The shim's predicates. They are checked only in cycles that began with the shim's cache up to date."""

from collections.abc import Iterator

from ...rm.history import may_be_retried
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, PreemptionAnswer
from ..mismatch import Mismatch, Subject
from ..registry import Transition, once_settled
from .placement import has_room, objection, placed_pods


def _was_an_informed_cycle(step: Transition) -> bool:
    old, new = step.before.kubernetes, step.after.kubernetes
    if old is new or not isinstance(step.op, ops.Settled) or not isinstance(step.op.step, ops.Schedule):
        return False
    flow = old.flow
    behind = flow.nodes.late or flow.nodes.blocked or flow.pods.late or flow.pods.blocked
    return not (
        behind
        or flow.hanging
        or flow.retrying
        or any(may_be_retried(pod, step.after) for pod in old.pods.values())
    )


@once_settled("constraints", contained=True)
def no_bind_breaks_a_constraint(step: Transition) -> Iterator[Mismatch]:
    """A pod is bound only where its scheduling gates, selector, node affinity, tolerations, volume, affinity,
    anti-affinity and topology spread allow it, and where no other pod's anti-affinity forbids it.
    """
    if not _was_an_informed_cycle(step):
        return
    old = step.before.kubernetes
    before, after = placed_pods(old), placed_pods(step.after.kubernetes)
    # A placeholder goes in the same step as its successor comes.
    with_all, with_rest = list(before.values()), [pod for key, pod in before.items() if key in after]
    for key in sorted(after.keys() - before.keys()):
        pod = after[key]
        if objection(pod, pod.node, old, with_all) and (broken := objection(pod, pod.node, old, with_rest)):
            text = f"{key} was bound to {pod.node}, against a {broken}."
            yield Mismatch(Subject("pod", key), "bind", f"against {broken}", text)


@once_settled("constraints", contained=True)
def preemption_goes_by_the_constraints(step: Transition) -> Iterator[Mismatch]:
    """When the core asks which victims a pod needs, the shim names enough of them to satisfy the pod's
    constraints. It refuses only if all of them would not be enough.
    """
    old, new = step.before.kubernetes, step.after.kubernetes
    if old.preemptions is not new.preemptions and _was_an_informed_cycle(step):
        leaving = placed_pods(old).keys() - placed_pods(new).keys()
        for pair, answer in new.preemptions.items():
            # Another preemption in the same cycle may have come first.
            alone = leaving.issubset(answer.offered)
            if alone and answer != old.preemptions.get(pair) and answer.node in old.nodes:
                yield from _judged(answer, old)


def _judged(answer: PreemptionAnswer, cluster: Cluster) -> Iterator[Mismatch]:
    pod, node, placed = cluster.pods[answer.key], answer.node, placed_pods(cluster)
    victims = answer.offered[: answer.taken or None]
    left = [each for key, each in placed.items() if key not in victims]
    subject, without = Subject("pod", answer.key), f"without {', '.join(victims)}"
    remaining = objection(pod, node, cluster, left)
    if answer.taken and remaining:
        text = f"The shim lets {answer.key} preempt on {node}, but {without} its {remaining} keeps it off."
        yield Mismatch(subject, "preemption", f"allowed against {remaining}", text)
    elif not answer.taken and not remaining and has_room(pod, node, cluster, left):
        lifted = objection(pod, node, cluster, list(placed.values()))
        text = f"{answer.key} would fit {node} {without}, but the shim's predicates refuse that."
        yield Mismatch(
            subject, "preemption", "refused" + f", for {lifted} with a victim" * bool(lifted), text
        )
