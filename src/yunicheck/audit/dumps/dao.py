"""The parts of YuniKorn's REST answers that we read, from pkg/webservice/dao and the shim's cache.

All other fields are skipped while decoding. They are most of a large dump.
"""

from datetime import datetime
from typing import Any

from msgspec import Struct, field

from ...scenario.resources import Resources


class _Dao(Struct, frozen=True, gc=False, kw_only=True, rename="camel"):
    pass


class Tags(_Dao, frozen=True):
    namespace: str = field(default="", name="kubernetes.io/meta/namespace")
    pod: str = field(default="", name="kubernetes.io/meta/podName")
    required_node: str = field(default="", name="yunikorn.apache.org/requiredNode")


class LogEntry(_Dao, frozen=True):
    message: str = ""
    last_occurrence: int = 0
    count: int = 0


class Allocation(_Dao, frozen=True):
    """An ask, an allocation or a foreign allocation."""

    allocation_key: str
    allocation_tags: Tags = Tags()
    request_time: int = 0
    allocation_time: int = 0
    resource: Resources = {}
    priority: str = "0"
    node_id: str = ""
    required_node_id: str = ""
    application_id: str = ""
    placeholder: bool = False
    task_group_name: str = ""
    preempted: bool = False
    originator: bool = False
    triggered_preemption: bool = False
    scheduling_attempted: bool = False
    allocation_log: tuple[LogEntry, ...] = ()
    uuid: str = ""
    pending_count: int = 0
    """Only releases before v1.6.0 have this and `uuid`."""


class StateChange(_Dao, frozen=True):
    time: int = 0


class TaskGroup(_Dao, frozen=True):
    task_group_name: str = ""
    count: int = 0
    replaced: int = 0
    timedout: int = 0


class Application(_Dao, frozen=True):
    name: str = field(name="applicationID")
    partition: str
    queue_name: str
    application_state: str
    user: str = ""
    groups: tuple[str, ...] = ()
    used_resource: Resources = {}
    pending_resource: Resources = {}
    submission_time: int = 0
    requests: tuple[Allocation, ...] = ()
    allocations: tuple[Allocation, ...] = ()
    state_log: tuple[StateChange, ...] = ()
    placeholder_data: tuple[TaskGroup, ...] = ()
    reservations: tuple[str, ...] = ()
    max_request_priority: int = 0
    backoff_deadline: datetime | None = None
    rejected_message: str = ""


class Node(_Dao, frozen=True):
    name: str = field(name="nodeID")
    schedulable: bool
    capacity: Resources = {}
    allocated: Resources = {}
    occupied: Resources = {}
    available: Resources = {}
    allocations: tuple[Allocation, ...] = ()
    foreign_allocations: tuple[Allocation, ...] = ()
    reservations: tuple[str, ...] = ()


class Nodes(_Dao, frozen=True):
    partition_name: str
    nodes_info: tuple[Node, ...] = ()


class Queue(_Dao, frozen=True):
    """None stands for a field that a release does not have."""

    queuename: str
    is_leaf: bool
    is_managed: bool
    partition: str = ""
    status: str = "Active"
    pending_resource: Resources = {}
    max_resource: Resources = {}
    guaranteed_resource: Resources = {}
    allocated_resource: Resources = {}
    preempting_resource: Resources = {}
    children: tuple["Queue", ...] = ()
    max_running_apps: int = 0
    running_apps: int = 0
    allocating_accepted_apps: tuple[str, ...] = ()
    sorting_policy: str | None = None
    priority_sorting: bool | None = None
    preemption_enabled: bool | None = None
    is_preemption_fence: bool = False
    preemption_delay: str | None = None
    quota_preemption_delay: str | None = None
    is_priority_fence: bool | None = None
    priority_offset: int = 0


class Capacity(_Dao, frozen=True):
    capacity: Resources = {}
    used_capacity: Resources = {}


class Partition(_Dao, frozen=True):
    name: str
    capacity: Capacity
    total_containers: int = 0
    applications: dict[str, int] = {}
    """How many are in each state, and their `total`."""
    preemption_enabled: bool | None = None
    quota_preemption_enabled: bool | None = None

    @property
    def has_foreign_pods(self) -> bool:
        """Dumps list them from the same release on that has this field."""
        return self.preemption_enabled is not None


class Build(_Dao, frozen=True):
    build_version: str = ""


class ClusterInfo(_Dao, frozen=True):
    rm_build_information: tuple[Build | None, ...] = ()


class Taint(_Dao, frozen=True):
    key: str = ""


class CachedNode(_Dao, frozen=True):
    allocatable: dict[str, str] = {}
    taints: tuple[Taint, ...] = ()


class PodStatus(_Dao, frozen=True):
    phase: str = ""


class Labels(_Dao, frozen=True):
    app: str = field(default="", name="yunikorn.apache.org/app-id")
    old_app: str = field(default="", name="applicationId")
    spark_app: str = field(default="", name="spark-app-selector")


class CachedPod(_Dao, frozen=True):
    uid: str = ""
    node_name: str = ""
    scheduler_name: str = ""
    status: PodStatus = PodStatus()
    labels: Labels = Labels()
    annotations: Labels = Labels()

    @property
    def app(self) -> str:
        """Empty if it names none, and the shim makes one up."""
        return self.labels.app or self.annotations.app or self.labels.old_app or self.labels.spark_app


class SchedulingState(_Dao, frozen=True):
    assigned_node: str = ""


class ShimCache(_Dao, frozen=True):
    """Pods go by namespace and name."""

    nodes: dict[str, CachedNode] = {}
    pods: dict[str, CachedPod] = {}
    scheduling_state: dict[str, SchedulingState] = {}


class Diagnostics(_Dao, frozen=True):
    cache: ShimCache | None = None


class StateDump(_Dao, frozen=True):
    """Times are nanoseconds since 1970."""

    timestamp: int
    partitions: tuple[Partition, ...]
    nodes: tuple[Nodes, ...]
    queues: tuple[Queue, ...]
    config: dict[str, Any]
    applications: tuple[Application, ...] = ()
    cluster_info: tuple[ClusterInfo, ...] = ()
    rm_diagnostics: Diagnostics = Diagnostics()

    def changed_within(self, seconds: int) -> list[Application]:
        """The applications that came into their state less than that long ago."""
        since = self.timestamp - seconds * 10**9
        return [app for app in self.applications if any(each.time > since for each in app.state_log)]


class QueueUsage(_Dao, frozen=True):
    """Old releases wrap each amount in one more object."""

    queue_path: str
    resource_usage: dict[str, int | Resources | None] = {}
    max_resources: dict[str, int | Resources | None] = {}
    running_applications: tuple[str, ...] = ()
    max_applications: int = 0
    children: tuple["QueueUsage", ...] = ()


class Usage(_Dao, frozen=True):
    """Of one user or one group."""

    queues: QueueUsage
    user_name: str = ""
    group_name: str = ""
    groups: dict[str, str] = {}
    applications: tuple[str, ...] = ()
