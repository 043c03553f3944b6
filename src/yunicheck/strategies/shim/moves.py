"""What may happen next in Kubernetes. What it shares with an RM is made from Kubernetes' state."""

from msgspec.structs import replace

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.snapshot import Snapshot
from ..choice import ALWAYS, EITHER, THIRD, USUALLY, one_in
from ..core.moves import CORE_MOVES
from ..core.node_moves import node_moves
from ..move import Move, one_of
from ..universe import Universe
from . import object_moves, pod_moves
from .faults import FAULTS


def _has_apps(world: Universe, state: Snapshot, rm: View) -> object:
    return state.kubernetes.apps


def _always(world: Universe, state: Snapshot, rm: View) -> bool:
    return True


def _config_maps(world: Universe, state: Snapshot, rm: View) -> tuple[str, ...]:
    return object_moves.CONFIG_MAPS


_SIDES_OF_PODS = ("containers", "affinities", "grace", "stateful-sets", "spellings", "admission")
_MOVES = (
    *node_moves(lambda state, rm: state.kubernetes.nodes).values(),
    # A new application's first pod takes the shim three turns.
    Move(
        "schedule", 20, _has_apps, lambda world, state, rm, pick: ops.Schedule(pick((1, 1, 2, 3, 4))), ALWAYS
    ),
    # It would only be another spelling of delete-pod.
    replace(CORE_MOVES["release"], ready=lambda *_: False),
    # Recovery is the shim's own job, and much of its code.
    replace(CORE_MOVES["restart"], weight=4, then=(("schedule",), 0.7)),
    Move("label-node", 3, object_moves.nodes, object_moves.label_node, opens="nodes"),
    Move("taint-node", 2, object_moves.nodes, object_moves.taint_node),
    Move("put-namespace", 1, _always, object_moves.put_namespace, opens="nodes"),
    Move("put-priority-class", 1, _always, object_moves.put_class, opens="nodes"),
    one_of("delete-priority-class", 1, object_moves.own_classes),
    Move("add-claim", 6, object_moves.missing_claims, object_moves.add_claim, one_in(6)),
    one_of("put-config-map", 1, _config_maps, odds=one_in(8), then=(("delete-config-map",), 0.5)),
    one_of("delete-config-map", 1, _config_maps, odds=one_in(8)),
    Move("configure-shim", 2, _always, object_moves.configure_shim, one_in(8), (("restart",), 0.9)),
    Move("resize", 3, pod_moves.users_pods, pod_moves.resize),
    Move("foreign", 4, pod_moves.can_add_foreign, pod_moves.add_foreign, THIRD),
    Move(
        "add-pod", 24, pod_moves.can_add, pod_moves.add, ALWAYS, (("schedule",), 0.5), "apps", _SIDES_OF_PODS
    ),
    Move("assign-pod", 6, pod_moves.unassigned_foreign, pod_moves.assign),
    one_of("finish-pod", 4, pod_moves.running, odds=EITHER),
    one_of("delete-pod", 6, pod_moves.any_pod, odds=USUALLY),
    one_of("fail-pod", 1, pod_moves.running),
    one_of("evict-pod", 1, pod_moves.any_pod),
    one_of("ungate-pod", 8, pod_moves.gated, odds=one_in(6)),
    Move("tick", 4, _has_apps, lambda *_: ops.Tick(), THIRD),
    one_of("hold-events", 4, pod_moves.flowing, odds=THIRD),
    one_of("deliver-event", 6, pod_moves.late, odds=EITHER),
    one_of("resume-events", 6, pod_moves.held, odds=ALWAYS),
    one_of("relist", 4, pod_moves.any_kind, odds=EITHER),
    Move(
        "hold-binds",
        3,
        lambda world, state, rm: not state.kubernetes.flow.binds_held,
        lambda *_: ops.HoldBinds(),
    ),
    Move(
        "resume-binds",
        6,
        lambda world, state, rm: state.kubernetes.flow.binds_held,
        lambda *_: ops.ResumeBinds(),
        ALWAYS,
    ),
    *FAULTS,
    one_of("fail-start", 1, pod_moves.unbound),
    one_of("fail-kubelet", 1, object_moves.nodes, odds=one_in(8)),
    Move(
        "end-faults",
        2,
        lambda world, state, rm: state.kubernetes.flow.hanging,
        lambda *_: ops.EndFaults(),
        EITHER,
    ),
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
