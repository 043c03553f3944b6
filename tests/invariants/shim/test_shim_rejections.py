"""Each of the shim's checks accepts a sound story on the real shim, and rejects one falsehood planted in it."""

import pytest
from falsehoods import both, last_step, lie, said
from shim_stories import FOREIGN, GANG, RUNNING, SETTLE, pod
from stories import NODE, broken, scenario

from yunicheck.invariants.judge import Judge
from yunicheck.invariants.registry import CHECKS
from yunicheck.scenario.cluster import CachedPod, KubeNode, ShimApp

KUBE = "after/cluster"
RESTARTED = (*RUNNING, "restart", "schedule, cycles: 3")
ASKED = (NODE, pod("p1", 9), SETTLE)
ROOM = lie(f"{KUBE}/pods/p1/size", {"memory": 1})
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
    ("restart_keeps_state", RESTARTED, lie("after/apps/job/allocations/p1", None), "allocation lost, while its application is Running and its task Bound"),
    ("restart_keeps_state", RESTARTED, lie("after/apps/job/user", "nobody"), "user changed"),
    ("no_lock_across_core", ("hold-rm", NODE), lie(f"{KUBE}/flow/holders", ("cache.f",)), "shim lock held"),
    ("node_event_is_handled_at_once", ("hold-binds", *RUNNING), lie(f"{KUBE}/flow/nodes/blocked", True), "node event waits for a bind"),
    ("a_pod_that_fits_is_bound", ASKED, both(ROOM, lie("rm/refused", {("p1", "n1")})), "pod that fits refused"),
    ("a_pod_that_fits_is_bound", ASKED, both(ROOM, lie("after/apps/job/requests/p1", None)), "pod that fits never asked for, while its application is Running and its task Scheduling"),
    ("an_application_without_pods_ends", ASKED, lie(f"{KUBE}/pods/p1/phase", "Deleted"), "application without pods stays Accepted in the core"),
    ("an_application_without_pods_ends", RUNNING, lie(f"{KUBE}/apps/old", ShimApp("Running")), "application without pods stays Running in the shim"),
]  # fmt: skip


@pytest.mark.parametrize(("check", "story", "falsehood", "expected"), CASES, ids=[case[3] for case in CASES])
def test_a_falsehood_is_rejected(shim, check, story, falsehood, expected):
    [own] = [each for each in CHECKS if each.function.__name__ == check]
    verdict = Judge(shim.abilities.features).step(falsehood(last_step(shim, story)))
    assert expected in said([each for each in verdict if each[0].property == own.property])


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
        (NODE, pod("p1", 1, more=GANG.replace("members: 2", "members: 9")), "schedule, cycles: 12"),
        ("add-node, node: n1, capacity: {memory: 4}, drained: true", pod("p1", 1), SETTLE),
        (NODE, pod("p1", 1).replace("root.a", "root.none"), SETTLE),
    ],
    ids=["late events", "a pod whose node is gone", "a gang that does not fit", "a cordon", "a rejected application"],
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
