"""Each check accepts what the real core does in a sound story, and rejects one falsehood planted in it."""

import pytest
from falsehoods import both, last_step, lie, put, said
from msgspec.structs import replace
from stories import GANG, JOB, MEMBER, NODE, PLACEHOLDER, ask, broken, recover, reload, scenario

from yunicheck.export.gotest.outcomes import OUTCOMES
from yunicheck.invariants.core import references, sorted_requests
from yunicheck.invariants.judge import Judge
from yunicheck.invariants.registry import CHECKS
from yunicheck.rm.cycle_history import standing
from yunicheck.scenario import tables
from yunicheck.scenario.snapshot import Crash, HeldLock, Message, NodeAllocation

ONE = {"memory": 1}
RUNNING = (NODE, JOB, ask("k1", 2), "schedule")
WAITING = (*RUNNING, ask("k2", 9), ask("k3", 9, more="priority: 1"))
FOREIGN = "foreign, key: f1, node: n1, size: {memory: 1}"
LIMIT = "limits: [{limit: x, %s, maxresources: {memory: 2}, maxapplications: 1}]"
LIMITED = "{name: a, resources: {max: {memory: 3}}, %s}" % (LIMIT % "users: [user1], groups: [user1]")
GUARANTEED = "{name: a, resources: {guaranteed: {memory: 4}}}, {name: b}"
CONTENDED = (
    NODE,
    JOB,
    "add-app, app: low, queue: root.b",
    recover("v1", 4, "low"),
    ask("k1", 4),
    "advance, seconds: 31",
)
QUOTA = "{name: a, resources: {max: {memory: %d}}, properties: {preemption.quota.delay: 1s}}"
QUOTA_ON = "preemption: {quotapreemptionenabled: true},"
PREEMPTED = (GUARANTEED, *CONTENDED, "schedule")
OTHER = "add-app, app: other, queue: root.%s"
SIBLINGS = (
    NODE,
    JOB,
    OTHER % "b",
    recover("k0", 1, "other"),
    ask("k1", 1),
    ask("k2", 1, "other"),
    "schedule",
)
RIVALS = (NODE, JOB, "advance, seconds: 1", OTHER % "a", ask("k1", 1), ask("k2", 1, "other"), "schedule")
TWO_NODES = (NODE, NODE.replace("n1", "n2"), JOB, recover("k0", 1, node="n2"), ask("k1", 1), "schedule")
RESERVED = (
    NODE,
    NODE.replace("n1", "n2").replace("4", "2"),
    JOB,
    recover("k0", 2),
    ask("k1", 3, more="age: 3"),
    "schedule",
)
TWO_VICTIMS = (GUARANTEED, *CONTENDED[:3], recover("v1", 2, "low", more="age: 1"), recover("v2", 2, "low"))
PINNED = (
    *RESERVED[:3],
    recover("v1", 2, more="age: 1"),
    recover("v2", 2),
    ask("k1", 2, more="required-node: n1"),
    "schedule",
    "schedule",
)
TRIMMED = (
    QUOTA % 4,
    NODE,
    JOB,
    recover("k1", 1),
    recover("k2", 1),
    ask("k3", 9),
    reload(QUOTA % 1, QUOTA_ON),
    "advance, seconds: 2",
    "schedule",
)
BACKED_OFF = (
    "{name: a, properties: {application.unschedasks.backoff: 1}}",
    NODE,
    JOB,
    "refuse, key: k1, node: n1",
    ask("k1", 1),
    ask("k2", 9),
    "schedule",
)
AN_HOUR = ("schedule", "advance, seconds: 3601", "schedule, cycles: 3")
TOO_BIG = (NODE, JOB, ask("k1", 9), "schedule")
TEMPLATE = reload(
    "{name: p, parent: true, childtemplate: {maxapplications: 2}}",
    "placementrules: [{name: provided, create: true}],",
)


def idle(step):
    return replace(step, after=step.before, messages=(), rm=step.rm_before)


def hears(*messages):
    return lambda step: replace(step, messages=(*step.messages, *messages))


def has_happened_before(step):
    return put(step, ["rm_before", "cycles", "preempted_in"], (standing(step.before),))


def ended_with_its_allocation(step):
    return put(step, ["after", "ended", "job"], replace(step.after.apps["job"], state="Failed"))


# The check, the story, the falsehood in its last step, and the signature's field and direction.
CASES = [
    ("every_operation_returns", RUNNING, lie("crash", Crash("panic", "boom")), "panic"),
    ("no_lock_across_rm", (NODE, "hold-rm", JOB), lie("after/locks", (HeldLock("queue", "root", "f"),)), "queue lock held"),
    ("node_request_is_applied_at_once", ("hold-rm", JOB, NODE), lie("after/nodes", {}), "node request not applied"),
    ("registration_is_answered_once", (NODE,), lie("rm/unanswered/n1", 1), "node registration never answered"),
    ("ended_holds_nothing", RUNNING, ended_with_its_allocation, "Failed application holds an allocation"),
    ("tracker_usage", RUNNING, lie("after/users/user1/queues/root.a/usage", ONE), "user tracked too low"),
    ("tracker_usage", (LIMITED, *RUNNING), lie("after/groups/user1/queues/root/usage", {"memory": 3}), "group tracked too high"),
    ("sorted_requests", WAITING, lie("after/apps/job/sorted", ("k3", "k2", "k2")), "sorted requests duplicate"),
    ("sorted_requests", WAITING, lie("after/apps/job/sorted", ("k2", "k3")), "sorted requests out of order"),
    ("sorted_requests", WAITING, lie("after/apps/job/sorted", ("k3", "k2", "gone")), "sorted requests stale entry"),
    ("sorted_requests", WAITING, lie("after/apps/job/sorted", ("k3",)), "sorted requests missing entry"),
    ("node_capacity_agrees", (NODE,), lie("after/nodes/n1/capacity", ONE), "capacity in the core too low"),
    ("node_capacity_agrees", (NODE,), lie("after/caches/a cache", {}), "node in a cache missing"),
    ("node_capacity_agrees", (NODE,), lie("after/nodes/n1/schedulable", False), "node schedulable drained"),
    ("no_capacity_goes_back", (NODE, "hold-rm", JOB, FOREIGN), lie("after/nodes/n1/capacity", ONE), "capacity in the core went back"),
    ("application_totals", WAITING, lie("after/apps/job/pending", ONE), "application pending too low"),
    ("queue_totals", RUNNING, lie("after/queues/root/preempting", ONE), "queue preempting too high"),
    ("node_totals", RUNNING, lie("after/nodes/n1/available", ONE), "node available too low"),
    ("node_totals", (NODE, FOREIGN), lie("after/nodes/n1/occupied", {}), "node occupied too low"),
    ("partition_capacity", (NODE,), lie("after/settings/root/max", ONE), "root maximum too low"),
    ("allocations_are_on_their_nodes", RUNNING, lie("after/nodes/n1/allocations", {}), "allocation on its node missing"),
    ("allocations_are_on_their_nodes", RUNNING, lie("after/nodes/n1/allocations/x", NodeAllocation("gone")), "allocation on its node left over"),
    ("allocations_are_on_their_nodes", (NODE, GANG, PLACEHOLDER, MEMBER, "schedule", "schedule"), lie("after/apps/gang/requests/m1/allocated", False), "allocation pending and replacing"),
    ("applications_are_in_their_queues", RUNNING, lie("after/queues/root.b/apps", ("job",)), "application in its queue left over"),
    ("reservations_agree", WAITING, lie("after/apps/job/reservations/k2", "n1"), "reservation on its node missing"),
    ("messages_make_sense", RUNNING, hears(Message("placed", "job", "gone", "n1")), "binding after its release"),
    ("stops_are_confirmed", (*RUNNING, "remove-app, app: job"), lie("messages", ()), "release not confirmed"),
    ("a_gang_starts_with_room_for_all", (NODE, GANG, PLACEHOLDER, "schedule"), lie("before/settings/root.a/max", ONE), "gang starts without room"),
    ("free_room_is_used_within_an_hour", (*RESERVED, ask("k2", 2, more="required-node: n9"), *AN_HOUR), lie("after/apps/job/requests/k2/required_node", "n1"), "ask behind a reservation waits for an hour"),
    ("victims_are_taken_within_an_hour", (GUARANTEED, *CONTENDED[:3], recover("v1", 4, "low", more="priority: 1"), ask("k1", 4, more="age: 31"), *AN_HOUR), both(lie("after/apps/low/allocations/v1/priority", 0), lie("after/apps/job/requests/k1/triggered", True)), "preemptor behind its one preemption waits for an hour"),
    ("no_second_release", RUNNING, hears(*[Message("released", "job", "k1", reason="timeout")] * 2), "second release timeout, then timeout"),
    ("both_sides_agree", WAITING, lie("after/apps/job/requests/k2", None), "ask lost"),
    ("both_sides_agree", RUNNING, lie("rm/live/k1/node", "n2"), "allocation lost"),
    ("both_sides_agree", RUNNING, lie("rm/live", {}), "allocation unknown to the RM"),
    ("foreign_pods_are_live", (NODE, FOREIGN), lie("rm/live", {}), "foreign pod unknown to the RM"),
    ("completing_has_no_work", RUNNING, lie("after/apps/job/state", "Completing"), "Completing with an allocation"),
    ("transitions_follow_the_table", RUNNING, hears(Message("app-state", "job", reason="Resuming")), "state change Running to Resuming"),
    ("task_group_counts", (GANG, PLACEHOLDER), lie("after/apps/gang/task_groups/w/count", 2), "task-group placeholder count too high"),
    ("cached_priority", WAITING, lie("after/apps/job/priority", 0), "application priority too low"),
    ("partition_counts", RUNNING, lie("after/partition/allocations", 0), "partition allocation count too low"),
    ("queue_counts", RUNNING, lie("after/queues/root.a/running", 0), "queue running count too low"),
    ("queue_counts", RUNNING, lie("after/queues/root.a/reservations/job", 1), "queue reservation count too high"),
    ("tracker_counts", RUNNING, lie("after/users/user1/queues/root/apps", ("job", "gone")), "user running count too high"),
    ("admission", (JOB,), lie("after/settings/root/submit_acl/everyone", False), "accepted the user has no access"),
    ("a_valid_ask_is_taken", (NODE, JOB, ask("k1", 1)), hears(Message("ask-rejected", "job", "k1")), "ask rejected for no reason"),
    ("admission", (JOB,), both(idle, hears(Message("app-rejected", "job"))), "rejected for no reason"),
    ("placement_rules", (TEMPLATE, OTHER % "p.new"), lie("rm/tree/rules", ({"name": "user", "create": True},)), "misplaced for no reason"),
    ("limits_are_as_configured", (reload(LIMITED),), lie("after/users", {}), "user limit lost"),
    ("queues_are_as_if_fresh", (reload(LIMITED),), lie("after/settings/root.a/max", ONE), "queue max not applied"),
    ("queues_are_as_if_fresh", (reload(LIMITED),), lie("after/settings/root.b/state", "Active"), "queue state not draining"),
    ("rejected_reload_changes_nothing", (reload("{name: a}, {name: a}"),), lie("after/settings/root.b", None), "rejected reload half applied"),
    ("rejected_reload_keeps_limits", (reload("{name: a}, {name: a}"),), lie("after/partition/preemption", False), "rejected reload changes the partition"),
    ("forbidden_configuration_is_rejected", (reload(LIMITED),), lie("rm/config", scenario(NODE, queues="{name: a}, {name: A}").setup.config), "forbidden configuration accepted"),
    ("invalid_reload_is_rejected", (reload(LIMITED),), lie("fresh_refusal", "no"), "invalid reload accepted"),
    ("placements_fit", RUNNING, lie("after/nodes/n1/capacity", ONE), "node limit exceeded"),
    ("placements_fit", RUNNING, lie("after/settings/root.a/max", ONE), "queue limit exceeded"),
    ("placements_fit", RUNNING, lie("rm/refused", frozenset({("k1", "n1")})), "predicates ignored"),
    ("placements_fit", (LIMITED, *RUNNING), lie("after/groups/user1/queues/root.a/usage", {"memory": 3}), "group limit exceeded"),
    ("placements_fit", (LIMITED, *RUNNING), lie("before/users/user1/queues/root.a/apps", ("other",)), "user application limit exceeded"),
    ("outstanding_requests_fit", (NODE, JOB, ask("k1", 9), "schedule", "scan"), lie("after/settings/root.a/max", ONE), "queue headroom of outstanding asks exceeded"),
    ("an_ask_that_fits_is_placed", RUNNING, idle, "ask that fits a node not placed"),
    ("an_ask_that_fits_is_placed", (NODE, GANG, PLACEHOLDER, "schedule", MEMBER, "schedule"), idle, "ask that fits its placeholder not placed"),
    ("reservations_are_usable", RESERVED, lie("rm/refused", frozenset({("k1", "n1")})), "reservation made although the predicates refuse it"),
    ("back_off_has_a_reason", BACKED_OFF, lie("after/settings/root.a/backoff_asks", 3), "back-off without a reason"),
    ("back_off_has_a_reason", BACKED_OFF, lie("after/settings/root.a/backoff_delay_ms", 1), "back-off of the wrong length"),
    ("the_first_is_served", SIBLINGS, lie("before/queues/root.a/allocated", {"memory": 2}), "queue served against fair share"),
    ("the_first_is_served", SIBLINGS, lie("before/settings/root.b/priority_offset", 1), "queue served against priority"),
    ("the_first_is_served", RIVALS, lie("before/apps/other/created_ms", -1), "application served against FIFO"),
    ("the_first_is_served", RIVALS, lie("before/apps/other/requests/k2/priority", 1), "application served against priority"),
    ("the_first_is_served", RIVALS, both(lie("before/settings/root.a/sort_policy", "fair"), lie("before/apps/job/allocated", ONE)), "application served against fair usage"),
    ("the_first_is_served", (NODE, JOB, ask("k1", 1, more="priority: 1"), ask("k2", 1), "schedule"), lie("before/apps/job/requests/k2/priority", 2), "ask served against priority"),
    ("the_first_node_is_chosen", TWO_NODES, lie("before/nodes/n1/available", {"memory": 2}), "node chosen against the fair policy"),
    ("the_first_node_is_chosen", TWO_NODES, lie("rm/tree/node_policy", "binpacking"), "node chosen against bin packing"),
    ("the_first_node_is_chosen", RESERVED, lie("before/nodes/n1/available", {"memory": 3}), "ask that fits a node only reserved"),
    ("records_are_as_sent", (JOB, ask("k1", 1)), lie("after/apps/job/requests/k1/preemptible", False), "ask preemptible not as sent"),
    ("configured_queues_are_as_promised", (LIMITED, JOB), lie("after/settings/root.a/max", ONE), "queue max wrong"),
    ("dynamic_queues_are_as_promised", (TEMPLATE, OTHER % "p.new"), lie("after/settings/root.p.new/max_apps", 0), "dynamic queue max apps not applied"),
    ("the_scan_reports_asks_that_need_nodes", (*TOO_BIG, "scan"), lie("rm/announced", frozenset()), "ask that waits for a node not reported"),
    ("the_scan_reports_asks_that_need_nodes", (*TOO_BIG, "scan"), lie("after/apps/job/requests/k1/required_node", "n1"), "ask reported in vain"),
    ("no_ask_is_reported_twice", (*TOO_BIG, "scan"), lie("rm_before/announced", frozenset({"k1"})), "ask reported twice"),
    ("the_scan_reports_asks_that_need_nodes", (*TOO_BIG, "scan", "scan"), lie("after/settings/root.a/max", ONE), "ask without headroom not withdrawn"),
    ("an_idle_cycle_has_tried_all", TOO_BIG, idle, "ask never tried"),
    ("preemption_is_useful", PREEMPTED, lie("before/nodes/n1/available", {"memory": -1}), "queue preemption too little room on the node"),
    ("no_victim_could_be_spared", (*TWO_VICTIMS, *CONTENDED[4:], "schedule"), both(lie("before/nodes/n1/available", {"memory": 2}), lie("before/settings/root/max", {})), "queue preemption takes a needless victim"),
    ("guarantees_are_kept", PREEMPTED, lie("after/settings/root.b/guaranteed", ONE), "victim queue left under its guarantee"),
    ("victims_may_be_taken", PREEMPTED, lie("before/settings/root.a/preemption_policy", "fence"), "victim outside the fence"),
    ("victims_may_be_taken", PREEMPTED, lie("before/settings/root.b/preemption_policy", "disabled"), "victim preemption is disabled"),
    ("victims_may_be_taken", PREEMPTED, lie("before/settings/root.b/priority_offset", 1), "victim of higher priority"),
    ("victims_may_be_taken", PREEMPTED, lie("before/settings/root.a/preemption_delay_ms", 32_000), "victim the delay has not passed"),
    ("victims_may_be_taken", PREEMPTED, lie("before/settings/root.a/guaranteed", {}), "victim for a queue that has its guarantee"),
    ("victims_may_be_taken", PREEMPTED, lie("after/apps/job/requests/k1/may_preempt", False), "victim the ask may not preempt"),
    ("victims_may_be_taken", PREEMPTED, lie("after/apps/low/allocations/v1/required_node", "n1"), "victim pinned to its node"),
    ("victims_are_taken_in_order", (*TWO_VICTIMS, ask("k1", 2, more="age: 31"), "schedule"), lie("after/apps/low/allocations/v2/preemptible", False), "queue preemption takes a victim against its kind"),
    ("victims_are_taken_in_order", PINNED, lie("after/apps/job/allocations/v1/priority", -1), "required-node preemption takes a victim against priority"),
    ("victims_are_taken_in_order", PINNED, lie("after/apps/job/allocations/v1/created_ms", 1), "required-node preemption takes a victim against age"),
    ("quota_preemption_waits", TRIMMED, lie("before/settings/root.a/quota_delay_ms", 3000), "quota preemption before its delay"),
    ("quota_preemption_waits", TRIMMED, lie("before/partition/quota_preemption", False), "quota preemption switched off"),
    ("preemption_does_not_loop", PREEMPTED, has_happened_before, "preemption goes round in a loop"),
    ("eligible_ask_gets_victims", PREEMPTED, idle, "one victim not taken, though enough alone"),
    ("pinned_ask_gets_victims", PINNED, idle, "victims on a required node not taken"),
    ("maximum_is_enforced", TRIMMED, idle, "leaf over its quota not trimmed"),
]  # fmt: skip


@pytest.mark.parametrize(("check", "story", "falsehood", "expected"), CASES, ids=[case[3] for case in CASES])
def test_a_falsehood_is_rejected(core, check, story, falsehood, expected):
    [own] = [each for each in CHECKS if each.function.__name__ == check]
    verdict = Judge(core.abilities.features).step(falsehood(last_step(core, story)))
    [mismatch, *_] = [each for found, each in verdict if found is own and said([(found, each)]) == [expected]]
    needs_no_assertion = check == "every_operation_returns"
    assert needs_no_assertion or mismatch.right is not None or check in OUTCOMES, (
        "export could not write a test for it"
    )


@pytest.mark.parametrize(
    ("story", "falsehood"), [case[1:3] for case in CASES], ids=[case[3] for case in CASES]
)
def test_the_shortcuts_for_large_states_miss_nothing(core, monkeypatch, story, falsehood):
    def verdict():
        return sorted(said(Judge(core.abilities.features).step(falsehood(last_step(core, story)))))

    in_full = verdict()
    for module in (tables, references, sorted_requests):
        monkeypatch.setattr(module, "LARGE", 0)
    assert verdict() == in_full


def test_the_drain_rejects_what_is_left(core):
    step, judge = last_step(core, RUNNING), Judge(core.abilities.features)
    assert said(judge.stage("work-ended", step)) == ["Running application never ends"]
    assert said(judge.stage("emptied", step)) == ["application left over", "node left over"]


def test_every_check_has_a_case():
    # The others have their cases in folders of their own.
    checks = [check for check in CHECKS if ".core." in check.function.__module__]
    judged_at_each_step = {check.function.__name__ for check in checks if check.property != "drain"}
    assert judged_at_each_step == {case[0] for case in CASES}


def test_a_report_about_the_earlier_ask_of_a_key_is_no_first_report(core):
    again = (
        "hold-rm",
        recover("r1", 1),
        "release, key: k1",
        TOO_BIG[2],
        "scan",
        "resume-rm",
        "schedule",
        "scan",
    )
    assert broken(core, scenario(*TOO_BIG, *again), teardown=False) == []
