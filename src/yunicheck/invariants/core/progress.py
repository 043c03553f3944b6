"""An ask that fits is placed. A reservation or a back-off that makes it wait must have a reason, and must end."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.resources import fits
from ...scenario.snapshot import Allocation, App, Node
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_cycle, each_step
from .headroom import (
    has_headroom,
    may_be_scheduled,
    nodes_with_room,
    pending_asks,
    placeholders_for,
    waiting_asks,
)
from .preemptions import is_staying


def cycle_was_idle(step: Transition) -> bool:
    """Whether the cycle placed nothing and reserved nothing. Either would have used up the cycle."""
    before, after = step.before, step.after
    # A reservation that is cancelled and made again shows, if at all, only in the partition's count.
    same = (before.partition, before.nodes) == (after.partition, after.nodes)
    return same and not (step.messages or before.waiting)


@each_step("progress", on=(ops.Schedule,), any_step=True)
def an_ask_that_fits_is_placed(step: Transition) -> Iterator[Mismatch]:
    """A cycle is not idle while a pending ask fits its placeholder, or fits a node and all its limits."""
    for app, ask in waiting_asks(step.after) if cycle_was_idle(step) else ():
        if room := _room_for(ask, app, step):
            kind, place = room
            text = f"{ask.key} of {app.name} fits {place}, yet it still waits."
            yield Mismatch(Subject("ask", ask.key, app=app.name), f"ask that fits {kind}", "not placed", text)


def _room_for(ask: Allocation, app: App, step: Transition) -> tuple[str, str] | None:
    state = step.after
    placeholders = placeholders_for(ask, app)
    for each in placeholders:
        usable = each.allocated and is_staying(each) and fits(ask.size, each.size)
        if usable and not (each.node in state.nodes and step.rm.refuses(ask.key, state.nodes[each.node])):
            return "its placeholder", f"the placeholder {each.key}"
    nodes = [] if placeholders else nodes_with_room(ask, app, state, step.rm)
    return ("a node", f"{nodes[0].name} and all its limits") if nodes else None


@each_cycle("progress")
def reservations_are_usable(step: Transition) -> Iterator[Mismatch]:
    """A node is reserved only for an ask that it could take once it has room. If that stops being true, the
    reservation keeps other asks off the node only until it times out.
    """
    state, since = step.after, step.rm.cycles.reserved_since
    patience_ms = step.rm.defaults.reservation_timeout_ms
    for (key, name), made_ms in () if step.before.waiting else since.items():
        node, subject = state.nodes[name], Subject("ask", key)
        is_new = key not in step.before.nodes[name].reservations
        if not (is_new or (state.now_ms > made_ms + patience_ms and cycle_was_idle(step))):
            continue
        reason = _why_unusable(key, node, step, is_new=is_new)
        if reason and is_new:
            text = f"{name} was reserved for {key}, although {reason}."
            yield Mismatch(subject, "reservation made", f"although {reason}", text, "state", Not("reserved"))
        elif reason and len(node.reservations) == 1 and (held_back := _would_fit(node, step)):
            text = f"{name} has been reserved for {key} past its timeout, although {reason}. {held_back} waits for it."
            yield Mismatch(subject, "reservation kept", f"although {reason}", text, "state", Not("reserved"))


def _why_unusable(key: str, node: Node, step: Transition, *, is_new: bool) -> str | None:
    state, tree = step.after, step.rm.tree
    app = state.apps.get(node.reservations[key])
    ask = app and app.requests.get(key)
    # A daemon set's pod has no other node to go to, and a preemptor waits for its victims to leave.
    if not app or not ask or ask.required_node or ask.triggered or app.queue not in state.settings:
        return None
    reasons = {
        "the node is too small": not fits(ask.size, node.capacity),
        # A real shim also refuses for lack of room, which is what a reservation waits for.
        "the predicates refuse it": step.rm.refuses(key, node) and not step.rm.history,
        "the node is drained": not node.schedulable,
        "it has no headroom": not has_headroom(ask.size, app, state, tree, as_bound=True),
        "its application may not start": not is_new
        and not may_be_scheduled(replace(app, backoff_until_ms=0), state, tree),
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _would_fit(node: Node, step: Transition) -> str | None:
    state = replace(step.after, nodes={node.name: replace(node, reservations={})})
    fitting = (
        ask.key
        for app, ask in waiting_asks(state)
        if not placeholders_for(ask, app) and nodes_with_room(ask, app, state, step.rm)
    )
    return next(fitting, None)


@each_cycle("progress")
def back_off_has_a_reason(step: Transition) -> Iterator[Mismatch]:
    """An application backs off only when its pending asks reach its queue's threshold, and for its queue's delay.
    It does not back off again without placing an ask that fits and that waited through the last back-off.
    """
    state = step.after
    for name, app in () if step.before.waiting or state.apps is step.before.apps else state.apps.items():
        earlier = step.before.apps.get(name, app)
        if app.backoff_until_ms == earlier.backoff_until_ms or app.queue not in state.settings:
            continue
        queue, subject = state.settings[app.queue], Subject("application", name)
        asks = pending_asks(app)
        if not 0 < queue.backoff_asks <= len(asks) or earlier.backoff_until_ms > state.now_ms:
            text = f"{name} backs off with {len(asks)} asks waiting. Its queue's threshold is {queue.backoff_asks}."
            left_ms = max(0, earlier.backoff_until_ms - state.now_ms)
            yield Mismatch(subject, "back-off", "without a reason", text, "back-off", left_ms)
        elif app.backoff_until_ms != state.now_ms + queue.backoff_delay_ms:
            text = f"{name} backs off for {app.backoff_until_ms - state.now_ms} ms, not {queue.backoff_delay_ms}."
            yield Mismatch(
                subject, "back-off", "of the wrong length", text, "back-off", queue.backoff_delay_ms
            )
        for ask in asks if earlier.backoff_until_ms and cycle_was_idle(step) else ():
            has_waited = ask.created_ms < earlier.backoff_until_ms and not placeholders_for(ask, app)
            if has_waited and nodes_with_room(ask, replace(app, backoff_until_ms=0), state, step.rm):
                text = f"{ask.key} fits, but {name} backs off again without trying it."
                subject = Subject("ask", ask.key)
                yield Mismatch(
                    subject, "ask that fits a node", "starved by back-off", text, "state", "placed"
                )
                break
