"""Running whole sequences of plain requests on the driver that has the race detector."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from ...scenario.operations import Advance
from ...scenario.scenario import Scenario
from ...scenario.snapshot import Crash
from ..core.target import reset_request
from ..driver.build import Driver
from ..driver.process import Died, Killed, Process
from ..driver.source import SHIM
from ..driver.stacks import Problem
from .detector import Race, races_in

# A sequence takes some tens of milliseconds, and about a second for each hour that it jumps.
SEQUENCE_LIMIT_S = 30.0
_VIRTUAL_S_PER_EXTRA_S = 1000
# The detector never gives memory back.
_SEQUENCES_PER_PROCESS = 500


class Outcome(Struct, frozen=True):
    races: list[Race]
    placed: int = 0
    crash: Crash | None = None


class _Reply(Struct):
    placed: int
    problem: Problem | None


class FreeRunner:
    """Runs sequences without stepping. The detector reports a pair of stacks only once in each process."""

    def __init__(self, driver: Driver, limit_s: float = SEQUENCE_LIMIT_S) -> None:
        self._driver, self._limit_s = driver, limit_s
        self._process: Process | None = None
        self._sequences = 0

    def run(self, scenario: Scenario) -> Outcome:
        """The steps must be plain requests, with no restart among them."""
        self._process = process = self._process or Process(self._driver.program)
        self._sequences += 1
        steps = b"".join(msgspec.json.encode(op) + b"\n" for op in scenario.steps)
        process.send(reset_request(scenario.setup) + steps + b'{"op":"run"}\n')
        jumped_s = sum(op.seconds for op in scenario.steps if isinstance(op, Advance))
        crash: Crash | None
        try:
            line = process.receive(self._limit_s + jumped_s / _VIRTUAL_S_PER_EXTRA_S)
        except Killed:
            self.close()
            raise
        except Died as death:
            placed, crash = 0, death.crash
        else:
            reply = msgspec.json.decode(line, type=_Reply)
            placed, crash = reply.placed, reply.problem.crash() if reply.problem else None
        races = races_in(process.take_output(), has_shim=self._driver.source.project == SHIM)
        if crash or self._sequences >= _SEQUENCES_PER_PROCESS or not self._tear_down(process):
            self.close()
        return Outcome(races, placed, crash)

    def _tear_down(self, process: Process) -> bool:
        """Whether the process can be used again. Nothing that happens here is under test."""
        process.send(b'{"op":"stop"}\n')
        with suppress(Died, Killed):
            process.receive(self._limit_s)
            process.take_output()
            return True
        return False

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._sequences = None, 0
