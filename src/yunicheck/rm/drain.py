"""The steps that empty a scheduler: answer, confirm, release and remove everything, and let timers fire."""

from collections.abc import Callable

from ..scenario import operations as ops
from ..scenario.snapshot import Snapshot
from .view import View

Phase = Callable[[Snapshot, View], list[ops.Op]]
"""Each phase sees what the one before it left."""

_PAST_COMPLETING = ops.Advance(31)
_PAST_QUEUE_CLEANER = ops.Advance(11)
_WAITING_FOR_WORK = ("New", "Accepted")


def letting_go(state: Snapshot, view: View) -> list[ops.Op]:
    """The steps after which nothing is paused, and the RM answers."""
    resume: list[ops.Op] = [ops.Resume()] if state.paused or state.armed else []
    return [*resume, ops.ResumeRm()] if view.holding else resume


def _confirm(state: Snapshot, view: View) -> list[ops.Op]:
    return [ops.Confirm(key) for key, live in view.live.items() if live.owed]


def _release(state: Snapshot, view: View) -> list[ops.Op]:
    return [ops.Release(key) for key in view.live]


def _let_apps_end(state: Snapshot, view: View) -> list[ops.Op]:
    return (
        [_PAST_COMPLETING] if any(app.state not in _WAITING_FOR_WORK for app in state.apps.values()) else []
    )


def _remove(state: Snapshot, view: View) -> list[ops.Op]:
    steps: list[ops.Op] = [*map(ops.RemoveApp, state.apps), *map(ops.RemoveNode, view.nodes)]
    if not state.settings.keys() <= view.tree.queues.keys():
        steps.append(_PAST_QUEUE_CLEANER)
    return steps


END_WORK: tuple[Phase, ...] = (letting_go, _confirm, _release, _let_apps_end)
REMOVE_ALL: tuple[Phase, ...] = (_remove,)
