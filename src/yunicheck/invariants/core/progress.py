from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.resources import fits
from ...scenario.snapshot import Allocation, App, Snapshot, queue_paths
from ..mismatch import Mismatch, Subject
from ..registry import Transition, each_step
from .headroom import fits_queues, fits_user, is_open, may_be_scheduled, placeholders_for


def cycle_was_idle(step: Transition) -> bool:
    """A cycle places one ask at most, and a reservation uses a cycle. Only one that did neither is judged."""
    before, after = step.before, step.after
    # A reservation that is cancelled and made again shows, if at all, only in the partition's count.
    same = before.partition == after.partition and (
        before.nodes is after.nodes or before.nodes == after.nodes
    )
    return same and not (step.messages or before.waiting)


def is_reachable(app: App, state: Snapshot) -> bool:
    """Whether the application is still in a leaf beneath parents. A reload can change a queue's type."""
    leaf, *parents = [state.settings[path].leaf for path in queue_paths(app.queue)]
    return leaf and not any(parents)


@each_step("progress", on=(ops.Schedule,), any_step=True)
def an_ask_that_fits_is_placed(step: Transition) -> Iterator[Mismatch]:
    """If a pending ask fits a node and all its headrooms, or its placeholder, a cycle does something."""
    state = step.after
    if not cycle_was_idle(step):
        return
    for app in state.apps.values():
        if not app.pending or app.queue not in state.settings:
            continue
        for ask in app.requests.values():
            if not ask.allocated and (room := _room_for(ask, app, step)):
                kind, place = room
                text = f"{ask.key} of {app.name} fits {place}, yet the cycle did nothing."
                subject = Subject("ask", ask.key, app=app.name)
                yield Mismatch(subject, f"ask that fits {kind}", "not placed", text)


def _room_for(ask: Allocation, app: App, step: Transition) -> tuple[str, str] | None:
    state = step.after
    placeholders = placeholders_for(ask, app)
    for each in placeholders:
        usable = each.allocated and not (each.released or each.preempted) and fits(ask.size, each.size)
        if usable and (ask.key, each.node) not in step.rm.refused:
            return "its placeholder", f"the placeholder {each.key}"
    if placeholders:
        return None
    for node in state.nodes.values():
        if fits(ask.size, node.available) and is_open(node, ask, step.rm):
            allowed = fits_queues(ask.size, app, state) and fits_user(ask.size, app, state, step.rm.tree)
            return (
                ("a node", f"{node.name} and all its limits")
                if allowed and may_be_scheduled(app, state, step.rm.tree)
                else None
            )
    return None
