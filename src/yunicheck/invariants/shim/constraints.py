"""The shim's predicates, judged against where Kubernetes' documentation lets a pod go.

They are checked only in cycles that began with the shim's cache up to date.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ...rm.history import is_behind, may_be_retried
from ...scenario import operations as ops
from ...scenario.cluster import Cluster, KubeNode, Pod, PreemptionAnswer
from ...scenario.constraints import HOSTNAME, Labels
from ...scenario.resources import fits, subtract, total
from ..mismatch import Mismatch, Subject
from ..registry import Transition, once_settled
from .agreement import step_taken

_CORDON = "node.kubernetes.io/unschedulable"


def _was_an_informed_cycle(step: Transition) -> bool:
    old, new = step.before.kubernetes, step.after.kubernetes
    if old is new or not isinstance(step_taken(step), ops.Schedule):
        return False
    is_retrying = old.flow.retrying or any(may_be_retried(pod, step.after) for pod in old.pods.values())
    return not (is_behind(old.flow) or old.flow.hanging or is_retrying)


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


def placed_pods(cluster: Cluster) -> dict[str, Pod]:
    """Those that take room on a node. One whose bind is under way does too."""
    binding = {
        key: replace(cluster.pods[key], node=cluster.cached_pods[key].node)
        for key in cluster.flow.binding
        if key in cluster.cached_pods
    }
    return {
        key: pod for key, pod in (cluster.pods | binding).items() if pod.live and pod.node in cluster.nodes
    }


def has_room(pod: Pod, node: str, cluster: Cluster, placed: Sequence[Pod]) -> bool:
    used = total(each.size for each in placed if each.node == node)
    return fits(pod.size, subtract(cluster.nodes[node].capacity, used))


def objection(pod: Pod, name: str, cluster: Cluster, placed: Sequence[Pod]) -> str:
    """The first constraint that keeps it off this node, if any."""
    node, wishes = cluster.nodes[name], pod.constraints
    if pod.gated:
        return "scheduling gate"
    if not node.schedulable and _CORDON not in wishes.tolerates:
        return "cordon"
    if not set(node.taints).issubset(wishes.tolerates):
        return "taint"
    if not _selects(pod, name, node):
        return "node selector or affinity"
    if pod.claim and (pod.claim not in cluster.claims or cluster.claims[pod.claim].node not in ("", name)):
        return "volume"
    others = [each for each in placed if each.namespace == pod.namespace]
    if any(
        _avoids(pod, name, each, each.node, cluster) or _avoids(each, each.node, pod, name, cluster)
        for each in others
    ):
        return "anti-affinity"
    if wishes.joins and not _has_company(pod, name, cluster, others):
        return "affinity"
    if wishes.spread and not _is_spread(pod, name, cluster, others):
        return "topology spread"
    return ""


def _selects(pod: Pod, name: str, node: KubeNode) -> bool:
    return (
        pod.required_node in ("", name)
        and pod.constraints.selector.items() <= node.labels.items()
        and pod.constraints.not_on.items().isdisjoint(node.labels.items())
    )


def _is(pod: Pod, labels: Labels) -> bool:
    return labels.items() <= pod.constraints.labels.items()


def _domain(pod: Pod, node: str, cluster: Cluster) -> str | None:
    """Of the node, in the pod's topology."""
    return cluster.nodes[node].labels.get(pod.constraints.topology or HOSTNAME)


def _avoids(pod: Pod, node: str, other: Pod, others_node: str, cluster: Cluster) -> bool:
    if not pod.constraints.avoids or not _is(other, pod.constraints.avoids):
        return False
    domain = _domain(pod, node, cluster)
    return domain is not None and domain == _domain(pod, others_node, cluster)


def _has_company(pod: Pod, node: str, cluster: Cluster, others: Sequence[Pod]) -> bool:
    wanted, domain = pod.constraints.joins, _domain(pod, node, cluster)
    domains = {_domain(pod, each.node, cluster) for each in others if _is(each, wanted)} - {None}
    # The first of a group that keeps together may go anywhere.
    return domain is not None and (domain in domains or (not domains and _is(pod, wanted)))


def _is_spread(pod: Pod, node: str, cluster: Cluster, others: Sequence[Pod]) -> bool:
    domains = {
        name: _domain(pod, name, cluster) for name, each in cluster.nodes.items() if _selects(pod, name, each)
    }
    counts = Counter(
        domains.get(each.node)
        for each in others
        if _is(each, pod.constraints.spread) and not each.terminating
    )
    if domains[node] is None:
        return False
    fewest = min(counts[domain] for domain in domains.values() if domain is not None)
    return counts[domains[node]] + _is(pod, pod.constraints.spread) - fewest <= 1
