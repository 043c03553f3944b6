"""A real core from outside: its REST API, its metrics and its events."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Struct

from .events import Event
from .operations import Op
from .scenario import Setup
from .snapshot import Crash, Step

EPOCH_MS = 946_684_800_000
"""Where Go's virtual clock starts."""
METRICS = "/ws/v1/metrics"
HEALTH_INTERVAL = "health.checkInterval"

_SAMPLE = re.compile(r"(yunikorn_(?!runtime_)[\w:]++)(?<!_bucket)(?:\{(.*)\})? (\S+)")
_LABEL = re.compile(r'(\w+)="((?:[^"\\]|\\.)*)"')

Labels = frozenset[tuple[str, str]]
Metrics = dict[str, dict[Labels, float]]
"""By name. The buckets of histograms and the figures of Go's runtime are left out."""


class WebRequest(Struct, frozen=True, omit_defaults=True):
    path: str
    headers: dict[str, str] = {}
    body: str = ""
    """With one, it is a POST."""


class Answer(Struct, frozen=True, gc=False):
    status: int = 0
    """Zero if the handler has not returned."""
    content_type: str = ""
    encoding: str = ""
    location: str = ""
    body: bytes = b""
    panic: Crash | None = None
    """The web server survives it."""

    def json(self) -> Any:
        """None if it is not JSON."""
        try:
            return msgspec.json.decode(self.body)
        except (msgspec.DecodeError, UnicodeDecodeError):
            return None


class EventLog(Struct, frozen=True):
    """All that a listener has heard since the scheduler started."""

    events: Sequence[Event] = ()
    marks: Sequence[int] = ()
    """How many there were after the start, and after each request since."""
    published: Sequence[int] = ()
    """Those that the RM was sent, by number. One that the listener did not hear is -1."""
    lost: bool = False
    """Some were dropped, because one step made more than a listener's buffer holds."""


class Leftovers(Struct, frozen=True):
    goroutines: int = 0
    """Like `timers`, beyond those of the start."""
    timers: int = 0
    cached_users: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()
    """Where the goroutines are, if there are more."""
    health_checks: tuple[int, ...] = ()
    """The end of each jump in time during which the health check ran by itself."""


class DiedWhileRead(Exception):
    def __init__(self, crash: Crash) -> None:
        self.crash = crash


class Outside(ABC):
    """Reads an idle scheduler. Its methods raise DiedWhileRead."""

    def __init__(self) -> None:
        self.answers: dict[str, Answer] = {}
        """To the plain requests so far, by path."""
        self.log: EventLog | None = None
        """Once it has been asked for."""
        self._metrics: Metrics | None = None

    @abstractmethod
    def call(self, requests: Sequence[WebRequest]) -> Sequence[Answer]:
        """Each client stays connected until the last has been served."""

    @abstractmethod
    def event_log(self) -> EventLog: ...

    @abstractmethod
    def leftovers(self) -> Leftovers: ...

    @abstractmethod
    def books(self) -> Step:
        """Reads the state again, without sending a request."""

    @abstractmethod
    def twin(self, setup: Setup, requests: Sequence[Op], partition: str = "") -> Iterator[Step]:
        """Runs them on a second scheduler. With `partition`, each is also sent to that partition, which is
        reported.
        """

    def get(self, paths: Sequence[str]) -> list[Answer]:
        if new := [path for path in dict.fromkeys(paths) if path not in self.answers]:
            self.answers.update(zip(new, self.call([WebRequest(path) for path in new]), strict=True))
        return [self.answers[path] for path in paths]

    def metrics(self) -> Metrics:
        if self._metrics is None:
            self._metrics = {}
            for name, labels, value in filter(None, map(_sample, self.get([METRICS])[0].body.split(b"\n"))):
                self._metrics.setdefault(name, {})[labels] = value
        return self._metrics


# Most lines are the same in every answer.
@lru_cache(maxsize=8192)
def _sample(line: bytes) -> tuple[str, Labels, float] | None:
    found = _SAMPLE.fullmatch(line.decode(errors="replace"))
    return (found[1], frozenset(_LABEL.findall(found[2] or "")), float(found[3])) if found else None


def series_name(name: str, labels: Labels) -> str:
    """As Prometheus writes it."""
    inside = ",".join(f'{label}="{value}"' for label, value in sorted(labels))
    return f"{name}{{{inside}}}" if inside else name
