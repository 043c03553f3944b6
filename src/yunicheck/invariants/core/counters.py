"""Every count equals a recount."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ...scenario.snapshot import LOWEST_PRIORITY, Allocation, App, Snapshot, queue_paths
from ...scenario.tables import additive, tally
from ..mismatch import PARTITION, Field, Mismatch, Subject, wrong_count
from ..registry import Transition, always, each_step, for_each_app
from .headroom import pending_asks
from .shortcuts import busy_apps
from .trackers import trackers_by_kind


@for_each_app("counters")
def task_group_counts(app: App) -> Iterator[Mismatch]:
    """A task group's placeholder count, less those replaced and timed out, is the number that the application has."""
    for name, group in app.task_groups.items():
        placed = [each for each in app.allocations.values() if each.placeholder and each.task_group == name]
        pending = [each for each in pending_asks(app) if each.placeholder and each.task_group == name]
        keys = [each.key for each in placed + pending]
        counted = group.count - group.replaced - group.timed_out
        # Old releases count a timeout when they announce it, later ones when it is confirmed.
        if not len(keys) - sum(each.released for each in placed) <= counted <= len(keys):
            subject = Subject("task group", name, app=app.name)
            mismatch = wrong_count(subject, "placeholder count", counted, len(keys), keys, right=None)
            # Allowing both can hide a count that is too low until a later step.
            yield replace(mismatch, label="task-group placeholder count", any_step=counted < len(keys))


@additive
def _priorities(requests: Collection[Allocation]) -> dict[int, int]:
    return tally([each.priority for each in requests if not each.allocated])


@for_each_app("counters")
def cached_priority(app: App) -> Iterator[Mismatch]:
    """An application's cached priority is the highest among its pending asks."""
    highest = max(_priorities(app.requests), default=LOWEST_PRIORITY)
    cached = LOWEST_PRIORITY if app.priority is None else app.priority
    if cached != highest:
        has, should = (None if each == LOWEST_PRIORITY else each for each in (cached, highest))
        text = f"{app.name} has the cached priority {has}, but that of its pending asks is {should}."
        subject, direction = Subject("application", app.name), "too high" if cached > highest else "too low"
        yield Mismatch(subject, "application priority", direction, text, "priority", highest)


@always("counters", reads=("apps", "partition"))
def partition_counts(state: Snapshot) -> Iterator[Mismatch]:
    """The partition's allocation, placeholder and reservation counts equal a recount. A count that is too high
    only wastes time, and one that is too low stops scheduling.
    """
    allocations = placeholders = reservations = 0
    for app in busy_apps(state.apps).values():
        allocations += len(app.allocations)
        reservations += len(app.reservations)
        if app.placeholder:
            placeholders += sum([each.placeholder for each in app.allocations.values()])
    partition = state.partition
    counts: tuple[tuple[Field, int, int], ...] = (
        ("allocation count", partition.allocations, allocations),
        ("placeholder count", partition.placeholders, placeholders),
        ("reservation count", partition.reservations, reservations),
    )
    for field, actual, expected in counts:
        if actual != expected:
            yield wrong_count(
                PARTITION, field, actual, expected, warning=actual > expected, contained=actual > expected
            )


@additive
def running_apps(apps: Collection[App]) -> dict[str, int]:
    return tally([path for app in apps if app.state == "Running" for path in queue_paths(app.queue)])


@each_step("counters", reads=("apps", "queues", "settings"))
def queue_counts(step: Transition) -> Iterator[Mismatch]:
    """A queue's counts of running applications, starting applications and reservations equal a recount."""
    state = step.after
    running = running_apps(state.apps)
    reserving = {name for name, app in busy_apps(state.apps).items() if app.reservations}
    for path, queue in state.queues.items():
        expected = running.get(path, 0)
        if queue.running > expected or (queue.running < expected and not _capped(path, step)):
            yield wrong_count(Subject("queue", path), "running", queue.running, expected)
        if queue.starting:
            limited = state.settings[path].max_apps > 0
            yield from _only_live(
                Subject("queue", path), "starting", queue.starting, path, state, limited=limited
            )
        for name in sorted({*queue.reservations, *queue.apps}) if queue.reservations or reserving else ():
            app = state.apps.get(name)
            counted, held = queue.reservations.get(name, 0), len(app.reservations) if app else 0
            if counted != held:
                yield wrong_count(Subject("queue", path, app=name), "reservation count", counted, held)


def _capped(path: str, step: Transition) -> bool:
    """The core stops counting at the application limit, and never makes up for the applications that it skipped."""
    before = step.before
    if step.after.settings[path].max_apps or before.waiting or path not in before.queues:
        return True
    missed = running_apps(before.apps).get(path, 0) - before.queues[path].running
    return missed >= running_apps(step.after.apps).get(path, 0) - step.after.queues[path].running


@always("counters", reads=("apps", "trackers"))
def tracker_counts(state: Snapshot) -> Iterator[Mismatch]:
    """A user or group tracker counts only live applications as running."""
    for kind, trackers in trackers_by_kind(state):
        for name, tracker in trackers.items():
            root = tracker.queues.get("root")
            if root and root.apps and not all(map(state.apps.__contains__, root.apps)):
                limited = any(
                    each.max_apps and set(each.apps) - state.apps.keys() for each in tracker.queues.values()
                )
                yield from _only_live(
                    Subject(kind, name), "running", root.apps, "root", state, limited=limited
                )


def _only_live(
    subject: Subject, field: Field, names: tuple[str, ...], path: str, state: Snapshot, *, limited: bool
) -> list[Mismatch]:
    """Only an application limit reads these lists, so without a limit a stale entry is only a warning."""
    live = [name for name in names if name in state.apps and path in queue_paths(state.apps[name].queue)]
    if len(live) == len(names):
        return []
    gone = ", ".join(name for name in names if name not in live)
    mismatch = wrong_count(subject, field, len(names), len(live), live)
    direction = "too high under an application limit" if limited else "too high"
    text = f"{mismatch.text} It still counts {gone}."
    # This shows whenever the application leaves, so the kind of step says nothing about the cause.
    return [
        replace(mismatch, direction=direction, text=text, warning=not limited, contained=True, any_step=True)
    ]
