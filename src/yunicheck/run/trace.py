"""A run as it is kept for people to read."""

from msgspec import Struct

from ..scenario.operations import Op
from ..scenario.snapshot import Message, Snapshot


class Moment(Struct, frozen=True):
    """One step of a scenario, or of the drain after it."""

    op: Op
    requests: tuple[Op, ...]
    """What the RM sent for it."""
    before: Snapshot
    after: Snapshot
    messages: tuple[Message, ...]
    draining: bool
