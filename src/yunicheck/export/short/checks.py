"""The assertions that end a short test. Where a finding has no one right value, they rule out the wrong outcome."""

from collections.abc import Callable

from msgspec import Struct

from ...invariants.mismatch import Not
from ...run.violation import EXPECTATION
from ...scenario import operations as ops
from ...scenario.snapshot import ENDED_STATES
from ..gotest.case import Case
from ..gotest.literals import literal
from .objects import application
from .refusal import NotShort
from .values import claimed, holds, right_setting, right_value, same_setting, same_size, setting
from .variables import Variables


class Check(Struct, frozen=True):
    lines: list[str]
    takes_last_step: bool = False
    hears_the_rm: bool = False


def _no_panic(case: Case, _: Variables) -> Check | None:
    if case.mismatch.label not in ("panic", "fatal error"):
        raise NotShort(f"a {case.mismatch.label} would hold up all of upstream's tests.")
    return Check(["// The last step must not panic."])


def _admission(case: Case, variables: Variables) -> Check | None:
    op, right = case.last.op, case.mismatch.right
    if not isinstance(op, ops.AddApp) or case.mismatch.field != "live queue" or right is None:
        return None
    lines = [f"added := {application(op, variables, heard=False)}", "err = partition.AddApplication(added)"]
    if not right:
        lines.append(holds("err != nil", f"{op.app} should have been rejected"))
    elif isinstance(right, Not) and right.value:
        elsewhere = f"err != nil || added.GetQueuePath() != {literal(right.value)}"
        lines.append(holds(elsewhere, f"{op.app} should not be in {right.value}"))
    else:
        lines.append(f"assert.NilError(t, err, {literal(f'{op.app} should have been accepted')})")
        if not isinstance(right, Not):
            lines.append(f"assert.Equal(t, added.GetQueuePath(), {literal(right)})")
    return Check(lines, takes_last_step=True)


def _as_if_fresh(case: Case, _: Variables) -> Check | None:
    name = case.mismatch.setting
    return Check(
        [
            "// A reload should leave the queue as a fresh start makes it.",
            'fresh, err := NewClusterContext(rmID, "fresh", []byte(config))',
            "assert.NilError(t, err)",
            "defer fresh.Stop()",
            f"expected := {setting('fresh.GetPartition(partition.Name)', case.subject, name)}",
            same_setting(case.subject, name, "expected"),
        ]
    )


def _configured_limit(case: Case, variables: Variables) -> Check | None:
    kind, name, path = case.owner
    if kind != "user":
        return None
    tracker, of = f"manager.GetUserTracker({literal(name)})", f"of {case.subject}"
    lines = [
        "manager := ugm.GetUserManager()",
        f'manager.Headroom({literal(path)}, "probe", security.UserGroup{{User: {literal(name)}}}) // makes its tracker',
    ]
    if case.mismatch.field == "application limit":
        most = f"{tracker}.GetMaxApplications()[{literal(path)}]"
        lines.append(f"assert.Equal(t, {most}, uint64({case.limit.max_apps}), {literal(f'limit {of}')})")
    else:
        wanted = variables.size(case.limit.max) if case.limit.max else ""
        lines.append(f"limit := {tracker}.GetMaxResources()[{literal(path)}]")
        lines.append(same_size("limit", wanted, f"limit {of}"))
    return Check(lines)


def _queue_total(case: Case, _: Variables) -> Check | None:
    if not case.last.after.settings[case.name].leaf:
        return None
    field = str(case.mismatch.field)
    add = {
        "allocated": [
            "\tsum.AddTo(resources.Add(each.GetAllocatedResource(), each.GetPlaceholderResource()))"
        ],
        "pending": ["\tsum.AddTo(each.GetPendingResource())"],
        "preempting": [
            "\tfor _, alloc := range each.GetAllAllocations() {",
            "\t\tif alloc.IsPreempted() {",
            "\t\t\tsum.AddTo(alloc.GetAllocatedResource())",
            "\t\t}",
            "\t}",
        ],
    }
    return Check(
        [
            f"queue, sum := partition.GetQueue({literal(case.name)}), resources.NewResource()",
            "for _, each := range queue.GetCopyOfApps() {",
            *add[field],
            "}",
            same_size(f"queue.Get{field.title()}Resource()", "sum", f"{field} resource of {case.subject}"),
        ]
    )


def _task_group(case: Case, variables: Variables) -> Check | None:
    app, total = case.last.after.apps[case.subject.app], case.mismatch.sum
    # One that is leaving may be counted either way.
    if total is None or any(
        each.released and each.task_group == case.name for each in app.allocations.values()
    ):
        return None
    what = literal(f"placeholders left in {case.subject}")
    return Check(
        [
            "var left int64",
            f"for _, data := range {variables.app(app.name, case.trace)}.GetAllPlaceholderData() {{",
            f"\tif data.TaskGroupName == {literal(case.name)} {{",
            "\t\tleft = data.Count - data.Replaced - data.TimedOut",
            "\t}",
            "}",
            f"assert.Equal(t, left, int64({total.expected['count']}), {what})",
        ]
    )


def _ended(case: Case, variables: Variables) -> Check | None:
    state = case.last.after.ended[case.name].state
    if state not in ENDED_STATES:
        return None
    app = variables.app(case.name, case.trace)
    empty = (
        f"len({app}.GetAllAllocations())+len({app}.GetReservations()) == 0"
        + f" && resources.IsZero({app}.GetPendingResource())" * (state == "Completed")
    )
    return Check([f"empty := {empty}", holds(f"empty || !{app}.Is{state}()", case.mismatch.text)])


def _left_on_node(case: Case, _: Variables) -> Check | None:
    state = case.last.after
    for node in state.nodes.values():
        if case.name in node.allocations and node.allocations[case.name].app not in state.apps:
            held = f"partition.GetNode({literal(node.name)}).GetAllocation({literal(case.name)})"
            return Check([holds(f"{held} == nil", f"{case.name} should have left {node.name}")])
    return None


def _released_once(case: Case, _: Variables) -> Check | None:
    messages = [each for moment in case.trace for each in moment.messages if each.key == case.name]
    asked = [each for each in messages if each.kind == "released" and each.reason != "stopped"]
    if len(asked) < 2 or sum(isinstance(op, ops.Ask) and op.key == case.name for op in case.requests) > 1:
        return None
    lines = [
        "releases := 0",
        "for _, event := range rm.GetEvents() {",
        "\tif release, ok := event.(*rmevent.RMReleaseAllocationEvent); ok {",
        "\t\tfor _, each := range release.ReleasedAllocations {",
        f"\t\t\tif each.AllocationKey == {literal(case.name)} {{",
        "\t\t\t\treleases++",
        "\t\t\t}",
        "\t\t}",
        "\t}",
        "}",
        holds("releases <= 1", f"the RM should be asked to release {case.name} only once"),
    ]
    return Check(lines, hears_the_rm=True)


def _not_placed(case: Case, variables: Variables) -> Check | None:
    placed = [each for each in case.last.messages if each.kind == "placed"]
    if len(placed) != 1:
        return None
    ask = variables.ask(placed[0].key, case.trace)
    is_node = case.subject.kind == "node"
    condition = f"{ask}.GetNodeID() != {literal(case.name)}" if is_node else f"!{ask}.IsAllocated()"
    return Check([holds(condition, f"{placed[0].key} should not fit the limits of {case.subject}")])


def _cycle_serves(case: Case, variables: Variables) -> Check | None:
    """A correct cycle may place, reserve or preempt."""
    if not isinstance(case.last.op, ops.Schedule) or case.last.before.partition.quota_preemption:
        return None
    preempts = f"{variables.ask(case.name, case.trace)}.HasTriggeredPreemption()"
    lines = [
        "reserved := partition.getReservationCount()",
        f"served := cc.schedule() || partition.getReservationCount() != reserved || {preempts}",
        holds("served", f"the cycle should have done something for {case.name}"),
    ]
    return Check(lines, takes_last_step=True)


def _other_victims(case: Case, variables: Variables) -> Check | None:
    keys = sorted(each.key for each in case.last.messages if each.reason == "preempted")
    if not keys:
        return None
    spared = " || ".join(f"!{variables.ask(key, case.trace)}.IsPreempted()" for key in keys)
    return Check([holds(spared, f"{' or '.join(keys)} should have been spared")])


# By the name of the check. Each gives None for a case that it does not cover.
TWINS: dict[str, Callable[[Case, Variables], Check | None]] = {
    "every_operation_returns": _no_panic,
    "admission": _admission,
    "placement_rules": _admission,
    "queues_are_as_if_fresh": _as_if_fresh,
    "limits_are_as_configured": _configured_limit,
    "queue_totals": _queue_total,
    "task_group_counts": _task_group,
    "ended_holds_nothing": _ended,
    "allocations_are_on_their_nodes": _left_on_node,
    "messages_make_sense": _released_once,
    "placements_fit": _not_placed,
    "an_ask_that_fits_is_placed": _cycle_serves,
    "eligible_ask_gets_victims": _cycle_serves,
    "pinned_ask_gets_victims": _cycle_serves,
    "no_victim_could_be_spared": _other_victims,
    "guarantees_are_kept": _other_victims,
}


def check_for(case: Case, variables: Variables) -> Check:
    mismatch, last, broken = case.mismatch, case.last.op, case.finding.signature.property
    field, right = mismatch.field, mismatch.right
    if isinstance(last, ops.Expect) and broken == EXPECTATION:
        return Check(claimed(last, variables, case.trace))
    if field == "setting" and right is not None and not isinstance(right, Not):
        return Check([right_setting(case.subject, mismatch.setting, right)])
    if field and field != "live queue" and right is not None:
        return Check(right_value(case.subject, field, right, variables, case.trace))
    twin = TWINS.get(case.finding.violation.check)
    check = twin(case, variables) if twin else None
    if check is None:
        raise NotShort(f"it has no one right value, and checking {broken} takes more than a few lines of Go.")
    return check
