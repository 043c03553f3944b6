"""What may happen next in Kubernetes. What it shares with an RM is made from Kubernetes' state."""

from msgspec.structs import replace

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.snapshot import Snapshot
from ..choice import ALWAYS, EITHER, THIRD, USUALLY
from ..core.moves import CORE_MOVES
from ..core.node_moves import node_moves
from ..move import Move, one_of
from ..universe import Universe
from . import pod_moves


def _has_apps(world: Universe, state: Snapshot, rm: View) -> object:
    return state.kubernetes.apps


_MOVES = (
    *node_moves(lambda state, rm: state.kubernetes.nodes).values(),
    # A new application's first pod takes the shim three turns.
    Move(
        "schedule", 20, _has_apps, lambda world, state, rm, pick: ops.Schedule(pick((1, 1, 2, 3, 4))), ALWAYS
    ),
    # It would only be another spelling of delete-pod.
    replace(CORE_MOVES["release"], ready=lambda *_: False),
    Move("resize", 3, pod_moves.users_pods, pod_moves.resize),
    Move("foreign", 2, pod_moves.can_add_foreign, pod_moves.add_foreign),
    Move(
        "add-pod", 24, pod_moves.can_add, pod_moves.add, ALWAYS, (("schedule",), 0.5), "apps", ("containers",)
    ),
    Move("assign-pod", 6, pod_moves.unassigned_foreign, pod_moves.assign),
    one_of("finish-pod", 4, pod_moves.running, odds=EITHER),
    one_of("delete-pod", 6, pod_moves.any_pod, odds=USUALLY),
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
    one_of("fail-bind", 2, pod_moves.unbound),
)
SHIM_MOVES = CORE_MOVES | {move.name: move for move in _MOVES}
