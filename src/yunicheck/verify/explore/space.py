"""The model within bounds, as a space to search."""

from msgspec.structs import replace

from ...model import machine
from ...scenario.operations import Ask, Op
from ...strategies.moves import moves_in
from ..world import World, first_world, next_world
from .bounds import Bounds
from .enumeration import every_operation
from .fingerprint import Fingerprinter


class ModelSpace:
    def __init__(self, bounds: Bounds, defects: frozenset[str], *, symmetry: bool) -> None:
        self._universe, self._capacity = bounds.universe, bounds.queue_capacity
        self._start = first_world(bounds.setup, defects)
        self._moves = moves_in(self._universe)
        self._quiet_moves = [move for move in self._moves if move.actor not in ("handler", "process")]
        self._fingerprint = Fingerprinter(self._universe, self._oldest_ms(), symmetry=symmetry)

    def _oldest_ms(self) -> int:
        """An ask's age decides when it may preempt, and its place among asks of several priorities."""
        queues = [self._start.snapshot.settings[path] for path in self._universe.queues]
        delays = [queue.preemption_delay_ms for queue in queues if queue.guaranteed]
        return max(delays, default=int(len(set(self._universe.priorities)) > 1))

    def initial(self) -> World:
        return self._start

    def actions(self, state: World) -> list[Op]:
        universe, model, snapshot, rm = self._universe, state.model, state.snapshot, state.rm
        # The reply that the RM holds has left its queue, and a request mostly causes two replies.
        queued = max(len(model.requests) + len(model.node_requests), len(model.replies) - 2)
        found: list[Op] = []
        for move in self._moves if queued <= self._capacity else self._quiet_moves:
            if not move.ready(universe, snapshot, rm):
                continue
            if move.name == "schedule":
                found += machine.outcomes(model)
            else:
                found += every_operation(move, universe, snapshot, rm)
        return found + self._under_other_keys(found, state)

    def _under_other_keys(self, found: list[Op], state: World) -> list[Op]:
        """The generators take the first unused key. Symmetry is sound only if no name is preferred."""
        more: list[Op] = []
        for op in found:
            if isinstance(op, Ask) and op.key not in state.rm.live:
                app = state.snapshot.apps.get(op.app)
                for key in (f"{op.app}-{suffix}" for suffix in self._universe.keys):
                    unused = key != op.key and key not in state.rm.live and not (app and key in app.requests)
                    if unused and (other := replace(op, key=key)) not in found:
                        more.append(other)
        return more

    def apply(self, state: World, action: Op) -> World:
        return next_world(state, action)

    def fingerprint(self, state: World) -> int:
        return self._fingerprint(state)
