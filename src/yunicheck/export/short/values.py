"""A subject's right value, or a scenario's claim, as assertions on the core's own getters."""

from collections.abc import Sequence

from ...invariants.mismatch import Kind, Not, Subject, Value
from ...run.trace import Moment
from ...scenario import operations as ops
from ...scenario.snapshot import Snapshot, queue_paths
from ..gotest.literals import literal
from .refusal import NotShort
from .variables import Variables, amounts

_INFO = "GetPartitionQueueDAOInfo(false)"
_AMOUNTS = "map[string]int64"
_OF_AN_ASK = {
    "size": "{}.GetAllocatedResource()",
    "node": "{}.GetNodeID()",
    "app": "{}.GetApplicationID()",
    "tried": "{}.IsSchedulingAttempted()",
}
_READERS: dict[str, dict[str, str]] = {
    "partition": {
        "capacity": "{}.GetTotalPartitionResource()",
        "allocation count": "{}.GetTotalAllocationCount()",
        "placeholder count": "{}.getPhAllocationCount()",
        "reservation count": "{}.getReservationCount()",
    },
    "node": {
        "capacity": "{}.GetCapacity()",
        "allocated": "{}.GetAllocatedResource()",
        "occupied": "{}.GetOccupiedResource()",
        "available": "{}.GetAvailableResource()",
    },
    "queue": {
        "state": "{}.CurrentState()",
        "maximum": "{}.GetMaxResource()",
        "allocated": "{}.GetAllocatedResource()",
        "pending": "{}.GetPendingResource()",
        "preempting": "{}.GetPreemptingResource()",
        "starting": f"len({{}}.{_INFO}.AllocatingAcceptedApps)",
        "running": f"int({{}}.{_INFO}.RunningApps)",
    },
    "application": {
        "state": "{}.CurrentState()",
        "queue": "{}.GetQueuePath()",
        "priority": "int({}.GetAskMaxPriority())",
        "allocated": "{}.GetAllocatedResource()",
        "placeholder": "{}.GetPlaceholderResource()",
        "pending": "{}.GetPendingResource()",
    },
    "ask": _OF_AN_ASK,
    "allocation": _OF_AN_ASK,
}
_STATES_OF_AN_ASK = {
    "pending": "!{}.IsAllocated()",
    "placed": "{}.IsAllocated()",
    "preempted": "{}.IsPreempted()",
    "released": "{}.IsReleased()",
}
# A queue's own, where a getter would mix in its parents'. With the Go type, where a literal needs it.
_SETTINGS = {
    "leaf": ("IsLeafQueue()", ""),
    "managed": ("IsManaged()", ""),
    "max": (f"{_INFO}.MaxResource", _AMOUNTS),
    "guaranteed": (f"{_INFO}.GuaranteedResource", _AMOUNTS),
    "max_apps": ("GetMaxApps()", "uint64"),
    "sort_policy": (f"{_INFO}.SortingPolicy", ""),
    "sort_by_priority": ("IsPrioritySortEnabled()", ""),
    "priority_offset": (f"{_INFO}.PriorityOffset", "int32"),
    "preemption_policy": ("GetPreemptionPolicy().String()", ""),
    "preemption_delay_ms": ("GetPreemptionDelay().Milliseconds()", "int64"),
}
_TOTALS = ("allocated", "placeholder", "pending", "preempting", "occupied", "available", "tracked")
_CLAIMED: dict[str, Kind] = {
    "key": "ask",
    "app": "application",
    "node": "node",
    "queue": "queue",
    "user": "user",
}


def holds(condition: str, otherwise: str) -> str:
    return f"assert.Assert(t, {condition}, {literal(otherwise)})"


def same_size(actual: str, wanted: str, what: str) -> str:
    """With no `wanted`, zero."""
    condition = f"resources.EqualsOrEmpty({actual}, {wanted})" if wanted else f"resources.IsZero({actual})"
    return f"assert.Assert(t, {condition}, {literal(what.replace('%', '%%') + ' is %v')}, {actual})"


def setting(partition: str, subject: Subject, name: str) -> str:
    if subject.kind != "queue" or name not in _SETTINGS:
        raise NotShort(f"no getter gives the {name.replace('_', ' ')} of {subject}.")
    return f"{partition}.GetQueue({literal(subject.name)}).{_SETTINGS[name][0]}"


def same_setting(subject: Subject, name: str, wanted: str) -> str:
    actual = setting("partition", subject, name)
    if _SETTINGS[name][1] == _AMOUNTS:
        return f"assert.DeepEqual(t, {actual}, {wanted})"
    return f"assert.Equal(t, {actual}, {wanted}, {literal(name.replace('_', ' ') + f' of {subject}')})"


def right_setting(subject: Subject, name: str, right: Value) -> str:
    go_type = _SETTINGS[name][1] if name in _SETTINGS else ""
    if isinstance(right, dict):
        return same_setting(subject, name, go_type + amounts(right))
    return same_setting(subject, name, f"{go_type}({right})" if go_type else literal(right))


def right_value(
    subject: Subject, field: str, right: Value | Not, variables: Variables, trace: Sequence[Moment]
) -> list[str]:
    """At the end of these steps."""
    value, differs = (right.value, True) if isinstance(right, Not) else (right, False)
    unit = " resource" if field in _TOTALS else " count" if field in ("running", "starting") else ""
    what = f"{field}{unit} of {subject}"
    if field == "state" and subject.kind in ("ask", "allocation"):
        state = _state_of_ask(subject.name, str(value), variables, trace)
        condition = f"!{state}".removeprefix("!!") if differs else state
        return [holds(condition, f"{subject.name} should {'not ' * differs}be {value}")]
    if (subject.kind, field, subject.queue, right) == ("user", "running", "", 0):
        return [
            f"tracker := ugm.GetUserManager().GetUserTracker({literal(subject.name)})",
            "if tracker != nil {",
            f"\tassert.Equal(t, len(tracker.GetResourceUsageDAOInfo().Queues.RunningApplications), 0, {literal(what)})",
            "}",
        ]
    if (field, value) == ("state", "absent"):
        raise NotShort(f"no getter tells that {subject} is absent.")
    actual = _reader(subject, field, variables, trace)
    if isinstance(value, dict):
        wanted = variables.size(value) if value else ""
        if not differs:
            return [same_size(actual, wanted, what)]
        same = f"resources.EqualsOrEmpty({actual}, {wanted})" if value else f"resources.IsZero({actual})"
        return [holds(f"!{same}", f"{what} should have changed")]
    wanted = literal(str(value).title() if field == "state" else value)
    if differs:
        return [holds(f"{actual} != {wanted}", f"{what} should not be {value}")]
    return [f"assert.Equal(t, {actual}, {wanted}, {literal(what)})"]


def claimed(claim: ops.Expect, variables: Variables, trace: Sequence[Moment]) -> list[str]:
    if claim.subject not in _CLAIMED:
        raise NotShort(f"it has a claim about a {claim.subject}.")
    fields = claim.claimed()
    path = fields.pop("queue", "root").lower() if claim.subject == "user" else ""
    subject = Subject(_CLAIMED[claim.subject], getattr(claim, claim.subject), path)
    return [
        line
        for field, value in fields.items()
        for line in right_value(
            subject, field, value.lower() if field in ("state", "queue") else value, variables, trace
        )
    ]


def _state_of_ask(key: str, state: str, variables: Variables, trace: Sequence[Moment]) -> str:
    owners = [app.name for app in trace[-1].after.apps.values() if key in app.requests]
    if state == "reserved" and owners:
        return f"slices.Contains({variables.app(owners[0], trace)}.GetReservations(), {literal(key)})"
    if state not in _STATES_OF_AN_ASK:
        raise NotShort(f"no getter tells that {key} is {state}.")
    return _STATES_OF_AN_ASK[state].format(variables.ask(key, trace))


def _reader(subject: Subject, field: str, variables: Variables, trace: Sequence[Moment]) -> str:
    kind, name, state = subject.kind, subject.name, trace[-1].after
    if (kind, field) == ("user", "tracked") and _is_all_of_its_usage(subject, state):
        return f"ugm.GetUserManager().GetUserResources({literal(name)})"
    if (kind, field) == ("queue", "reservation count"):
        return f"partition.GetQueue({literal(name)}).GetReservedApps()[{literal(subject.app)}]"
    if field not in _READERS.get(kind, ()):
        raise NotShort(f"no getter gives `{field}` of {subject}.")
    if kind == "application":
        owner = variables.app(name, trace)
    elif kind in ("ask", "allocation"):
        owner = variables.ask(name, trace)
        if field == "node" and any(name in app.reservations for app in state.apps.values()):
            app = next(app.name for app in state.apps.values() if name in app.reservations)
            return f"{variables.app(app, trace)}.NodeReservedForAsk({literal(name)})"
    else:
        owner = "partition" if kind == "partition" else f"partition.Get{kind.title()}({literal(name)})"
    return _READERS[kind][field].format(owner)


def _is_all_of_its_usage(user: Subject, state: Snapshot) -> bool:
    """The getter gives a user's usage in root only."""
    tracked = state.users[user.name].queues if user.name in state.users else {}
    here, in_root = (tracked[path].usage if path in tracked else {} for path in (user.queue, "root"))
    apps = (app for app in state.apps.values() if app.user == user.name)
    return here == in_root and all(user.queue in queue_paths(app.queue) for app in apps)
