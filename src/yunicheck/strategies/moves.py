"""What may happen next. This is the only definition: every search samples or enumerates it."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from ..rm.view import View
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from . import app_moves, ask_moves, node_moves, pod_moves
from .choice import Pick
from .configs import edited
from .pod_moves import flow
from .universe import Universe


class Move(Struct, frozen=True):
    name: str
    """The kind of operation that it makes."""
    weight: int
    """How often a random search tries it, next to the others."""
    ready: Callable[[Universe, Snapshot, View], object]
    make: Callable[[Universe, Snapshot, View, Pick], ops.Op]
    """Only called when `ready` is true."""


def _always(world: Universe, state: Snapshot, rm: View) -> bool:
    return True


def _any_node(world: Universe, state: Snapshot, rm: View) -> object:
    return node_moves.nodes(state, rm)


def _any_app(world: Universe, state: Snapshot, rm: View) -> object:
    return rm.apps


def _any_key(world: Universe, state: Snapshot, rm: View) -> object:
    return rm.live


def _can_schedule(world: Universe, state: Snapshot, rm: View) -> bool:
    if state.cluster:
        return bool(state.cluster.apps)
    return bool(rm.live) and (
        state.partition.quota_preemption or any(not each.node for each in rm.live.values())
    )


def _schedule(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    # A new application's first pod takes the shim three turns.
    return ops.Schedule(pick((1, 1, 2, 3, 4)) if state.cluster else 1)


def _can_resize(world: Universe, state: Snapshot, rm: View) -> object:
    return pod_moves.users_pods(world, state, rm) if state.cluster else rm.live


def _resize(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return (pod_moves.resize if state.cluster else ask_moves.resize)(world, state, rm, pick)


def _one_of(name: str, weight: int, choices: Callable[[Universe, Snapshot, View], Sequence[str]]) -> Move:
    """For an operation with one field."""
    kind: Callable[..., ops.Op] = ops.OPERATIONS[name]
    return Move(name, weight, choices, lambda world, state, rm, pick: kind(pick(choices(world, state, rm))))


MOVES = (
    Move("add-node", 4, node_moves.can_add, node_moves.add),
    Move("add-app", 8, app_moves.can_add, app_moves.add),
    Move("ask", 28, ask_moves.can_ask, ask_moves.ask),
    Move("schedule", 20, _can_schedule, _schedule),
    Move("advance", 12, _any_app, lambda world, state, rm, pick: ops.Advance(pick(world.durations))),
    # Under a shim it would only be another spelling of delete-pod.
    Move("release", 6, lambda world, state, rm: not state.cluster and rm.live, ask_moves.release),
    Move("confirm", 10, ask_moves.can_confirm, ask_moves.confirm),
    Move("recover", 8, ask_moves.can_recover, ask_moves.recover),
    Move("resize", 3, _can_resize, _resize),
    Move("refuse", 3, ask_moves.can_refuse, ask_moves.refuse),
    Move("foreign", 2, node_moves.can_add_foreign, node_moves.add_foreign),
    Move("resize-node", 2, _any_node, node_moves.resize),
    Move("drain-node", 1, node_moves.can_drain, node_moves.drain),
    Move("undrain-node", 4, node_moves.can_undrain, node_moves.undrain),
    Move(
        "remove-node",
        2,
        _any_node,
        lambda world, state, rm, pick: ops.RemoveNode(pick(list(node_moves.nodes(state, rm)))),
    ),
    Move("remove-app", 2, _any_app, lambda world, state, rm, pick: ops.RemoveApp(pick(list(rm.apps)))),
    Move("release-all", 2, app_moves.can_release_all, app_moves.release_all),
    Move("reload", 3, _always, lambda world, state, rm, pick: ops.Reload(edited(rm.config, world, pick))),
    Move("hold-rm", 3, lambda world, state, rm: not rm.holding, lambda *_: ops.HoldRm()),
    Move("resume-rm", 30, lambda world, state, rm: rm.holding, lambda *_: ops.ResumeRm()),
    Move("answer-rm", 6, lambda world, state, rm: state.waiting, lambda *_: ops.AnswerRm()),
    Move("restart", 1, lambda world, state, rm: rm.live and not rm.holding, lambda *_: ops.Restart()),
    Move("scan", 2, _any_key, lambda *_: ops.Scan()),
    Move("inspect", 1, lambda world, state, rm: rm.apps and not rm.holding, lambda *_: ops.Inspect()),
    Move("add-pod", 24, pod_moves.can_add, pod_moves.add),
    Move("assign-pod", 6, pod_moves.unassigned_foreign, pod_moves.assign),
    _one_of("finish-pod", 4, pod_moves.running),
    _one_of("delete-pod", 6, pod_moves.any_pod),
    Move("tick", 4, _can_schedule, lambda *_: ops.Tick()),
    _one_of("hold-events", 4, pod_moves.flowing),
    _one_of("deliver-event", 6, pod_moves.late),
    _one_of("resume-events", 6, pod_moves.held),
    _one_of("relist", 4, pod_moves.any_kind),
    Move("hold-binds", 3, lambda world, state, rm: not flow(state).binds_held, lambda *_: ops.HoldBinds()),
    Move("resume-binds", 6, lambda world, state, rm: flow(state).binds_held, lambda *_: ops.ResumeBinds()),
    _one_of("fail-bind", 2, pod_moves.unbound),
)

BY_NAME = {move.name: move for move in MOVES}


def possible(world: Universe, state: Snapshot, rm: View) -> list[Move]:
    return [move for move in MOVES if move.name in world.operations and move.ready(world, state, rm)]


NEEDS_CONTEXT = (ops.Foreign, ops.Release)
"""The operations that `still_possible` may refuse."""


def still_possible(op: ops.Op, world: Universe, rm: View) -> bool:
    """Whether an operation that was made in another state could be made in this one, or is at least harmless."""
    live = rm.live.get(op.key) if isinstance(op, NEEDS_CONTEXT) else None
    if live is None:
        return True
    if isinstance(op, ops.Release):
        return not (world.profile == "shim" and live.owed) if op.reason == "stopped" else bool(live.node)
    # A pod does not move.
    return False
