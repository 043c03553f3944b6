"""A scheduling cycle. It says what is legal and leaves the choice, which is policy, to its caller."""

from collections.abc import Iterator

from ..scenario.outcome import Outcome
from ..scenario.resources import fits
from ..scenario.snapshot import Allocation, App, Node
from . import allocations, asks, gangs, nodes, preemption, queues, trackers
from .preemption import Owned
from .proxy import is_blocked, locked_apps, notify
from .state import Core, Draft

IDLE = Outcome()


def outcomes(core: Core) -> Iterator[Outcome]:
    """The results of the next cycle that do something: replacements, then placements, then the rest."""
    if not _can_run(core):
        return
    waiting = [(app, ask) for app in core.apps.values() if app.pending for ask in _in_order(app)]
    too_small: dict[str, None] = {}
    for app, ask in waiting:
        for placeholder in _placeholders_for(app, ask):
            if not fits(ask.size, placeholder.size):
                too_small[placeholder.key] = None
                continue
            for node in _replacement_nodes(core, ask, placeholder):
                yield Outcome(ask.key, node, placeholder.key)
    cancelled, stuck, placed = tuple(too_small), [], False
    for app, ask in waiting:
        if asks.awaits_placeholder(app, ask) or not trackers.has_headroom(core, app, ask.size):
            continue
        names = _nodes_for(core, ask) if queues.has_headroom(core, app.queue, ask.size) else []
        for node in names:
            placed = True
            yield Outcome(ask.key, node, cancelled=cancelled)
        if not names:
            stuck.append((app, ask))
    if cancelled and not placed:
        yield Outcome(cancelled=cancelled)
    for app, ask in stuck:
        yield from preemption.choices(core, app, ask)


def _can_run(core: Core) -> bool:
    """A cycle visits every application, so any held lock stops it."""
    if (core.replies or core.lost) and (is_blocked(core, "scheduling cycle") or locked_apps(core)):
        return False
    return bool(core.partition.capacity)


def _in_order(app: App) -> list[Allocation]:
    return [ask for key in app.sorted if not (ask := app.requests[key]).allocated]


def _placeholders_for(app: App, ask: Allocation) -> list[Allocation]:
    if ask.placeholder or not ask.task_group or not app.placeholder:
        return []
    return [
        each
        for each in app.allocations.values()
        if each.placeholder and each.task_group == ask.task_group and not gangs.is_leaving(each)
    ]


def _takes(core: Core, node: Node, ask: Allocation) -> bool:
    return fits(ask.size, node.available) and not nodes.refuses(core, ask.key, node.name)


def _nodes_for(core: Core, ask: Allocation) -> list[str]:
    if not ask.required_node:
        return [node.name for node in core.nodes.values() if node.schedulable and _takes(core, node, ask)]
    # A daemon set's pod goes to its node even when that is drained.
    node = core.nodes.get(ask.required_node)
    return [node.name] if node and _takes(core, node, ask) else []


def _replacement_nodes(core: Core, ask: Allocation, placeholder: Allocation) -> list[str]:
    refused = nodes.refuses(core, ask.key, placeholder.node)
    return _nodes_for(core, ask) if refused else [placeholder.node]


def objection(core: Core, outcome: Outcome) -> str:
    """Why the next cycle cannot have this result; empty if it can.

    This allows more than `outcomes` lists: one real cycle may cancel, preempt and place, and which victims
    it takes is policy.
    """
    if outcome == IDLE:
        return ""
    if not _can_run(core):
        return "no cycle can run"
    named = (*outcome.cancelled, *outcome.victims, outcome.replaces)
    if len(set(named)) < len(named):
        return "an allocation is released twice"
    return (
        _objection_to_cancelling(core, outcome)
        or _objection_to_preempting(core, outcome)
        or (_objection_to_placing(core, outcome) if outcome.key else "")
    )


def _pending(core: Core, key: str) -> Owned | None:
    for app in core.apps.values():
        if (ask := app.requests.get(key)) and not ask.allocated:
            return app, ask
    return None


def _allocated(core: Core, key: str) -> Owned | None:
    return next(((app, app.allocations[key]) for app in core.apps.values() if key in app.allocations), None)


def _objection_to_cancelling(core: Core, outcome: Outcome) -> str:
    for key in outcome.cancelled:
        found = _allocated(core, key)
        if not found or not any(
            found[1] in _placeholders_for(found[0], ask) and not fits(ask.size, found[1].size)
            for ask in _in_order(found[0])
        ):
            return f"{key} is not a placeholder that is too small for a pending ask"
    return ""


def _objection_to_preempting(core: Core, outcome: Outcome) -> str:
    if bool(outcome.victims) != bool(outcome.preemptors):
        return "victims and the asks that they make room for go together"
    for key in outcome.preemptors:
        if not (found := _pending(core, key)) or not preemption.may_preempt(found[1]):
            return f"{key} may not preempt"
    for key in outcome.victims:
        if not (found := _allocated(core, key)) or not preemption.may_be_victim(found[1]):
            return f"{key} may not be preempted"
    return ""


def _objection_to_placing(core: Core, outcome: Outcome) -> str:
    found = _pending(core, outcome.key)
    if found is None:
        return f"{outcome.key} is not pending"
    app, ask = found
    if outcome.replaces:
        placeholder = app.allocations.get(outcome.replaces)
        if not placeholder or placeholder not in _placeholders_for(app, ask):
            return f"{outcome.replaces} is not a free placeholder for {ask.key}"
        if not fits(ask.size, placeholder.size):
            return f"{ask.key} is larger than {outcome.replaces}"
        names = _replacement_nodes(core, ask, placeholder)
    elif asks.awaits_placeholder(app, ask):
        return f"{ask.key} must wait for a placeholder"
    elif not queues.has_headroom(core, app.queue, ask.size):
        return f"{ask.key} does not fit the headroom of its queue"
    elif not trackers.has_headroom(core, app, ask.size):
        return f"{ask.key} does not fit the headroom of its user or group"
    else:
        names = _nodes_for(core, ask)
    return "" if outcome.node in names else f"{outcome.node} cannot take {ask.key}"


def run(core: Draft, wanted: Outcome | None) -> None:
    """Carries out `wanted` if that is legal, and otherwise the first outcome."""
    outcome = wanted if wanted and not objection(core, wanted) else next(outcomes(core), IDLE)
    core.sender = "scheduling cycle"
    if _can_run(core):
        for app in core.apps.values():
            if app.pending:
                trackers.visit(core, app)
    if outcome.victims:
        preemptors = [found for key in outcome.preemptors if (found := _pending(core, key))]
        victims = [found for key in outcome.victims if (found := _allocated(core, key))]
        preemption.preempt(core, preemptors, victims)
    for key in outcome.cancelled:
        if found := _allocated(core, key):
            gangs.cancel_placeholder(core, found[0].name, found[1])
    if outcome.key and (found := _pending(core, outcome.key)):
        _place(core, *found, outcome)


def _place(core: Draft, app: App, ask: Allocation, outcome: Outcome) -> None:
    if outcome.replaces:
        gangs.start_replacement(core, app.name, ask, app.allocations[outcome.replaces], outcome.node)
        return
    allocation = asks.take(core, app.name, ask, outcome.node)
    allocations.bind(core, app.name, allocation)
    if core.apps[app.name].state == "Accepted":
        queues.mark_starting(core, app)
    notify(core, [allocations.placed(app.name, allocation)])
