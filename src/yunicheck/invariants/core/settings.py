"""Each queue has the settings that the configuration gives it. The other properties go by those."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.config import QUOTA_DELAYS, main_partition
from ...scenario.defaults import Defaults
from ...scenario.queue_settings import ROWS, QueueSettings
from ...scenario.snapshot import Snapshot, queue_paths
from ..mismatch import PARTITION, Mismatch
from ..registry import Transition, each_step
from . import promised
from .placement import RECOVERY_QUEUE
from .reload import RELOADING, wrong_setting

_BY_TAGS = ("max", "guaranteed", "max_apps")


@each_step("settings", on=(ops.AddApp, *RELOADING), needs="policies", contained=True, any_step=True)
def configured_queues_are_as_promised(step: Transition) -> Iterator[Mismatch]:
    """A configured queue has the maximum, guarantee, application limit, ACLs and properties that the
    configuration gives it, or that it inherits.

    It is checked when an application is submitted. After a reload, the queues of a fresh start are checked
    instead.
    """
    op, tree, state, usual = step.op, step.rm.tree, step.fresh or step.after, step.rm.defaults.queue
    paths: Collection[str] = tree.queues if step.fresh else ()
    if isinstance(op, ops.AddApp) and not step.rm.reloaded:
        paths = queue_paths(state.apps[op.app].queue) if op.app in state.apps else tree.queues
    for path in paths:
        if path in tree.queues and path in state.settings:
            promise = promised.of_a_configured_queue(path, tree, usual)
            yield from _compare("queue", path, state.settings[path], promise, step.rm.defaults)
    if paths:
        yield from _switches(state, step.rm)


def _switches(state: Snapshot, rm: View) -> Iterator[Mismatch]:
    written = main_partition(rm.config).get("preemption") or {}
    for switch, key in (("preemption", "enabled"), ("quota_preemption", "quotapreemptionenabled")):
        right = getattr(rm.defaults.partition if written.get(key) is None else rm.tree, switch)
        if getattr(state.partition, switch) != right:
            text = f"The partition's {switch} switch is not as configured."
            yield Mismatch(PARTITION, f"partition {switch}", "wrong", text, "setting", right, setting=switch)


@each_step("settings", on=(ops.AddApp,), needs="policies", contained=True, any_step=True)
def dynamic_queues_are_as_promised(step: Transition) -> Iterator[Mismatch]:
    """A leaf that a placement rule creates has the settings of the nearest child template, and those that it
    inherits. An application's quota tags override them, and change no configured queue.
    """
    op, usual = step.op, step.rm.defaults.queue
    if not isinstance(op, ops.AddApp) or step.before.waiting or op.app in step.before.apps:
        return
    app = step.after.apps.get(op.app)
    if app is None or app.queue not in step.after.settings:
        return
    earlier, now = step.before.settings.get(app.queue), step.after.settings[app.queue]
    if earlier:
        promise = {field: [getattr(earlier, field)] for field in _BY_TAGS}
    elif app.queue == RECOVERY_QUEUE:
        promise = {field: [getattr(usual, field)] for field in _BY_TAGS}
    else:
        promise = promised.of_a_new_dynamic_leaf(app.queue, step.rm.tree, usual)
    if not now.managed and app.queue != RECOVERY_QUEUE:
        promise |= promised.by_tags(op.tags)
    yield from _compare(
        "queue" if now.managed else "dynamic queue", app.queue, now, promise, step.rm.defaults
    )


def _compare(
    kind: str, path: str, actual: QueueSettings, promise: promised.Promise, defaults: Defaults
) -> Iterator[Mismatch]:
    for field, allowed in promise.items():
        if (has := getattr(actual, field)) not in allowed and not _is_lacking(field, defaults):
            direction = "not applied" if has == getattr(defaults.queue, field) else "wrong"
            mismatch = wrong_setting(kind, path, field, (has, allowed[0]), direction, "should have")
            yield replace(mismatch, right=allowed[0] if isinstance(allowed[0], dict | int | str) else None)


def _is_lacking(field: str, defaults: Defaults) -> bool:
    """A release from before a property was added ignores it."""
    keys = {key for key, row in ROWS.items() if row.field == field and not row.in_every_core}
    return bool(keys) and defaults.keys.isdisjoint(QUOTA_DELAYS if keys & set(QUOTA_DELAYS) else keys)
