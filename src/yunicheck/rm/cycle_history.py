"""What someone who watched the scheduler would remember, and no snapshot tells. Delays are judged by it."""

from msgspec import Struct
from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot, Step

_PASSIVE = (ops.Schedule, ops.Advance, ops.Scan, ops.Inspect)

Standing = tuple[object, ...]
"""Who runs where and who waits, without keys or times."""


class Stillness(Struct, frozen=True, gc=False):
    """Nothing but time and cycles has passed, and the RM has heard nothing."""

    since_ms: int
    reserved: frozenset[tuple[str, str]]
    """The reservations seen meanwhile. One that is made again is no change."""
    cycles: int = 1
    """Since the clock last moved."""


class CycleHistory(Struct, frozen=True, gc=False):
    untrimmed: dict[str, int | None] = {}
    """For each queue with a quota preemption delay, since when it has been over its maximum without a break.
    None once it has had its try, of which the design gives it one."""
    over_since: dict[str, int] = {}
    """For the same, since when no cycle or reload has found it within its maximum."""
    reserved_since: dict[tuple[str, str], int] = {}
    """By key and node, as of the last cycle."""
    preempted_in: tuple[Standing, ...] = ()
    """Since the RM last did anything but confirm a preemption or ask. No set: `prove` cannot hash its amounts."""
    still: Stillness | None = None
    """Once an ask has something to wait behind."""


def remembered(
    cycles: CycleHistory, op: ops.Op, before: Snapshot, step: Step, *, reloaded: bool
) -> CycleHistory:
    """The same object if nothing changed."""
    after, cycled = step.snapshot, type(op) is ops.Schedule
    preempted = bool(step.messages) and any(each.reason == "preempted" for each in step.messages)
    if cycled or reloaded or after.queues is not before.queues:
        over = [path for path, each in after.settings.items() if each.quota_delay_ms and is_over(path, after)]
        if over or cycles.over_since:
            cycles = _with_overruns(cycles, over, after, looked=(cycled or reloaded) and not after.waiting)
        if cycles.untrimmed and (cycled or preempted or after.waiting):
            cycles = replace(cycles, untrimmed=_still_owed(cycles, after, spent=preempted or after.waiting))
    if cycled and (cycles.reserved_since or after.partition.reservations):
        cycles = replace(cycles, reserved_since=_reservations(cycles, before, after))
    if (cycled or cycles.still) and (still := _stillness(cycles, op, step)) != cycles.still:
        cycles = replace(cycles, still=still)
    if cycles.preempted_in and not _is_steady(op, before):
        return replace(cycles, preempted_in=())
    if preempted and cycled:
        return replace(cycles, preempted_in=(*cycles.preempted_in, standing(before)))
    return cycles


def _stillness(cycles: CycleHistory, op: ops.Op, step: Step) -> Stillness | None:
    state, still = step.snapshot, cycles.still
    if step.messages or state.waiting or not isinstance(op, _PASSIVE):
        return None
    if type(op) is not ops.Schedule:
        return replace(still, cycles=0) if still and type(op) is ops.Advance else still
    reserved = frozenset(cycles.reserved_since)
    if still and reserved <= still.reserved:
        return replace(still, cycles=still.cycles + 1)
    is_excused = reserved or any(
        app.backoff_until_ms or any(ask.checked_ms is not None for ask in app.requests.values())
        for app in state.apps.values()
        if app.pending
    )
    return Stillness(state.now_ms, reserved | (still.reserved if still else reserved)) if is_excused else None


def is_over(path: str, state: Snapshot) -> bool:
    queue, settings = state.queues.get(path), state.settings.get(path)
    return bool(
        queue and settings and any(queue.allocated.get(kind, 0) > most for kind, most in settings.max.items())
    )


def _with_overruns(cycles: CycleHistory, over: list[str], state: Snapshot, *, looked: bool) -> CycleHistory:
    since = {path: cycles.over_since.get(path, state.now_ms) for path in over}
    untrimmed = {path: cycles.untrimmed.get(path, state.now_ms) for path in over}
    return replace(cycles, over_since=since if looked else cycles.over_since | since, untrimmed=untrimmed)


def _still_owed(cycles: CycleHistory, state: Snapshot, *, spent: bool) -> dict[str, int | None]:
    return {
        path: None if spent or at is None or state.now_ms >= at + state.settings[path].quota_delay_ms else at
        for path, at in cycles.untrimmed.items()
    }


def _reservations(cycles: CycleHistory, before: Snapshot, after: Snapshot) -> dict[tuple[str, str], int]:
    return {
        (key, name): cycles.reserved_since.get((key, name), after.now_ms)
        if name in before.nodes and key in before.nodes[name].reservations
        else after.now_ms
        for name, node in after.nodes.items()
        for key in node.reservations
    }


def _is_steady(op: ops.Op, before: Snapshot) -> bool:
    if isinstance(op, ops.Release):
        return op.reason == "preempted"
    if type(op) is ops.Ask:
        return op.app in before.apps and op.key not in before.apps[op.app].requests
    return isinstance(op, _PASSIVE)


def standing(state: Snapshot) -> Standing:
    return tuple(
        sorted(
            (app.name, each.node, each.preempted, each.triggered, each.priority, *sorted(each.size.items()))
            for app in state.apps.values()
            for each in app.requests.values()
        )
    )
