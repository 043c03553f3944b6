"""The application's state machine."""

from typing import Literal

from msgspec.structs import replace

from ..scenario.resources import NOTHING, subtract
from ..scenario.snapshot import App, Message
from ..scenario.tables import put
from . import queues, timers, trackers
from .proxy import tell
from .state import Draft
from .tables import without

Event = Literal["run", "complete", "fail", "resume"]

TRANSITIONS: dict[Event, dict[str, str]] = {
    "run": {"New": "Accepted", "Resuming": "Accepted", "Accepted": "Running", "Completing": "Running"},
    "complete": {"Accepted": "Completing", "Running": "Completing", "Completing": "Completed"},
    "fail": {"New": "Failing", "Accepted": "Failing", "Running": "Failing", "Failing": "Failed"},
    "resume": {"New": "Resuming", "Accepted": "Resuming"},
}


def fire(core: Draft, name: str, event: Event) -> None:
    """An event that the table lacks for the present state does nothing."""
    app = core.apps[name]
    state = TRANSITIONS[event].get(app.state)
    if state is None:
        return
    core.put_app(replace(app, state=state))
    tell(core, Message("app-state", name, reason=state))
    if app.state == "Completing":
        timers.stop(core, "completing", name)
    if "Running" in (app.state, state):
        queues.count_running(core, app, 1 if state == "Running" else -1)
    if state == "Completing":
        timers.start(core, "completing", name, timers.COMPLETING_MS)
    elif state in ("Completed", "Failed"):
        core.ending += (name,)


def retire_ended(core: Draft) -> None:
    for name in core.ending:
        if app := core.apps.get(name):
            discard(core, app)
            keep_ended(core, replace(app, requests={}, sorted=()))
    core.ending = ()


def discard(core: Draft, app: App) -> None:
    """Takes an application that holds nothing out of the partition. A failure answers its pending asks."""
    timers.stop(core, "completing", app.name)
    timers.stop(core, "placeholder", app.name)
    trackers.forget(core, app)
    queues.remove_app(core, app)
    if app.pending:
        queues.book(core, app.queue, pending=subtract(NOTHING, app.pending))
    core.apps = without(core.apps, app.name)
    core.gangs = without(core.gangs, app.name)


def keep_ended(core: Draft, app: App) -> None:
    earlier = core.ended.get(app.name)
    # Each name has one record, and a rejected application does not replace one that ran.
    if app.state != "Rejected" or earlier is None or earlier.state not in ("Completed", "Failed"):
        core.ended = put(core.ended, app.name, app)
    timers.stop(core, "forget", app.name)
    timers.start(core, "expiry", app.name, timers.EXPIRY_MS)


def expire(core: Draft, name: str) -> None:
    tell(core, Message("app-state", name, reason="Expired"))
    # With another timer running, the record is that of a later application of this name.
    if not timers.is_running(core, "expiry", name):
        core.ended = put(core.ended, name, replace(core.ended[name], state="Expired"))
        timers.start(core, "forget", name, timers.until_tick_ms(core, timers.DAY_MS))


def forget(core: Draft, name: str) -> None:
    core.ended = without(core.ended, name)
