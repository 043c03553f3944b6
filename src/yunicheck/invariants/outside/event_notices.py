"""The events that tell a pod's owner why it waits or is evicted, by the table in YuniKorn's page event_system.

Their wording is not documented, so it is not checked.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ...scenario import operations as ops
from ..core.headroom import has_headroom, is_considered, is_reachable, may_be_scheduled, waiting_asks
from ..mismatch import Mismatch, Subject
from ..registry import Transition, inspected
from .event_replay import steps_with_events
from .inspection import Inspection

_HELD_BACK = {"APP_CANNOTRUN_QUEUE": "QUEUE", "APP_CANNOTRUN_QUOTA": "QUOTA"}
_LET_GO = {"APP_RUNNABLE_QUEUE": "QUEUE", "APP_RUNNABLE_QUOTA": "QUOTA"}


def _is_idle_cycle(step: Transition) -> bool:
    """A cycle that found nothing to do, and so has tried every ask."""
    before, after = step.before, step.after
    is_plain = type(step.op) is ops.Schedule and not (before.waiting or after.waiting or step.messages)
    if not (is_plain and before.nodes is after.nodes and after.partition.capacity):
        return False
    # `progress` judges whether an ask that requires a node keeps a cycle from the others.
    return not any(ask.required_node for _, ask in waiting_asks(after))


@inspected("events", warning=True)
def victims_get_an_event(look: Inspection) -> Iterator[Mismatch]:
    """A pod gets an event when it is preempted (YUNIKORN-2982), or is a placeholder that is cancelled as too
    small.
    """
    for step, events in steps_with_events(look):
        if type(step.op) is ops.Schedule and not (step.before.waiting or step.after.waiting):
            for each in step.messages:
                if each.reason in ("preempted", "timeout") and not any(
                    event.words[0] == "REQUEST" and event.object == each.key for event in events
                ):
                    label = "victim" if each.reason == "preempted" else "cancelled placeholder"
                    text = f"{each.key} is being released, and no event tells its pod why."
                    yield Mismatch(Subject("allocation", each.key), label, "not told", text)


@inspected("events", warning=True)
def application_limits_make_events(look: Inspection) -> Iterator[Mismatch]:
    """An application gets one event when an application limit starts to hold it back, and one when that stops."""
    held: defaultdict[str, set[str]] = defaultdict(set)
    for step, events in steps_with_events(look):
        for event in events:
            name, detail = event.object, event.words[2]
            if detail == "APP_NEW" and name not in step.before.apps:
                held[name].clear()
            elif limit := _HELD_BACK.get(detail) or _LET_GO.get(detail):
                if (limit in held[name]) == (detail in _HELD_BACK) and not step.before.waiting:
                    text = f"The event {event} was made, although nothing has changed."
                    yield Mismatch(Subject("application", name), "application limit", "told twice", text)
                (held[name].add if detail in _HELD_BACK else held[name].discard)(limit)
        state = step.after
        for name, app in state.apps.items() if _is_idle_cycle(step) else ():
            waits = app.state == "Accepted" and app.pending and not app.backoff_until_ms
            told = bool(held[name])
            if waits and is_reachable(app, state) and told == may_be_scheduled(app, state, step.rm.tree):
                holds = "no longer holds" if told else "holds"
                text = f"A limit on applications {holds} {name} back, and no event says so."
                direction = "not withdrawn" if told else "not told"
                yield Mismatch(Subject("application", name), "application limit", direction, text)


@inspected("events", warning=True)
def quotas_make_events(look: Inspection) -> Iterator[Mismatch]:
    """An ask gets one event when a quota has no room for it, and one when there is room again."""
    told: Counter[str] = Counter()
    over: dict[str, int] = {}
    last: Transition | None = None
    for step, events in steps_with_events(look):
        keys = [each.object for each in events if each.words[0] == "REQUEST"]
        told.update(keys)
        if step.after.waiting:
            over.clear()
        elif isinstance(step.op, ops.Ask) and step.op.key not in step.rm_before.live:
            over.pop(step.op.key, None)
        for each in step.messages if type(step.op) is ops.Schedule else ():
            app = step.before.apps.get(each.app)
            chosen = each.kind == "placed" and app and each.key not in app.reservations
            if chosen and over.get(each.key) == told[each.key]:
                text = (
                    f"{each.key} got an event that its quota had no room, but none when there was room again."
                )
                yield Mismatch(Subject("ask", each.key), "quota", "not withdrawn", text)
        if not _is_idle_cycle(step):
            last = None
            continue
        state, tree = step.after, step.rm.tree
        for app, ask in waiting_asks(state):
            # Predicates have events of their own, and a gang's member waits for its placeholder.
            if ask.task_group or any(key == ask.key for key, _ in (*step.rm.refused, *step.rm.blockers)):
                continue
            if last and ask.key in keys:
                text = f"{ask.key} gets an event in a cycle that is just like the one before it."
                yield Mismatch(Subject("ask", ask.key), "quota", "told twice", text)
            looked_at = is_considered(app, state, tree) and not app.backoff_until_ms
            if looked_at and not has_headroom(ask.size, app, state, tree, as_bound=True):
                over[ask.key] = told[ask.key]
                if not told[ask.key]:
                    text = f"{ask.key} does not fit its quotas, and no event tells its pod."
                    yield Mismatch(Subject("ask", ask.key), "quota", "not told", text)
            else:
                over.pop(ask.key, None)
        last = step
