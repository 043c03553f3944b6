"""The model as a pure function: a first state, and the next state after an operation."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import astuple

from ..scenario import operations as ops
from ..scenario.errors import CannotRun
from ..scenario.scenario import Setup
from ..scenario.snapshot import Message
from . import clock, cycle, handlers, proxy, shim
from .configuration import configure
from .state import Configured, Draft, State


def start(setup: Setup, defects: frozenset[str] = frozenset()) -> State:
    """Raises ConfigRejected."""
    return _empty(configure(setup.config), defects, setup.channel_capacity, 0).frozen()


def step(state: State, op: ops.Op) -> tuple[State, tuple[Message, ...]]:
    """Runs until nothing more can happen without the RM or the clock. Also gives what the RM heard."""
    core = Draft(*astuple(state))
    kind = type(op)
    if kind in handlers.HANDLERS or kind is ops.Release:
        for request in shim.requests_for(core, op):
            handlers.submit(core, request)
    elif kind in _ACTIONS:
        _ACTIONS[kind](core, op)
    elif kind is ops.Restart:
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


def _hold(core: Draft, _: ops.HoldRm) -> None:
    core.held = True


def _answer(core: Draft, _: ops.AnswerRm) -> None:
    proxy.answer(core)
    _catch_up(core)


def _resume(core: Draft, _: ops.ResumeRm) -> None:
    while core.replies:
        proxy.answer(core)
    core.held = False
    _catch_up(core)


def _catch_up(core: Draft) -> None:
    """Whatever waited for the RM, or for a lock, goes on."""
    clock.advance(core, 0)
    handlers.serve(core)


_ACTIONS: dict[type, Callable[[Draft, Any], None]] = {
    ops.Schedule: lambda core, op: cycle.run(core, op.outcome),
    ops.Advance: lambda core, op: clock.advance(core, round(op.seconds * 1000)),
    ops.Refuse: shim.refuse,
    ops.HoldRm: _hold,
    ops.AnswerRm: _answer,
    ops.ResumeRm: _resume,
}


_KINDS = {*handlers.HANDLERS, *_ACTIONS, ops.Release, ops.Restart}
# The RM turns these into others, or keeps them to itself.
_KINDS |= {ops.Confirm, ops.Resize, ops.Expect, ops.Require}
OPERATIONS = frozenset(name for name, kind in ops.OPERATIONS.items() if kind in _KINDS)
