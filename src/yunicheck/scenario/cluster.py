"""What a target with a shim reports of Kubernetes and of the shim's own state."""

from typing import Literal

from msgspec import Struct

from .constraints import Constraints, Labels
from .resources import Resources


class _Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class KubeNode(_Record, frozen=True):
    capacity: Resources = {}
    schedulable: bool = True
    labels: Labels = {}
    taints: tuple[str, ...] = ()


class Pod(_Record, frozen=True):
    phase: Literal["Pending", "Running", "Succeeded", "Failed", "Deleted"] = "Pending"
    app: str = ""
    """Empty for a foreign pod."""
    node: str = ""
    size: Resources = {}
    """By Kubernetes' own rules."""
    required_node: str = ""
    placeholder: bool = False
    has_init: bool = False
    """Init containers or sidecars count towards its size."""
    bind_failed_ms: int | None = None
    name: str = ""
    namespace: str = ""
    born: int = 0
    """The API server's version when it was created."""
    queue: str = ""
    user: str = ""
    groups: tuple[str, ...] = ()
    task_group: str = ""
    gang: str = ""
    """The text of its annotations for task groups and for the scheduling policy."""
    pull_secrets: tuple[str, ...] = ()
    owner: str = ""
    """The key of its owner. Deleting the owner deletes this pod too."""
    priority: int = 0
    priority_class: str = ""
    may_preempt: bool = True
    preemptible: bool | None = None
    """Its own annotation."""
    constraints: Constraints = Constraints()
    claim: str = ""
    gated: bool = False
    terminating: bool = False
    grace: int = 0
    condition: str = ""
    """Why it is not scheduled, as its status has it."""
    second_pass: str = ""
    """What the admission controller would change if it saw the pod again."""
    ended_by_shim: bool = False
    """The shim deleted it, or set it to Failed."""
    released: str = ""
    """Why the running core has asked the shim to release it."""
    reported: str = ""
    """What the running core last reported for autoscaling: outstanding or withdrawn."""
    app_failed: bool = False
    """The running core has rejected or failed its application."""
    failed_call: Literal["", "bind", "delete", "update", "volumes", "create"] = ""
    """The shim's last call for it that failed. `create` is for a placeholder of its application."""
    failed_ms: int | None = None

    @property
    def live(self) -> bool:
        return self.phase in ("Pending", "Running")


class NamespaceSettings(_Record, frozen=True, rename="kebab"):
    quota: Resources = {}
    guaranteed: Resources = {}
    max_apps: int = 0
    parent_queue: str = ""
    enabled: bool | None = None


class Namespace(_Record, frozen=True):
    version: int
    """The API server's version when it last changed."""
    settings: NamespaceSettings = NamespaceSettings()


class PriorityClass(_Record, frozen=True):
    version: int
    preemptible: bool | None = None


class Claim(_Record, frozen=True):
    node: str = ""
    """Where its volume is, once it has one."""


class PreemptionAnswer(_Record, frozen=True):
    """The shim's latest answer to which of the core's candidates must be preempted for a pod to run on a node."""

    key: str
    node: str
    offered: tuple[str, ...] = ()
    taken: int = 0
    """How many of them must go, from the first on. Zero if even all would not be enough."""
    at_ms: int = 0


class PodEvent(_Record, frozen=True):
    key: str
    type: str
    reason: str
    action: str
    note: str


class CachedPod(_Record, frozen=True):
    node: str = ""
    """Where the shim's predicates count it, whether it is bound or only assumed."""
    size: Resources = {}
    orphan: bool = False
    """It names a node that the cache does not have."""


class ShimApp(_Record, frozen=True):
    state: str
    tasks: dict[str, str] = {}
    """The state of each."""


class Informer(_Record, frozen=True):
    held: bool = False
    late: int = 0
    """Events that Kubernetes has sent and the shim has not got."""
    blocked: bool = False
    """The shim's handler has not returned."""


class Flow(_Record, frozen=True):
    """What is under way between Kubernetes and the shim."""

    nodes: Informer = Informer()
    pods: Informer = Informer()
    binds_held: bool = False
    binding: tuple[str, ...] = ()
    """The pods whose bind has not returned."""
    retrying: bool = False
    """A call has failed, and the shim sleeps with a lock held or in a callback."""
    holders: tuple[str, ...] = ()
    """While the core's callback is held: the functions of the shim that hold a lock and wait for none."""
    hanging: tuple[str, ...] = ()
    """The other calls that have not returned."""
    faults_planned: bool = False
    refusals: int = 0
    """Counts the steps that the API server refused."""
    refusal: str = ""
    """Why it refused the last."""
    queues_unsent: bool = False
    """The configuration in the ConfigMap is not the one that the shim last gave to the core."""

    @property
    def in_a_call(self) -> bool:
        """Whether the shim waits for Kubernetes, or sleeps before it tries again."""
        return bool(self.binding or self.hanging or self.retrying)


class Cluster(_Record, frozen=True):
    nodes: dict[str, KubeNode] = {}
    pods: dict[str, Pod] = {}
    """Deleted ones too."""
    cached_nodes: dict[str, KubeNode] = {}
    cached_pods: dict[str, CachedPod] = {}
    apps: dict[str, ShimApp] = {}
    flow: Flow = Flow()
    namespaces: dict[str, Namespace] = {}
    classes: dict[str, PriorityClass] = {}
    claims: dict[str, Claim] = {}
    """By namespace/name."""
    preemptions: dict[str, PreemptionAnswer] = {}
    events: tuple[PodEvent, ...] = ()
    """Those that the running shim has posted, each once."""
