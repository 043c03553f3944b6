"""Preemption that should have happened. YuniKorn's search is greedy and its policy is debated: all warnings."""

from collections.abc import Iterator
from itertools import combinations

from ...scenario import operations as ops
from ...scenario.resources import add, fits, subtract, total, within
from ...scenario.snapshot import Allocation, App, Node, Snapshot, queue_paths
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_step
from .headroom import fits_user, is_open, may_be_scheduled, placeholders_for
from .preemption_useful import Owned, fence_of, has_plain_priorities
from .progress import cycle_was_idle, is_reachable

_RETRY_GAP_MS = 15_000
# Brute force is for small states.
_MOST_CANDIDATES = 8
_MOST_VICTIMS = 3
# The core gives up on a queue after this many attempts in one cycle.
_ATTEMPTS_PER_QUEUE = 10


@each_step(
    "preemption-due",
    on=(ops.Schedule,),
    needs="preemption-policy",
    warning=True,
    contained=True,
    any_step=True,
)
def eligible_ask_gets_victims(step: Transition) -> Iterator[Mismatch]:
    """An eligible ask in a queue under its guarantee gets victims when some legal set exists."""
    state = step.after
    if not state.partition.preemption or not cycle_was_idle(step):
        return
    for app in step.before.apps.values():
        if not app.pending or app.queue not in state.settings or not state.settings[app.queue].guaranteed:
            continue
        for ask in app.requests.values():
            if _is_eligible(ask, app, step) and (found := _legal_victims(ask, app, step)):
                node, victims = found
                enough = fits(ask.size, total(each.size for each in victims))
                text = (
                    f"{ask.key} is within the guarantee of {app.queue}, and would fit {node.name} without "
                    f"{', '.join(each.key for each in victims)}, yet nothing was preempted."
                )
                yield Mismatch(
                    Subject("ask", ask.key),
                    "one victim" if len(victims) == 1 else "several victims",
                    "not taken, though enough alone"
                    if enough
                    else "not taken, though enough with the free room",
                    text,
                )


def _is_eligible(ask: Allocation, app: App, step: Transition) -> bool:
    state = step.after
    settings = state.settings[app.queue]
    if ask.allocated or ask.triggered or ask.required_node or not ask.may_preempt:
        return False
    if state.now_ms < ask.created_ms + settings.preemption_delay_ms:
        return False
    if ask.checked_ms is not None and state.now_ms < ask.checked_ms + _RETRY_GAP_MS:
        return False
    return (
        ask.size.keys() <= settings.guaranteed.keys()
        and all(
            within(ask.size, state.settings[path].guaranteed, state.queues[path].allocated)
            for path in queue_paths(app.queue)
        )
        and not placeholders_for(ask, app)
        and not any(live.owed for live in step.rm.live.values())
        and sum(len(each.requests) for each in state.apps.values() if each.queue == app.queue)
        <= _ATTEMPTS_PER_QUEUE
        and has_plain_priorities(state)
        and is_reachable(app, state)
        and may_be_scheduled(app, state, step.rm.tree)
        and fits_user(ask.size, app, state, step.rm.tree)
    )


def _legal_victims(ask: Allocation, app: App, step: Transition) -> tuple[Node, list[Allocation]] | None:
    state = step.after
    fence = fence_of(app, state)
    candidates = [
        (owner, each)
        for owner in state.apps.values()
        if owner.queue != app.queue
        and fence in queue_paths(owner.queue)
        and is_reachable(owner, state)
        and state.settings[owner.queue].preemption_policy != "disabled"
        for each in owner.allocations.values()
        if each.priority <= ask.priority and not each.required_node
    ][:_MOST_CANDIDATES]
    nodes = [node for node in state.nodes.values() if is_open(node, ask, step.rm)]
    # An ask that fits as things are is a matter for `progress`.
    for count in range(_MOST_VICTIMS + 1):
        for victims in combinations(candidates, count):
            for node in nodes:
                freed = total(each.size for _, each in victims if each.node == node.name)
                if fits(ask.size, add(node.available, freed)) and _queues_allow(ask, app, victims, state):
                    return (node, [each for _, each in victims]) if victims else None
    return None


def _queues_allow(ask: Allocation, app: App, victims: tuple[Owned, ...], state: Snapshot) -> bool:
    own = queue_paths(app.queue)
    for path, queue in state.queues.items():
        freed = total(each.size for owner, each in victims if path in queue_paths(owner.queue))
        left, settings = subtract(queue.allocated, freed), state.settings[path]
        if path in own:
            if not within(ask.size, settings.max, left):
                return False
        elif freed and not fits(settings.guaranteed, left):
            return False
    return True


@each_step(
    "preemption-due",
    on=(ops.Schedule,),
    needs="quota-preemption",
    warning=True,
    contained=True,
    any_step=True,
)
def lowered_maximum_is_enforced(step: Transition) -> Iterator[Mismatch]:
    """With quota preemption on, a queue over a lowered maximum is trimmed after its delay."""
    state = step.after
    for path, due_ms in () if step.before.waiting else step.rm_before.lowered.items():
        if state.now_ms <= due_ms or path not in state.queues or state.queues[path].preempting:
            continue
        most, used = state.settings[path].max, state.queues[path].allocated
        excess = {kind: used[kind] - most[kind] for kind in most if used.get(kind, 0) > most[kind]}
        # Quota preemption never takes more than the excess, nor a queue below its guarantee.
        spare = [
            each.key
            for app in state.apps.values()
            if path in queue_paths(app.queue)
            and is_reachable(app, state)
            and not any(state.settings[above].guaranteed for above in queue_paths(app.queue))
            for each in app.allocations.values()
            if not (each.required_node or each.released)
            and each.size.keys() & excess
            and within(each.size, excess)
        ]
        if spare:
            kind = "leaf" if state.settings[path].leaf else "parent"
            text = f"{path} is over its lowered maximum and its delay has passed, yet {spare[0]} was not preempted."
            yield Mismatch(
                Subject("queue", path), f"{kind} over its quota", "not trimmed", text, "preempting", Not({})
            )
