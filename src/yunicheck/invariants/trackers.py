from collections.abc import Iterator

from msgspec.structs import replace

from ..scenario.resources import NOTHING, Resources, add
from ..scenario.snapshot import App, Snapshot, Tracker, queue_paths
from .mismatch import Mismatch, wrong_total
from .registry import Transition, each_step

Usage = dict[tuple[str, str], Resources]
"""By user or group, and queue path."""


def group_of(app: App, state: Snapshot) -> str | None:
    user = state.users.get(app.user)
    return user.groups.get(app.name) if user else None


def _held(app: App) -> Resources:
    held = NOTHING
    for allocation in app.allocations.values():
        held = add(held, allocation.size) if held else allocation.size
    return held


def _charge(usage: Usage, owner: str, app: App, held: Resources) -> None:
    for path in queue_paths(app.queue):
        so_far = usage.get((owner, path))
        usage[owner, path] = add(so_far, held) if so_far else held


def _tracked(trackers: dict[str, Tracker]) -> Usage:
    return {
        (name, path): tracked.usage
        for name, tracker in trackers.items()
        for path, tracked in tracker.queues.items()
        if tracked.usage
    }


@each_step("tracker-usage", reads=("apps", "trackers"))
def tracker_usage(step: Transition) -> Iterator[Mismatch]:
    """On each queue path, a user's tracked usage is what that user's applications hold, placeholders
    included. So is a group's, over the applications bound to it.
    """
    state = step.after
    users: Usage = {}
    groups: Usage = {}
    for app in state.apps.values():
        if app.allocations:
            held = _held(app)
            _charge(users, app.user, app, held)
            # A binding may outlive its group's last limit, and with that the group's tracker.
            if state.groups and (group := group_of(app, state)) and group in state.groups:
                _charge(groups, group, app, held)
    tracked = _tracked(state.users)
    if tracked != users:
        yield from _differences("user", tracked, users, step)
    if state.groups and (tracked := _tracked(state.groups)) != groups:
        yield from _differences("group", tracked, groups, step)


def _differences(kind: str, tracked: Usage, expected: Usage, step: Transition) -> Iterator[Mismatch]:
    state = step.after
    # The leaf says most, so it comes first.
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
            f"{kind} {owner} in {path}",
            f"{kind} tracked",
            actual,
            held,
            parts,
            source="its applications hold",
        )
        cause = _rebinding(owner, step) if kind == "group" else None
        # A late binding brings too little, and a dropped one leaves too much. The opposite has another cause.
        if (cause, mismatch.direction) in (("made late", "too low"), ("dropped early", "too high")):
            # Bindings are made and dropped in passing, by any step.
            mismatch = replace(mismatch, field=f"group tracked, with a binding {cause},", any_step=True)
        yield replace(mismatch, contained=kind == "user" and mismatch.direction == "too high")


def _rebinding(group: str, step: Transition) -> str | None:
    """Whether an application that held something joined or left the group in this step, reloads aside."""
    for name, app in step.after.apps.items():
        earlier = step.before.apps.get(name)
        if earlier and earlier.allocations and app.allocations and step.rm.tree is step.rm_before.tree:
            was, now = group_of(earlier, step.before), group_of(app, step.after)
            if was != now and group in (was, now):
                return "made late" if now == group else "dropped early"
    return None
