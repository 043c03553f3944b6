"""The real core as a target."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

import msgspec
from msgspec.structs import replace

from ...scenario.config import main_partition, partition_name
from ...scenario.errors import ConfigRejected
from ...scenario.operations import Advance, Config, Op, Refuse, Reload, Restart
from ...scenario.outside import DiedWhileRead, Outside
from ...scenario.scenario import Setup
from ...scenario.snapshot import Snapshot, Step
from ..driver.build import Driver
from ..driver.process import ANSWER_LIMIT_S, Died, Killed, Process
from ..target import DIGEST_LENGTH, Block, Nesting, NoDump, Point, Screened, Tap, Target, Transcript
from .outside import CoreOutside, FetchedEvents
from .wire import Reply, decode_reply, next_step

# A jump in time runs every tick of the core's cleaners, a million virtual seconds in about a real one.
_VIRTUAL_S_PER_EXTRA_S = 50_000
# Less than a pipe holds, or each side could wait for the other to read.
_BATCH_BYTES = 8192

_encode = msgspec.json.Encoder().encode
_DIGEST = slice(-DIGEST_LENGTH - len('"}'), -len('"}'))
_DIED = b"-" * DIGEST_LENGTH

_Log = list[tuple[bytes | Op, bytes]]
"""Each request to one scheduler, with the digest of its reply."""


def reset_request(setup: Setup, start_ms: int = 0, **more: object) -> bytes:
    request = {
        "op": "reset",
        "config": setup.config,
        "partition": partition_name(main_partition(setup.config)),
        "map-order": setup.map_order,
        "channel-capacity": setup.channel_capacity or 0,
        "start-ms": start_ms,
    }
    return _encode(request | more) + b"\n"


class CoreTarget(Target):
    _decode: Callable[[bytes], Reply] = staticmethod(decode_reply)

    def __init__(self, driver: Driver, answer_limit_s: float = ANSWER_LIMIT_S) -> None:
        description = driver.description()
        self.abilities = description.abilities()
        self._driver = driver
        self._blocks, self._init_crash = description.blocks, description.crash
        self._limit_s = answer_limit_s
        self._process: Process | None = None
        self._tap: Tap | None = None
        self._unanswered = 0
        self._snapshot = Snapshot()
        self._twin: CoreTarget | None = None
        self._fresh_start = lru_cache(maxsize=512)(self._start_twin)
        self._reloads: deque[Config] = deque()
        self._refusals: list[Op] = []
        self._fetched = FetchedEvents()
        self._second_partition = ""
        """If set, a second partition that gets the same requests as the main one, and is reported instead of it."""
        self._nestings: set[Nesting] = set()
        self._watching = b""
        """The `watch` request. It is sent with every reset, since that may go to a new process."""
        self._log: _Log = []
        self._logs: list[tuple[_Log, bool]] = []
        """All logs since the reset, each with whether it is a second scheduler's."""

    def reset(self, setup: Setup) -> Step:
        self._refusals, self._logs = [], []
        return self._start(setup, 0)

    def _start(self, setup: Setup, start_ms: int) -> Step:
        self._setup, self._snapshot = setup, Snapshot()
        self._reloads.clear()
        request = self._reset_request(setup, start_ms)
        self._log = [(request, _DIED)]
        self._logs.append((self._log, False))
        if self._init_crash:
            return Step(self._snapshot, crash=self._init_crash)
        try:
            line = self._ask_to_start(self._watching + request)
        except Died as death:
            return Step(self._snapshot, crash=death.crash)
        self._log[0] = request, line[_DIGEST]
        reply = self._decode(line)
        if reply.refusal:
            # The core was given the configuration on one line, so its line numbers mean nothing to the user.
            cause = reply.refusal.removeprefix("registration of RM failed: ").replace("line 1: ", "")
            raise ConfigRejected(" ".join(cause.split()))
        step = self._step(self._snapshot, Restart(), reply)
        self._snapshot, self._fetched, self.ran = step.snapshot, FetchedEvents([], [reply.events]), reply.ran
        return step

    def _ask_to_start(self, request: bytes) -> bytes:
        if self._process:
            # What a scheduler prints in a long search must not fill the disk.
            self._process.take_output()
            # The teardown of the last sequence may end the process, and that is not under test.
            with suppress(Died, Killed):
                return self._ask(request)
            self._stop_process()
        return self._ask(request)

    def _reset_request(self, setup: Setup, start_ms: int) -> bytes:
        usual = partition_name(main_partition(setup.config))
        return reset_request(
            setup,
            start_ms,
            **{"partition": self._second_partition, "mirror": usual} if self._second_partition else {},
        )

    def _step(self, last: Snapshot, op: Op, reply: Reply) -> Step:
        return next_step(last, reply)

    def _ask(self, request: bytes) -> bytes:
        self._process = self._process or Process(self._driver.program, tap=self._tap)
        while self._unanswered:
            self._unanswered -= 1
            self._receive()
        self._process.send(request)
        return self._receive()

    def _receive(self, extra_s: float = 0) -> bytes:
        """Raises Died, and then has no process."""
        assert self._process, "reset first"
        try:
            return self._process.receive(self._limit_s + extra_s)
        except Died:
            self._stop_process()
            raise

    def apply(self, op: Op) -> Step:
        [step] = self.apply_all([op])
        return step

    def apply_all(self, ops: Sequence[Op]) -> Iterator[Step]:
        sent = 0
        for position, op in enumerate(ops):
            if type(op) is Restart:
                step, sent = self._restart(), sent + 1
            else:
                if position == sent:
                    sent += self._send_batch(ops[position : position + 256])
                step = self._outcome_of(op)
            yield step
            if step.crash:
                return

    def _send_batch(self, ops: Sequence[Op]) -> int:
        """Sends the first, and as many more as are safe to send ahead."""
        assert self._process, "reset first"
        batch, count = b"", 0
        for op in ops:
            line = _encode(op) + b"\n"
            if batch and (type(op) is Restart or len(batch) + len(line) > _BATCH_BYTES):
                break
            batch, count = batch + line, count + 1
        self._process.send(batch)
        self._unanswered += count
        return count

    def _outcome_of(self, op: Op) -> Step:
        try:
            line = self._receive(op.seconds / _VIRTUAL_S_PER_EXTRA_S if type(op) is Advance else 0)
        except Died as death:
            self._log.append((op, _DIED))
            return Step(self._snapshot, crash=death.crash)
        self._unanswered -= 1
        self._log.append((op, line[_DIGEST]))
        reply = self._decode(line)
        step = self._step(self._snapshot, op, reply)
        self._snapshot, self.ran = step.snapshot, reply.ran
        self._fetched.marks.append(reply.events)
        if self._reloads or type(op) in (Reload, Refuse):
            self._remember(op, step)
        return step

    def _remember(self, op: Op, step: Step) -> None:
        """Keeps the configuration in force and the `refuse` steps, which a restart needs again."""
        if isinstance(op, Refuse):
            self._refusals.append(op)
        elif isinstance(op, Reload):
            self._reloads.append(op.config)
        for message in step.messages:
            if message.kind == "reloaded":
                self._setup = replace(self._setup, config=self._reloads.popleft())
            elif message.kind == "reload-rejected":
                self._reloads.popleft()

    def _restart(self) -> Step:
        refusals, self._refusals = self._refusals, []
        step = self._start(self._setup, self._snapshot.now_ms)
        if not step.crash:
            for refusal in refusals:
                self.apply(refusal)
            del self._fetched.marks[1:]
        return step

    def fresh_start(self, config: Config) -> Step:
        step, log = self._fresh_start(_encode(config))
        if all(log is not each for each, _ in self._logs):
            self._logs.append((log, True))
        return step

    def _start_twin(self, config: bytes) -> tuple[Step, _Log]:
        twin, step = self._reset_twin(Setup(msgspec.json.decode(config)))
        return step, twin._log

    def _reset_twin(self, setup: Setup, second: str = "") -> tuple["CoreTarget", Step]:
        # The core keeps its user manager in a global, so a second one needs a second process.
        twin = self._twin = self._twin or CoreTarget(self._driver, self._limit_s)
        twin._second_partition = second
        try:
            return twin, twin.reset(setup)
        finally:
            self._logs.append((twin._log, True))

    def transcripts(self) -> tuple[Transcript, ...]:
        return tuple(
            Transcript(
                b"".join(each if isinstance(each, bytes) else _encode(each) + b"\n" for each, _ in log),
                is_second,
                b"".join(digest for _, digest in log).decode(),
            )
            for log, is_second in self._logs
        )

    def screen(self, transcript: Transcript, *, looks: bool = True) -> Screened:
        requests = transcript.requests
        order = {
            "op": "screen",
            "number": requests.count(b"\n"),
            "digests": transcript.digests,
            "looks": looks,
        }
        try:
            reply = decode_reply(self._ask_to_start(_encode(order) + b"\n" + requests))
        except Died:
            return Screened("", 0)
        return Screened(reply.digests, int.from_bytes(reply.blocks, "little"))

    def outside(self) -> Outside | None:
        if not self._process:
            return None
        return CoreOutside(self._look, self._fetched, self._books, self._play_twin)

    def _look(self, request: dict[str, object]) -> bytes:
        sent = _encode(request) + b"\n"
        self._log.append((sent, _DIED))
        try:
            line = self._ask(sent)
        except Died as death:
            raise DiedWhileRead(death.crash) from None
        self._log[-1] = sent, line[_DIGEST]
        return line

    def _books(self) -> Step:
        step = next_step(self._snapshot, decode_reply(self._look({"op": "idle"})))
        self._snapshot = step.snapshot
        return step

    def _play_twin(self, setup: Setup, requests: Sequence[Op], second: str) -> Iterator[Step]:
        try:
            twin, start = self._reset_twin(setup, second)
        except ConfigRejected:
            return iter(())
        return iter([start]) if start.crash else twin.apply_all(requests)

    def blocks(self) -> Sequence[Block]:
        return self._blocks

    def newly_covered(self) -> Sequence[int]:
        reply = self._query("coverage")
        self._nestings.update(reply.nestings)
        return reply.covered

    def just_run(self) -> Mapping[int, int]:
        return self._query("just-run").counts or {}

    def watch(self, blocks: Sequence[int]) -> None:
        self._watching = (
            _encode({"op": "watch", "blocks": blocks}) + b"\n" if blocks or self._watching else b""
        )

    def newly_nested(self) -> Sequence[Nesting]:
        nestings, self._nestings = self._nestings, set()
        return sorted(nestings)

    def points(self) -> Sequence[Point]:
        return self._query("points").points

    def tap(self, log_level: str) -> Tap:
        # Run into a known crash in `init` again, to record what is printed before it.
        self._tap, self._init_crash = Tap(log_level), None
        return self._tap

    def state_dump(self) -> str:
        if not self._process:
            raise NoDump("the scheduler has died")
        try:
            reply = decode_reply(self._ask(b'{"op":"dump"}\n'))
        except Died as death:
            raise NoDump(f"the dump itself ends in a {death.crash.kind}: {death.crash.text}") from None
        if reply.refusal:
            raise NoDump(reply.refusal.strip())
        return reply.dump

    def goroutine_dump(self) -> str:
        dump = self._process.quit() if self._process else ""
        self._stop_process()
        return dump

    def _query(self, name: str) -> Reply:
        """An empty reply if the driver has died."""
        try:
            return decode_reply(self._ask(_encode({"op": name}) + b"\n")) if self._process else Reply()
        except Died:
            return Reply()

    def forget_coverage(self) -> None:
        self._nestings.clear()
        if self._process:
            self._process.send(b'{"op":"forget-coverage"}\n')

    def _stop_process(self) -> None:
        if self._process:
            self._process.close()
        self._process, self._unanswered = None, 0

    def close(self) -> None:
        self._stop_process()
        if self._twin:
            self._twin.close()
