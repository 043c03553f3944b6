"""A scheduler's defaults. A real core's are read from its code. The values here are those of the releases."""

import re
from functools import cache

from msgspec import Struct
from msgspec.structs import asdict

from .queue_settings import QueueSettings
from .snapshot import Partition

_MINUTE_MS, _HOUR_MS, _DAY_MS = 60_000, 3_600_000, 86_400_000


class Defaults(Struct, frozen=True):
    queue: QueueSettings = QueueSettings()
    """A leaf's settings under a configuration that sets nothing. `partition` is the same for the partition."""
    partition: Partition = Partition()
    routes: tuple[str, ...] = ("/*any",)
    """Of the REST API, as its router has them."""
    keys: frozenset[str] = frozenset()
    """The keys that its source mentions. It ignores any other queue property or tag."""
    values: frozenset[str] = frozenset()
    """The names of its policies and placement rules."""

    completing_timeout_ms: int = 30_000
    placeholder_timeout_ms: int = 15 * _MINUTE_MS
    ended_app_expiry_ms: int = 3 * _DAY_MS
    reservation_delay_ms: int = 2000
    reservation_timeout_ms: int = _HOUR_MS
    preemption_retry_ms: int = 15_000
    queue_cleaner_ms: int = 10_000
    app_cleaner_ms: int = _DAY_MS
    user_cache_ms: int = 5 * _MINUTE_MS
    user_cleaner_ms: int = _MINUTE_MS
    preemption_attempts_per_queue: int = 10
    event_streams: int = 100
    event_streams_per_host: int = 15
    events_per_answer: int = 10_000
    placement_queue: str = "root.default"

    def serves(self, path: str) -> bool:
        return bool(_any_of(self.routes).fullmatch(path.partition("?")[0]))

    def past(self, timer: str) -> int:
        """The first whole second after the timer with this name, which may be a field of `queue`.

        It is past the releases' timer too, so that a timer which a change shortens also fires on the base.
        """
        lengths = (getattr(each if hasattr(each, timer) else each.queue, timer) for each in (self, RELEASED))
        return int(max(lengths)) // 1000 + 1

    def in_words(self) -> set[str]:
        told = {f"route {route}" for route in self.routes}
        for name, value in (asdict(self.queue) | asdict(self.partition) | asdict(self)).items():
            if isinstance(value, int | str):
                amount = f"{int(value) / 1000:g} s" if name.endswith("_ms") else value
                told.add(f"{name.removesuffix('_ms').replace('_', ' ')} {amount}")
        return told


RELEASED = Defaults()


@cache
def _any_of(routes: tuple[str, ...]) -> re.Pattern[str]:
    def part(text: str) -> str:
        return {":": "[^/]+", "*": ".*"}.get(text[:1]) or re.escape(text)

    return re.compile("|".join("/".join(map(part, route.split("/"))) for route in routes))
