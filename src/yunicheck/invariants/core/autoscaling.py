"""The scan for outstanding requests. The shim marks the pods that it reports as Unschedulable, for an autoscaler.

It must report every ask that lacks only a node, and no more than the quotas allow (YUNIKORN-278, YUNIKORN-1658).
"""

from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.resources import total
from ...scenario.snapshot import Allocation, App
from ..mismatch import Mismatch, Subject
from ..registry import Transition, each_cycle, each_step
from .headroom import (
    has_headroom,
    is_considered,
    is_reachable,
    placeholders_for,
    waiting_asks,
)
from .preemptions import is_staying
from .progress import cycle_was_idle


def _is_for_a_new_node(ask: Allocation, app: App) -> bool:
    return not ask.required_node and not placeholders_for(ask, app)


@each_step("autoscaling", on=(ops.Scan,), needs="policies", contained=True, any_step=True)
def the_scan_reports_asks_that_need_nodes(step: Transition) -> Iterator[Mismatch]:
    """The scan reports for autoscaling each ask that a cycle has tried, if its quotas have room for all pending
    asks. It withdraws an ask that its quotas have no room for, and reports none that a new node would not help.
    """
    state, announced, tree = step.after, step.rm.announced, step.rm.tree
    if step.before.waiting:
        return
    waiting = list(waiting_asks(state))
    everything, news = total(ask.size for _, ask in waiting), announced - step.rm_before.announced
    helped = {
        ask.key
        for app, ask in waiting
        if not ask.required_node and not any(map(is_staying, placeholders_for(ask, app)))
    }
    for key in sorted(news - helped):
        text = f"{key} was reported for autoscaling, but a new node would not help it."
        yield Mismatch(Subject("ask", key), "ask", "reported in vain", text, "reported", False)
    for app, ask in waiting:
        subject = Subject("ask", ask.key, app=app.name)
        if ask.key in step.rm_before.announced & announced and not has_headroom(
            ask.size, app, state, tree, as_bound=True, skip_root=True
        ):
            text = f"{ask.key} is still reported for autoscaling, but its quotas no longer have room for it."
            yield Mismatch(subject, "ask without headroom", "not withdrawn", text, "reported", False)
        elif (
            ask.key not in announced
            and ask.tried
            and _is_for_a_new_node(ask, app)
            and is_reachable(app, state)
            and has_headroom(everything, app, state, tree, skip_root=True)
        ):
            text = f"{ask.key} waits only for a node, but is not reported for autoscaling."
            yield Mismatch(subject, "ask that waits for a node", "not reported", text, "reported", True)


@each_step("autoscaling", on=(ops.Scan,), needs="policies", contained=True, any_step=True)
def no_ask_is_reported_twice(step: Transition) -> Iterator[Mismatch]:
    """The scan does not report an ask again, unless it has withdrawn it (YUNIKORN-2212)."""
    first = {each.key: each.kind for each in reversed(step.messages)}
    for key in sorted(step.rm_before.announced - step.rm_before.announced_unsure):
        if first.get(key) == "outstanding" and not step.before.waiting:
            text = f"{key} was reported for autoscaling again."
            yield Mismatch(Subject("ask", key), "ask", "reported twice", text)


@each_cycle("autoscaling")
def an_idle_cycle_has_tried_all(step: Transition) -> Iterator[Mismatch]:
    """A cycle that does nothing has tried each ask that may be scheduled, so that the scan will consider it.

    The core skips a partition that has no resources, by design.
    """
    state, tree = step.after, step.rm.tree
    for app, ask in waiting_asks(state) if state.partition.capacity and cycle_was_idle(step) else ():
        if (
            not ask.tried
            and _is_for_a_new_node(ask, app)
            and is_considered(app, state, tree)
            and has_headroom(ask.size, app, state, tree, skip_root=True)
        ):
            text = f"The cycle did nothing, and did not try {ask.key}, so no scan will report it."
            yield Mismatch(Subject("ask", ask.key, app=app.name), "ask", "never tried", text, "tried", True)
