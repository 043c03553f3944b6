"""The lanes of a sequence diagram. A race has one for each goroutine."""

from collections.abc import Sequence

from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.snapshot import Message, Paused

Lanes = dict[str, float]
"""Each lane's name, and its place in percent of the width."""

RM, KUBERNETES, SHIM = "RM", "Kubernetes", "shim"
PLAIN: Lanes = {RM: 9, "core": 58, "locks": 79, "timers": 94}
WITH_SHIM: Lanes = {KUBERNETES: 9, SHIM: 42, "core": 75, "locks": 86, "timers": 95}
_HANDLERS = {"allocations": "handler", "nodes": "node handler", "reload": "reload handler"}
_ORDER = (*_HANDLERS.values(), "cycle", "timer", "spawned", "reader")
_ANSWERS = ("node-accepted", "node-rejected", "app-accepted", "app-rejected", "ask-rejected")


def is_request(op: ops.Op) -> bool:
    return op.traits.actor in ("handler", "answer")


class Goroutines:
    """Which lane each step of a race, and each paused goroutine, is on."""

    def __init__(self, trace: Sequence[Moment]) -> None:
        racing = [each.op for each in trace if each.before.paused or each.after.paused]
        # Versions differ in how many handlers they have. Requests that raced certainly had a handler each.
        self._split = len({op.traits.way for op in racing if is_request(op)}) > 1
        self.of_paused: dict[Paused, str] = {}
        for moment in trace:
            lane = self.lane_of(moment)
            for paused in moment.after.paused:
                is_own_handler = paused.goroutine == "handler" and lane in _HANDLERS.values()
                self.of_paused.setdefault(paused, lane if is_own_handler else paused.goroutine)
        used = {*map(self.lane_of, trace), *self.of_paused.values()}
        names = [name for name in _ORDER if name in used]
        # The first gap is the widest, since every request is written in it.
        first, last = (58, 58) if len(names) == 1 else (46, 82) if len(names) == 2 else (38, 86)
        gap = (last - first) / max(1, len(names) - 1)
        self.lanes = {RM: PLAIN[RM]} | {name: round(first + at * gap, 1) for at, name in enumerate(names)}

    def resumed(self, moment: Moment) -> list[str]:
        return [self.of_paused[each] for each in moment.before.paused if each not in moment.after.paused]

    def lane_of(self, moment: Moment) -> str:
        op, actor = moment.op, moment.op.traits.actor
        if isinstance(op, ops.Pause):
            return op.goroutine
        if isinstance(op, ops.Resume):
            return next(iter(self.resumed(moment)), RM)
        if actor in ("cycle", "timer", "reader"):
            return actor
        if actor in ("rm", "process"):
            return RM
        return _HANDLERS[op.traits.way] if self._split else "handler"

    def sender(self, message: Message, moment: Moment) -> str:
        """A resume also unblocks the goroutines that waited, so the sender is inferred from the message."""
        lane = self.lane_of(moment)
        if isinstance(moment.op, ops.Resume) and lane not in _HANDLERS.values():
            answers = message.kind in _ANSWERS or message.reason == "stopped"
            return next((each for each in _HANDLERS.values() if answers and each in self.lanes), lane)
        return next(each for each in self.lanes if each != RM) if lane == RM else lane
