"""The queue tree: its totals, its maxima, and what a reload and the cleaner do to it."""

from collections.abc import Callable

from msgspec.structs import replace

from ..scenario.queue_settings import QueueSettings
from ..scenario.resources import NOTHING, Resources, add, within
from ..scenario.snapshot import App, Queue, queue_paths
from .state import Configured, Core, Draft
from .tables import excluding, including, without

RECOVERY_QUEUE = "root.@recovery@"


def book(
    core: Draft,
    leaf: str,
    *,
    allocated: Resources = NOTHING,
    pending: Resources = NOTHING,
    preempting: Resources = NOTHING,
) -> None:
    """Adds amounts, which may be negative, to a leaf and to all above it."""
    queues = dict(core.queues)
    for path in queue_paths(leaf):
        queue = queues[path]
        queues[path] = replace(
            queue,
            allocated=add(queue.allocated, allocated),
            pending=add(queue.pending, pending),
            preempting=add(queue.preempting, preempting),
        )
    core.queues = queues


def _update(core: Draft, leaf: str, change: Callable[[Queue], Queue]) -> None:
    core.queues = core.queues | {path: change(core.queues[path]) for path in queue_paths(leaf)}


def mark_starting(core: Draft, app: App) -> None:
    _update(core, app.queue, lambda queue: replace(queue, starting=including(queue.starting, app.name)))


def count_running(core: Draft, app: App, change: int) -> None:
    def counted(queue: Queue) -> Queue:
        return replace(queue, running=queue.running + change, starting=excluding(queue.starting, app.name))

    _update(core, app.queue, counted)


def add_app(core: Draft, app: App) -> None:
    if app.queue not in core.queues:
        core.queues = {**core.queues, app.queue: Queue(app.queue)}
        core.settings = {**core.settings, app.queue: QueueSettings(leaf=True, managed=False)}
    leaf = core.queues[app.queue]
    core.queues = {**core.queues, app.queue: replace(leaf, apps=including(leaf.apps, app.name))}


def remove_app(core: Draft, app: App) -> None:
    _update(
        core,
        app.queue,
        lambda queue: replace(
            queue, apps=excluding(queue.apps, app.name), starting=excluding(queue.starting, app.name)
        ),
    )


def has_headroom(core: Core, leaf: str, size: Resources) -> bool:
    return all(
        within(size, core.settings[path].max, core.queues[path].allocated) for path in queue_paths(leaf)
    )


def reconfigure(core: Draft, configured: Configured) -> None:
    """Configured queues are as after a fresh start. Dropped ones keep their settings, and drain."""
    dropped = {
        path: replace(settings, state="Draining") if settings.managed else settings
        for path, settings in core.settings.items()
        if path not in configured.settings
    }
    root = replace(configured.settings["root"], max=core.partition.capacity)
    core.settings = {**configured.settings, **dropped, "root": root}
    core.queues = {path: core.queues.get(path) or Queue(path) for path in core.settings}


def clean(core: Draft) -> None:
    """Removes the queues that are not configured, once they have no application."""
    if dropped := core.settings.keys() - core.configured.settings.keys():
        used = {path for queue in core.queues.values() if queue.apps for path in queue_paths(queue.path)}
        for path in dropped - used:
            core.queues, core.settings = without(core.queues, path), without(core.settings, path)
