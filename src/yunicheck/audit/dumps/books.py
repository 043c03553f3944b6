"""A dump as snapshots, one for each partition.

Totals that a dump lacks are filled in by a recount, so that no property reports them.
"""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ...catalogue.releases import RELEASES
from ...rm.view import NodeSource, View, first_view
from ...scenario.config import QueueTree, main_partition, partition_name
from ...scenario.defaults import Defaults
from ...scenario.operations import Config
from ...scenario.queue_settings import ROWS
from ...scenario.resources import pruned, total
from ...scenario.snapshot import (
    ENDED_STATES,
    LOWEST_PRIORITY,
    Allocation,
    App,
    Node,
    NodeAllocation,
    Partition,
    Queue,
    Snapshot,
    TaskGroup,
)
from . import dao, queues
from .shim_cache import cluster_of
from .trackers import UsageAnswer, trackers

_NS_PER_MS = 10**6
_FIRST_WITH_FOREIGN_PODS = "v1.7.0"
_FIRST_WITH_QUOTA_PREEMPTION = "v1.8.0"
_VERSION = re.compile(r"v?(\d+)\.(\d+)\.\d+")
_TOO_OLD = "it is from a release before v1.6.0, whose asks and allocations we cannot read"
# Every setting is checked. One that a release lacks is not in its dump, and is taken from the configuration.
_DEFAULTS = Defaults(keys=frozenset(ROWS))


class Books(Struct, frozen=True):
    """One partition. Times are milliseconds since 1970."""

    file: str
    partition: str
    state: Snapshot
    view: View
    """Its configuration has this partition alone."""
    config: Config
    releases: tuple[str, ...]
    """The releases that could have written it."""
    has_usage: bool
    """Whether the trackers come from usage answers, and not from a recount."""
    written: dao.StateDump
    at_work: bool
    """The state is seen to have changed while the dump was written."""

    @property
    def has_foreign_pods(self) -> bool:
        return self.written.partitions[0].has_foreign_pods


def read_books(file: str, dump: dao.StateDump, usage: Sequence[UsageAnswer] = ()) -> list[Books]:
    """The main partition first. Raises ValueError."""
    config = queues.config_of(dump.config)
    first_view(config)
    configured = {partition_name(each).lower(): each for each in config["partitions"]}
    main = partition_name(main_partition(config)).lower()
    partitions = sorted(dump.partitions, key=lambda each: (each.name.lower() != main, each.name))
    # A partition that a reload has removed has no configuration to check it against.
    partitions = [each for each in partitions if each.name.lower() in configured]
    if not partitions:
        raise ValueError("it has none of the partitions of its own configuration")
    # Trackers span all partitions, so they can be compared with one only if the others have no allocations.
    shared = any(app.allocations and app.partition != partitions[0].name for app in dump.applications)
    books: list[Books] = []
    for partition in partitions:
        view = first_view({"partitions": [configured[partition.name.lower()]]}, _DEFAULTS)
        answers = () if shared or books else usage
        state = _snapshot(dump, partition, view.tree, answers)
        if (cache := dump.rm_diagnostics.cache) and not books:
            cluster = cluster_of(cache, state, has_foreign_pods=partition.has_foreign_pods)
            state = replace(state, cluster=cluster)
            # A dump does not tell whether the shim has passed a cordon on.
            sent = {
                name: NodeSource(each.capacity, state.nodes.get(name, each).schedulable)
                for name, each in cluster.nodes.items()
            }
            view = replace(view, nodes=sent)
        at_work = _was_at_work(dump, partition, state)
        books.append(
            Books(file, partition.name, state, view, config, _releases(dump), bool(answers), dump, at_work)
        )
    return books


def _releases(dump: dao.StateDump) -> tuple[str, ...]:
    """The releases that could have written it: by the shim's build information, or else by the fields that it has."""
    builds = [each.build_version for info in dump.cluster_info for each in info.rm_build_information if each]
    for version in filter(None, map(_VERSION.match, builds)):
        if (int(version[1]), int(version[2])) < (1, 6):
            raise ValueError(_TOO_OLD)
        if (name := "v" + version[0].removeprefix("v")) in RELEASES:
            return (name,)
    partition = dump.partitions[0]
    middle, late = RELEASES.index(_FIRST_WITH_FOREIGN_PODS), RELEASES.index(_FIRST_WITH_QUOTA_PREEMPTION)
    if partition.quota_preemption_enabled is not None:
        return RELEASES[late:]
    return RELEASES[:middle] if partition.preemption_enabled is None else RELEASES[middle:late]


def _snapshot(
    dump: dao.StateDump, partition: dao.Partition, tree: QueueTree, usage: Sequence[UsageAnswer]
) -> Snapshot:
    written_apps = [each for each in dump.applications if each.partition == partition.name]
    written_nodes = [
        node for each in dump.nodes if each.partition_name == partition.name for node in each.nodes_info
    ]
    root = next((each for each in dump.queues if each.partition == partition.name), None)
    if root is None or root.queuename != "root":
        raise ValueError(f"it has no root queue for the partition {partition.name}")
    if not written_apps and partition.applications.get("total", 0) > 1:
        raise ValueError("its `applications` have been taken out")
    reserved = {text.rpartition("|")[2]: node.name for node in written_nodes for text in node.reservations}
    apps, ended = _applications(written_apps, written_nodes, reserved)
    owners = {
        key: app.name
        for app in (*ended.values(), *apps.values())
        for key in (*app.requests, *app.reservations)
    }
    written_nodes.sort(key=lambda each: each.name)
    nodes = {each.name: _node(each, owners, partition.has_foreign_pods) for each in written_nodes}
    members: dict[str, list[App]] = {}
    for app in apps.values():
        members.setdefault(app.queue, []).append(app)
    written_queues = list(queues.walk(root))
    users, groups = trackers(apps, tree, usage)
    return Snapshot(
        now_ms=dump.timestamp // _NS_PER_MS,
        partition=Partition(
            pruned(partition.capacity.capacity),
            partition.total_containers,
            sum(each.placeholder for app in apps.values() for each in app.allocations.values()),
            sum(len(app.reservations) for app in apps.values()),
            tree.preemption if partition.preemption_enabled is None else partition.preemption_enabled,
            tree.quota_preemption
            if partition.quota_preemption_enabled is None
            else partition.quota_preemption_enabled,
        ),
        nodes=nodes,
        queues={each.queuename: _queue(each, members.get(each.queuename, [])) for each in written_queues},
        settings={each.queuename: queues.settings_of(each, tree) for each in written_queues},
        apps=apps,
        ended=ended,
        users=users,
        groups=groups,
    )


def _reservations(written: Sequence[str], other_ends: dict[str, str], unknown: str) -> dict[str, str]:
    """For each key, the node or application at its other end. Only v1.6.0 writes that ahead of the key."""
    parts = (each.rpartition("|") for each in sorted(written))
    return {key: other or other_ends.get(key, unknown) for other, _, key in parts}


def _queue(queue: dao.Queue, members: Sequence[App]) -> Queue:
    return Queue(
        queue.queuename,
        pruned(queue.allocated_resource),
        pruned(queue.pending_resource),
        pruned(queue.preempting_resource),
        tuple(app.name for app in members),
        queue.running_apps,
        tuple(sorted(queue.allocating_accepted_apps)),
        {app.name: len(app.reservations) for app in members if app.reservations},
    )


def _node(node: dao.Node, owners: dict[str, str], has_foreign_pods: bool) -> Node:
    listed = sorted((*node.allocations, *node.foreign_allocations), key=lambda each: each.allocation_key)
    held = {
        each.allocation_key: NodeAllocation(each.application_id, pruned(each.resource)) for each in listed
    }
    if not has_foreign_pods and pruned(node.occupied):
        held[f"the foreign pods on {node.name}"] = NodeAllocation("", pruned(node.occupied))
    return Node(
        node.name,
        pruned(node.capacity),
        pruned(node.allocated),
        pruned(node.occupied),
        pruned(node.available),
        node.schedulable,
        held,
        _reservations(node.reservations, owners, "its application"),
    )


def _applications(
    written: Sequence[dao.Application], nodes: Sequence[dao.Node], reserved: dict[str, str]
) -> tuple[dict[str, App], dict[str, App]]:
    """The live ones and the ended ones. A dump lists them in that order, and does not say where the first end."""
    members: dict[str, list[dao.Allocation]] = {}
    for node in nodes:
        for each in node.allocations:
            if each.task_group_name and not each.placeholder:
                members.setdefault(each.application_id, []).append(each)
    live: dict[str, App] = {}
    ended: dict[str, App] = {}
    for one in written:
        app = _application(one, reserved)
        if app.state not in ENDED_STATES and app.name not in live:
            live[app.name] = _with_replacements(app, members.get(app.name, []))
        elif app.requests or app.reservations or app.name not in ended or app.state not in ENDED_STATES:
            ended[app.name] = app
    oldest_first = sorted(live.items(), key=lambda each: (each[1].created_ms, each[0]))
    return dict(oldest_first), dict(sorted(ended.items()))


def _application(app: dao.Application, reserved: dict[str, str]) -> App:
    allocations, asks = _by_key(app.allocations, allocated=True), _by_key(app.requests, allocated=False)
    groups = {
        each.task_group_name: TaskGroup(each.count, each.replaced, each.timedout)
        for each in app.placeholder_data
    }
    for name, group in groups.items():
        # Old releases count a timeout when they announce it. A dump does not say which placeholders those are.
        keys = [
            key for key, each in (allocations | asks).items() if each.placeholder and each.task_group == name
        ]
        announced = min(group.timed_out, len(keys) - (group.count - group.replaced - group.timed_out))
        for key in [key for key in keys if key in allocations][: max(0, announced)]:
            allocations[key] = replace(allocations[key], released=True)
    return App(
        name=app.name,
        queue=app.queue_name,
        user=app.user,
        state=app.application_state,
        groups=app.groups,
        pending=pruned(app.pending_resource),
        allocated=pruned(app.used_resource),
        placeholder=total(each.size for each in allocations.values() if each.placeholder),
        requests=allocations | asks,
        allocations=allocations,
        task_groups=groups,
        reservations=_reservations(app.reservations, reserved, "a node"),
        priority=None if app.max_request_priority == LOWEST_PRIORITY else app.max_request_priority,
        backoff_until_ms=round(app.backoff_deadline.timestamp() * 1000) if app.backoff_deadline else 0,
        created_ms=app.submission_time // _NS_PER_MS,
    )


def _by_key(written: Sequence[dao.Allocation], *, allocated: bool) -> dict[str, Allocation]:
    """The oldest first. Go writes them in the order of a map."""
    records = sorted(
        (_allocation(each, allocated) for each in written), key=lambda each: (each.created_ms, each.key)
    )
    return {each.key: each for each in records}


def _allocation(written: dao.Allocation, allocated: bool) -> Allocation:
    if written.uuid or written.pending_count:
        raise ValueError(_TOO_OLD)
    return Allocation(
        key=written.allocation_key,
        size=pruned(written.resource),
        created_ms=(written.allocation_time or written.request_time) // _NS_PER_MS,
        priority=int(written.priority),
        allocated=allocated,
        node=written.node_id,
        placeholder=written.placeholder,
        task_group=written.task_group_name,
        required_node=written.required_node_id or written.allocation_tags.required_node,
        originator=written.originator,
        preempted=written.preempted,
        triggered=written.triggered_preemption,
        tried=written.scheduling_attempted,
    )


def _with_replacements(app: App, on_nodes: Sequence[dao.Allocation]) -> App:
    """Links each real ask that replaces a placeholder on another node. A dump has it only on its node, unlinked."""
    requests, allocations = dict(app.requests), dict(app.allocations)
    for member in (each for each in on_nodes if each.allocation_key not in app.requests):
        free = (each for each in allocations.values() if each.placeholder and not each.partner)
        if placeholder := next((each for each in free if each.task_group == member.task_group_name), None):
            key = member.allocation_key
            requests[key] = replace(_allocation(member, True), partner=placeholder.key)
            allocations[placeholder.key] = replace(placeholder, partner=key, released=True)
    return replace(app, requests=requests, allocations=allocations)


def _was_at_work(dump: dao.StateDump, partition: dao.Partition, state: Snapshot) -> bool:
    """Whether the state changed while the dump was written. The core reads the partition first, and then the
    applications, nodes and queues, so facts that are in two of those parts can disagree.
    """
    states = Counter(each.application_state for each in dump.applications if each.partition == partition.name)
    waiting = {key for app in state.apps.values() for key, ask in app.requests.items() if not ask.allocated}
    return (
        pruned(partition.capacity.used_capacity) != state.queues["root"].allocated
        or states != {name: count for name, count in partition.applications.items() if name != "total"}
        or any(
            each.allocation_key in waiting or each.allocation_time > dump.timestamp
            for nodes in dump.nodes
            for node in nodes.nodes_info
            for each in node.allocations
        )
    )
