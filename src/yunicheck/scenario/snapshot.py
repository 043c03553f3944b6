"""What a target reports of its own state.

Totals are the ones that the target keeps, never recounts. Sizes and totals hold no zeros; maxima, guarantees
and limits keep theirs. Times are virtual milliseconds since the scenario began. Nothing here is ever changed
in place, and a table that a step left alone should stay the same object: that is how checks are skipped.
"""

from functools import lru_cache
from typing import Literal

from msgspec import Struct

from .cluster import Cluster
from .operations import Goroutine, MessageKind, Op
from .queue_settings import QueueSettings
from .resources import Resources

ENDED_STATES = frozenset({"Completed", "Failed", "Rejected", "Expired"})
LOWEST_PRIORITY = -(2**31)
"""YuniKorn also gives it to an application that has no pending ask."""
_NO_CLUSTER = Cluster()


class Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Allocation(Record, frozen=True):
    """An ask or an allocation: YuniKorn has one type for both."""

    key: str
    size: Resources = {}
    created_ms: int = 0
    priority: int = 0
    allocated: bool = False
    """No longer pending. Also true for the real ask of a replacement under way."""
    node: str = ""
    placeholder: bool = False
    task_group: str = ""
    required_node: str = ""
    originator: bool = False
    may_preempt: bool = True
    preemptible: bool = True
    released: bool = False
    """The core has asked for its release, as timed out or replaced."""
    preempted: bool = False
    partner: str = ""
    """The other side of a replacement: the real ask for a placeholder, and the reverse."""
    triggered: bool = False
    """It has already caused a preemption."""
    checked_ms: int | None = None
    """When preemption was last considered for it."""
    tried: bool = False
    """A cycle has looked for room for it."""


class TaskGroup(Record, frozen=True):
    count: int = 0
    replaced: int = 0
    timed_out: int = 0


class App(Record, frozen=True):
    name: str
    queue: str
    user: str
    state: str
    groups: tuple[str, ...] = ()
    pending: Resources = {}
    allocated: Resources = {}
    placeholder: Resources = {}
    requests: dict[str, Allocation] = {}
    allocations: dict[str, Allocation] = {}
    sorted: tuple[str, ...] = ()
    task_groups: dict[str, TaskGroup] = {}
    reservations: dict[str, str] = {}
    """The node reserved for each key."""
    priority: int | None = None
    """The cached highest priority of its pending asks."""
    backoff_until_ms: int = 0
    created_ms: int = 0
    """Its submission or, if that is earlier, the creation of its oldest pod."""


class NodeAllocation(Record, frozen=True):
    """An allocation as its node sees it."""

    app: str = ""
    """Empty for a foreign allocation."""
    size: Resources = {}


class Node(Record, frozen=True):
    name: str
    capacity: Resources = {}
    allocated: Resources = {}
    occupied: Resources = {}
    available: Resources = {}
    schedulable: bool = True
    allocations: dict[str, NodeAllocation] = {}
    reservations: dict[str, str] = {}
    """The application of each reserved key."""


class Queue(Record, frozen=True):
    """A queue's totals. What is configured is in `QueueSettings`."""

    path: str
    allocated: Resources = {}
    pending: Resources = {}
    preempting: Resources = {}
    apps: tuple[str, ...] = ()
    running: int = 0
    starting: tuple[str, ...] = ()
    """Accepted applications that already count against the application limit."""
    reservations: dict[str, int] = {}
    """How many each application has."""
    quota_start_ms: int | None = None
    """From when on quota preemption may start."""


class Tracked(Record, frozen=True):
    """What a user or group tracker holds for one queue path."""

    usage: Resources = {}
    apps: tuple[str, ...] = ()
    max: Resources = {}
    max_apps: int = 0


class Tracker(Record, frozen=True):
    queues: dict[str, Tracked] = {}
    groups: dict[str, str] = {}
    """For a user: the group that each application is bound to."""


class Partition(Record, frozen=True):
    capacity: Resources = {}
    allocations: int = 0
    placeholders: int = 0
    reservations: int = 0
    preemption: bool = True
    quota_preemption: bool = False


class Frame(Record, frozen=True):
    function: str
    """Without its import path: "objects.(*Application).tryAllocate"."""
    place: str = ""
    """From the root of the repository: "pkg/scheduler/objects/application.go:1031"."""


class HeldLock(Record, frozen=True):
    kind: Literal["application", "queue", "node", "partition", "other"]
    owner: str
    function: str
    """The function that took it."""
    write: bool = True
    blocked: bool = False
    """Its holder waits for another lock, and so only indirectly for the RM."""
    stack: tuple[Frame, ...] = ()


class Paused(Record, frozen=True):
    """A goroutine that has been stopped just before it takes a lock."""

    goroutine: Goroutine
    since_ms: int = 0
    functions: tuple[str, ...] = ()
    """Its stack, innermost first, as a `pause` names them: "Application.tryAllocate"."""
    holders: tuple[str, ...] = ()
    """The functions that took the locks which it holds."""


class Snapshot(Record, frozen=True):
    now_ms: int = 0
    waiting: bool = False
    """The RM has not answered a callback, or a goroutine is paused, so the core may be half-way through something."""
    partition: Partition = Partition()
    nodes: dict[str, Node] = {}
    queues: dict[str, Queue] = {}
    settings: dict[str, QueueSettings] = {}
    apps: dict[str, App] = {}
    ended: dict[str, App] = {}
    """Completed, failed and rejected applications, which the partition keeps apart. One for each name."""
    users: dict[str, Tracker] = {}
    groups: dict[str, Tracker] = {}
    locks: tuple[HeldLock, ...] = ()
    caches: dict[str, dict[str, Resources]] = {}
    """The shim's node caches by name, each with the capacity of each node. Empty without a shim."""
    paused: tuple[Paused, ...] = ()
    armed: tuple[str, ...] = ()
    """The function of each `pause` that has not yet stopped a goroutine."""
    cluster: Cluster | None = None
    """With a real shim."""

    @property
    def kubernetes(self) -> Cluster:
        """Empty without a shim."""
        return self.cluster or _NO_CLUSTER


class Message(Record, frozen=True):
    """Something that the core told the RM."""

    kind: MessageKind
    app: str = ""
    key: str = ""
    node: str = ""
    reason: str = ""
    """For `released`, a release reason; for `app-state`, the new state."""
    text: str = ""
    """The core's own words."""


class Wait(Record, frozen=True):
    """A goroutine waits for one lock while it holds another that is awaited. Functions are named as in a `pause`."""

    holder: str
    waiter: str
    same_lock: bool = False


class Crash(Record, frozen=True):
    kind: Literal["panic", "fatal error", "DPanic", "deadlock", "hang", "exit"]
    text: str = ""
    stacks: tuple[tuple[Frame, ...], ...] = ()
    """One for each goroutine involved, innermost call first, with YuniKorn's frames only."""
    waits: tuple[Wait, ...] = ()


class Step(Record, frozen=True):
    """The result of one operation. After a crash the snapshot is the last one seen."""

    snapshot: Snapshot
    messages: tuple[Message, ...] = ()
    crash: Crash | None = None
    parts: tuple[tuple[Op, "Step"], ...] = ()
    """With a real shim, these are judged instead: each request that reached the core, and last `Settled`."""
    refused: frozenset[tuple[str, str]] = frozenset()
    """The pairs of key and node that a real shim's predicates refused in this cycle."""


@lru_cache(maxsize=4096)
def queue_paths(path: str) -> tuple[str, ...]:
    """A queue and its ancestors, leaf first."""
    paths = [path]
    while "." in path:
        path = path.rpartition(".")[0]
        paths.append(path)
    return tuple(paths)
