"""A scenario: a way to start the scheduler, and what then happens to it."""

from msgspec import Struct

from .operations import Config, Op

FORMAT = 1

DEFAULT_CONFIG: Config = {
    "partitions": [
        {
            "name": "default",
            "queues": [{"name": "root", "submitacl": "*", "queues": [{"name": "a"}, {"name": "b"}]}],
        }
    ]
}


class Setup(Struct, frozen=True):
    """All that a target needs in order to start."""

    config: Config
    map_order: int = 0
    """Picks one of the orders in which Go may iterate over maps. The model ignores it."""
    channel_capacity: int | None = None
    """How many events fit in each queue between RM and core. Unless set, they never fill."""
    keep_config: bool = False
    """The configuration is what is under test, so shrinking leaves it alone."""


class Scenario(Struct, frozen=True):
    steps: tuple[Op, ...]
    setup: Setup = Setup(DEFAULT_CONFIG)
    title: str = ""
    jira: str | None = None
    shows: tuple[str, ...] = ()
    """The signatures of the bug that it is about. `*` stands for any text."""
    # The rest describes a catalogued bug.
    cause: str = ""
    affects: str = ""
    shim: bool | None = None
    """Whether today's shim can send these steps."""
