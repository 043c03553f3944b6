"""A run as it is kept for people to read."""

from msgspec import Struct

from ..scenario.operations import Op
from ..scenario.snapshot import Message, Snapshot, Step


class Moment(Struct, frozen=True):
    """One step of a scenario, or of the teardown after it."""

    op: Op
    requests: tuple[Op, ...]
    """What the RM sent for it."""
    before: Snapshot
    after: Snapshot
    messages: tuple[Message, ...]
    tearing_down: bool
    parts: tuple[tuple[Op, Step], ...] = ()
    """With a real shim: each request that reached the core, and what came of it."""
