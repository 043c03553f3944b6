"""The driver's replies, which hold only what changed, and the snapshots that they add up to."""

from collections.abc import Sequence
from sys import intern
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ...scenario.queue_settings import QueueSettings
from ...scenario.snapshot import (
    Allocation,
    App,
    Crash,
    HeldLock,
    Message,
    Node,
    NodeAllocation,
    Partition,
    Paused,
    Queue,
    Snapshot,
    Step,
    Tracker,
)
from ...scenario.tables import patched
from ..driver.stacks import Problem, goroutines, short_name
from ..target import Nesting, Point
from .deadlocks import Hold, wait_chain, waits_for


class _Lock(Struct):
    kind: Literal["application", "queue", "node", "partition", "other"]
    function: str
    goroutine: int
    owner: str = ""
    write: bool = False
    blocked: bool = False


class _Large(Struct):
    """The changes to a large table of allocations, which is sent apart from its node or application."""

    place: tuple[str, str, str]
    known: bool = False
    changes: msgspec.Raw = msgspec.Raw(b"{}")


class Reply(Struct, gc=False):
    now_ms: int = 0
    waiting: bool = False
    events: int = 0
    refusal: str = ""
    messages: tuple[Message, ...] = ()
    partition: dict[str, Partition | None] | None = None
    nodes: dict[str, Node | None] | None = None
    queues: dict[str, Queue | None] | None = None
    settings: dict[str, QueueSettings | None] | None = None
    apps: dict[str, App | None] | None = None
    ended: dict[str, App | None] | None = None
    users: dict[str, Tracker | None] | None = None
    groups: dict[str, Tracker | None] | None = None
    large: tuple[_Large, ...] = ()
    ran: tuple[int, ...] = ()
    locks: tuple[_Lock, ...] = ()
    stacks: str = ""
    crash: Problem | None = None
    holds: tuple[Hold, ...] = ()
    waits: tuple[Hold, ...] = ()
    paused: tuple[Paused, ...] = ()
    armed: tuple[str, ...] = ()
    refused: frozenset[tuple[str, str]] = frozenset()
    points: tuple[Point, ...] = ()
    covered: tuple[int, ...] = ()
    counts: dict[int, int] | None = None
    nestings: tuple[Nesting, ...] = ()
    dump: str = ""
    digests: str = ""
    blocks: bytes = b""


decode_reply = msgspec.json.Decoder(Reply).decode
_decode_allocations = msgspec.json.Decoder(dict[str, Allocation | None]).decode
_decode_on_a_node = msgspec.json.Decoder(dict[str, NodeAllocation | None]).decode


def next_step(last: Snapshot, reply: Reply) -> Step:
    snapshot = Snapshot(
        reply.now_ms,
        reply.waiting or bool(reply.paused),
        last.partition if reply.partition is None else reply.partition[""] or Partition(),
        last.nodes if reply.nodes is None else patched(last.nodes, reply.nodes),
        last.queues if reply.queues is None else patched(last.queues, reply.queues),
        last.settings if reply.settings is None else patched(last.settings, reply.settings),
        last.apps if reply.apps is None else patched(last.apps, reply.apps),
        last.ended if reply.ended is None else patched(last.ended, reply.ended),
        last.users if reply.users is None else patched(last.users, reply.users),
        last.groups if reply.groups is None else patched(last.groups, reply.groups),
        _locks(reply) if reply.locks else (),
        last.caches,
        reply.paused,
        reply.armed,
        last.cluster,
    )
    if reply.large:
        snapshot = _with_large(snapshot, last, reply.large)
    return Step(
        snapshot, reply.messages, _crash(reply.crash, reply) if reply.crash else None, (), reply.refused
    )


def _with_large(state: Snapshot, last: Snapshot, parts: Sequence[_Large]) -> Snapshot:
    for part in parts:
        name, owner, field = part.place
        changes = (_decode_on_a_node if name == "nodes" else _decode_allocations)(part.changes)
        entries = getattr(getattr(last, name)[owner], field) if part.known else {}
        entries, record = patched(entries, changes) if changes else entries, getattr(state, name)[owner]
        if getattr(record, field) is not entries:
            # Without interning, each version of the application would have its own copy of every key.
            shared = {"sorted": tuple(map(intern, record.sorted))} if field == "requests" else {}
            record = replace(record, **shared, **{field: entries})
            state = replace(state, **{name: patched(getattr(state, name), {owner: record})})
    return state


def _locks(reply: Reply) -> tuple[HeldLock, ...]:
    holders = goroutines(reply.stacks)
    return tuple(
        HeldLock(
            lock.kind,
            lock.owner,
            short_name(lock.function),
            lock.write,
            lock.blocked,
            # A goroutine may have ended without releasing its lock.
            holders[lock.goroutine].frames if lock.goroutine in holders else (),
        )
        for lock in reply.locks
    )


def _crash(problem: Problem, reply: Reply) -> Crash:
    """Only a deadlock comes with holds and waits."""
    crash, holds, waits = problem.crash(), reply.holds, reply.waits
    return replace(crash, text=wait_chain(holds, waits) or crash.text, waits=waits_for(holds, waits))
