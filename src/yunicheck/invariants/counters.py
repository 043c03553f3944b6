"""Every count equals a recount."""

from collections.abc import Iterator

from msgspec.structs import replace

from ..scenario.snapshot import App, Snapshot, queue_paths
from .mismatch import Mismatch, wrong_count
from .registry import Transition, always, each_step, for_each_app


@for_each_app("counters")
def task_group_counts(app: App) -> Iterator[Mismatch]:
    """A task group's placeholders, less those replaced and timed out, are those that the application has."""
    for name, group in app.task_groups.items():
        placed = [each for each in app.allocations.values() if each.placeholder and each.task_group == name]
        keys = [each.key for each in placed] + [
            key
            for key, each in app.requests.items()
            if each.placeholder and each.task_group == name and not each.allocated
        ]
        counted = group.count - group.replaced - group.timed_out
        # Old releases count a timeout when they announce it, later ones when it is confirmed.
        if counted != len(keys) and not len(keys) - sum(each.released for each in placed) <= counted < len(
            keys
        ):
            subject = f"task group {name} of {app.name}"
            mismatch = wrong_count(subject, "task-group placeholder count", counted, len(keys), keys)
            # That allowance can hide a count that is too low until some later step.
            yield replace(mismatch, any_step=counted < len(keys))


@for_each_app("counters")
def cached_priority(app: App) -> Iterator[Mismatch]:
    """An application's cached priority is the highest among its pending asks."""
    highest = max([each.priority for each in app.requests.values() if not each.allocated], default=None)
    # YuniKorn writes "none" as the lowest priority.
    if app.priority != highest and highest != -(2**31):
        too_high = highest is None or (app.priority is not None and app.priority > highest)
        text = (
            f"{app.name} has the cached priority {app.priority}, but that of its pending asks is {highest}."
        )
        yield Mismatch(
            f"application {app.name}", "application priority", "too high" if too_high else "too low", text
        )


@always("counters", reads=("apps", "partition"))
def partition_counts(state: Snapshot) -> Iterator[Mismatch]:
    """The partition's allocation, placeholder and reservation counts equal a recount.

    They only gate shortcuts, so too high wastes time, and too low stops the scheduler.
    """
    allocations = placeholders = reservations = 0
    for app in state.apps.values():
        allocations += len(app.allocations)
        reservations += len(app.reservations)
        if app.placeholder:
            placeholders += sum([each.placeholder for each in app.allocations.values()])
    partition = state.partition
    for name, actual, expected in (
        ("allocation", partition.allocations, allocations),
        ("placeholder", partition.placeholders, placeholders),
        ("reservation", partition.reservations, reservations),
    ):
        if actual != expected:
            mismatch = wrong_count("the partition", f"partition {name} count", actual, expected)
            yield replace(mismatch, warning=actual > expected, contained=actual > expected)


def _running(state: Snapshot) -> dict[str, int]:
    counts: dict[str, int] = {}
    for app in state.apps.values():
        if app.state == "Running":
            for path in queue_paths(app.queue):
                counts[path] = counts.get(path, 0) + 1
    return counts


@each_step("counters", reads=("apps", "queues"))
def queue_counts(step: Transition) -> Iterator[Mismatch]:
    """A queue's counts of running applications, starting applications and reservations equal a recount."""
    state = step.after
    running = _running(state)
    for path, queue in state.queues.items():
        expected = running.get(path, 0)
        if queue.running > expected or (queue.running < expected and not _capped(path, step)):
            yield wrong_count(f"queue {path}", "queue running count", queue.running, expected)
        if queue.starting:
            limited = state.settings[path].max_apps > 0
            yield from _only_live(
                f"queue {path}", "queue starting count", queue.starting, path, state, limited=limited
            )
        for name in queue.reservations.keys() | queue.apps if queue.reservations else queue.apps:
            app = state.apps.get(name)
            counted, held = queue.reservations.get(name, 0), len(app.reservations) if app else 0
            if counted != held:
                yield wrong_count(f"queue {path}, for {name},", "queue reservation count", counted, held)


def _capped(path: str, step: Transition) -> bool:
    """The running count stops at the application limit, and what it missed then stays missed."""
    before = step.before
    if step.after.settings[path].max_apps or before.waiting or path not in before.queues:
        return True
    missed = _running(before).get(path, 0) - before.queues[path].running
    return missed >= _running(step.after).get(path, 0) - step.after.queues[path].running


@always("counters", reads=("apps", "trackers"))
def tracker_counts(state: Snapshot) -> Iterator[Mismatch]:
    """A user or group tracker counts only live applications as running."""
    for kind, trackers in (("user", state.users), ("group", state.groups)):
        for name, tracker in trackers.items():
            root = tracker.queues.get("root")
            if root and root.apps and not all(map(state.apps.__contains__, root.apps)):
                limited = any(
                    each.max_apps and set(each.apps) - state.apps.keys() for each in tracker.queues.values()
                )
                yield from _only_live(
                    f"{kind} {name}", f"{kind} running count", root.apps, "root", state, limited=limited
                )


def _only_live(
    subject: str, field: str, names: tuple[str, ...], path: str, state: Snapshot, *, limited: bool
) -> list[Mismatch]:
    """Only an application limit reads these lists, so without one a stale entry is a warning."""
    live = [name for name in names if name in state.apps and path in queue_paths(state.apps[name].queue)]
    if len(live) == len(names):
        return []
    gone = ", ".join(name for name in names if name not in live)
    mismatch = wrong_count(subject, field, len(names), len(live), live)
    return [
        replace(
            mismatch,
            direction="too high under an application limit" if limited else "too high",
            text=f"{mismatch.text} It still counts {gone}.",
            warning=not limited,
            contained=True,
            # However the application leaves, that is when this shows.
            any_step=True,
        )
    ]
