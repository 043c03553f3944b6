"""What the RM believes, from its own requests and the core's messages alone."""

from msgspec import Struct

from ..scenario.config import QueueTree, read_tree
from ..scenario.operations import AddApp, Ask, Config, Foreign
from ..scenario.resources import Resources
from .history import ClusterHistory


class NodeSource(Struct, frozen=True, gc=False):
    """What the RM last said about a node."""

    capacity: Resources
    schedulable: bool


class Live(Struct, frozen=True, gc=False):
    """A key that the RM has sent, and that neither side has finished with."""

    request: Ask | Foreign
    node: str = ""
    owed: str = ""
    """The reason of a release that the core asked for and the RM has not confirmed."""
    unsure: bool = False
    """Sent while messages were queued, so they may have crossed. Once all is quiet, the core's word counts."""

    @property
    def app(self) -> str:
        return self.request.app if isinstance(self.request, Ask) else ""


class View(Struct, frozen=True, gc=False):
    config: Config
    """The configuration in force."""
    tree: QueueTree
    reloaded: bool = False
    reloads: tuple[Config, ...] = ()
    """Sent, and not yet accepted or rejected."""
    lowered: dict[str, int] = {}
    """For each queue that a reload left over its maximum, when its quota preemption delay ends."""
    nodes: dict[str, NodeSource] = {}
    unanswered: dict[str, int] = {}
    """Registrations less answers, for each node where they differ."""
    apps: dict[str, AddApp] = {}
    live: dict[str, Live] = {}
    refused: frozenset[tuple[str, str]] = frozenset()
    """Pairs of key and node."""
    holding: bool = False
    removing_node: bool = False
    """A node removal may be waiting for the RM, and later node requests must wait for it."""
    history: ClusterHistory | None = None
    """Set once a real shim, which is then the RM, has taken a step."""


def first_view(config: Config) -> View:
    return View(config, read_tree(config))
