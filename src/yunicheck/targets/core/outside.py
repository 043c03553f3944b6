"""Reading the real core's REST API, metrics and events, through the driver."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...scenario.events import Event
from ...scenario.operations import Op
from ...scenario.outside import Answer, EventLog, Leftovers, Outside, WebRequest
from ...scenario.scenario import Setup
from ...scenario.snapshot import Step
from ..driver import stacks


class _Answer(Answer, frozen=True):
    problem: stacks.Problem | None = None

    def with_its_panic(self) -> Answer:
        return replace(self, panic=self.problem.crash(), problem=None) if self.problem else self


class _Look(Struct):
    answers: tuple[_Answer, ...] = ()
    events: tuple[Event, ...] = ()
    published: tuple[int, ...] = ()
    lost: bool = False
    goroutines: int = 0
    timers: int = 0
    cached_users: tuple[str, ...] = ()
    stacks: str = ""
    health_checks: tuple[int, ...] = ()


_decode = msgspec.json.Decoder(_Look).decode


class FetchedEvents(Struct):
    """One scheduler's events so far, and how many there were after each request."""

    events: list[Event] = []
    marks: list[int] = []


class CoreOutside(Outside):
    def __init__(
        self,
        ask: Callable[[dict[str, object]], bytes],
        fetched: FetchedEvents,
        books: Callable[[], Step],
        twin: Callable[[Setup, Sequence[Op], str], Iterator[Step]],
    ) -> None:
        super().__init__()
        self._ask, self._fetched, self._books, self._twin = ask, fetched, books, twin
        # The health check and the node monitor store their results, so always run them before reading anything.
        self._look("monitors")

    def _look(self, at: str, **more: object) -> _Look:
        return _decode(self._ask({"op": "look", "at": at, **more}))

    def call(self, requests: Sequence[WebRequest]) -> Sequence[Answer]:
        return [each.with_its_panic() for each in self._look("web", web=requests).answers]

    def event_log(self) -> EventLog:
        if self.log is None:
            fetched = self._fetched
            look = self._look("events", number=len(fetched.events))
            fetched.events += look.events
            self.log = EventLog(fetched.events[:], fetched.marks[:], look.published, look.lost)
        return self.log

    def leftovers(self) -> Leftovers:
        look = self._look("leftovers")
        places = [each.frames[0].function for each in stacks.goroutines(look.stacks).values() if each.frames]
        return Leftovers(look.goroutines, look.timers, look.cached_users, tuple(places), look.health_checks)

    def books(self) -> Step:
        return self._books()

    def twin(self, setup: Setup, requests: Sequence[Op], partition: str = "") -> Iterator[Step]:
        return self._twin(setup, requests, partition)
