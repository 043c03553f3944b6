from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ...scenario.resources import NOTHING, Resources, add, total
from ...scenario.snapshot import Allocation, App, Snapshot, Tracker, queue_paths
from ...scenario.tables import additive
from ..mismatch import Kind, Mismatch, Subject, wrong_total
from ..registry import Transition, each_step
from .shortcuts import busy_apps

Usage = dict[tuple[str, str], Resources]
"""By user or group, and queue path."""


def group_of(app: App, state: Snapshot) -> str | None:
    user = state.users.get(app.user)
    return user.groups.get(app.name) if user else None


def trackers_by_kind(state: Snapshot) -> tuple[tuple[Kind, dict[str, Tracker]], ...]:
    return ("user", state.users), ("group", state.groups)


def _charge(usage: Usage, owner: str, app: App, held: Resources) -> None:
    for path in queue_paths(app.queue):
        so_far = usage.get((owner, path))
        usage[owner, path] = add(so_far, held) if so_far else held


@additive
def _held(allocations: Collection[Allocation]) -> Resources:
    return total([each.size for each in allocations])


def _tracked(trackers: dict[str, Tracker]) -> Usage:
    return {
        (name, path): tracked.usage
        for name, tracker in trackers.items()
        for path, tracked in tracker.queues.items()
        if tracked.usage
    }


@each_step("tracker-usage", reads=("apps", "trackers"))
def tracker_usage(step: Transition) -> Iterator[Mismatch]:
    """On each queue path, a user's tracked usage is what that user's applications hold, placeholders included. A
    group's is what the applications bound to it hold.
    """
    state = step.after
    users: Usage = {}
    groups: Usage = {}
    for app in busy_apps(state.apps).values():
        if app.allocations:
            held = _held(app.allocations)
            _charge(users, app.user, app, held)
            # A binding may outlive its group's last limit, and with that the group's tracker.
            if state.groups and (group := group_of(app, state)) and group in state.groups:
                _charge(groups, group, app, held)
    tracked = _tracked(state.users)
    if tracked != users:
        yield from _differences("user", tracked, users, state)
    if state.groups and (tracked := _tracked(state.groups)) != groups:
        yield from _differences("group", tracked, groups, state)


def _differences(kind: Kind, tracked: Usage, expected: Usage, state: Snapshot) -> Iterator[Mismatch]:
    # The leaf is the most specific, so it comes first.
    for owner, path in sorted(tracked.keys() | expected.keys(), key=lambda each: (-len(each[1]), each)):
        actual, held = tracked.get((owner, path), NOTHING), expected.get((owner, path), NOTHING)
        if actual == held:
            continue
        apps = [
            app
            for app in state.apps.values()
            if owner == (app.user if kind == "user" else group_of(app, state))
            and path in queue_paths(app.queue)
        ]
        parts = [(f"{key} of {app.name}", each.size) for app in apps for key, each in app.allocations.items()]
        mismatch = wrong_total(
            Subject(kind, owner, path), "tracked", actual, held, parts, source="its applications hold"
        )
        # A group has no one right value, since a fix could also bind other applications to it.
        leaks = kind == "user" and mismatch.direction == "too high"
        yield replace(mismatch, contained=leaks, right=held if kind == "user" else None)
