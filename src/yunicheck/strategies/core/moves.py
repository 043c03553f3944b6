"""What an RM may do next."""

from functools import partial

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.outside import HEALTH_INTERVAL
from ...scenario.snapshot import Snapshot
from ..choice import ALWAYS, EITHER, THIRD, USUALLY, Pick, one_in
from ..configs import edited
from ..move import Move, always, bare, one_of
from ..novelties import sent_with
from ..universe import Universe
from . import app_moves, ask_moves, node_moves

_CYCLE = ("schedule",)

_SETTINGS = (
    *({"event.ringBufferCapacity": size} for size in ("7", "20", "50", "100", "300")),
    {"event.RESTResponseSize": "5"},
    {"event.requestCapacity": "8"},
    {"event.maxStreamsPerHost": "2"},
    {"event.maxStreams": "3"},
    {"event.trackingEnabled": "false"},
    *({HEALTH_INTERVAL: interval} for interval in ("10s", "20s", "1m")),
)


def _reload(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    settings = pick(_SETTINGS) if "outside" in world.traits and pick(EITHER) else {}
    return sent_with(ops.Reload(edited(rm.config, world, pick), settings), world.novelties, pick)


_MOVES = (
    Move("add-node", 4, node_moves.can_add, node_moves.add, ALWAYS, opens="nodes"),
    Move("add-app", 8, app_moves.can_add, app_moves.add, ALWAYS, opens="apps"),
    Move("ask", 28, ask_moves.can_ask, ask_moves.ask, ALWAYS, (_CYCLE, 0.5)),
    Move("schedule", 20, ask_moves.can_schedule, ask_moves.schedule, ALWAYS, traits=("map-orders",)),
    one_of("advance", 12, lambda world, state, rm: world.durations if rm.apps else (), ALWAYS, (_CYCLE, 0.6)),
    Move("release", 6, lambda world, state, rm: rm.live, ask_moves.release, USUALLY),
    one_of("confirm", 10, ask_moves.can_confirm, USUALLY, (_CYCLE, 0.5)),
    Move("recover", 8, ask_moves.can_recover, ask_moves.recover, EITHER),
    one_of("resize", 3, lambda world, state, rm: rm.live, size=lambda world: world.sizes),
    Move("refuse", 3, ask_moves.can_refuse, ask_moves.refuse, EITHER, (_CYCLE, 0.6), traits=("blockers",)),
    Move("foreign", 2, ask_moves.can_add_foreign, ask_moves.add_foreign),
    one_of("resize-node", 2, node_moves.nodes, capacity=lambda world: world.capacities),
    one_of("drain-node", 1, partial(node_moves.nodes, schedulable=True)),
    one_of("undrain-node", 4, partial(node_moves.nodes, schedulable=False)),
    one_of("remove-node", 2, node_moves.nodes),
    one_of("remove-app", 2, app_moves.can_remove),
    one_of("release-all", 2, app_moves.can_release_all),
    Move("reload", 3, always, _reload, THIRD, (("add-app", "advance", "schedule"), 0.7)),
    bare("hold-rm", 3, lambda world, state, rm: not rm.holding, THIRD),
    bare("resume-rm", 30, lambda world, state, rm: rm.holding, ALWAYS),
    bare("fail-rm", 2, lambda world, state, rm: rm.apps, one_in(8)),
    bare("answer-rm", 6, lambda world, state, rm: state.waiting),
    bare("restart", 1, lambda world, state, rm: rm.live and not rm.holding, one_in(8)),
    bare(
        "scan", 4, lambda world, state, rm: rm.live, THIRD, (("release", "recover", "schedule", "scan"), 0.5)
    ),
    bare("inspect", 1, lambda world, state, rm: rm.apps and not rm.holding, one_in(16)),
)
CORE_MOVES = {move.name: move for move in _MOVES}

# What tears down or changes what another goroutine is working on is the likeliest rival.
RIVALS = {
    "schedule": 8,
    "release": 6,
    "confirm": 6,
    "remove-node": 4,
    "remove-app": 4,
    "ask": 3,
    "resize": 3,
    "reload": 3,
    "recover": 2,
    "release-all": 2,
    "resize-node": 2,
    "add-app": 2,
    "add-node": 1,
    "drain-node": 1,
    "foreign": 1,
    "scan": 1,
    "inspect": 1,
}
TEARING_DOWN = (
    "remove-node",
    "remove-app",
    "release-all",
    "release",
    "resize-node",
    "resize",
    "advance",
    "delete-pod",
)
