"""Each of the shim's checks accepts a sound story on the real shim, and rejects one falsehood planted in it."""

import pytest
from falsehoods import both, last_step, lie, said
from msgspec.structs import replace
from shim_stories import CROWDED, FOREIGN, GANG, GUARANTEED, RUNNING, SETTLE, pod
from stories import NODE, broken, reload, scenario

from yunicheck.invariants.judge import Judge
from yunicheck.invariants.registry import CHECKS
from yunicheck.invariants.shim.gangs import is_too_late_for_placeholders
from yunicheck.run.playing import play
from yunicheck.scenario.cluster import CachedPod, KubeNode, PodEvent, ShimApp
from yunicheck.scenario.constraints import Constraints

KUBE = "after/cluster"
RESTARTED = (*RUNNING, "restart", "schedule, cycles: 3")
ASKED = (NODE, pod("p1", 9), SETTLE)
ROOM = lie(f"{KUBE}/pods/p1/size", {"memory": 1})
P1, PH1 = f"{KUBE}/pods/p1", f"{KUBE}/pods/ph1"
ADMITTED = (NODE, pod("p1", 1, more="admitted: true"))
SENT = (NODE, pod("p1", 9), "schedule, cycles: 3")
BINDING = (NODE, pod("p1", 1), "schedule, cycles: 3")
SUBMITTED = ("put-namespace, namespace: a, quota: {memory: 2}", pod("p1", 9, more="namespace: a"), "tick")
RESERVING = (NODE, pod("p1", 1, more=GANG), "schedule, cycles: 2")
STARTING = (NODE, pod("p1", 1, more=GANG), "schedule, cycles: 5")
RESERVED = (NODE, pod("p1", 9, more=GANG.replace("task-group: w, ", "")), "schedule, cycles: 8")
LABELLED = "add-pod, key: f1, size: {memory: 1}, node: n1, labels: {kind: x}"
PLACING = (NODE, NODE.replace("n1", "n2").replace("4", "0"), LABELLED, pod("p1", 1), "schedule, cycles: 3")
PREEMPTING = (GUARANTEED, *CROWDED, "advance, seconds: 31", "schedule")
REJECTED = (pod("p1", 1).replace("root.a", "root.none"), "tick")
X = {"kind": "x"}
TOO_LARGE = (pod("p1", 1, more=GANG.replace("members: 2", "members: 9")), "schedule, cycles: 12")


def wishing(**wishes):
    return lie(f"{P1}/constraints", Constraints(**wishes))


def posting(**fields):
    event = PodEvent("p1", "Normal", "Scheduling", "Scheduling", "It waits")
    return lie(f"{KUBE}/events", (replace(event, **fields),))


CASES = [
    ("nodes_agree", (NODE,), lie(f"{KUBE}/cached_nodes/n1/capacity", {"memory": 3}), "capacity in the shim's cache too low"),
    ("nodes_agree", (NODE,), lie("after/nodes/n1/capacity", {"memory": 5, "pods": 110}), "capacity in the core too high"),
    ("nodes_agree", (NODE,), lie(f"{KUBE}/nodes/n2", KubeNode()), "node in the core missing"),
    ("nodes_agree", (NODE,), lie(f"{KUBE}/nodes/n1", None), "node in the shim's cache left over"),
    ("nodes_agree", (NODE,), lie("after/nodes/n1/schedulable", False), "cordon in the core left over"),
    ("pods_agree", (NODE, FOREIGN), lie("after/nodes/n1/allocations/f1", None), "foreign pod in the core missing"),
    ("pods_agree", (NODE, FOREIGN), lie(f"{KUBE}/pods/f1/size", {"memory": 2}), "size of foreign pod in the core too low"),
    ("pods_agree", RUNNING, lie(f"{KUBE}/pods/p1/phase", "Succeeded"), "pod in the core left over when finished"),
    ("pods_agree", RUNNING, lie(f"{KUBE}/pods/p1/node", ""), "pod in the core placed but not bound"),
    ("pods_agree", RUNNING, lie(f"{KUBE}/cached_pods/p1", CachedPod("n2")), "pod in the shim's cache on another node"),
    ("pods_agree", ASKED, lie(f"{KUBE}/pods/p1/phase", "Deleted"), "pod in the core left over when deleted"),
    ("nodes_agree", (NODE,), lie(f"{KUBE}/cached_nodes/n1/taints", ("a",)), "labels or taints in the shim's cache stale"),
    ("a_released_pod_goes", RUNNING, lie(f"{P1}/released", "preempted"), "released pod not deleted, while its application is Running and its task Bound"),
    ("the_shim_ends_no_other_pod", RUNNING, lie(f"{P1}/ended_by_shim", True), "pod failed unasked"),
    ("the_shim_ends_no_other_pod", RUNNING, both(lie(f"{P1}/ended_by_shim", True), lie(f"{P1}/terminating", True)), "pod deleted unasked"),
    ("the_shim_ends_no_other_pod", RUNNING, lie("before/cluster/pods/p1/phase", "Failed"), "ended pod revived"),
    ("unschedulable_follows_the_scan", (*ASKED, "scan"), lie(f"{P1}/condition", ""), "condition Unschedulable missing, while its application is Running and its task Scheduling"),
    ("unschedulable_follows_the_scan", (*ASKED, "scan"), lie(f"{P1}/reported", "withdrawn"), "condition Unschedulable left over, while its application is Running and its task Scheduling"),
    ("unschedulable_follows_the_scan", RUNNING, lie(f"{P1}/condition", "Unschedulable"), "condition of a bound pod left over, while its application is Running and its task Bound"),
    ("admission_gives_what_is_promised", ADMITTED, lie(f"{P1}/user", "root"), "user of an admitted pod wrong"),
    ("admission_gives_what_is_promised", ADMITTED, lie(f"{P1}/app", "other"), "application of an admitted pod wrong"),
    ("admission_gives_what_is_promised", ADMITTED, lie(f"{P1}/queue", "root.b"), "queue of an admitted pod wrong"),
    ("admission_gives_what_is_promised", ADMITTED, lie(f"{P1}/second_pass", "labels"), "change on a second pass of an admitted pod wrong"),
    ("an_ask_is_as_its_pod_says", SENT, lie(f"{P1}/priority", 5), "priority of an ask wrong"),
    ("an_ask_is_as_its_pod_says", SENT, lie(f"{P1}/preemptible", False), "opting out of an ask wrong"),
    ("an_ask_is_as_its_pod_says", SENT, lie("after/apps/job/requests/p1/originator", False), "originator flag of an ask wrong"),
    ("an_application_is_as_a_pod_says", SUBMITTED, lie(f"{P1}/queue", "root.b"), "queue of an application wrong"),
    ("an_application_is_as_a_pod_says", SUBMITTED, lie("rm/apps/job/tags", {"namespace": "a"}), "quota of an application wrong"),
    ("an_application_is_as_a_pod_says", SUBMITTED, lie("rm/apps/job/forced", True), "forcing of an application wrong"),
    ("the_core_is_given_the_config_map", (NODE,), lie(f"{KUBE}/flow/queues_unsent", True), "configuration from the ConfigMap not passed on"),
    ("no_bind_breaks_a_constraint", PLACING, wishing(selector={"zone": "a"}), "bind against node selector or affinity"),
    ("no_bind_breaks_a_constraint", PLACING, wishing(avoids=X), "bind against anti-affinity"),
    ("no_bind_breaks_a_constraint", PLACING, wishing(joins={"kind": "y"}), "bind against affinity"),
    ("no_bind_breaks_a_constraint", PLACING, wishing(labels=X, spread=X), "bind against topology spread"),
    ("no_bind_breaks_a_constraint", PLACING, lie("before/cluster/nodes/n1/taints", ("a",)), "bind against taint"),
    ("no_bind_breaks_a_constraint", PLACING, lie(f"{P1}/claim", "default/data"), "bind against volume"),
    ("no_bind_breaks_a_constraint", PLACING, lie(f"{P1}/gated", True), "bind against scheduling gate"),
    ("preemption_goes_by_the_constraints", PREEMPTING, lie(f"{KUBE}/preemptions/p1 on n1/taken", 0), "preemption refused"),
    ("preemption_goes_by_the_constraints", PREEMPTING, lie("before/cluster/nodes/n1/taints", ("a",)), "preemption allowed against taint"),
    ("a_gang_waits_for_its_placeholders", STARTING, both(lie(f"{PH1}/node", ""), lie("rm/history/manifests/p1/gang/style", "hard")), "hard gang runs short, with a placeholder released"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/size", {"memory": 2, "pods": 1}), "size of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/constraints/selector", X), "selector of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/constraints/tolerates", ("a",)), "tolerations of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/constraints/avoids", X), "affinity of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/priority", 5), "priority of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/user", "root"), "user of a placeholder wrong"),
    ("no_placeholder_outlives_its_application", (*STARTING, SETTLE), lie("after/apps/job", None), "placeholder outlives its application, while its application is Running and its placeholder task Bound"),
    ("restart_keeps_state", RESTARTED, lie("after/apps/job/allocations/p1", None), "allocation lost, while its application is Running and its task Bound"),
    ("restart_keeps_state", RESTARTED, lie("after/apps/job/user", "nobody"), "user changed"),
    ("no_lock_across_core", ("hold-rm", NODE), lie(f"{KUBE}/flow/holders", ("cache.f",)), "shim lock held"),
    ("node_event_is_handled_at_once", ("hold-binds", *RUNNING), lie(f"{KUBE}/flow/nodes/blocked", True), "node event waits for a bind"),
    ("a_pod_that_fits_is_bound", ASKED, both(ROOM, lie("rm/refused", {("p1", "n1")})), "pod that fits refused"),
    ("a_pod_that_fits_is_bound", ASKED, both(ROOM, lie("after/apps/job/requests/p1", None)), "pod that fits never asked for, while its application is Running and its task Scheduling"),
    ("a_pod_that_fits_is_bound", RESERVED, both(lie(f"{KUBE}/apps/job", ShimApp("Reserving", {"p1": "New"})), both(ROOM, lie("after/apps/job/requests/p1", None))), "pod that fits never asked for, while its application is Reserving and its task New"),
    ("an_application_without_pods_ends", ASKED, lie(f"{KUBE}/pods/p1/phase", "Deleted"), "application without pods stays Accepted in the core"),
    ("an_application_without_pods_ends", RUNNING, lie(f"{KUBE}/apps/old", ShimApp("Running")), "application without pods stays Running in the shim"),
    ("an_event_is_one_that_kubernetes_takes", RUNNING, posting(type="Error"), "event Scheduling of an unknown type"),
    ("an_event_is_one_that_kubernetes_takes", RUNNING, posting(action=""), "event Scheduling with a bad reason or action"),
    ("an_event_is_one_that_kubernetes_takes", RUNNING, posting(note="x" * 1025), "event Scheduling too long"),
    ("an_event_is_one_that_kubernetes_takes", RUNNING, posting(note="%!s(MISSING)"), "event Scheduling garbled"),
    ("a_bind_makes_an_event", BINDING, posting(), "event PodBindSuccessful missing"),
    ("a_bind_makes_an_event", BINDING, posting(reason="PodBindSuccessful", note="on n2"), "event PodBindSuccessful untrue"),
    ("events_say_what_happened", SENT, lie(f"{KUBE}/events", ()), "event Scheduling missing"),
    ("events_say_what_happened", SENT, posting(action="TaskGroupMatch"), "event TaskGroupMatch untrue"),
    ("events_say_what_happened", SENT, posting(type="Warning"), "event for conflicting labels untrue"),
    ("events_say_what_happened", (pod("p1", 1, more="gated: true"),), lie(f"{KUBE}/events", ()), "event for gates missing"),
    ("events_say_what_happened", RESERVING, lie(f"{KUBE}/events", ()), "event CreatingPlaceholders missing"),
    ("events_say_what_happened", RESERVING, posting(action="PlaceholderTimeOut"), "event PlaceholderTimeOut untrue"),
    ("events_say_what_happened", REJECTED, lie(f"{KUBE}/events", ()), "event ApplicationFailed missing"),
    ("a_failed_application_fails_its_pods", REJECTED, lie(f"{P1}/phase", "Pending"), "pod of a failed application not failed"),
    ("the_task_of_an_ended_pod_goes", ASKED, lie(f"{P1}/phase", "Deleted"), "task of an ended pod left over"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/pull_secrets", ("s",)), "pull secrets of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/gang", ""), "gang annotations of a placeholder wrong"),
    ("a_placeholder_is_as_its_group_says", RESERVING, lie(f"{PH1}/queue", ""), "queue of a placeholder wrong"),
    ("an_application_is_as_a_pod_says", (NODE, pod("p1", 1, more=GANG), "tick"), lie("rm/history/gangs_off", True), "gang of an application wrong"),
]  # fmt: skip


@pytest.mark.parametrize(("check", "story", "falsehood", "expected"), CASES, ids=[case[3] for case in CASES])
def test_a_falsehood_is_rejected(shim, check, story, falsehood, expected):
    [own] = [each for each in CHECKS if each.function.__name__ == check]
    verdict = Judge(shim.abilities.features).step(falsehood(last_step(shim, story)))
    assert expected in said([each for each in verdict if each[0].property == own.property])


@pytest.mark.parametrize(
    "added",
    [
        pod("aggregates", 1),
        pod("p1", 1, more="labels: {queue: batch}"),
        "add-pod, key: p1, size: {memory: 1}, admitted: true, decoys: true",
    ],
)
def test_the_events_of_an_unusual_pod_are_accepted(shim, added):
    placing = "placementrules: [{name: fixed, value: root.a}],"
    assert broken(shim, scenario(NODE, added, SETTLE, partition=placing)) == []


@pytest.mark.parametrize("is_cached", [False, True])
def test_an_earlier_fault_excuses_a_task_only_if_the_shim_has_not_seen_its_pod_end(shim, is_cached):
    ended = both(lie(f"{P1}/phase", "Deleted"), lie("rm/history/disruptions/p1", "its bind has failed"))
    step = ended(last_step(shim, ASKED))
    if not is_cached:
        step = lie(f"{KUBE}/cached_pods/p1", None)(step)
    found = said(Judge(shim.abilities.features).step(step))
    assert ("task of an ended pod left over" in found) != is_cached
    assert any(each.startswith("pod in the shim's cache left over") for each in found) == is_cached


def test_every_check_has_a_case():
    own = {check.function.__name__ for check in CHECKS if ".shim." in check.function.__module__}
    assert own == {case[0] for case in CASES}


def test_the_cores_properties_judge_each_request_that_the_shim_sends(shim_spec):
    story = scenario(
        NODE,
        pod("p1", 1, more="node: n1"),
        "schedule, cycles: 2",
        "hold-rm",
        "tick",
        "resize-node, node: n1, capacity: {memory: 5}",
    )
    with shim_spec("v1.8.0").open() as target:
        assert broken(target, story) == ["node-not-starved: node request not applied"]


@pytest.mark.parametrize(
    "story",
    [
        ("hold-events, kind: nodes", NODE, "drain-node, node: n1"),
        (*RUNNING, "remove-node, node: n1", SETTLE),
        (NODE, *TOO_LARGE),
        ("add-node, node: n1, capacity: {memory: 4}, drained: true", pod("p1", 1), SETTLE),
        (NODE, pod("p1", 1).replace("root.a", "root.none"), SETTLE),
        (NODE, NODE.replace("n1", "n2"), *TOO_LARGE, "remove-node, node: n2", "advance, seconds: 21", SETTLE),
        (NODE, "taint-node, node: n1, taints: [a]", pod("p1", 1), SETTLE),
        (*RUNNING, reload("{name: b}"), "restart", SETTLE),
    ],
    ids=["late events", "a pod whose node is gone", "a gang that does not fit", "a cordon", "a rejected application", "a placeholder whose node is gone", "a taint", "a restart without its queue"],
)  # fmt: skip
def test_what_is_right_raises_no_alarm(shim, story):
    assert broken(shim, scenario(*story), teardown=False) == []


def test_the_drain_reaches_rest_however_many_pods_wait(shim):
    stuck = (pod("x1", 1, "bad").replace("root.a", "root.none"), "schedule", pod("x2", 1, "bad"))
    many = [pod(f"p{number}", 0) for number in range(30)]
    expected = (
        "pods-progress: pod that fits never asked for, while its application is Failed and its task New"
    )
    assert broken(shim, scenario(NODE, *stuck, *many)) == [expected]


@pytest.mark.parametrize(("seconds", "then", "excused"), [(21, [], True), (19, [], False), (0, [SETTLE, "advance, seconds: 21"], False)])  # fmt: skip
def test_a_gang_needs_no_placeholders_only_if_its_timeout_passed_before_it_had_any(
    shim, seconds, then, excused
):
    gang = "task-group: workers, gang: {size: {memory: 1}, members: 2, timeout: 20}"
    member = f"add-pod, key: p1, size: {{memory: 1}}, app: app1, queue: root.a, {gang}"
    run = play(shim, scenario(member, f"advance, seconds: {seconds}", *then), teardown=False)
    pod = run.state.kubernetes.pods["p1"]
    assert is_too_late_for_placeholders(pod, run.steps[0].gang, run.history[-1]) == excused
