"""Preemption that should have happened. These are warnings, since YuniKorn does not promise a complete search."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product

from ...rm.view import View
from ...scenario.resources import add, fits, subtract, total, within
from ...scenario.snapshot import Allocation, App, Node, Snapshot, queue_paths
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_cycle
from .headroom import (
    fits_user,
    has_headroom,
    is_considered,
    is_open,
    is_reachable,
    placeholders_for,
    waiting_asks,
)
from .preemption_laws import objection
from .preemptions import (
    Owned,
    allocations_in,
    fits_without,
    may_be_taken,
    preemptors_of,
    usage_after_preemption,
    usage_without,
)
from .progress import cycle_was_idle

# Brute force is for small states.
_MOST_CANDIDATES = 8
_MOST_VICTIMS = 3

_due_check = each_cycle("preemption-due", needs="preemption-policy", warning=True)


@_due_check
def eligible_ask_gets_victims(step: Transition) -> Iterator[Mismatch]:
    """An ask that may preempt, in a queue under its guarantee, gets victims if a legal set of them would make
    room.
    """
    state = step.after
    if not state.partition.preemption or not cycle_was_idle(step):
        return
    for app in step.before.apps.values():
        for ask in app.requests.values() if app.pending and app.queue in state.settings else ():
            if _has_its_turn(ask, app, step) and (found := legal_victims(ask, app, state, step.rm)):
                node, victims = found
                enough = fits(ask.size, total(each.size for each in victims))
                is_capped = not all(_fits_guarantee(ask, path, state) for path in queue_paths(app.queue))
                label = "one victim" if len(victims) == 1 else "several victims"
                label += " beneath a parent that has its guarantee" * is_capped
                direction = f"not taken, though enough {'alone' if enough else 'with the free room'}"
                text = f"{would_fit(ask, app, node, victims)}, yet nothing was preempted."
                yield Mismatch(Subject("ask", ask.key), label, direction, text)


def would_fit(ask: Allocation, app: App, node: Node, victims: list[Allocation]) -> str:
    keys = ", ".join(each.key for each in victims)
    return f"{ask.key} is within the guarantee of {app.queue}, and would fit {node.name} without {keys}"


def _has_its_turn(ask: Allocation, app: App, step: Transition) -> bool:
    """An ask preempts only once and is retried at intervals, and a queue has a limited number of attempts a cycle."""
    state, defaults = step.after, step.rm.defaults
    if ask.allocated or ask.triggered or not state.settings[app.queue].guaranteed:
        return False
    if ask.checked_ms is not None and state.now_ms < ask.checked_ms + defaults.preemption_retry_ms:
        return False
    attempts = sum(
        each.checked_ms != step.before.apps[name].requests.get(key, each).checked_ms
        for name in state.queues[app.queue].apps
        if name in state.apps and name in step.before.apps
        for key, each in state.apps[name].requests.items()
    )
    return attempts < defaults.preemption_attempts_per_queue


def _fits_guarantee(ask: Allocation, path: str, state: Snapshot) -> bool:
    return within(ask.size, state.settings[path].guaranteed, state.queues[path].allocated)


def _is_eligible(ask: Allocation, app: App, state: Snapshot, rm: View) -> bool:
    settings = state.settings[app.queue]
    return (
        ask.may_preempt
        and not ask.required_node
        and state.now_ms >= ask.created_ms + settings.preemption_delay_ms
        and ask.size.keys() <= settings.guaranteed.keys()
        and _fits_guarantee(ask, app.queue, state)
        and not placeholders_for(ask, app)
        and not any(live.owed for live in rm.live.values())
        and is_considered(app, state, rm.tree)
        and fits_user(ask.size, app, state, rm.tree)
    )


def legal_victims(
    ask: Allocation, app: App, state: Snapshot, rm: View
) -> tuple[Node, list[Allocation]] | None:
    if not _is_eligible(ask, app, state, rm):
        return None
    # A parent that is at its guarantee may take no room from outside, so the victims must be beneath it.
    capping = [path for path in queue_paths(app.queue) if not _fits_guarantee(ask, path, state)]
    candidates = [
        (owner, each)
        for owner in state.apps.values()
        if is_reachable(owner, state) and set(capping) <= set(queue_paths(owner.queue))
        for each in owner.allocations.values()
        if not each.required_node and not objection(app, ask, owner, each, state)
    ][:_MOST_CANDIDATES]
    nodes = [node for node in state.nodes.values() if is_open(node, ask, rm)]
    # An ask that fits without any victim is left to `progress`.
    for count in range(_MOST_VICTIMS + 1):
        for victims, node in product(combinations(candidates, count), nodes):
            if fits_without(victims, ask, app, node, state) and _keep_their_guarantees(victims, app, state):
                return (node, [each for _, each in victims]) if victims else None
    return None


def _keep_their_guarantees(victims: tuple[Owned, ...], app: App, state: Snapshot) -> bool:
    """Whether the victims' queues do, apart from those that the preemptor is in too."""
    paths = {path for owner, each in victims if each.size for path in queue_paths(owner.queue)}
    return all(
        fits(state.settings[path].guaranteed, usage_without(victims, path, state))
        for path in paths.difference(queue_paths(app.queue))
    )


@_due_check
def pinned_ask_gets_victims(step: Transition) -> Iterator[Mismatch]:
    """An ask that requires a node gets victims there, if tasks of its own priority or lower would free enough."""
    state, tree = step.after, step.rm.tree
    for app, ask in waiting_asks(state) if cycle_was_idle(step) else ():
        node = state.nodes.get(ask.required_node)
        if node is None or ask.triggered or fits(ask.size, node.available) or placeholders_for(ask, app):
            continue
        freed = total(
            each.size
            for _, each in allocations_in(state)
            if each.node == node.name and may_be_taken(each) and each.priority <= ask.priority
        )
        if (
            fits(ask.size, add(node.available, freed))
            and has_headroom(ask.size, app, state, tree, skip_root=True)
            and is_considered(app, state, tree)
            and not step.rm.refuses(ask.key, node)
        ):
            text = f"{ask.key} requires {node.name}, where it would fit after a preemption, yet nothing was preempted."
            yield Mismatch(
                Subject("ask", ask.key, app=app.name), "victims on a required node", "not taken", text
            )


@each_cycle("preemption-due", needs="quota-preemption", warning=True)
def maximum_is_enforced(step: Transition) -> Iterator[Mismatch]:
    """With quota preemption on, tasks are preempted from a queue that has been over its maximum for its delay. If
    they are all in one leaf, every task that fits within the remaining excess is preempted.
    """
    state, cycles = step.after, step.rm_before.cycles
    for path, since in cycles.untrimmed.items() if state.partition.quota_preemption else ():
        queue = state.settings[path]
        if step.before.waiting or since is None or state.now_ms <= since + queue.quota_delay_ms:
            continue
        some = state.queues[path].preempting != step.before.queues[path].preempting
        if not queue.managed or (some and (len(cycles.untrimmed) > 1 or preemptors_of(step))):
            continue
        if spare := _could_be_trimmed(path, state):
            label = f"{'leaf' if queue.leaf else 'parent'} over its quota"
            direction = "trimmed too little" if some else "not trimmed"
            text = f"{path} is over its maximum and its delay has passed, yet {spare} was not preempted."
            right = Not(state.queues[path].preempting)
            yield Mismatch(Subject("queue", path), label, direction, text, "preempting", right)


def _could_be_trimmed(path: str, state: Snapshot) -> str | None:
    """Quota preemption never takes more than the excess, nor a queue below its guarantee."""
    kept = partial(usage_after_preemption, state=state)
    most, used = state.settings[path].max, kept(path)
    excess = {kind: used[kind] - most[kind] for kind in most if used.get(kind, 0) > most[kind]}
    # If earlier victims already cover the excess of a type, no more of that type may be taken.
    spent = {kind: 0 for kind in most if state.queues[path].allocated.get(kind, 0) > most[kind]}
    apps = [app for app in state.apps.values() if app.allocations and path in queue_paths(app.queue)]
    # Each leaf's share of the excess is rounded down, so with several leaves some excess may remain.
    alone = len({app.queue for app in apps}) == 1
    for app in apps if alone or not state.queues[path].preempting else ():
        line = [each for each in queue_paths(app.queue) if state.settings[each].guaranteed]
        for held in app.allocations.values() if is_reachable(app, state) and (alone or not line) else ():
            if (
                may_be_taken(held)
                and held.size.keys() & excess
                and within(held.size, spent | excess)
                and all(
                    fits(state.settings[each].guaranteed, subtract(kept(each), held.size)) for each in line
                )
            ):
                return held.key
    return None
