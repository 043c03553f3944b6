"""How a test reads the core's state and the RM's messages."""

from msgspec import Struct

from ...invariants.mismatch import Subject
from ...scenario.queue_settings import ROWS
from .literals import TERMINATIONS, Inexpressible, Value, call, literal

_INFO = "{}.GetPartitionQueueDAOInfo(false)"
_OWNERS = {
    "partition": "partition",
    "node": "partition.GetNode({name})",
    "queue": "partition.GetQueue({name})",
    "application": "findApp({name})",
    "task group": "findApp({app})",
    "ask": "findKey({name})",
    "user": "userUsage({name}, {queue})",
    "group": "groupUsage({name}, {queue})",
}
_OF_A_TRACKER = {
    "tracked": "nonZero({}.ResourceUsage)",
    "running": "len({}.RunningApplications)",
    "maximum": "withZeros({}.MaxResources)",
    "application limit": "{}.MaxApplications",
}
# By the kind of subject, and then by the field or the setting. {} is the core's object.
_READERS = {
    "partition": {
        "capacity": "nonZero({}.GetTotalPartitionResource())",
        "allocation count": "{}.GetTotalAllocationCount()",
        "placeholder count": 'field({}, "placeholderAllocations").Int()',
        "reservation count": 'field({}, "reservations").Int()',
        "preemption": "{}.IsPreemptionEnabled()",
        "quota_preemption": "{}.IsQuotaPreemptionEnabled()",
    },
    "node": {
        "state": 'map[bool]string{{true: "schedulable", false: "drained"}}[{}.IsSchedulable()]',
        "capacity": "nonZero({}.GetCapacity())",
        "allocated": "nonZero({}.GetAllocatedResource())",
        "occupied": "nonZero({}.GetOccupiedResource())",
        "available": "nonZero({}.GetAvailableResource())",
    },
    "queue": {
        "state": "{}.CurrentState()",
        "maximum": "nonZero({}.GetMaxResource())",
        "allocated": "nonZero({}.GetAllocatedResource())",
        "pending": "nonZero({}.GetPendingResource())",
        "preempting": "nonZero({}.GetPreemptingResource())",
        "starting": f"len({_INFO}.AllocatingAcceptedApps)",
        "running": f"{_INFO}.RunningApps",
        "reservation count": "{}.GetReservedApps()[{app}]",
        "leaf": "{}.IsLeafQueue()",
        "managed": "{}.IsManaged()",
        "max": f"withZeros({_INFO}.MaxResource)",
        "guaranteed": f"withZeros({_INFO}.GuaranteedResource)",
        "max_apps": "{}.GetMaxApps()",
    },
    "application": {
        "state": "{}.CurrentState()",
        "queue": "{}.GetQueuePath()",
        "live queue": "liveQueue({name})",
        "listed": "partition.GetQueue({queue}).GetCopyOfApps()[{name}] != nil",
        "group": "groupOf({})",
        "sorted": "sortedKeys({})",
        "priority": "{}.GetAskMaxPriority()",
        "back-off": "max(0, time.Until({}.GetBackoffDeadline())).Milliseconds()",
        "allocated": "nonZero({}.GetAllocatedResource())",
        "placeholder": "nonZero({}.GetPlaceholderResource())",
        "pending": "nonZero({}.GetPendingResource())",
        "allocation count": "len({}.GetAllAllocations())",
        "reservation count": "len({}.GetReservations())",
    },
    "task group": {"placeholder count": "placeholdersLeft({}, {name})"},
    "ask": {
        "state": "stateOf({})",
        "node": "nodeOf({})",
        "size": "nonZero({}.GetAllocatedResource())",
        "app": "{}.GetApplicationID()",
        "tried": "{}.IsSchedulingAttempted()",
        "reported": "rm.isReported({name})",
        "priority": "{}.GetPriority()",
        "placeholder": "{}.IsPlaceholder()",
        "task_group": "{}.GetTaskGroup()",
        "required_node": "{}.GetRequiredNode()",
        "originator": "{}.IsOriginator()",
        "may_preempt": "{}.IsAllowPreemptOther()",
        "preemptible": "{}.IsAllowPreemptSelf()",
    },
    "user": _OF_A_TRACKER,
    "group": _OF_A_TRACKER,
}

# By the field or the state. Where the application is known, these need no helper.
_OF_A_REQUEST = {"node": "{}.GetNodeID()", "placed": "{}.IsAllocated()", "preempted": "{}.IsPreempted()"}


class Fact(Struct, frozen=True):
    """That a Go expression has a value."""

    what: str
    actual: str
    value: str | int | bool
    owner: str = ""
    """The object that `actual` reads, if that may be nil."""

    def condition(self) -> str:
        holds = f"{self.actual} == {literal(self.value)}"
        if isinstance(self.value, bool):
            holds = self.actual if self.value else _negated(self.actual)
        return f"{self.owner} != nil && {holds}" if self.owner else holds


def _negated(condition: str) -> str:
    for test, opposite in ((" != nil", " == nil"), (" == nil", " != nil"), (" > 0", " == 0")):
        if condition.endswith(test):
            return condition.removesuffix(test) + opposite
    return f"!{condition}"


def fact(subject: Subject, field: str, value: Value | tuple[str, ...]) -> Fact:
    """`field` may also be a setting."""
    kind = "ask" if subject.kind in ("allocation", "foreign pod") else subject.kind
    reader = _READERS.get(kind, {}).get(field) or (_row_reader(field) if kind == "queue" else None)
    if reader is None:
        raise Inexpressible(f"a test cannot read `{field}` of {subject}.")
    names = {"name": subject.name, "app": subject.app, "queue": subject.queue or "root"}
    names = {part: literal(name) for part, name in names.items()}
    owner = _OWNERS[kind].format(**names)
    what = f"{field.replace('_', ' ')}{_unit(field, value)} of {subject}"
    direct = _OF_A_REQUEST.get(str(value) if field == "state" else field)
    if kind == "ask" and subject.app and direct:
        owner, reader = "partition.GetApplication({app}).GetAllocationAsk({name})".format(**names), direct
        if field == "state":
            what, value = f"whether {subject} is {value}", True
    elif (field, value) == ("state", "absent"):
        return Fact(f"absence of {subject}", f"{owner} == nil", True)
    if isinstance(value, dict):
        kept = (each for each in sorted(value.items()) if each[1] or reader.startswith("withZeros"))
        value = " ".join(f"{name}:{amount}" for name, amount in kept)
    elif isinstance(value, tuple):
        value = " ".join(value)
    elif field == "state" and kind in ("application", "queue"):
        value = str(value).title()
    may_be_nil = "{}" in reader and kind not in ("partition", "user", "group")
    return Fact(what, reader.format(owner, **names), value, owner * may_be_nil)


def _unit(field: str, value: object) -> str:
    if isinstance(value, dict) and field not in ("size", "capacity"):
        return " resources"
    return " applications" * (field in ("running", "starting"))


def _row_reader(setting: str) -> str | None:
    """By reflection, since the getters differ between versions."""
    row = next((each for each in ROWS.values() if each.field == setting), None)
    if row is None:
        return None
    name, kind = row.go.split()
    field = f'field({{}}, "{name}")'
    if kind.startswith("policies."):
        return f"{kind}({field}.Int()).String()"
    if kind == "time.Duration":
        return f"time.Duration({field}.Int()).Milliseconds()"
    return f"{field}.{kind.rstrip('0123456789').title()}()"


def heard(count: int | None, kind: str, *details: str, reason: str = "") -> Fact:
    """That the RM heard so many messages with these details. None is for at least one."""
    words = [kind, *filter(None, [*details, TERMINATIONS.get(reason) or reason.title()])]
    actual = call("rm.heard", *words)
    if kind.startswith("reload"):
        actual = f"accepted[{literal(kind == 'reloaded')}]"
    what = f"messages: {' '.join(words)}"
    return Fact(what, f"{actual} > 0", True) if count is None else Fact(what, actual, count)
