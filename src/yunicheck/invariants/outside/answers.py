"""What the REST API should answer for a state, by YuniKorn's pages api/scheduler and api/cluster."""

from collections import Counter
from math import ceil, floor
from typing import Any

from ...rm.view import View
from ...scenario.config import QueueTree, Template
from ...scenario.outside import EPOCH_MS
from ...scenario.queue_settings import ROWS, milliseconds
from ...scenario.resources import Resources, total
from ...scenario.snapshot import LOWEST_PRIORITY, Allocation, App, Node, Snapshot, Tracker, queue_paths
from ..core.placement import RECOVERY_QUEUE
from ..core.policies import queue_priority
from ..core.unknown import unknown_in
from .routes import Fields, Holds, IfThere, Keyed

_BUCKETS = 10


def nanoseconds(virtual_ms: int) -> int:
    return (EPOCH_MS + virtual_ms) * 10**6


def _whole_percents(used: int, capacity: int) -> set[int]:
    """The core computes in floats, and cuts off the fraction."""
    if used <= 0 or capacity <= 0:
        return {100 * (used > 0)}
    exact = 100 * used / capacity
    return {min(floor(exact * (1 + noise)), 2**31 - 1) for noise in (-1e-12, 0, 1e-12)}


def _percentages(used: Resources, capacity: Resources) -> Holds:
    right = {kind: _whole_percents(used.get(kind, 0), whole) for kind, whole in capacity.items()}

    def test(actual: dict[str, int] | None) -> bool:
        return all((actual or {}).get(kind, 0) in allowed for kind, allowed in right.items())

    return Holds(test, "what is allocated, in per cent")


def _request(ask: Allocation, app: str) -> Fields:
    return Fields(
        applicationId=app,
        resource=ask.size,
        priority=str(ask.priority),
        placeholder=ask.placeholder,
        taskGroupName=ask.task_group,
        originator=ask.originator,
    )


def _ask(ask: Allocation, app: str) -> Fields:
    return Fields(
        _request(ask, app),
        requestTime=nanoseconds(ask.created_ms),
        requiredNodeId=ask.required_node,
        triggeredPreemption=ask.triggered,
        schedulingAttempted=ask.tried,
        allocationLog=Holds(_is_a_log, "entries with a message and a count, the oldest first"),
    )


def _is_a_log(entries: list[dict[str, Any]] | None) -> bool:
    times = [each["lastOccurrence"] for each in entries or ()]
    return times == sorted(times) and all(each["message"] and each["count"] > 0 for each in entries or ())


def _allocation(held: Allocation, app: str) -> Fields:
    answer = Fields(_request(held, app), nodeId=held.node, preempted=held.preempted)
    # One that took a placeholder's place has the placeholder's time.
    if held.placeholder or not held.task_group:
        answer.update(requestTime=nanoseconds(held.created_ms), placeholderUsed=False)
    return answer


def _one_for_each(reservations: dict[str, str]) -> Holds:
    return Holds(lambda answer: len(answer or ()) == len(reservations), "one for each reservation")


def application(app: App, view: View) -> Fields:
    name = app.name
    groups = {
        group: Fields(count=each.count, replaced=each.replaced, timedout=each.timed_out)
        for group, each in app.task_groups.items()
    }
    held = {key: _allocation(each, name) for key, each in app.allocations.items()}
    waiting = {key: _ask(ask, name) for key, ask in app.requests.items() if not ask.allocated}
    return Fields(
        applicationID=name,
        partition=view.tree.partition,
        queueName=app.queue,
        applicationState=app.state,
        user=app.user,
        groups=list(app.groups),
        usedResource=app.allocated,
        pendingResource=app.pending,
        submissionTime=nanoseconds(app.created_ms),
        requests=Keyed("allocationKey", waiting),
        allocations=Keyed("allocationKey", held),
        placeholderData=Keyed("taskGroupName", groups),
        hasReserved=bool(app.reservations),
        reservations=_one_for_each(app.reservations),
        maxRequestPriority=LOWEST_PRIORITY if app.priority is None else app.priority,
        stateLog=Holds(
            lambda log: (log[-1]["applicationState"] if log else "New") == app.state,
            "a log that ends in its state",
        ),
    )


def node(node: Node, attributes: dict[str, str]) -> Fields:
    ours, foreign = {}, {}
    for key, each in node.allocations.items():
        if each.app:
            ours[key] = Fields(applicationId=each.app, resource=each.size, nodeId=node.name)
        else:
            foreign[key] = Fields(resource=each.size, nodeId=node.name)
    return Fields(
        nodeID=node.name,
        hostName=attributes.get("si/hostname", ""),
        rackName=attributes.get("si/rackname", ""),
        attributes=Fields(attributes),
        capacity=node.capacity,
        allocated=node.allocated,
        occupied=node.occupied,
        available=node.available,
        utilized=_percentages(node.allocated, node.capacity),
        schedulable=node.schedulable,
        isReserved=bool(node.reservations),
        reservations=_one_for_each(node.reservations),
        allocations=Keyed("allocationKey", ours),
        foreignAllocations=Keyed("allocationKey", foreign),
    )


def queues(state: Snapshot, view: View) -> dict[str, Fields]:
    """Each with its whole subtree."""
    # `order` judges the priorities that a reload leaves, and a new setting may bear on them.
    priorities = not view.reloaded and not any(unknown_in(state, view))
    answers = {path: _queue(path, state, view.tree, priorities=priorities) for path in state.queues}
    for path, answer in answers.items():
        if parent := answers.get(answer["parent"]):
            parent["childNames"].add(path)
            parent["children"].items[path] = answer
    return answers


def _queue(path: str, state: Snapshot, tree: QueueTree, *, priorities: bool) -> Fields:
    books, settings = state.queues[path], state.settings[path]
    answer = Fields(
        queuename=path,
        parent=path.rpartition(".")[0],
        status=settings.state,
        isLeaf=settings.leaf,
        isManaged=settings.managed,
        allocatedResource=books.allocated,
        pendingResource=books.pending,
        preemptingResource=books.preempting,
        maxResource=settings.max,
        guaranteedResource=settings.guaranteed,
        absUsedCapacity=_percentages(books.allocated, settings.max),
        headroom=_headroom(path, state),
        maxRunningApps=settings.max_apps,
        runningApps=books.running,
        allocatingAcceptedApps=set(books.starting),
        preemptionEnabled=IfThere(settings.preemption_policy != "disabled"),
        isPreemptionFence=IfThere(settings.preemption_policy == "fence"),
        isPriorityFence=IfThere(settings.priority_policy == "fence"),
        childNames=set(),
        children=Keyed("queuename", {}),
    )
    for row in (row for row in ROWS.values() if row.rest):
        value = getattr(settings, row.field)
        answer[row.rest] = IfThere(_duration(value) if row.field.endswith("_ms") else value)
    if priorities and books.pending and path != "root":
        answer["currentPriority"] = queue_priority(path, state)
    if configured := tree.queues.get(path):
        answer["properties"] = Fields(configured.properties)
        if configured.template and not configured.leaf:
            answer["template"] = _template(configured.template)
    return answer


def _duration(length_ms: int) -> Holds:
    return Holds(
        lambda answer: "." in answer or length_ms == 0 or milliseconds(answer) == length_ms, f"{length_ms} ms"
    )


def _template(template: Template) -> Fields:
    return Fields(
        maxApplications=template.max_apps,
        maxResource=template.max,
        guaranteedResource=template.guaranteed,
        properties=template.properties,
    )


def _headroom(path: str, state: Snapshot) -> Fields:
    """In each type that some maximum on the way to root names."""
    room: dict[str, int] = {}
    for each in queue_paths(path):
        for kind, most in state.settings[each].max.items():
            left = most - state.queues[each].allocated.get(kind, 0)
            room[kind] = min(room.get(kind, left), left)
    return Fields(room)


def usage(tracker: Tracker, path: str = "root") -> Fields:
    tracked = tracker.queues[path]
    below = {each: usage(tracker, each) for each in tracker.queues if each.rpartition(".")[0] == path}
    return Fields(
        queuePath=path,
        resourceUsage=Holds(lambda answer: _amounts(answer) == tracked.usage, str(tracked.usage)),
        maxResources=Holds(lambda answer: _amounts(answer) == _amounts(tracked.max), str(tracked.max)),
        runningApplications=set(tracked.apps),
        maxApplications=tracked.max_apps,
        children=Keyed("queuePath", below),
    )


def _amounts(answer: dict[str, Any] | None) -> dict[str, int]:
    """Up to v1.6, they are wrapped."""
    inner = (answer or {}).get("Resources", answer) or {}
    return {kind: amount for kind, amount in inner.items() if amount}


def partition(state: Snapshot, tree: QueueTree, ended: list[str]) -> Fields:
    """`ended` has the state of each application that the API lists as completed or rejected."""
    used = state.queues["root"].allocated
    states = Counter([*ended, *(app.state for app in state.apps.values())])
    return Fields(
        state="Active",
        capacity=Fields(
            capacity=state.partition.capacity,
            usedCapacity=used,
            utilization=_percentages(used, state.partition.capacity),
        ),
        nodeSortingPolicy=Fields(type=tree.node_policy, resourceWeights=tree.weights),
        preemptionEnabled=IfThere(state.partition.preemption),
        quotaPreemptionEnabled=IfThere(state.partition.quota_preemption),
        totalNodes=len(state.nodes),
        totalContainers=state.partition.allocations,
        applications={**states, "total": states.total()},
    )


def bucket_of(percent: float) -> int:
    """Each bucket includes its upper bound, and the last one also has everything over 100%."""
    return min(max(ceil(percent / _BUCKETS) - 1, 0), _BUCKETS - 1)


def utilisations(state: Snapshot) -> Keyed:
    def in_buckets(kind: str) -> Holds:
        def test(buckets: list[dict[str, Any]]) -> bool:
            found = [(name, at) for at, each in enumerate(buckets) for name in each.get("nodeNames", ())]
            nodes = {name: each for name, each in state.nodes.items() if kind in each.capacity}
            return (
                [each["bucketName"] for each in buckets] == [f"{at}-{at + 10}%" for at in range(0, 100, 10)]
                and all(each.get("numOfNodes", 0) == len(each.get("nodeNames", ())) for each in buckets)
                and sorted(name for name, _ in found) == sorted(nodes)
                and all(at in map(bucket_of, _percents(nodes[name], kind)) for name, at in found)
            )

        return Holds(test, "each node in the tenth that it uses")

    kinds = total([each.capacity for each in state.nodes.values()])
    return Keyed("type", {kind: Fields(utilization=in_buckets(kind)) for kind in kinds})


def _percents(node: Node, kind: str) -> set[float]:
    used, capacity = node.allocated.get(kind, 0), node.capacity[kind]
    return {*_whole_percents(used, capacity), 100 * used / capacity}


def rules(tree: QueueTree) -> list[Fields]:
    """Without any, the provided rule stands in. The recovery rule is always last."""
    last = Fields(name="recovery", parameters=Fields(queue=RECOVERY_QUEUE))
    return [*map(_rule, tree.rules or ({"name": "provided"},)), last]


def _rule(rule: dict[str, Any]) -> Fields:
    name, value = str(rule["name"]).lower(), str(rule.get("value")).lower()
    parameters = Fields(create=str(bool(rule.get("create"))).lower())
    if name == "fixed":
        parameters.update(queue=value, qualified=str(value.startswith("root.")).lower())
    elif name == "tag":
        parameters.update(tagName=value)
    return Fields(
        name=name,
        parameters=parameters,
        parentRule=_rule(rule["parent"]) if rule.get("parent") else None,
        filter=_filter(rule.get("filter") or {}),
    )


def _filter(written: dict[str, Any]) -> Holds | None:
    named = {kind: sorted(map(str, written.get(f"{kind}s") or ())) for kind in ("user", "group")}

    def test(answer: dict[str, Any]) -> bool:
        return answer["type"] == (written.get("type") or "allow") and all(
            sorted([*answer.get(f"{kind}List", ()), *filter(None, [answer.get(f"{kind}Exp")])]) == names
            for kind, names in named.items()
        )

    return Holds(test, f"the filter {written}") if any(named.values()) else None
