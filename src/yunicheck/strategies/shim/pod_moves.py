"""What may happen in a cluster whose scheduler has the real shim."""

from collections.abc import Callable
from typing import Any, get_args

from msgspec.structs import asdict, replace

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.cluster import Informer, Pod
from ...scenario.resources import Resources
from ...scenario.snapshot import Snapshot
from ..choice import EITHER, SELDOM, SOMETIMES, THIRD, USUALLY, Pick
from ..core import app_moves
from ..move import Choices
from ..universe import Universe
from .object_moves import CLAIMS, NAMESPACES, TAINT, ZONES, own_classes

_POD_LABELS = ({"kind": "x"}, {"kind": "x"}, {"kind": "y"})
_KINDS: tuple[ops.EventKind, ...] = get_args(ops.EventKind)
_OF_THE_APPLICATION = (
    "app",
    "queue",
    "user",
    "groups",
    "gang",
    "namespace",
    "spelling",
    "decoys",
    "admitted",
    "pull_secrets",
)


def pods_that(test: Callable[[Pod], object]) -> Callable[[Universe, Snapshot, View], list[str]]:
    return lambda world, state, rm: [
        key for key, pod in state.kubernetes.pods.items() if pod.live and test(pod)
    ]


# A placeholder is the shim's to make and to size, but anyone may evict it.
any_pod = pods_that(lambda pod: True)
users_pods = pods_that(lambda pod: not pod.placeholder)
running = pods_that(lambda pod: pod.phase == "Running" and not pod.placeholder)
unassigned_foreign = pods_that(lambda pod: not pod.app and not pod.node)
gated = pods_that(lambda pod: pod.gated)
unbound = pods_that(lambda pod: pod.app and not pod.node)
deletable = pods_that(lambda pod: pod.app and (pod.node or pod.placeholder))


def kinds_that(test: Callable[[Informer], object]) -> Choices:
    return lambda world, state, rm: [kind for kind in _KINDS if test(getattr(state.kubernetes.flow, kind))]


flowing = kinds_that(lambda informer: not informer.held)
held = kinds_that(lambda informer: informer.held)
late = kinds_that(lambda informer: informer.late)
any_kind = kinds_that(lambda informer: True)


def can_add(world: Universe, state: Snapshot, rm: View) -> bool:
    return len(users_pods(world, state, rm)) < len(world.keys) + len(world.apps)


def _manifests(rm: View) -> dict[str, ops.AddPod]:
    return rm.history.manifests if rm.history else {}


def gangs_to_come(world: Universe, state: Snapshot, rm: View) -> list[str]:
    apps = state.kubernetes.apps
    early = [name for name, app in apps.items() if app.state in ("New", "Submitted", "Accepted")]
    return [op.app for op in _manifests(rm).values() if op.gang and op.app in early]


def fresh_key(state: Snapshot, rm: View) -> str:
    """A pod that Kubernetes refused has used up its key too."""
    used = state.kubernetes.pods.keys() | _manifests(rm).keys()
    return next(key for number in range(1, len(used) + 2) if (key := f"p{number}") not in used)


def plain_pod(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.AddPod:
    """It has no application yet."""
    own = _of_its_own(world, own_classes(world, state, rm), pick) | _constraints(world, pick)
    return ops.AddPod(fresh_key(state, rm), _request(pick(world.sizes)), **own)


def _constraints(world: Universe, pick: Pick) -> dict[str, Any]:
    """Fields of `Constraints`."""
    wishes: dict[str, Any] = {}
    zoned = "label-node" in world.operations
    if zoned and pick(THIRD):
        wishes[pick(("selector", "not_on"))] = pick(ZONES)
    if "taint-node" in world.operations and pick(EITHER):
        wishes["tolerates"] = (TAINT,)
    if "affinities" in world.traits:
        if pick(USUALLY):
            wishes["labels"] = pick(_POD_LABELS)
        if pick(EITHER):
            wishes[pick(("avoids", "avoids", "joins", "spread"))] = pick(_POD_LABELS)
            wishes["topology"] = "zone" if zoned and pick(EITHER) else ""
    return wishes


def _of_its_own(world: Universe, classes: list[str], pick: Pick) -> dict[str, Any]:
    """Fields of `AddPod` in which the pods of one application may differ."""
    wishes: dict[str, Any] = {}
    if "grace" in world.traits:
        wishes["grace"] = pick((30, 2, 0))
    if "ungate-pod" in world.operations and pick(THIRD):
        wishes["gated"] = True
    if "add-claim" in world.operations and pick(THIRD):
        wishes["claim"] = pick(CLAIMS)
    if "preemption-flags" in world.traits and pick(SOMETIMES):
        wishes["preemptible"] = pick(EITHER)
    if len(classes) > 0 and pick(USUALLY):
        return wishes | {"priority_class": pick(classes)}
    return wishes | {"priority": pick(world.priorities)}


def add(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    pods, made = state.kubernetes.pods, _manifests(rm)
    gone = [key for key, pod in pods.items() if pod.phase == "Deleted" and key in made]
    free = [
        key
        for key in gone
        if all(pod.name != pods[key].name for pod in pods.values() if pod.phase != "Deleted")
    ]
    if free and "stateful-sets" in world.traits and pick(USUALLY):
        earlier = pick(free)
        return replace(made[earlier], key=fresh_key(state, rm), replaces=earlier)
    pod = plain_pod(world, state, rm, pick)
    if "containers" in world.traits and pick(EITHER):
        extra = {
            part: _request(pick(world.sizes)) for part in ("sidecar", "init", "overhead") if pick(EITHER)
        }
        pod = replace(pod, **extra)
    if "assign-pod" in world.operations and pick(SOMETIMES):
        return replace(pod, admitted="admission" in world.traits and pick(EITHER))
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
    first = next((each for each in _manifests(rm).values() if each.app == name), None)
    first = first or _first_of(name, world, state, rm, pick)
    pod = replace(pod, **{field: getattr(first, field) for field in _OF_THE_APPLICATION})
    if first.gang and not pick(SOMETIMES):
        group = pick(first.task_groups())
        size = pod.size if pick(SOMETIMES) else group.size
        return replace(pod, task_group=group.name, size=size, **asdict(group.constraints()))
    return pod


def _first_of(app: str, world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.AddPod:
    queue, owner = app_moves.queue_for(world, state, rm, pick), pick(world.users)
    gang = _gang(world, pick) if "gangs" in world.traits and pick(EITHER) else None
    pod = ops.AddPod("", {}, app, queue, owner.name, owner.groups, gang=gang)
    if gang and pick(SOMETIMES):
        pod = replace(pod, pull_secrets=pick((("s1",), ("s1", "s2"))))
    if "put-namespace" in world.operations:
        pod = replace(pod, namespace=pick([*NAMESPACES, *state.kubernetes.namespaces]))
    if "spellings" in world.traits:
        pod = replace(pod, spelling=pick((None, *get_args(ops.Spelling))), decoys=pick(EITHER))
    return replace(pod, admitted="admission" in world.traits and pick(USUALLY))


def _gang(world: Universe, pick: Pick) -> ops.PodGang:
    style, timeout = pick(app_moves.STYLES), int(pick(world.gang_timeouts))
    others = tuple(
        ops.PodGroup(name, _request(pick(world.sizes[:2])), **_constraints(world, pick))
        for name in world.task_groups
        if name != ops.DEFAULT_TASK_GROUP
    )
    own = _constraints(world, pick)
    return ops.PodGang(_request(world.member), pick(world.members), style, timeout, others, **own)


def _request(size: Resources) -> Resources:
    return {kind: amount for kind, amount in size.items() if kind != "pods"}


def resize(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    """Kubernetes lets only amounts change."""
    key = pick(users_pods(world, state, rm))
    made = _manifests(rm).get(key)
    size = made.size if made else _request(state.kubernetes.pods[key].size)
    sizes = (
        size | {kind: each[kind] for kind in {"memory", "vcore"} & size.keys() & each.keys()}
        for each in world.sizes
    )
    return ops.Resize(key, pick([each for each in sizes if each != size] or [size]))


def can_add_foreign(world: Universe, state: Snapshot, rm: View) -> object:
    return state.kubernetes.nodes and can_add(world, state, rm)


def add_foreign(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.Foreign(pick([fresh_key(state, rm)]), pick(list(state.kubernetes.nodes)), pick(world.sizes))
