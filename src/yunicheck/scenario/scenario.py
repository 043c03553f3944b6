"""A scenario: a way to start the scheduler, and what then happens to it."""

from collections.abc import Iterable
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from .operations import Config, Expect, Op, Reload

FORMAT = 1

Harm = Literal["crash", "hang", "lost-capacity", "wrong-decision", "cosmetic"]
"""The worst first."""

Kind = Literal["model", "core", "shim"]
"""The kind of a target."""

Costly = Literal["rest", "metrics", "events", "leaks", "user-cache", "batches", "partitions"]
"""The properties that cost too much to be judged after every step of a search."""
COSTLY: tuple[Costly, ...] = get_args(Costly)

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
    map_order: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    """Picks one of the orders in which Go may iterate over maps. The model ignores it."""
    channel_capacity: Annotated[int, Meta(ge=1, le=2**20)] | None = None
    """How many events fit in each queue between RM and core. Unless set, they never fill."""
    keep_config: bool = False
    """The configuration is what is under test, so shrinking leaves it alone."""
    inspect: tuple[Costly, ...] = ()
    """These are judged as often as they can be."""

    def for_showing(self, name: str) -> "Setup":
        """The same, but inspecting this property if it is a costly one."""
        return replace(self, inspect=(name,)) if name in COSTLY else self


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
    """True if it also occurs with today's shim, and false if that shim cannot send the requests that trigger it."""
    harm: Harm | None = None
    function: str = ""
    """The guilty one, as `Type.method` or a plain name."""
    root_cause: str = ""
    """Bugs that give the same words are listed together."""
    fixed: str = ""
    """Where it was fixed, unless that is the release after `affects`."""
    see_also: tuple[str, ...] = ()
    """Further JIRA ids, of reports that overlap with it or bear on it."""
    found_on: Kind | None = None
    """The kind of target on which a run found what it `shows`."""

    def with_steps(self, steps: Iterable[Op]) -> "Scenario":
        return replace(self, steps=tuple(steps))

    def with_config(self, config: Config) -> "Scenario":
        return replace(self, setup=replace(self.setup, config=config))

    def configs(self) -> list[Config]:
        """The one that it starts on, and those that it reloads."""
        return [self.setup.config, *(op.config for op in self.steps if isinstance(op, Reload))]

    def without_claims(self) -> "Scenario":
        """Only its setup and the steps that do something."""
        return Scenario(tuple(op for op in self.steps if not isinstance(op, Expect)), self.setup)
