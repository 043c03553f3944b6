"""The few names and amounts that one sequence draws from. Few, so that things collide."""

from typing import Literal

from msgspec import Struct, field

from ..scenario.novelties import Novelty
from ..scenario.operations import Front
from ..scenario.resources import Resources

Profile = Literal["si", "shim"]

TRAITS = (
    "gangs",
    "required-nodes",
    "preemption-flags",
    "repeats",
    "mistakes",
    "tags",
    "maxima",
    "guarantees",
    "properties",
    "limits",
    "app-limits",
    "acls",
    "placement-rules",
    "quota-preemption",
    "backoff",
    "reshaping",
    "policies",
    "outside",
)
"""Optional sides of operations and configurations. `repeats` sends live keys and names again, and
`mistakes` names what does not exist or confirms what was not asked. `outside` gives nodes attributes,
leaves groups to the resolver and changes the settings of events. A move may bring more, and a sequence
that starts from a crowded cluster has `contention`. On a real core that may be a `rivalry` for ample room, or
`large`, and any sequence may have `odd-names`.
"""


class User(Struct, frozen=True):
    name: str
    groups: tuple[str, ...] = ()


class Universe(Struct, frozen=True):
    operations: frozenset[str]
    """The kinds of operation in use."""
    traits: frozenset[str] = frozenset()
    profile: Profile = "si"
    front: Front = "core"
    nodes: tuple[str, ...] = ("n1", "n2")
    apps: tuple[str, ...] = ("app1", "app2")
    keys: tuple[str, ...] = ("k1", "k2")
    """Each application has these, after its own name: app1-k1."""
    foreign_keys: tuple[str, ...] = ("f1",)
    users: tuple[User, ...] = (User("user1"),)
    queues: tuple[str, ...] = ()
    """Where applications are submitted. Unless set, any leaf."""
    capacities: tuple[Resources, ...] = ({"memory": 2},)
    sizes: tuple[Resources, ...] = ({"memory": 1},)
    member: Resources = field(default_factory=lambda: {"memory": 1})
    """The size of a gang's placeholders."""
    members: tuple[int, ...] = (1,)
    """How many a gang may have."""
    gang_timeouts: tuple[float, ...] = (20,)
    task_groups: tuple[str, ...] = ("workers",)
    priorities: tuple[int, ...] = (0,)
    ages: tuple[float, ...] = (0,)
    durations: tuple[float, ...] = (31,)
    units: Resources = field(default_factory=lambda: {"memory": 1})
    """What maxima, guarantees and limits are multiples of."""
    novelties: tuple[Novelty, ...] = ()
