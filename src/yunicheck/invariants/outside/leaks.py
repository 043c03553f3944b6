"""What is left once all work is over and everything has expired."""

from collections import Counter
from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.config import WILDCARD, partition_names
from ...scenario.defaults import Defaults
from ...scenario.outside import series_name
from ..mismatch import SCHEDULER, Kind, Mismatch, Subject
from ..registry import inspected
from .health import health_intervals
from .inspection import Inspection

# The driver wakes the cleaners only in the last minutes of a long jump.
_MARGIN_S = 236


def expiry(defaults: Defaults) -> ops.Advance:
    """Long enough for an application and a cached user to expire, and for the cleaner of each to come."""
    timers = ("ended_app_expiry_ms", "app_cleaner_ms", "user_cache_ms", "user_cleaner_ms")
    return ops.Advance(sum(map(defaults.past, timers)) + _MARGIN_S)


def _is_over(look: Inspection) -> bool:
    last, due = look.life[-1], expiry(look.rm.defaults)
    return type(last.op) is ops.Advance and last.op.seconds >= due.seconds and not last.before.apps


@inspected("leaks", warning=True)
def no_goroutine_or_timer_leaks(look: Inspection) -> Iterator[Mismatch]:
    """Once every application has ended and expired, none of their goroutines, timers or cached users is left."""
    partitions = {len(partition_names(step.rm.config)) for step in look.life}
    # Each of these starts or stops goroutines of its own.
    was_reconfigured = len(partitions) > 1 or not all(look.tracking) or health_intervals(look)[-1] != "0"
    if was_reconfigured or not _is_over(look):
        return
    left = look.outside.leftovers()
    if left.goroutines > 0:
        places = ", ".join(f"{count} in {name}" for name, count in Counter(left.functions).most_common(3))
        text = f"There are {left.goroutines} more goroutines than at the start: {places}."
        yield Mismatch(SCHEDULER, "goroutine", "left over", text)
    elif left.timers > 0:
        yield Mismatch(SCHEDULER, "timer", "left over", f"{left.timers} more timers run than at the start.")
    for name in left.cached_users:
        yield Mismatch(
            Subject("user", name), "cached user", "left over", f"{name} is still in the cache of users."
        )


@inspected("leaks", warning=True)
def no_expired_object_leaks(look: Inspection) -> Iterator[Mismatch]:
    """Once everything has expired, the core keeps no application, no dynamic queue, no tracker without a limit,
    and no removed node in its metrics.
    """
    if not _is_over(look):
        return
    state, queues = look.after, look.rm.tree.queues
    left: list[tuple[Kind, str, str]] = [
        ("application", name, f"{app.state} application") for name, app in state.ended.items()
    ]
    left += [("queue", path, "queue") for path in state.settings if path not in queues]
    served = {app.user for step in look.life for app in step.after.apps.values() if app.allocations}
    limited = {user for queue in queues.values() for user in queue.users} - {WILDCARD}
    for name in state.users.keys() - limited:
        left.append(("user", name, "user tracker" + ", never charged," * (name not in served)))
    for name in state.groups.keys() - {group for queue in queues.values() for group in queue.groups}:
        left.append(("group", name, "group tracker"))
    for kind, name, label in sorted(left):
        text = f"The {label} {name} is still there after everything has expired."
        yield Mismatch(Subject(kind, name), label, "left over", text)
    for name, series in look.outside.metrics().items() if not state.nodes else ():
        for labels in filter(series.get, series) if name.endswith("_node_usage_total") else ():
            text = f"{series_name(name, labels)} still counts a node, and there is none."
            yield Mismatch(Subject("metric", name), "node usage", "left over", text)
