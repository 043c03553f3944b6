"""User and group trackers, which a dump lacks: from the REST answers where there are any, and else by a recount."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from msgspec import Struct

from ...scenario.config import WILDCARD, Limit, QueueTree
from ...scenario.resources import Resources, pruned, total
from ...scenario.snapshot import App, Tracked, Tracker, queue_paths
from . import dao

Trackers = dict[str, Tracker]


class UsageAnswer(Struct, frozen=True):
    """One answer of /ws/v1/partition/NAME/usage/."""

    users: Trackers = {}
    groups: Trackers = {}
    bound: dict[str, str] = {}
    """The group of each application, as the groups have it."""
    lists: Literal["users", "groups", "one", "nobody"] = "one"
    """All users, all groups, or just one of either. An empty list could be of users or of groups."""

    @staticmethod
    def of(answer: list[dao.Usage] | dao.Usage) -> "UsageAnswer":
        listed = answer if isinstance(answer, list) else [answer]
        if not all(each.user_name or each.group_name for each in listed):
            raise ValueError("the usage answer has an entry with neither `userName` nor `groupName`")
        users = bool(listed and listed[0].user_name)
        return UsageAnswer(
            {each.user_name: _tracker(each) for each in listed if each.user_name},
            {each.group_name: _tracker(each) for each in listed if each.group_name},
            {app: each.group_name for each in listed for app in each.applications},
            "one" if listed is not answer else "users" if users else "groups" if listed else "nobody",
        )


def _tracker(usage: dao.Usage) -> Tracker:
    return Tracker(dict(_tracked(usage.queues)), usage.groups)


def _tracked(queue: dao.QueueUsage) -> Iterator[tuple[str, Tracked]]:
    usage, apps = pruned(_amounts(queue.resource_usage)), tuple(sorted(queue.running_applications))
    yield queue.queue_path, Tracked(usage, apps, _amounts(queue.max_resources), queue.max_applications)
    for child in queue.children:
        yield from _tracked(child)


def _amounts(written: dict[str, int | Resources | None]) -> Resources:
    wrapped = next((each for each in written.values() if isinstance(each, dict)), {})
    return wrapped | {kind: each for kind, each in written.items() if isinstance(each, int)}


def trackers(
    apps: dict[str, App], tree: QueueTree, answers: Sequence[UsageAnswer]
) -> tuple[Trackers, Trackers]:
    """The users and the groups."""
    users = {name: each for answer in answers for name, each in answer.users.items()}
    groups = {name: each for answer in answers for name, each in answer.groups.items()}
    listed = {app: group for answer in answers for app, group in answer.bound.items()}
    holding = [app for app in apps.values() if app.allocations]

    def group_of(app: App) -> str | None:
        if app.user in users:
            return users[app.user].groups.get(app.name)
        configured = tree.group_for(app.groups, app.queue)
        return listed.get(app.name) or (None if configured in groups else configured)

    bound = [(group, app) for app in holding if (group := group_of(app))]
    if not any(answer.lists == "users" for answer in answers):
        named = [
            (name, path) for path, queue in tree.queues.items() for name in queue.users if name != WILDCARD
        ]
        counted = _recounted([(app.user, app) for app in holding], named, tree.user_limit)
        for group, app in bound:
            counted[app.user].groups[app.name] = group
        users = counted | users
    if not any(answer.lists == "groups" for answer in answers):
        named = [(name, path) for path, queue in tree.queues.items() for name in queue.groups]
        groups = _recounted(bound, named, tree.group_limit) | groups
    return users, groups


def _recounted(
    owned: list[tuple[str, App]], named: list[tuple[str, str]], limit_of: Callable[[str, str], Limit]
) -> Trackers:
    """From applications with their owners. `named` has the owners that limits name, each with that queue."""
    entries: dict[tuple[str, str], list[App]] = {each: [] for each in named}
    for owner, app in owned:
        for path in queue_paths(app.queue):
            entries.setdefault((owner, path), []).append(app)
    counted = {owner: Tracker() for owner, _ in entries}
    for (owner, path), apps in entries.items():
        usage = total(each.size for app in apps for each in app.allocations.values())
        names, limit = tuple(app.name for app in apps), limit_of(owner, path)
        counted[owner].queues[path] = Tracked(usage, names, limit.max, limit.max_apps)
    return counted
