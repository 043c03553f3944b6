"""What may happen next in Kubernetes. What it shares with an RM is made from Kubernetes' state."""

from msgspec.structs import replace

from ...rm.view import View
from ...scenario.snapshot import Snapshot
from ..choice import ALWAYS, EITHER, SOMETIMES, THIRD, USUALLY, one_in
from ..core.moves import CORE_MOVES
from ..core.node_moves import nodes
from ..move import Choices, Move, always, bare, one_of
from ..universe import Universe
from . import object_moves, pod_moves


def _config_maps(world: Universe, state: Snapshot, rm: View) -> tuple[str, ...]:
    return "yunikorn-defaults", "other"


def _fault(name: str, weight: int, targets: Choices, *then: str) -> Move:
    # The longest outlasts the shim's thirty tries to assume a pod.
    how, seconds = ("error", "error", "timeout", "hang"), (0, 0, 10, 45)
    return one_of(name, weight, targets, SOMETIMES, (then, 0.6), how=lambda _: how, seconds=lambda _: seconds)


FAULTS = (
    _fault("fail-bind", 2, pod_moves.unbound, "schedule"),
    _fault("fail-volumes", 2, pod_moves.unbound, "schedule"),
    _fault("fail-update", 3, pod_moves.unbound, "scan", "advance"),
    _fault("fail-delete", 3, pod_moves.deletable, "advance", "schedule"),
    _fault("fail-create", 12, pod_moves.gangs_to_come, "schedule"),
)
"""Kubernetes' faults, each aimed at a call that the shim may yet make."""
_SIDES_OF_PODS = ("containers", "affinities", "grace", "stateful-sets", "spellings", "admission")
_MOVES = (
    # A new application's first pod takes the shim three turns.
    one_of("schedule", 20, lambda world, state, rm: (1, 1, 2, 3, 4) if state.kubernetes.apps else (), ALWAYS),
    # It would only be another spelling of delete-pod.
    replace(CORE_MOVES["release"], ready=lambda *_: False),
    # Recovery is the shim's own job, and much of its code.
    replace(CORE_MOVES["restart"], weight=4, then=(("schedule",), 0.7)),
    Move("label-node", 3, nodes, object_moves.label_node, opens="nodes"),
    Move("taint-node", 2, nodes, object_moves.taint_node),
    Move("put-namespace", 1, always, object_moves.put_namespace, opens="nodes"),
    Move("put-priority-class", 1, always, object_moves.put_class, opens="nodes"),
    one_of("delete-priority-class", 1, object_moves.own_classes),
    Move("add-claim", 6, object_moves.missing_claims, object_moves.add_claim, one_in(6)),
    one_of("put-config-map", 1, _config_maps, one_in(8), (("delete-config-map",), 0.5)),
    one_of("delete-config-map", 1, _config_maps, one_in(8)),
    Move("configure-shim", 2, always, object_moves.configure_shim, one_in(8), (("restart",), 0.9)),
    Move("resize", 3, pod_moves.users_pods, pod_moves.resize),
    Move("foreign", 4, pod_moves.can_add_foreign, pod_moves.add_foreign, THIRD),
    Move(
        "add-pod", 24, pod_moves.can_add, pod_moves.add, ALWAYS, (("schedule",), 0.5), "apps", _SIDES_OF_PODS
    ),
    one_of("assign-pod", 6, pod_moves.unassigned_foreign, node=lambda world: world.nodes),
    one_of("finish-pod", 4, pod_moves.running, EITHER),
    one_of("delete-pod", 6, pod_moves.any_pod, USUALLY),
    one_of("fail-pod", 1, pod_moves.running),
    one_of("evict-pod", 1, pod_moves.any_pod),
    one_of("ungate-pod", 8, pod_moves.gated, one_in(6)),
    bare("tick", 4, lambda world, state, rm: state.kubernetes.apps, THIRD),
    one_of("hold-events", 4, pod_moves.flowing, THIRD),
    one_of("deliver-event", 6, pod_moves.late, EITHER),
    one_of("resume-events", 6, pod_moves.held, ALWAYS),
    one_of("relist", 4, pod_moves.any_kind, EITHER),
    bare("hold-binds", 3, lambda world, state, rm: not state.kubernetes.flow.binds_held),
    bare("resume-binds", 6, lambda world, state, rm: state.kubernetes.flow.binds_held, ALWAYS),
    *FAULTS,
    one_of("fail-start", 1, pod_moves.unbound),
    one_of("fail-kubelet", 1, nodes, one_in(8)),
    bare("end-faults", 2, lambda world, state, rm: state.kubernetes.flow.hanging, EITHER),
)
SHIM_MOVES = CORE_MOVES | {move.name: move for move in _MOVES}
RIVALS = {
    "schedule": 8,
    "delete-pod": 8,
    "add-pod": 5,
    "remove-node": 4,
    "resize": 3,
    "finish-pod": 3,
    "tick": 2,
    "add-node": 2,
    "resize-node": 2,
    "drain-node": 1,
    "foreign": 1,
    "assign-pod": 1,
    "relist": 1,
    "reload": 1,
    "scan": 1,
}
"""How often each is tried against a paused goroutine."""
