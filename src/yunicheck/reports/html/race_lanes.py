"""A race as a sequence diagram, with a lane for each goroutine."""

from collections.abc import Iterator, Sequence

from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.snapshot import Message, Paused
from ..wording import describe_message, describe_stop
from .lanes import RM, Event, Lanes, beside_the_rm

_OWN_LANE: dict[ops.Actor, str] = {
    "cycle": "cycle",
    "timer": "timer",
    "reader": "reader",
    "rm": RM,
    "process": RM,
}
_HANDLERS = {"allocations": "handler", "nodes": "node handler", "reload": "reload handler"}
_ORDER = (*_HANDLERS.values(), "cycle", "timer", "spawned", "reader")
_ANSWERS = ("node-accepted", "node-rejected", "app-accepted", "app-rejected", "ask-rejected")


class Goroutines:
    """Which lane each step of a trace, and each paused goroutine, is on."""

    def __init__(self, trace: Sequence[Moment]) -> None:
        racing = [each.op for each in trace if each.before.paused or each.after.paused]
        # Versions differ in how many handlers they have. Requests that raced certainly had a handler each.
        self._split = len({op.traits.way for op in racing if self._is_request(op)}) > 1
        self._of_paused: dict[Paused, str] = {}
        for moment in trace:
            for paused in moment.after.paused:
                self._of_paused.setdefault(paused, self._stopped_on(paused, moment))
        used = {self.lane_of(each) for each in trace} | set(self._of_paused.values())
        self.lanes: Lanes = beside_the_rm([name for name in _ORDER if name in used])

    @staticmethod
    def _is_request(op: ops.Op) -> bool:
        return op.traits.actor in ("handler", "answer")

    def _stopped_on(self, paused: Paused, moment: Moment) -> str:
        lane = self.lane_of(moment)
        return lane if paused.goroutine == "handler" and lane in _HANDLERS.values() else paused.goroutine

    def _resumed(self, moment: Moment) -> list[str]:
        return [self._of_paused[each] for each in moment.before.paused if each not in moment.after.paused]

    def lane_of(self, moment: Moment) -> str:
        op = moment.op
        if isinstance(op, ops.Pause):
            return op.goroutine
        if isinstance(op, ops.Resume):
            return next(iter(self._resumed(moment)), RM)
        return _OWN_LANE.get(op.traits.actor) or (_HANDLERS[op.traits.way] if self._split else "handler")

    def paused_lanes(self, moment: Moment) -> tuple[str, ...]:
        return tuple(self._of_paused[each] for each in moment.after.paused)

    def events(self, moment: Moment) -> Iterator[Event]:
        op, lane = moment.op, self.lane_of(moment)
        if isinstance(op, ops.Resume):
            yield from (Event(each, each, "goes on", "wait") for each in self._resumed(moment))
        else:
            yield Event(RM if self._is_request(op) else lane, lane, op.describe())
        for message in moment.messages:
            yield Event(self._sender(message, moment), RM, describe_message(message), "answer")
        for paused in moment.after.paused:
            if paused not in moment.before.paused:
                yield Event(self._of_paused[paused], self._of_paused[paused], describe_stop(paused), "wait")

    def _sender(self, message: Message, moment: Moment) -> str:
        """A resume also unblocks the goroutines that waited, so the sender is inferred from the message."""
        lane = self.lane_of(moment)
        if isinstance(moment.op, ops.Resume) and lane not in _HANDLERS.values():
            answers = message.kind in _ANSWERS or message.reason == "stopped"
            return next((each for each in _HANDLERS.values() if answers and each in self.lanes), lane)
        return next(each for each in self.lanes if each != RM) if lane == RM else lane
