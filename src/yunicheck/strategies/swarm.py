"""Draws a universe for one sequence.

Each sequence leaves out a random part of the vocabulary (swarm testing). With everything in, removals
and shallow bugs would end most sequences before anything had built up.
"""

from itertools import cycle

from msgspec import Struct
from msgspec.structs import replace

from ..scenario.config import read_tree
from ..scenario.limits import NAME_CHARACTERS
from ..scenario.novelties import SERVICE, Novelty
from ..scenario.operations import Config
from ..scenario.resources import Resources
from ..scenario.scenario import Setup
from ..targets.target import FEATURES, Abilities
from .choice import ALWAYS, EITHER, SOMETIMES, THIRD, USUALLY, Pick, one_in
from .configs import first_config
from .moves import MOVES
from .scaling import scaled_to
from .universe import TRAITS, Profile, Universe, User

# How often each trait is in, unless sometimes.
_ODDS = {
    "gangs": EITHER,
    "guarantees": USUALLY,
    "maxima": EITHER,
    "acls": one_in(8),
    "backoff": one_in(10),
    "placement-rules": one_in(6),
    "reshaping": EITHER,
    "properties": THIRD,
    "tags": EITHER,
    "policies": EITHER,
    "blockers": EITHER,
}

_USERS = (User("user1", ("group1",)), User("user2", ("group1", "group2")), User("user3", ("group3",)))
_UNITS: tuple[Resources, ...] = (
    {"memory": 1},
    {"memory": 1},
    {"memory": 1},
    {"memory": 1, "vcore": 1000},
    {"memory": 1, "vcore": 1000, "gpu": 1},
)
MAP_ORDERS = 8
_FEW_NODES = 10
_ODD_ENDINGS = (" a", "%41", "+é", "?b#c")
_ODD_USERS = ("user1.x@y", "rootless", "a:b", "a/b#c", "host$", "_", "User1")
_ODD_GROUPS = ("group1", "a:b", "a.b", "_-", "Group1")
# All the asks of a sequence come to less than 256 of these. No float is exactly this.
_HUGE = 2**55 - 1


class Scope(Struct, frozen=True):
    """What a whole search may generate."""

    abilities: Abilities
    profile: Profile = "si"
    config: Config | None = None
    """The user's own. It is then never reloaded."""
    swarm: bool = True
    novelties: tuple[Novelty, ...] = ()

    @property
    def operations(self) -> frozenset[str]:
        return self.abilities.operations - ({"reload"} if self.config else set())

    def some_novelties(self, pick: Pick) -> tuple[Novelty, ...]:
        return tuple(
            each for each in self.novelties if not (self.config and each.is_configured) and pick(EITHER)
        )


def draw_start(scope: Scope, pick: Pick) -> tuple[Universe, Setup]:
    world = _vocabulary(scope, pick)
    if scope.config:
        world = scaled_to(read_tree(scope.config), world, pick)
    elif scope.abilities.front == "core" and "outside" in scope.abilities.features:
        world = _at_the_extremes(world, pick)
    world = replace(_amounts(world, pick), novelties=scope.some_novelties(pick))
    if any(each.place == SERVICE for each in world.novelties):
        world = replace(world, operations=world.operations | ({"reload"} & scope.operations))
    return world, Setup(
        scope.config or first_config(world, pick), pick(range(MAP_ORDERS)), keep_config=bool(scope.config)
    )


def _vocabulary(scope: Scope, pick: Pick) -> Universe:
    # Some bugs take two rare steps together.
    everything = not scope.swarm or pick(one_in(5))

    def is_in(odds: tuple[bool, ...]) -> bool:
        return everything or odds is ALWAYS or pick(odds)

    offered, moves = scope.operations, MOVES[scope.abilities.front]
    operations = {name for name, move in moves.items() if name in offered and is_in(move.odds)}
    if "drain-node" in operations:
        operations |= {"undrain-node"} & offered
    possible = [name for name in TRAITS if name in scope.abilities.features or name not in FEATURES]
    possible += [trait for name, move in moves.items() if name in operations for trait in move.traits]
    traits = [name for name in possible if is_in(_ODDS.get(name, SOMETIMES))]
    world = Universe(
        frozenset(operations),
        frozenset(traits),
        scope.profile,
        scope.abilities.front,
        nodes=("n1", "n2", "n3")[: pick((1, 2, 2, 3))],
        apps=("app1", "app2", "app3", "app4")[: pick((1, 2, 2, 2, 3, 3, 4))],
        keys=("k1", "k2", "k3", "k4", "k5", "k6")[: pick((3, 4, 6))],
        foreign_keys=("f1", "f2"),
        users=_USERS[: pick((1, 2, 3))],
        members=(1, 2, 2, 3),
        gang_timeouts=pick(((20,), (20, 50), (20, 0))),
        task_groups=pick((("workers",), ("workers",), ("workers", "drivers"))),
        priorities=pick(((0,), (0,), (0, 0, 1), (0, 5, -5))),
        durations=_durations(scope, long=pick(one_in(12))),
        units=pick(_UNITS),
        ages=pick(((0,), (0,), (0, 0, 1, 3))),
    )
    crowded = pick(THIRD) if world.front == "shim" else "recover" in offered and pick(EITHER)
    world = _contended(world, scope, pick) if crowded else world
    is_real = world.front == "core" and "policies" in scope.abilities.features and not scope.config
    if crowded and is_real and pick(SOMETIMES):
        # Nothing but the order of the policies is to decide.
        few = world.traits & {"outside", "map-orders"} | {"contention", "rivalry", "policies"}
        return replace(
            world,
            traits=few,
            units=pick(_UNITS[2:]),
            priorities=pick(((0, 0, 1), (0, 1, 2), (0,))),
            ages=(0, 1, 3, 9),
        )
    if crowded and is_real and pick(one_in(10)):
        # Past the core's budgets of ten.
        nodes = tuple(f"n{number}" for number in range(1, 13)) if pick(EITHER) else world.nodes
        keys = tuple(f"k{number}" for number in range(1, 17))
        return replace(world, traits=world.traits | {"large"}, nodes=nodes, keys=keys)
    return world


def _durations(scope: Scope, *, long: bool) -> tuple[int, ...]:
    """Just past the core's timers, and past a gang's timeout of 20 s."""
    past = scope.abilities.defaults.past
    reserved, retried = past("reservation_delay_ms"), past("preemption_retry_ms")
    delayed = max(past("preemption_delay_ms"), past("backoff_delay_ms"))
    short = (
        reserved,
        1,
        reserved,
        past("queue_cleaner_ms"),
        retried,
        21,
        past("completing_timeout_ms"),
        delayed,
    )
    # The core waits twice for a reservation, from a time that may be later than the ask's.
    return (
        (*short, past("placeholder_timeout_ms"), 2 * past("reservation_timeout_ms") + 98) if long else short
    )


def _contended(world: Universe, scope: Scope, pick: Pick) -> Universe:
    more = ["contention", *(name for name in ("preemption-flags", "required-nodes") if pick(SOMETIMES))]
    reloading = {"reload"} & scope.operations if "quota-preemption" in world.traits else set()
    # These would keep most applications from running at all.
    fewer = [
        name
        for name in ("acls", "app-limits", "gangs", "placement-rules", "mistakes", "guarantees", "limits")
        if pick(THIRD if name == "gangs" and reloading else USUALLY)
    ]
    due = scope.abilities.defaults.past("preemption_delay_ms")
    older = due + 9
    return replace(
        world,
        operations=world.operations | ({"recover", "release", "confirm"} & scope.operations) | reloading,
        traits=world.traits.union(more).difference(fewer),
        nodes=("n1", "n2", "n3")[: pick((1, 2, 2, 3))],
        # Shares and weights are about several types.
        units=pick(_UNITS[2:]) if "policies" in world.traits else world.units,
        apps=("app1", "app2", "app3", "app4", "app5")[: pick((2, 3, 3, 4, 5))],
        keys=tuple(f"k{number}" for number in range(1, pick((7, 7, 7, 13)))),
        priorities=pick(((0,), (0, 0, 1), (0, 5, -5), (0, 1, 2))),
        ages=pick(((0, due), (0, 1, 3), (0, 3, due, older), (due, due + 1, older), (0, due, older, 4000))),
        durations=_durations(scope, long=pick(SOMETIMES)),
    )


def _at_the_extremes(world: Universe, pick: Pick) -> Universe:
    """Names that a path has to escape, names as long as a scenario allows, and amounts whose sum only just fits."""
    if pick(SOMETIMES if "placement-rules" in world.traits else one_in(12)):
        odd = tuple(f"{name}{tail}" for name, tail in zip(world.apps, cycle(_ODD_ENDINGS)))
        user = User(pick(_ODD_USERS), (pick(_ODD_GROUPS),))
        world = replace(world, apps=odd, users=(user, *world.users[1:]), traits=world.traits | {"odd-names"})
    elif pick(one_in(24)):
        world = replace(world, keys=tuple(key.ljust(NAME_CHARACTERS - 10, "x") for key in world.keys))
    return replace(world, units=world.units | {"memory": _HUGE}) if pick(one_in(16)) else world


def _amounts(world: Universe, pick: Pick) -> Universe:
    def amounts(multiples: tuple[int, ...], every_kind: bool) -> Resources:
        first, *others = world.units
        kinds = [first, *(kind for kind in others if pick((True, True, True, every_kind)))]
        return {kind: world.units[kind] * pick(multiples) for kind in kinds}

    capacities = [amounts(pick(((2, 4), (4,), (3, 4, 6), (4, 8))), not pick(SOMETIMES)) for _ in range(3)]
    sizes = [amounts(multiples, False) for multiples in ((1,), (2,), (1, 2), (2, 3, 4))]
    if "rivalry" in world.traits:
        capacities = [amounts((12, 16, 24), True) for _ in range(3)]
    elif len(world.nodes) > _FEW_NODES:
        capacities = [amounts((1, 2), True) for _ in range(3)]
    elif (
        "mistakes" in world.traits and world.front == "core" and "outside" in world.traits and pick(SOMETIMES)
    ):
        # No node has that type.
        sizes[-1] = sizes[0] | {"fpga": 1}
    if world.profile == "shim":
        # The shim counts pods.
        capacities = [each | {"pods": pick((110, 110, 3))} for each in capacities]
        sizes = [each | {"pods": 1} for each in sizes]
    return replace(world, capacities=tuple(capacities), sizes=tuple(sizes), member=pick(sizes[:3]))
