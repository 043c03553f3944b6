"""What may happen next. This is the only definition: every search samples or enumerates it."""

from ..rm.view import View
from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from .core import crowding
from .core import moves as core
from .move import Move
from .shim import crowding as pod_crowding
from .shim import moves as shim
from .universe import Universe

MOVES: dict[ops.Front, dict[str, Move]] = {"core": core.CORE_MOVES, "shim": shim.SHIM_MOVES}
RIVALS = {"core": core.RIVALS, "shim": shim.RIVALS}
CROWDS = {"core": crowding.crowd, "shim": pod_crowding.crowd}


def moves_in(world: Universe) -> list[Move]:
    return [move for name, move in MOVES[world.front].items() if name in world.operations]


def possible(world: Universe, state: Snapshot, rm: View) -> list[Move]:
    return [move for move in moves_in(world) if move.ready(world, state, rm)]


NEEDS_CONTEXT = (ops.Foreign, ops.Release, ops.AddPod)
"""The operations that `still_possible` may refuse."""


def still_possible(op: ops.Op, world: Universe, rm: View) -> bool:
    """Whether an operation that was made in another state could be made in this one, or is at least harmless."""
    if isinstance(op, ops.AddPod):
        # Its key is its UID, and serves once.
        return not (rm.history and op.key in rm.history.manifests)
    live = rm.live.get(op.key) if isinstance(op, NEEDS_CONTEXT) else None
    if live is None:
        return True
    if isinstance(op, ops.Release):
        return not (world.profile == "shim" and live.owed) if op.reason == "stopped" else bool(live.node)
    # A pod does not move.
    return False
