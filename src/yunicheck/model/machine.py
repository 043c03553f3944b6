"""The model as a pure function: a first state, and the next state after an operation."""

from msgspec.structs import astuple

from ..scenario import operations as ops
from ..scenario.errors import CannotRun
from ..scenario.scenario import Setup
from ..scenario.snapshot import Message
from . import clock, cycle, handlers, proxy, shim
from .configuration import configure
from .state import Configured, Draft, State

_REQUESTS = {*handlers.HANDLERS, ops.Release}
_OTHERS = {ops.Schedule, ops.Advance, ops.Refuse, ops.HoldRm, ops.AnswerRm, ops.ResumeRm, ops.Restart}
# The RM turns these into others, or keeps them to itself.
_OF_THE_RM = {ops.Confirm, ops.Resize, ops.Expect, ops.Require}
OPERATIONS = frozenset(
    name for name, kind in ops.OPERATIONS.items() if kind in _REQUESTS | _OTHERS | _OF_THE_RM
)


def start(setup: Setup, defects: frozenset[str] = frozenset()) -> State:
    """Raises ConfigRejected."""
    return _empty(configure(setup.config), defects, setup.channel_capacity, 0).frozen()


def step(state: State, op: ops.Op) -> tuple[State, tuple[Message, ...]]:
    """Runs until nothing more can happen without the RM or the clock. Also gives what the RM heard."""
    core = Draft(*astuple(state))
    if type(op) in _REQUESTS:
        for request in shim.requests_for(core, op):
            handlers.submit(core, request)
    elif isinstance(op, ops.Schedule):
        cycle.run(core, op.outcome)
    elif isinstance(op, ops.Advance):
        clock.advance(core, round(op.seconds * 1000))
    elif isinstance(op, ops.Refuse):
        shim.refuse(core, op)
    elif isinstance(op, ops.HoldRm):
        core.held = True
    elif isinstance(op, (ops.AnswerRm, ops.ResumeRm)):
        proxy.answer(core, resuming=isinstance(op, ops.ResumeRm))
        # Whatever waited for the RM, or for a lock, goes on.
        clock.advance(core, 0)
        handlers.serve(core)
    elif isinstance(op, ops.Restart):
        core = _empty(state.configured, state.defects, state.channel_capacity, state.now_ms)
        core.owners, core.refused = state.owners, state.refused
    else:
        raise CannotRun(f"the model has no operation {ops.name_of(op)!r}")
    return core.frozen(), tuple(core.delivered)


def outcomes(state: State) -> list[ops.Schedule]:
    """A `schedule` for each result of the next cycle. The plain one stands for a cycle that does nothing."""
    return [ops.Schedule(outcome=outcome) for outcome in cycle.outcomes(state)] or [ops.Schedule()]


def _empty(configured: Configured, defects: frozenset[str], capacity: int | None, now_ms: int) -> Draft:
    core = Draft(configured, defects, capacity, now_ms, now_ms, caches=shim.EMPTY_CACHES)
    handlers.reconfigure(core, configured)
    return core
