"""What `explore` covers.

All operations together have too many states even for two nodes. So there are several scopes, each with the
operations that act on each other, and each is searched to its end, however deep that is.
"""

from math import factorial

from msgspec import Struct
from msgspec.structs import replace

from ...scenario.errors import BadInput, suggestion
from ...scenario.scenario import Setup
from ...strategies.universe import Universe
from ..world import config_with

_ONE, _TWO = {"memory": 1}, {"memory": 2}
_CONFIG = config_with(
    {"memory": 3}, [{"name": "a", "resources": {"guaranteed": {"memory": 2}}}, {"name": "b"}]
)


class Bounds(Struct, frozen=True):
    name: str
    nodes: int
    apps: int
    asks: int
    """For each application."""
    vocabulary: Universe
    queue_capacity: int = 1
    """Of each queue between RM and core. The RM stops sending once one has overflowed."""
    liveness: bool = False

    @property
    def universe(self) -> Universe:
        return replace(
            self.vocabulary,
            nodes=_names("n", self.nodes),
            apps=_names("app", self.apps),
            keys=_names("k", self.asks),
        )

    @property
    def renamings(self) -> int:
        return factorial(self.nodes) * factorial(self.apps) * int(factorial(self.asks) ** self.apps)

    @property
    def holds_rm(self) -> bool:
        return "hold-rm" in self.vocabulary.operations

    @property
    def setup(self) -> Setup:
        return Setup(_CONFIG, channel_capacity=self.queue_capacity if self.holds_rm else None)


def _names(prefix: str, count: int) -> tuple[str, ...]:
    return tuple(f"{prefix}{number}" for number in range(1, count + 1))


def _vocabulary(operations: str, traits: str = "") -> Universe:
    kinds = frozenset(f"add-node add-app {operations}".split())
    return Universe(kinds, frozenset(traits.split()), queues=("root.b",), capacities=(_TWO,), sizes=(_ONE,))


SCOPES = (
    Bounds(
        "allocations",
        nodes=2,
        apps=2,
        asks=2,
        vocabulary=_vocabulary("ask recover schedule release release-all remove-app remove-node advance"),
    ),
    Bounds(
        "sizes",
        nodes=2,
        apps=1,
        asks=2,
        vocabulary=replace(
            _vocabulary("ask recover schedule resize release release-all foreign resize-node", "repeats"),
            capacities=(_TWO, _ONE),
            sizes=(_ONE, _TWO),
        ),
    ),
    Bounds(
        "gangs",
        nodes=1,
        apps=1,
        asks=2,
        # A gang's timer takes one step or three, and the completing timer two: they fire in either order.
        vocabulary=replace(
            _vocabulary("ask schedule confirm release release-all remove-node advance", "gangs"),
            members=(1, 2),
            gang_timeouts=(20, 60),
            durations=(20,),
        ),
        liveness=True,
    ),
    Bounds(
        "replacement",
        nodes=2,
        apps=1,
        asks=2,
        vocabulary=_vocabulary("ask schedule confirm release refuse remove-node", "gangs"),
    ),
    Bounds(
        "preemption",
        nodes=1,
        apps=2,
        asks=2,
        vocabulary=replace(
            _vocabulary("ask schedule confirm release remove-app advance"), queues=("root.a", "root.b")
        ),
    ),
    Bounds(
        "channel",
        nodes=1,
        apps=1,
        asks=1,
        vocabulary=_vocabulary(
            "recover release confirm remove-node advance hold-rm answer-rm resume-rm", "gangs"
        ),
        liveness=True,
    ),
)


def chosen(names: list[str], **sizes: int | None) -> list[Bounds]:
    """The named scopes, or all. A size that is given replaces that of each."""
    known = {scope.name: scope for scope in SCOPES}
    for name in names:
        if name not in known:
            raise BadInput(f"there is no scope {name!r}; {suggestion(name, known)}")
    given = {field: size for field, size in sizes.items() if size is not None}
    return [replace(known[name], **given) for name in dict.fromkeys(names or known)]
