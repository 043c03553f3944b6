"""What a target with a shim reports of Kubernetes and of the shim's own books, unjudged."""

from typing import Literal

from msgspec import Struct

from .resources import Resources


class _Record(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class KubeNode(_Record, frozen=True):
    capacity: Resources = {}
    schedulable: bool = True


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

    @property
    def live(self) -> bool:
        return self.phase in ("Pending", "Running")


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
    """A bind has failed, and the shim sleeps with a lock held."""
    holders: tuple[str, ...] = ()
    """While the core's callback is held: the functions of the shim that hold a lock and wait for none."""


class Cluster(_Record, frozen=True):
    nodes: dict[str, KubeNode] = {}
    pods: dict[str, Pod] = {}
    """Deleted ones too."""
    cached_nodes: dict[str, KubeNode] = {}
    cached_pods: dict[str, CachedPod] = {}
    apps: dict[str, ShimApp] = {}
    flow: Flow = Flow()
