"""All that the model knows. It keeps its state in the snapshot's own records, so a snapshot costs nothing."""

from typing import Literal

from msgspec import Struct, field
from msgspec.structs import astuple, replace

from ..scenario.config import QueueTree
from ..scenario.operations import Gang, Op
from ..scenario.queue_settings import QueueSettings
from ..scenario.snapshot import Allocation, App, HeldLock, Message, Node, Partition, Queue, Snapshot, Tracker
from ..scenario.tables import put

Sender = Literal["node handler", "allocation handler", "scheduling cycle", "timer"]
TimerKind = Literal["placeholder", "completing", "expiry", "forget"]


class Configured(Struct, frozen=True):
    """What a valid configuration gives to a scheduler that starts on it."""

    tree: QueueTree
    settings: dict[str, QueueSettings]
    users: dict[str, Tracker]
    groups: dict[str, Tracker]


class Timer(Struct, frozen=True, gc=False):
    due_ms: int
    kind: TimerKind
    app: str


class Request(Struct, frozen=True, gc=False):
    """An event on its way from the RM to the core."""

    op: Op
    app: str = ""
    """The application that it is about, if any."""
    queued_ms: int | None = None


class Reply(Struct, frozen=True, gc=False):
    """An event on its way from the core to the RM: one callback."""

    messages: tuple[Message, ...]
    waiter: Sender | None = None
    """Who is blocked until the RM has answered."""
    lock: HeldLock | None = None
    """What the waiter holds meanwhile."""


class Core(Struct, gc=False):
    """The fields of a state. Tables are replaced, never changed, so states share what a step left alone."""

    configured: Configured
    defects: frozenset[str] = frozenset()
    channel_capacity: int | None = None
    started_ms: int = 0
    now_ms: int = 0

    partition: Partition = Partition()
    nodes: dict[str, Node] = {}
    queues: dict[str, Queue] = {}
    settings: dict[str, QueueSettings] = {}
    apps: dict[str, App] = {}
    ended: dict[str, App] = {}
    users: dict[str, Tracker] = {}
    groups: dict[str, Tracker] = {}
    gangs: dict[str, Gang] = {}
    foreign: dict[str, str] = {}
    """The node of each foreign allocation."""
    timers: tuple[Timer, ...] = ()
    """Soonest first."""

    node_requests: tuple[Request, ...] = ()
    requests: tuple[Request, ...] = ()
    replies: tuple[Reply, ...] = ()
    """The RM has been handed the first, and has not answered it."""
    lost: tuple[Reply, ...] = ()
    """Dropped by a full queue. Their senders still wait."""

    held: bool = False
    caches: dict[str, dict[str, dict[str, int]]] = {}
    owners: dict[str, str] = {}
    """The application that the RM last sent each key for; empty for a foreign pod."""
    refused: dict[str, dict[str, tuple[str, ...]]] = {}
    """For each key and node, the keys whose presence makes the predicates reject it. An empty key means always."""


class State(Core, frozen=True):  # type: ignore[misc]
    """The model between two steps."""

    def snapshot(self) -> Snapshot:
        return Snapshot(
            self.now_ms,
            bool(self.replies),
            self.partition,
            self.nodes,
            self.queues,
            self.settings,
            self.apps,
            self.ended,
            self.users,
            self.groups,
            held_locks(self),
            self.caches,
        )


_FIELDS = len(Core.__struct_fields__)


class Draft(Core):
    """The next state while a step builds it. It never leaves that step."""

    sender: Sender = "allocation handler"
    """The goroutine that is running."""
    delivered: list[Message] = field(default_factory=list)
    ending: tuple[str, ...] = ()
    """Applications that have ended, which the partition moves once the running goroutine is done."""

    def frozen(self) -> State:
        return State(*astuple(self)[:_FIELDS])

    def put_app(self, app: App) -> None:
        self.apps = put(self.apps, app.name, app)

    def put_node(self, node: Node) -> None:
        self.nodes = put(self.nodes, node.name, node)

    def put_allocation(self, name: str, allocation: Allocation) -> None:
        """In YuniKorn both of an application's maps point at one object."""
        app, key = self.apps[name], allocation.key
        requests = put(app.requests, key, allocation) if key in app.requests else app.requests
        allocations = put(app.allocations, key, allocation) if key in app.allocations else app.allocations
        self.put_app(replace(app, requests=requests, allocations=allocations))


def held_locks(core: Core) -> tuple[HeldLock, ...]:
    if not core.replies and not core.lost:
        return ()
    return tuple({reply.lock.owner: reply.lock for reply in core.lost + core.replies if reply.lock}.values())
