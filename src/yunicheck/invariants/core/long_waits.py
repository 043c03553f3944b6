"""A reservation, a back-off or a failed attempt to preempt may delay an ask for some cycles, but not for an hour."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...scenario.snapshot import Allocation, App, Snapshot
from ..mismatch import Mismatch, Subject
from ..registry import Transition, each_cycle
from .headroom import is_reachable, nodes_with_room, placeholders_for, waiting_asks
from .preemption_due import legal_victims, would_fit

_HOUR_MS = 3_600_000
CYCLES = 3
"""Allowed after the hour. The first may end a reservation, and the second may use up the attempts to preempt."""


def has_stood_still(step: Transition) -> bool:
    state, still, defaults = step.after, step.rm.cycles.still, step.rm.defaults
    if not still or state.now_ms <= still.since_ms + max(_HOUR_MS, defaults.reservation_timeout_ms):
        return False
    return still.cycles >= CYCLES + len([*waiting_asks(state)]) // max(
        defaults.preemption_attempts_per_queue, 1
    )


def _long_waiting(step: Transition) -> Iterator[tuple[App, Allocation, Snapshot]]:
    """Each ask that has waited for an hour, with the state as it would be without reservations and back-off."""
    state = step.after
    # A release that the RM has not confirmed is the RM's delay.
    if has_stood_still(step) and not any(live.owed for live in step.rm.live.values()):
        free = replace(
            state, nodes={name: replace(node, reservations={}) for name, node in state.nodes.items()}
        )
        for app, ask in waiting_asks(state):
            if is_reachable(app, state) and not placeholders_for(ask, app):
                yield replace(app, backoff_until_ms=0), ask, free


def _obstacle(ask: Allocation, app: App, node: str, state: Snapshot) -> str:
    if state.nodes[node].reservations.keys() - {ask.key}:
        return "a reservation"
    if state.apps[app.name].backoff_until_ms > state.now_ms:
        return "back-off"
    return "its one preemption" if ask.triggered else ""


def _because(obstacle: str) -> str:
    return "since it last preempted" if obstacle == "its one preemption" else f"behind {obstacle}"


@each_cycle("progress")
def free_room_is_used_within_an_hour(step: Transition) -> Iterator[Mismatch]:
    """In a cluster where nothing changes, no ask waits for an hour while room that it may use stands free."""
    for app, ask, free in _long_waiting(step):
        for node in nodes_with_room(ask, app, free, step.rm)[:1]:
            # Without an obstacle, `an_ask_that_fits_is_placed` has already reported it.
            if behind := _obstacle(ask, app, node.name, step.after):
                text = f"{ask.key} fits {node.name} and all its limits, yet has waited an hour {_because(behind)}."
                subject = Subject("ask", ask.key, app=app.name)
                yield Mismatch(subject, f"ask behind {behind}", "waits for an hour", text, "state", "placed")


@each_cycle("preemption-due", needs="preemption-policy", warning=True)
def victims_are_taken_within_an_hour(step: Transition) -> Iterator[Mismatch]:
    """In a cluster where nothing changes, no ask waits for an hour while legal victims exist."""
    for app, ask, free in _long_waiting(step) if step.after.partition.preemption else ():
        if found := legal_victims(ask, app, free, step.rm):
            is_tried = ask.checked_ms == step.after.now_ms
            # If this cycle tried and failed, `eligible_ask_gets_victims` reports it.
            if behind := _obstacle(ask, app, found[0].name, step.after) or "other asks" * (not is_tried):
                text = f"{would_fit(ask, app, *found)}, yet it has waited for an hour {_because(behind)}."
                subject = Subject("ask", ask.key, app=app.name)
                yield Mismatch(subject, f"preemptor behind {behind}", "waits for an hour", text)
