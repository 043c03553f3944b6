"""Looking at the real core as an operator does, through the driver."""

from collections.abc import Callable, Iterator, Sequence

import msgspec
from msgspec import Struct

from ...scenario.events import Event
from ...scenario.operations import Op
from ...scenario.outside import Answer, EventLog, Leftovers, Outside, WebRequest
from ...scenario.scenario import Setup
from ...scenario.snapshot import Step
from ..driver import stacks


class _Answer(Struct, gc=False):
    status: int = 0
    content_type: str = ""
    encoding: str = ""
    location: str = ""
    body: bytes = b""
    panic: str = ""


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


class Heard(Struct):
    """What has been fetched of one scheduler's events."""

    events: list[Event] = []
    marks: list[int] = []


class CoreOutside(Outside):
    def __init__(
        self,
        ask: Callable[[dict[str, object]], bytes],
        heard: Heard,
        books: Callable[[], Step],
        twin: Callable[[Setup, Sequence[Op], str], Iterator[Step]],
    ) -> None:
        super().__init__()
        self._ask, self._heard, self._books, self._twin = ask, heard, books, twin
        # They leave their results behind, so every look must run them, whatever it then reads.
        self._look("monitors")

    def _look(self, at: str, **more: object) -> _Look:
        return _decode(self._ask({"op": "look", "at": at, **more}))

    def call(self, requests: Sequence[WebRequest]) -> Sequence[Answer]:
        return [_answer(each) for each in self._look("web", web=requests).answers]

    def event_log(self) -> EventLog:
        if self.log is None:
            heard = self._heard
            look = self._look("events", number=len(heard.events))
            heard.events += look.events
            self.log = EventLog(heard.events[:], heard.marks[:], look.published, look.lost)
        return self.log

    def leftovers(self) -> Leftovers:
        look = self._look("leftovers")
        places = [each.frames[0].function for each in stacks.goroutines(look.stacks).values() if each.frames]
        return Leftovers(look.goroutines, look.timers, look.cached_users, tuple(places), look.health_checks)

    def books(self) -> Step:
        return self._books()

    def twin(self, setup: Setup, requests: Sequence[Op], partition: str = "") -> Iterator[Step]:
        return self._twin(setup, requests, partition)


def _answer(raw: _Answer) -> Answer:
    text, _, stack = raw.panic.partition("\n\n")
    panic = stacks.first_stack("panic", text, stack) if raw.panic else None
    return Answer(raw.status, raw.content_type, raw.encoding, raw.location, raw.body, panic)
