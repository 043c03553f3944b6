"""After a reload, the scheduler has the settings that a fresh start on that configuration would have."""

from collections.abc import Iterator

from ...model.validator import objection_to
from ...scenario import operations as ops
from ...scenario.config import NO_LIMIT, WILDCARD, Limit
from ...scenario.quantities import show_resources
from ...scenario.queue_settings import Acl, QueueSettings
from ...scenario.snapshot import Tracked, Tracker
from ..mismatch import PARTITION, Kind, Mismatch, Not, Subject
from ..registry import Transition, each_step
from .unknown import new_names

_NO_TRACKER = Tracker()
RELOADING = (ops.Reload, ops.ResumeRm, ops.AnswerRm, ops.Resume)


def _show(value: object) -> str:
    if isinstance(value, dict):
        return show_resources(value) if value else "unset"
    if isinstance(value, Acl):
        return "*" if value.everyone else repr(f"{','.join(value.users)} {','.join(value.groups)}".rstrip())
    return str(value)


def wrong_setting(
    kind: str, path: str, field: str, values: tuple[object, object], direction: str, verb: str
) -> Mismatch:
    """`values` are the queue's and the right one."""
    name = field.removesuffix("_ms").replace("_", " ")
    has, right = (_show(each) + " ms" * field.endswith("_ms") for each in values)
    text = f"Queue {path} has {name} {has}, but {verb} {right}."
    # The other properties go by the settings that the target has, so nothing else breaks.
    return Mismatch(
        Subject("queue", path), f"{kind} {name}", direction, text, "setting", setting=field, contained=True
    )


@each_step("reload", on=RELOADING, any_step=True)
def limits_are_as_configured(step: Transition) -> Iterator[Mismatch]:
    """After a reload, each user and group has the configured limits on each configured queue."""
    if step.fresh is None:
        return
    tree, state = step.rm.tree, step.after
    for path, queue in tree.queues.items():
        for user in sorted((state.users.keys() | queue.users.keys()) - {WILDCARD}):
            tracked = state.users.get(user, _NO_TRACKER).queues.get(path)
            # A tracker that is made later takes the wildcard limit then.
            if tracked or user in queue.users:
                yield from _compare("user", user, path, tracked, tree.user_limit(user, path))
        for group in sorted(state.groups.keys() | queue.groups.keys()):
            tracked = state.groups.get(group, _NO_TRACKER).queues.get(path)
            yield from _compare("group", group, path, tracked, tree.group_limit(group, path))


def _compare(
    kind: Kind, name: str, path: str, tracked: Tracked | None, configured: Limit
) -> Iterator[Mismatch]:
    actual = Limit(tracked.max, tracked.max_apps) if tracked else NO_LIMIT
    if actual != configured:
        direction = "lost" if actual == NO_LIMIT else "left over" if configured == NO_LIMIT else "stale"
        has, wanted = (
            f"{_show(each.max)} and {each.max_apps or 'any'} applications" for each in (actual, configured)
        )
        text = f"The limit of {kind} {name} in {path} is {has}, but the configuration says {wanted}."
        yield Mismatch(Subject(kind, name, path), f"{kind} limit", direction, text, "maximum")


@each_step("reload", on=RELOADING, any_step=True)
def queues_are_as_if_fresh(step: Transition) -> Iterator[Mismatch]:
    """After a reload, each configured queue is active with the settings of a fresh start, and each removed one
    drains.
    """
    fresh, state = step.fresh, step.after
    if fresh is None:
        return
    for path, wanted in fresh.settings.items():
        actual = state.settings.get(path)
        if actual is None:
            text = f"Queue {path} was not created."
            yield Mismatch(Subject("queue", path), "queue", "missing", text, "state", "active")
            continue
        for field in QueueSettings.__struct_fields__ if actual != wanted else ():
            has, should = getattr(actual, field), getattr(wanted, field)
            # Root's maximum is the sum of the nodes.
            if has != should and (path, field) != ("root", "max"):
                direction = "left over" if should == getattr(step.rm.defaults.queue, field) else "not applied"
                yield wrong_setting("queue", path, field, (has, should), direction, "a fresh start gives")
    for path, actual in state.settings.items():
        if path not in fresh.settings and actual.managed and actual.state == "Active":
            text = f"Queue {path} is no longer configured, but is still active."
            subject = Subject("queue", path)
            yield Mismatch(subject, "queue state", "not draining", text, "state", Not("active"))
    for switch in ("preemption", "quota_preemption"):
        if getattr(state.partition, switch) != getattr(fresh.partition, switch):
            text = f"The partition's {switch} switch is not as configured."
            yield Mismatch(PARTITION, f"partition {switch}", "stale", text, "setting", setting=switch)


@each_step("reload", on=(ops.Reload,), any_step=True)
def rejected_reload_changes_nothing(step: Transition) -> Iterator[Mismatch]:
    """A rejected reload changes no queue."""
    causes = [message.text for message in step.messages if message.kind == "reload-rejected"]
    if causes and not step.before.waiting and step.after.settings != step.before.settings:
        text = f"The reload was rejected ({causes[0]}), but had already changed the queues."
        yield Mismatch(PARTITION, "rejected reload", "half applied", text)


@each_step("reload", on=RELOADING, any_step=True)
def invalid_reload_is_rejected(step: Transition) -> Iterator[Mismatch]:
    """A reload accepts no configuration that a fresh start rejects."""
    if step.fresh_refusal:
        text = f"The reload was accepted, but a fresh start rejects it: {step.fresh_refusal}"
        yield Mismatch(PARTITION, "invalid reload", "accepted", text)


@each_step("reload", on=(ops.Reload,), any_step=True)
def rejected_reload_keeps_limits(step: Transition) -> Iterator[Mismatch]:
    """A rejected reload changes no limit of a user or a group, and no switch of the partition."""
    before, after = step.before, step.after
    if not before.waiting and any(message.kind == "reload-rejected" for message in step.messages):
        for name in ("users", "groups", "partition"):
            if getattr(before, name) != getattr(after, name):
                text = f"The reload was rejected, but had already changed the {name}."
                yield Mismatch(PARTITION, "rejected reload", f"changes the {name}", text)


@each_step("reload", on=RELOADING, needs="policies", any_step=True)
def forbidden_configuration_is_rejected(step: Transition) -> Iterator[Mismatch]:
    """A reload accepts no configuration that YuniKorn's page queue_config forbids."""
    if step.fresh and (mistake := objection_to(step.rm.config)) and not any(new_names(step.rm)):
        yield Mismatch(
            PARTITION, "forbidden configuration", "accepted", f"The reload was accepted, although {mistake}."
        )
