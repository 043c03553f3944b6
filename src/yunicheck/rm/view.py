"""What the RM believes, from its own requests and the core's messages alone."""

from collections.abc import Container

from msgspec import Struct

from ..scenario.config import QueueTree, read_tree
from ..scenario.defaults import RELEASED, Defaults
from ..scenario.operations import AddApp, Ask, Config, Foreign
from ..scenario.resources import Resources
from ..scenario.snapshot import Node
from .cycle_history import CycleHistory
from .history import ClusterHistory


class NodeSource(Struct, frozen=True, gc=False):
    """What the RM last said about a node."""

    capacity: Resources
    schedulable: bool
    attributes: dict[str, str] = {}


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
    defaults: Defaults = RELEASED
    reloaded: bool = False
    reloads: tuple[Config, ...] = ()
    """Sent, and not yet accepted or rejected."""
    nodes: dict[str, NodeSource] = {}
    unanswered: dict[str, int] = {}
    """Registrations less answers, for each node where they differ."""
    apps: dict[str, AddApp] = {}
    live: dict[str, Live] = {}
    refused: frozenset[tuple[str, str]] = frozenset()
    """Pairs of key and node."""
    blockers: dict[tuple[str, str], tuple[str, ...]] = {}
    """Such pairs that are refused only while one of these keys is on the node."""
    announced: frozenset[str] = frozenset()
    """The asks that stand reported for autoscaling."""
    announced_unsure: frozenset[str] = frozenset()
    """Those whose report may have been about an earlier ask with the same key."""
    cycles: CycleHistory = CycleHistory()
    holding: bool = False
    removing_node: bool = False
    """A node removal may be waiting for the RM, and later node requests must wait for it."""
    history: ClusterHistory | None = None
    """Set once a real shim, which is then the RM, has taken a step."""

    def refuses(self, key: str, node: Node, gone: Container[str] = ()) -> bool:
        pair = key, node.name
        blockers = self.blockers.get(pair, ())
        return pair in self.refused or any(each in node.allocations and each not in gone for each in blockers)


def first_view(config: Config, defaults: Defaults = RELEASED) -> View:
    return View(config, read_tree(config), defaults)
