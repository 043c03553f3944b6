"""User and group trackers: usage and limits for each queue path."""

from collections.abc import Callable

from msgspec.structs import replace

from ..scenario.config import Limit
from ..scenario.resources import NOTHING, Resources, add, subtract, within
from ..scenario.snapshot import App, Tracked, Tracker, queue_paths
from .state import Configured, Core, Draft
from .tables import excluding, including, without

LimitOf = Callable[[str, str], Limit]

_NO_TRACKER = Tracker()
_UNUSED = Tracked()


def _is_tracked(user: Tracker, app: App) -> bool:
    return app.name in user.queues.get(app.queue, _UNUSED).apps


def _group_of(core: Core, app: App) -> str | None:
    """Once an application is bound to a group, or is charged without one, that stays so until `forget`."""
    user = core.users.get(app.user, _NO_TRACKER)
    if app.name in user.groups or _is_tracked(user, app):
        return user.groups.get(app.name)
    return core.configured.tree.group_for(app.groups, app.queue) if core.configured.groups else None


def visit(core: Draft, app: App) -> None:
    """A cycle that looks up an application's headroom binds it, and gives its user the wildcard limits."""
    user, group = core.users.get(app.user, _NO_TRACKER), _group_of(core, app)
    limits = {
        path: Tracked(max=limit.max)
        for path in queue_paths(app.queue)
        if path not in user.queues and (limit := core.configured.tree.user_limit(app.user, path)).max
    }
    if limits or (group and app.name not in user.groups):
        groups = {**user.groups, app.name: group} if group else user.groups
        core.users = {**core.users, app.user: Tracker(user.queues | limits, groups)}


def charge(core: Draft, app: App, growth: Resources) -> None:
    """Adds an amount, which may be negative, to the application's user and group."""
    tree, group = core.configured.tree, _group_of(core, app)
    user = _charged(core.users, app.user, app, growth, tree.user_limit)
    if group:
        user = replace(user, groups={**user.groups, app.name: group})
        core.groups = {**core.groups, group: _charged(core.groups, group, app, growth, tree.group_limit)}
    core.users = {**core.users, app.user: user}


def _charged(table: dict[str, Tracker], name: str, app: App, growth: Resources, limit: LimitOf) -> Tracker:
    tracker = table.get(name, _NO_TRACKER)
    queues = dict(tracker.queues)
    for path in queue_paths(app.queue):
        entry = queues.get(path) or Tracked(max=limit(name, path).max)
        queues[path] = Tracked(add(entry.usage, growth), including(entry.apps, app.name), entry.max)
    return Tracker(queues, tracker.groups)


def forget(core: Draft, app: App) -> None:
    """The application no longer runs. Whatever it is still charged stays."""
    _unbind(core, app)
    core.users = _without_app(core.users, core.configured.users, app.user, app)


def _unbind(core: Draft, app: App) -> None:
    user = core.users.get(app.user, _NO_TRACKER)
    if group := user.groups.get(app.name):
        core.groups = _without_app(core.groups, core.configured.groups, group, app)
        core.users = {**core.users, app.user: replace(user, groups=without(user.groups, app.name))}


def _without_app(
    table: dict[str, Tracker], configured: dict[str, Tracker], name: str, app: App
) -> dict[str, Tracker]:
    if name not in table:
        return table
    queues, groups = dict(table[name].queues), table[name].groups
    for path in queues.keys() & queue_paths(app.queue):
        entry = queues[path] = replace(queues[path], apps=excluding(queues[path].apps, app.name))
        if not entry.apps and not entry.usage and path not in configured.get(name, _NO_TRACKER).queues:
            del queues[path]
    return {**table, name: Tracker(queues, groups)} if queues or groups else without(table, name)


def has_headroom(core: Core, app: App, size: Resources) -> bool:
    tree, group = core.configured.tree, _group_of(core, app)
    if not _within(core.users, app.user, app.queue, size, tree.user_limit):
        return False
    return not group or _within(core.groups, group, app.queue, size, tree.group_limit)


def _within(table: dict[str, Tracker], name: str, leaf: str, size: Resources, limit: LimitOf) -> bool:
    queues = table.get(name, _NO_TRACKER).queues
    for path in queue_paths(leaf):
        entry = queues.get(path)
        if not (within(size, entry.max, entry.usage) if entry else within(size, limit(name, path).max)):
            return False
    return True


def reconfigure(core: Draft, configured: Configured) -> None:
    for app in core.apps.values():
        group = core.users.get(app.user, _NO_TRACKER).groups.get(app.name)
        if group and _loses_limit(core.configured, configured, group, app.queue):
            held = subtract(NOTHING, add(app.allocated, app.placeholder))
            tracker = _charged(core.groups, group, app, held, configured.tree.group_limit)
            core.groups = {**core.groups, group: tracker}
            _unbind(core, app)
    core.users = _relimited(core.users, configured.users, configured.tree.user_limit)
    core.groups = _relimited(core.groups, configured.groups, configured.tree.group_limit)


def _loses_limit(old: Configured, new: Configured, group: str, leaf: str) -> bool:
    def limited(configured: Configured, path: str) -> bool:
        return path in configured.tree.queues and group in configured.tree.queues[path].groups

    return any(limited(old, path) and not limited(new, path) for path in queue_paths(leaf))


def _relimited(table: dict[str, Tracker], fresh: dict[str, Tracker], limit: LimitOf) -> dict[str, Tracker]:
    result = dict(fresh)
    for name, tracker in table.items():
        in_use = {
            path: replace(entry, max=limit(name, path).max)
            for path, entry in tracker.queues.items()
            if entry.apps or entry.usage
        }
        if in_use or tracker.groups:
            result[name] = Tracker(fresh.get(name, _NO_TRACKER).queues | in_use, tracker.groups)
    return result
