"""Which check in go/ states a finding's property, and what it has to be told."""

from collections.abc import Callable
from fnmatch import fnmatchcase

from ...scenario import operations as ops
from ...scenario.errors import CannotRun
from .case import Case
from .claims import assertions
from .literals import call, config_text, literal

# These compare the state before the last step with the state after it, so they take that step themselves.
_TAKE_THE_STEP: dict[str, type] = {
    "rm.checkCycle": ops.Schedule,
    "rm.checkScan": ops.Scan,
    "rm.checkReloadIsAllOrNothing": ops.Reload,
}
_QUEUE_FIELDS = {
    "leaf": "isLeaf",
    "managed": "isManaged",
    "state": "stateMachine",
    "max": "maxResource",
    "guaranteed": "guaranteedResource",
    "max apps": "maxRunningApps",
    "submit acl": "submitACL",
    "admin acl": "adminACL",
    "sort policy": "sortType",
    "sort by priority": "prioritySortEnabled",
    "priority policy": "priorityPolicy",
    "priority offset": "priorityOffset",
    "preemption policy": "preemptionPolicy",
    "preemption delay": "preemptionDelay",
}
_NEWER_QUEUE_FIELDS = {"quota delay": "quotaPreemptionDelay", "backoff asks": "unschedAskBackoff"}


class Inexpressible(CannotRun):
    def __init__(self, reason: str) -> None:
        super().__init__(f"This finding cannot be written as a Go test: {reason}")


def _node(case: Case) -> str:
    name = case.name.removesuffix(" in the core")
    node = case.rm.nodes.get(name)
    return call("checkNode", name, node.capacity, node.schedulable) if node else call("checkNodeIsGone", name)


def _in_the_shim(case: Case) -> str:
    raise Inexpressible("it is in the shim's caches, and yunikorn-core has none of them.")


def _expectation(case: Case) -> str:
    assert isinstance(case.last.op, ops.Expect)
    return "\n\t\t".join(assertions(case.last.op, "equal"))


def _admitted(case: Case) -> str:
    assert isinstance(case.last.op, ops.AddApp)
    return call("checkAdmitted", case.name, case.last.op.queue.lower())


def _size(case: Case) -> str:
    assert case.mismatch.sum
    return call("checkSize", case.name, case.mismatch.sum.expected)


def _placed_key(case: Case) -> str:
    """The ask that the last cycle put on the subject, a node."""
    before, after = (state.nodes[case.name].allocations for state in (case.last.before, case.last.after))
    return next((key for key in after if key not in before), "")


def _capacity(case: Case) -> str:
    asked = {kind: 0 for each in case.requests if isinstance(each, ops.Ask) for kind in each.size}
    return call("checkCycleKeepsCapacity", case.name, asked | case.rm.nodes[case.name].capacity)


def _group(case: Case) -> str:
    app = case.last.after.apps[case.name]
    return call("checkGroupOf", app.name, case.rm.tree.group_for(app.groups, app.queue) or "")


def _guarantee(case: Case) -> str:
    before = {
        key for app in case.last.before.apps.values() for key, ask in app.requests.items() if ask.triggered
    }
    apps = case.last.after.apps.values()
    queues = (
        app.queue for app in apps for key, ask in app.requests.items() if ask.triggered and key not in before
    )
    return call("checkGuaranteesAreKept", case.name, next(queues, "root"))


def _queue_setting(case: Case) -> str:
    if case.mismatch.direction == "not draining":
        return call("checkQueueDrains", case.name)
    field = (_QUEUE_FIELDS | _NEWER_QUEUE_FIELDS).get(case.mismatch.field.removeprefix("queue "), "QueuePath")
    return call("checkAsIfFresh", case.name, field)


def _rejected_reload(case: Case) -> str:
    assert isinstance(case.last.op, ops.Reload)
    fields = ", ".join(map(literal, _QUEUE_FIELDS.values()))
    return f"rm.checkReloadIsAllOrNothing({config_text(case.last.op.config)}, {fields})"


# By "property: field". The first pattern that fits counts.
_CHECKS: dict[str, str | Callable[[Case], str]] = {
    "no-crash: *": call("checkAllCallsReturn"),
    "no-lock-across-rm: *": call("checkNoLockIsHeld"),
    "node-not-starved: node request": _node,
    "node-not-starved: node registration": lambda case: call(
        "checkRegistrationsAreAnswered", case.name, case.times_sent(ops.AddNode)
    ),
    "node-capacity-agrees: * in the core": _node,
    "node-capacity-agrees: node schedulable": _node,
    "node-capacity-agrees: *": _in_the_shim,
    "tracker-usage: *": lambda case: call("checkTrackedUsage", *case.owner),
    "sorted-requests: *": call("checkSortedRequests"),
    "ledgers: application *": call("checkApplicationTotals"),
    "ledgers: queue *": call("checkQueueTotals"),
    "ledgers: node *": call("checkNodeTotals"),
    "ledgers: partition capacity": call("checkPartitionCapacity"),
    "ledgers: root maximum": call("checkPartitionCapacity"),
    "cross-references: allocation": call("checkReplacements"),
    "cross-references: allocation *": call("checkAllocationsAreOnTheirNodes"),
    "cross-references: application *": call("checkApplicationsAreInTheirQueues"),
    "cross-references: reserv*": call("checkReservationsAgree"),
    "counters: task-group *": call("checkTaskGroupCounts"),
    "counters: application priority": call("checkCachedPriority"),
    "counters: partition allocation count": call("checkPartitionCount", "allocations"),
    "counters: partition placeholder count": call("checkPartitionCount", "placeholderAllocations"),
    "counters: partition reservation count": call("checkPartitionCount", "reservations"),
    "counters: queue running count": lambda case: call("checkRunningCount", case.name),
    "counters: queue starting count": call("checkStartingApplications"),
    "counters: queue reservation count": call("checkQueueReservationCounts"),
    "counters: * running count": lambda case: call("checkTrackedApplications", case.kind, case.name),
    "app-state: state change": lambda case: call("checkStateChanges", case.name),
    "app-state: *": call("checkApplicationStates"),
    "drain: * application": lambda case: call("checkApplicationEnds", case.name),
    "drain: *": call("checkNothingIsLeft"),
    "rm-view: binding": lambda case: call("checkMessagesAbout", case.app, case.name),
    "rm-view: second release": lambda case: call("checkMessagesAbout", case.app, case.name),
    "rm-view: allocation size": _size,
    "rm-view: foreign pod": lambda case: call("checkForeignPod", case.name),
    "rm-view: *": lambda case: call("checkBothSidesAgree", case.app, case.name),
    "admission: answer": lambda case: call(
        "checkApplicationIsAnswered", case.name, case.times_sent(ops.AddApp)
    ),
    "admission: accepted": lambda case: call(
        "checkNotAdmitted", case.name, case.last.after.apps[case.name].queue, case.mismatch.direction
    ),
    "admission: *": _admitted,
    "progress: *": lambda case: call("checkCycleServes", case.name),
    "limits: node limit": _capacity,
    "limits: * application limit": lambda case: call(
        "checkCycleKeepsApplicationLimit", *case.owner, case.limit.max_apps
    ),
    "limits: * limit": lambda case: call("checkCycleKeepsLimit", *case.owner, case.limit.max),
    "limits: * outstanding asks": lambda case: call("checkScanKeepsLimit", *case.owner, case.limit.max),
    "limits: group binding": _group,
    "limits: predicates": lambda case: call(
        "checkNotPlacedOn", _placed_key(case), case.name, "it was refused"
    ),
    "limits: * node": lambda case: call(
        "checkNotPlacedOn", _placed_key(case), case.name, f"{case.mismatch.field} ignored"
    ),
    "preemption-due: * over its quota": lambda case: call("checkQueueIsTrimmed", case.name, case.limit.max),
    "preemption-due: *": lambda case: call("checkCyclePreemptsFor", case.name),
    "preemption-useful: victim queue": _guarantee,
    "preemption-useful: victim": lambda case: call("checkNotPreempted", case.name, case.mismatch.direction),
    "preemption-useful: quota *": lambda case: call("checkNotPreempted", case.name, case.mismatch.direction),
    "preemption-useful: * preemption": lambda case: call("checkVictimsMakeRoom", case.name),
    "reload: * limit": lambda case: call(
        "checkConfiguredLimit", *case.owner, case.limit.max, case.limit.max_apps
    ),
    "reload: queue*": _queue_setting,
    "reload: partition preemption": call("checkAsIfFresh", "", "preemptionEnabled"),
    "reload: partition quota_preemption": call("checkAsIfFresh", "", "quotaPreemptionEnabled"),
    "reload: rejected reload": _rejected_reload,
    "expectation: *": _expectation,
}


def check_for(case: Case) -> tuple[str, bool]:
    """The statement that ends the test, and whether it takes the last step itself."""
    signature = case.finding.signature
    name = f"{signature.property}: {signature.field}"
    check = next((check for pattern, check in _CHECKS.items() if fnmatchcase(name, pattern)), None)
    if check is None:
        raise Inexpressible(f"there is no check in Go for {name}.")
    source = check if isinstance(check, str) else check(case)
    step = next((kind for start, kind in _TAKE_THE_STEP.items() if source.startswith(start)), None)
    if step and not isinstance(case.last.op, step):
        raise Inexpressible(
            f"its check needs the wrong decision to be made in the last step, {case.last.op}."
        )
    return source, step is not None
