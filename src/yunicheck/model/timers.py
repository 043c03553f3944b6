"""Setting and stopping timers. What they do when they fire is in clock.py."""

from .state import Core, Draft, Timer, TimerKind

COMPLETING_MS = 30_000
PLACEHOLDER_MS = 15 * 60_000
CLEANER_MS = 10_000
DAY_MS = 24 * 3_600_000
EXPIRY_MS = 3 * DAY_MS


def start(core: Draft, kind: TimerKind, app: str, delay_ms: int) -> None:
    timers = (*core.timers, Timer(core.now_ms + delay_ms, kind, app))
    core.timers = tuple(sorted(timers, key=lambda timer: timer.due_ms))


def stop(core: Draft, kind: TimerKind, app: str) -> None:
    core.timers = tuple(timer for timer in core.timers if timer.kind != kind or timer.app != app)


def is_running(core: Core, kind: TimerKind, app: str) -> bool:
    return any(timer.kind == kind and timer.app == app for timer in core.timers)


def until_tick_ms(core: Core, interval_ms: int) -> int:
    """How long until a loop that began with the scheduler next wakes."""
    return interval_ms - (core.now_ms - core.started_ms) % interval_ms
