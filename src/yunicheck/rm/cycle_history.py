"""What someone who watched the scheduler would remember, and no snapshot tells. Delays are judged by it."""

from msgspec import Struct
from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot, Step

Standing = tuple[object, ...]
"""Who runs where and who waits, without keys or times."""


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
    if cycles.preempted_in and not _is_steady(op, before):
        return replace(cycles, preempted_in=())
    return (
        replace(cycles, preempted_in=(*cycles.preempted_in, standing(before)))
        if preempted and cycled
        else cycles
    )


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
    return isinstance(op, ops.Schedule | ops.Advance | ops.Scan | ops.Inspect)


def standing(state: Snapshot) -> Standing:
    return tuple(
        sorted(
            (app.name, each.node, each.preempted, each.triggered, each.priority, *sorted(each.size.items()))
            for app in state.apps.values()
            for each in app.requests.values()
        )
    )
