"""The scheduler's own placements stay within every limit. Recoveries and resizes from the RM need not."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from ...scenario import operations as ops
from ...scenario.quantities import show_resources
from ...scenario.resources import Resources, add, total, within
from ...scenario.snapshot import Allocation, App, Snapshot, Tracked, queue_paths
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_cycle, each_step
from .counters import running_apps
from .headroom import lacks_room_to_start
from .trackers import group_of, trackers_by_kind

_UNTRACKED = Tracked()


def _quotas(app: App, step: Transition, state: Snapshot) -> Iterator[tuple[Subject, Tracked]]:
    """Each queue, user and group that limits the application, with its configured limit and what it counts."""
    tree, group, paths = step.rm.tree, group_of(app, step.after), queue_paths(app.queue)
    for path in paths:
        queue, own = state.queues[path], state.settings[path]
        if own.max or own.max_apps:
            yield Subject("queue", path), Tracked(queue.allocated, queue.starting, own.max, own.max_apps)
    for path, (kind, trackers) in product(paths, trackers_by_kind(state)):
        name = app.user if kind == "user" else group or ""
        limit = (tree.user_limit if kind == "user" else tree.group_limit)(name, path)
        if limit.max or limit.max_apps:
            tracked = trackers[name].queues.get(path, _UNTRACKED) if name in trackers else _UNTRACKED
            yield Subject(kind, name, path), Tracked(tracked.usage, tracked.apps, limit.max, limit.max_apps)


def _over(subject: Subject, ask: Allocation, usage: Resources, most: Resources) -> Iterator[Mismatch]:
    if any(usage.get(each, 0) > most[each] for each in ask.size if each in most):
        text = (
            f"Placing {ask.key} took {subject} to {show_resources(usage)}, over its {show_resources(most)}."
        )
        yield Mismatch(subject, f"{subject.kind} limit", "exceeded", text, "maximum", contained=True)


@each_step("limits", on=(ops.Schedule,))
def placements_fit(step: Transition) -> Iterator[Mismatch]:
    """The scheduler places an ask only on a node that it may use, and within the limits of its node, queues, user
    and group in each type that it asks for. It starts no application past an application limit.
    """
    state = step.after
    for message in () if step.before.waiting else step.messages:
        app = state.apps.get(message.app)
        held = app and app.allocations.get(message.key)
        if not app or not held:
            continue
        if message.kind == "placed":
            yield from _on_node(held, step)
            yield from _within_limits(held, app, step)
            yield from _may_start(step.before.apps[app.name], step)
        elif (
            message.reason == "replaced"
            and (real := app.requests.get(held.partner))
            and real.node != held.node
        ):
            yield from _on_node(real, step)


@each_cycle("limits", warning=True)
def a_gang_starts_with_room_for_all(step: Transition) -> Iterator[Mismatch]:
    """A gang's first placeholder is placed only when its queues have room for the whole gang."""
    for message in () if step.before.waiting else step.messages:
        app = step.before.apps.get(message.app)
        ask = app and message.kind == "placed" and app.requests.get(message.key)
        if app and ask and (path := lacks_room_to_start(ask, app, step.before, step.rm_before)):
            text = f"{ask.key} was placed, although {path} has no room for all of the gang {app.name}."
            subject = Subject("ask", ask.key, app=app.name)
            yield Mismatch(subject, "gang", "starts without room", text, "state", Not("placed"))


def _on_node(ask: Allocation, step: Transition) -> Iterator[Mismatch]:
    node = step.after.nodes.get(ask.node)
    if node is None:
        return
    most = {kind: node.capacity.get(kind, 0) for kind in ask.size}
    yield from _over(Subject("node", node.name), ask, add(node.allocated, node.occupied), most)
    elsewhere = partial(
        Mismatch, Subject("allocation", ask.key), field="node", right=Not(node.name), contained=True
    )
    if step.rm.refuses(ask.key, node):
        text = f"{ask.key} was placed on {node.name}, which the RM's predicates refuse."
        yield elsewhere("predicates", "ignored", text)
    if ask.required_node not in ("", node.name):
        text = f"{ask.key} requires {ask.required_node}, but was placed on {node.name}."
        yield elsewhere("required node", "ignored", text)
    # Kubernetes lets a daemon set's pod go to a drained node.
    if not node.schedulable and not ask.required_node:
        text = f"{ask.key} was placed on {node.name}, which is drained."
        yield elsewhere("drained node", "ignored", text)


def _within_limits(ask: Allocation, app: App, step: Transition) -> Iterator[Mismatch]:
    for subject, quota in _quotas(app, step, step.after):
        yield from _over(subject, ask, quota.usage, quota.max)
    # After a reload, an application may stay bound to the group that the old configuration chose.
    if step.rm.reloaded:
        return
    if (bound := group_of(app, step.after)) != (due := step.rm.tree.group_for(app.groups, app.queue)):
        text = f"{app.name} is charged to group {bound}, but the limits select {due}."
        yield Mismatch(Subject("application", app.name), "group binding", "wrong", text, "group", due or "")


def _may_start(app: App, step: Transition) -> Iterator[Mismatch]:
    if app.state != "Accepted":
        return
    running = running_apps(step.before.apps)
    for subject, quota in _quotas(app, step, step.before):
        # A queue lists only the applications that are starting.
        count = len(quota.apps) + (running.get(subject.name, 0) if subject.kind == "queue" else 0)
        if app.name not in quota.apps and 0 < (most := quota.max_apps) <= count:
            text = f"{app.name} was started although {subject} was at its limit of {most} applications."
            label = f"{subject.kind} application limit"
            yield Mismatch(subject, label, "exceeded", text, "application limit", contained=True)


@each_step("limits", on=(ops.Scan,))
def outstanding_requests_fit(step: Transition) -> Iterator[Mismatch]:
    """The asks reported for autoscaling fit their headroom together."""
    state = step.after
    reported: dict[Subject, tuple[Tracked, list[Allocation]]] = {}
    for message in () if step.before.waiting else step.messages:
        app = state.apps.get(message.app)
        if message.kind != "outstanding" or app is None or message.key not in app.requests:
            continue
        for subject, quota in _quotas(app, step, state):
            # More nodes would raise root's maximum.
            if subject != Subject("queue", "root"):
                reported.setdefault(subject, (quota, []))[1].append(app.requests[message.key])
    for subject, (quota, asks) in reported.items():
        if not within(wanted := total(ask.size for ask in asks), quota.max, quota.usage):
            text = (
                f"{', '.join(ask.key for ask in asks)} were reported for autoscaling with {show_resources(wanted)}, "
                f"but {subject} uses {show_resources(quota.usage)} of its {show_resources(quota.max)}."
            )
            yield Mismatch(
                subject, f"{subject.kind} headroom of outstanding asks", "exceeded", text, contained=True
            )
