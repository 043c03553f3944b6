"""What may happen in a cluster whose scheduler has the real shim."""

from collections.abc import Callable
from typing import get_args

from msgspec.structs import replace

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.cluster import Informer, Pod
from ...scenario.resources import Resources
from ...scenario.snapshot import Snapshot
from ..choice import EITHER, SELDOM, SOMETIMES, Pick
from ..core import app_moves
from ..universe import Universe

Choices = Callable[[Universe, Snapshot, View], list[str]]

_KINDS: tuple[ops.EventKind, ...] = get_args(ops.EventKind)


def pods_that(test: Callable[[Pod], object]) -> Choices:
    def ready(world: Universe, state: Snapshot, rm: View) -> list[str]:
        return [key for key, pod in state.kubernetes.pods.items() if pod.live and test(pod)]

    return ready


# A placeholder is the shim's to make and to size, but anyone may evict it.
any_pod = pods_that(lambda pod: True)
users_pods = pods_that(lambda pod: not pod.placeholder)
running = pods_that(lambda pod: pod.phase == "Running" and not pod.placeholder)
unassigned_foreign = pods_that(lambda pod: not pod.app and not pod.node)
unbound = pods_that(lambda pod: pod.app and not pod.node)


def kinds_that(
    test: Callable[[Informer], object],
) -> Callable[[Universe, Snapshot, View], list[ops.EventKind]]:
    return lambda world, state, rm: [kind for kind in _KINDS if test(getattr(state.kubernetes.flow, kind))]


flowing = kinds_that(lambda informer: not informer.held)
held = kinds_that(lambda informer: informer.held)
late = kinds_that(lambda informer: informer.late)
any_kind = kinds_that(lambda informer: True)


def can_add(world: Universe, state: Snapshot, rm: View) -> bool:
    return len(users_pods(world, state, rm)) < len(world.keys) + len(world.apps)


def fresh_key(state: Snapshot) -> str:
    pods = state.kubernetes.pods
    return next(key for number in range(1, len(pods) + 2) if (key := f"p{number}") not in pods)


def add(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    pod = ops.AddPod(fresh_key(state), _request(pick(world.sizes)))
    if "containers" in world.traits and pick(EITHER):
        extra = {
            part: _request(pick(world.sizes)) for part in ("sidecar", "init", "overhead") if pick(EITHER)
        }
        pod = replace(pod, **extra)
    if "assign-pod" in world.operations and pick(SOMETIMES):
        return pod
    pod = _of_an_app(pod, world, state, rm, pick)
    if pod.task_group:
        return pod
    if "required-nodes" in world.traits and pick(SOMETIMES):
        return replace(pod, required_node=pick(world.nodes))
    # The admission controller also hands over pods that name their node.
    return replace(pod, node=pick(world.nodes)) if "mistakes" in world.traits and pick(SELDOM) else pod


def _of_an_app(pod: ops.AddPod, world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.AddPod:
    """An application's pods agree on what is the application's."""
    name = pick(world.apps)
    made = rm.history.manifests.values() if rm.history else ()
    first = next((each for each in made if each.app == name), None)
    if first:
        queue, user, groups, gang = first.queue, first.user, first.groups, first.gang
    else:
        queue, owner = app_moves.queue_for(world, state, rm, pick), pick(world.users)
        user, groups = owner.name, owner.groups
        gang = _gang(world, pick) if "gangs" in world.traits and pick(EITHER) else None
    pod = replace(
        pod, app=name, queue=queue, user=user, groups=groups, gang=gang, priority=pick(world.priorities)
    )
    if gang and not pick(SOMETIMES):
        return replace(pod, task_group="workers", size=pod.size if pick(SOMETIMES) else gang.size)
    return pod


def _gang(world: Universe, pick: Pick) -> ops.PodGang:
    style, timeout = pick(app_moves.STYLES), int(pick(world.gang_timeouts))
    return ops.PodGang(_request(world.member), pick(world.members), style, timeout)


def _request(size: Resources) -> Resources:
    return {kind: amount for kind, amount in size.items() if kind != "pods"}


def assign(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.AssignPod(pick(unassigned_foreign(world, state, rm)), pick(world.nodes))


def resize(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    """Kubernetes lets only amounts change."""
    key = pick(users_pods(world, state, rm))
    made = rm.history.manifests.get(key) if rm.history else None
    size, other = made.size if made else _request(state.kubernetes.pods[key].size), pick(world.sizes)
    return ops.Resize(
        key, size | {kind: other[kind] for kind in ("memory", "vcore") if kind in size and kind in other}
    )


def can_add_foreign(world: Universe, state: Snapshot, rm: View) -> object:
    return state.kubernetes.nodes and can_add(world, state, rm)


def add_foreign(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.Foreign(pick([fresh_key(state)]), pick(list(state.kubernetes.nodes)), pick(world.sizes))
