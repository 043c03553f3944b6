"""Virtual time: timers fire in order, and the queue cleaner runs between them."""

from collections.abc import Callable

from . import gangs, lifecycle, queues, timers
from .proxy import locked_apps
from .state import Core, Draft, Timer, TimerKind

_ACTIONS: dict[TimerKind, Callable[[Draft, str], None]] = {
    "placeholder": gangs.placeholder_timeout,
    "completing": gangs.completing_timeout,
    "expiry": lifecycle.expire,
    "forget": lifecycle.forget,
}


def advance(core: Draft, milliseconds: int) -> None:
    end_ms = core.now_ms + milliseconds
    while (timer := _next_timer(core)) and timer.due_ms <= end_ms:
        _pass_time(core, timer.due_ms)
        core.timers = tuple(other for other in core.timers if other is not timer)
        core.sender = "timer"
        _ACTIONS[timer.kind](core, timer.app)
        lifecycle.retire_ended(core)
    _pass_time(core, end_ms)


def _next_timer(core: Core) -> Timer | None:
    """A timer needs its application's lock, and is late if it has to wait for that."""
    locked = locked_apps(core)
    return next((timer for timer in core.timers if timer.app not in locked), None)


def _pass_time(core: Draft, until_ms: int) -> None:
    if core.now_ms + timers.until_tick_ms(core, timers.CLEANER_MS) <= until_ms:
        queues.clean(core)
    core.now_ms = max(core.now_ms, until_ms)
