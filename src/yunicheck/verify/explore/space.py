"""The states of the model within one scope's bounds."""

from msgspec.structs import replace

from ...model import machine
from ...scenario.operations import Ask, Op
from ...strategies.moves import moves_in
from ..world import World, first_world, next_world
from .bfs import Search
from .bounds import Bounds
from .enumeration import every_step
from .fingerprint import Fingerprinter


class ScopeSearch(Search[World, Op]):
    def __init__(self, bounds: Bounds, defects: frozenset[str], *, symmetry: bool = False) -> None:
        self.bounds = bounds
        self._universe = universe = bounds.universe
        self._moves = moves_in(universe)
        self._quiet_moves = [move for move in self._moves if move.actor not in ("handler", "process")]
        start = first_world(bounds.setup, defects)
        # An ask's age decides when it may preempt, and its place among asks of several priorities.
        queues = [start.snapshot.settings[path] for path in universe.queues]
        delays = [queue.preemption_delay_ms for queue in queues if queue.guaranteed]
        oldest_ms = max(delays, default=int(len(set(universe.priorities)) > 1))
        super().__init__(start, self._steps, next_world, Fingerprinter(universe, oldest_ms, symmetry))

    def _steps(self, state: World) -> list[Op]:
        model = state.model
        # The reply that the RM holds has left its queue, and a request mostly causes two replies.
        queued = max(len(model.requests) + len(model.node_requests), len(model.replies) - 2)
        moves = self._moves if queued <= self.bounds.queue_capacity else self._quiet_moves
        found = every_step(moves, self._universe, state.snapshot, state.rm, lambda: machine.outcomes(model))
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
