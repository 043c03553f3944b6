"""What the scan reports, which the shim turns into the pod condition that an autoscaler acts on.

By YUNIKORN-278 and YUNIKORN-1658, that is all that waits only for nodes, and never more than its quotas allow.
"""

from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.resources import Resources, total, within
from ...scenario.snapshot import Allocation, App, Snapshot, queue_paths
from ..mismatch import Mismatch, Subject
from ..registry import Transition, each_step
from .headroom import fits_user, is_reachable, may_be_scheduled, placeholders_for, waiting_asks
from .progress import cycle_was_idle


def _fits_quotas(
    size: Resources, app: App, state: Snapshot, step: Transition, *, as_bound: bool = False
) -> bool:
    # More nodes would raise root's maximum.
    return fits_user(size, app, state, step.rm.tree, as_bound=as_bound) and all(
        within(size, state.settings[path].max, state.queues[path].allocated)
        for path in queue_paths(app.queue)[:-1]
    )


def _is_for_a_new_node(ask: Allocation, app: App) -> bool:
    return not ask.required_node and not placeholders_for(ask, app)


@each_step("autoscaling", on=(ops.Scan,), needs="policies", contained=True, any_step=True)
def the_scan_tells_what_waits_for_nodes(step: Transition) -> Iterator[Mismatch]:
    """After a scan, an ask that a cycle has tried stands reported if its quotas have room for all that waits,
    and does not if they have none for itself. None is reported that a new node would not help.
    """
    state, announced = step.after, step.rm.announced
    if step.before.waiting:
        return
    waiting = list(waiting_asks(state))
    everything, news = total(ask.size for _, ask in waiting), announced - step.rm_before.announced
    for key in sorted(
        news - {ask.key for app, ask in waiting if not ask.required_node and not _has_a_place(ask, app)}
    ):
        text = f"{key} was reported for autoscaling, but a new node would not help it."
        yield Mismatch(Subject("ask", key), "ask", "reported in vain", text, "reported", False)
    for app, ask in waiting:
        subject = Subject("ask", ask.key, app=app.name)
        if ask.key in step.rm_before.announced & announced and not _fits_quotas(
            ask.size, app, state, step, as_bound=True
        ):
            text = f"{ask.key} stands reported for autoscaling, but its quotas no longer have room for it."
            yield Mismatch(subject, "ask without headroom", "not withdrawn", text, "reported", False)
        elif (
            ask.key not in announced
            and ask.tried
            and _is_for_a_new_node(ask, app)
            and is_reachable(app, state)
            and _fits_quotas(everything, app, state, step)
        ):
            text = f"{ask.key} waits only for a node, but is not reported for autoscaling."
            yield Mismatch(subject, "ask that waits for a node", "not reported", text, "reported", True)


def _has_a_place(ask: Allocation, app: App) -> bool:
    return any(not (each.released or each.preempted) for each in placeholders_for(ask, app))


@each_step("autoscaling", on=(ops.Schedule,), needs="policies", contained=True, any_step=True)
def an_idle_cycle_has_tried_all(step: Transition) -> Iterator[Mismatch]:
    """A cycle that does nothing has tried each ask that may be scheduled, so that the scan will consider it.

    The maintainers skip a partition that has no resources.
    """
    state, tree = step.after, step.rm.tree
    for app, ask in waiting_asks(state) if state.partition.capacity and cycle_was_idle(step) else ():
        if (
            not ask.tried
            and _is_for_a_new_node(ask, app)
            and is_reachable(app, state)
            and may_be_scheduled(app, state, tree)
            and _fits_quotas(ask.size, app, state, step)
        ):
            text = f"The cycle did nothing, and did not try {ask.key}, so no scan will report it."
            yield Mismatch(Subject("ask", ask.key, app=app.name), "ask", "never tried", text, "tried", True)
