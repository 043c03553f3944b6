"""Kubernetes' faults, life cycle, constraints and other objects, in front of the real shim."""

import pytest
from shim_stories import CROWDED, GANG, GUARANTEED, RUNNING, SETTLE, pod
from stories import NODE, broken, scenario

from yunicheck.run.playing import play
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario
from yunicheck.scenario.writer import dump_scenario
from yunicheck.search.walker import Walker
from yunicheck.strategies.swarm import Scope, draw_start

SMALL_NODE = "add-node, node: n2, capacity: {memory: 2}"
PREEMPTION = ("advance, seconds: 31", "schedule")
RELOAD = (
    "reload, config: {partitions: [{name: default, queues: [{name: root, submitacl: '*', queues: [%s]}]}]}"
)


def states(target, *steps, **more):
    """After each step of a story that breaks nothing."""
    run = play(target, scenario(*steps, **more), record=True, teardown=False)
    assert run.violations == []
    return [moment.after for moment in run.trace]


def pods(target, *steps, **more):
    return states(target, *steps, **more)[-1].cluster.pods


def test_a_type_without_a_domain_reaches_the_core_under_its_own_name(shim):
    asking = "add-pod, key: p1, app: job, queue: root.a, size: {gpu: 1}"
    state = states(shim, "add-node, node: n1, capacity: {gpu: 2}", asking, SETTLE)[-1]
    assert state.nodes["n1"].allocated == state.cluster.pods["p1"].size == {"gpu": 1, "pods": 1}


def test_a_refused_step_does_nothing_and_says_why(shim):
    cluster = states(shim, *RUNNING, "resize, key: p1, size: {vcore: 1}")[-1].cluster
    assert cluster.pods["p1"].size["memory"] == 2 and "cannot be removed" in cluster.flow.refusal


@pytest.mark.parametrize(("how", "node"), [("error", ""), ("timeout", "n1")])
def test_a_call_that_times_out_has_taken_effect(shim, how, node):
    bound = pods(shim, f"fail-bind, key: p1, how: {how}", *RUNNING)["p1"]
    assert (bound.node, bound.failed_call) == (node, "bind")


@pytest.mark.parametrize("ending", ["advance, seconds: 60", "end-faults"])
def test_a_call_that_hangs_goes_through_in_the_end(shim, ending):
    hang = "fail-delete, key: victim, how: hang"
    *_, hanging, after = states(shim, *CROWDED, hang, *PREEMPTION, ending, queues=GUARANTEED)
    assert (hanging.cluster.flow.hanging, after.cluster.pods["victim"].phase) == (
        ("delete of victim",),
        "Deleted",
    )


def test_a_fault_lasts_its_seconds(shim):
    lasting = "fail-volumes, key: p1, seconds: 10"
    *_, during, after = states(shim, lasting, *RUNNING, "advance, seconds: 9", "advance, seconds: 2")
    assert (during.cluster.pods["p1"].node, after.cluster.pods["p1"].node) == ("", "n1")


def test_a_soft_gang_whose_placeholders_are_refused_may_run(shim):
    assert pods(shim, NODE, "fail-create, app: job", pod("p1", 1, more=GANG), SETTLE)["p1"].node == "n1"


@pytest.mark.parametrize("ending", ["delete-pod", "evict-pod"])
def test_a_pod_keeps_its_room_for_its_grace_period(shim, ending):
    story = (NODE, pod("p1", 2, more="grace: 30"), SETTLE, f"{ending}, key: p1", "advance, seconds: 29")
    claims = ("expect, pod: p1, phase: terminating, node: n1", "expect, key: p1, state: placed")
    gone = ("advance, seconds: 1", "expect, pod: p1, phase: deleted", "expect, key: p1, state: absent")
    assert broken(shim, scenario(*story, *claims, *gone)) == []


def test_a_false_claim_about_a_pod_is_a_finding(shim):
    run = play(shim, scenario(*RUNNING, "expect, pod: p1, phase: failed"), teardown=False)
    assert [each.mismatch.text for each in run.violations] == [
        "Expected phase failed for pod p1, but it is running."
    ]


@pytest.mark.parametrize("story", [(*RUNNING, "fail-pod, key: p1"), ("fail-start, key: p1", *RUNNING)])
def test_a_pod_that_fails_frees_its_room(shim, story):
    state = states(shim, *story)[-1]
    assert (state.cluster.pods["p1"].phase, state.nodes["n1"].allocated) == ("Failed", {})


def test_a_name_comes_back_with_a_new_uid(shim):
    again = pods(shim, *RUNNING, "delete-pod, key: p1", pod("p2", 2, more="replaces: p1"), SETTLE)["p2"]
    assert (again.name, again.node) == ("p1", "n1")


@pytest.mark.parametrize(
    ("wish", "granting"), [("gated: true", "ungate-pod, key: p1"), ("claim: data", "add-claim, claim: data")]
)
def test_a_pod_waits_for_its_gate_or_claim(shim, wish, granting):
    seen = states(shim, NODE, pod("p1", 1, more=wish), SETTLE, granting, SETTLE, "advance, seconds: 1")
    assert (seen[2].cluster.pods["p1"].node, seen[-1].cluster.pods["p1"].node) == ("", "n1")


def on(node, more):
    return f"add-pod, key: f1, size: {{}}, node: {node}, {more}"


@pytest.mark.parametrize(
    ("scene", "wish"),
    [
        (("label-node, node: n2, labels: {zone: a}",), "selector: {zone: a}"),
        (("label-node, node: n1, labels: {zone: a}",), "not-on: {zone: a}"),
        (("taint-node, node: n1, taints: [a]", "taint-node, node: n2, taints: [b]"), "tolerates: [b]"),
        ((on("n2", "labels: {kind: x}"),), "joins: {kind: x}"),
        ((on("n1", "labels: {kind: x}"),), "avoids: {kind: x}"),
        ((on("n1", "avoids: {kind: x}"),), "labels: {kind: x}"),
        ((on("n1", "labels: {kind: x}"),), "labels: {kind: x}, spread: {kind: x}"),
    ],
)
def test_a_constraint_steers_a_pod(shim, scene, wish):
    free, steered = (
        pods(shim, NODE, SMALL_NODE, *scene, pod("p1", 1, more=each), SETTLE) for each in ("", wish)
    )
    assert steered["p1"].node == "n2" != free["p1"].node


def test_a_claim_ties_later_pods_to_its_first_pods_node(shim):
    first, second = ((pod(key, 1, more="claim: data"), SETTLE, "advance, seconds: 1") for key in ("p1", "p2"))
    cluster = states(shim, NODE, SMALL_NODE, "add-claim, claim: data", *first, *second)[-1].cluster
    assert cluster.claims["default/data"].node == cluster.pods["p1"].node == cluster.pods["p2"].node != ""


def test_a_priority_class_gives_priority_and_wishes_about_preemption(shim):
    named = "put-priority-class, priority-class: calm, priority: 7, may-preempt: false, preemptible: false"
    ask = (
        states(shim, NODE, named, pod("p1", 9, more="priority-class: calm"), SETTLE)[-1]
        .apps["job"]
        .requests["p1"]
    )
    assert (ask.priority, ask.may_preempt, ask.preemptible) == (7, False, False)


def test_a_namespaces_quota_becomes_its_queues(shim):
    rule = "placementrules: [{name: tag, value: namespace, create: true}]"
    reload = (RELOAD % "{name: a}").replace("name: default,", f"name: default, {rule},")
    team = (
        "put-namespace, namespace: team, quota: {memory: 3, gpu: 1}",
        pod("p1", 1, more="namespace: team"),
    )
    assert states(shim, reload, *team, "tick")[-1].settings["root.team"].max == {"memory": 3, "gpu": 1}


def test_only_an_accepted_reload_of_the_right_config_map_comes_into_force(shim):
    others = ("put-config-map, config-map: other", "put-config-map, config-map: yunikorn-defaults")
    seen = states(shim, RELOAD % "{name: c}", *others, RELOAD % "{name: d}, {name: d}", "restart")
    assert all("root.c" in state.settings and "root.d" not in state.settings for state in seen)


def test_each_task_group_gets_its_placeholders(shim):
    gang = (
        "gang: {size: {memory: 1}, members: 2, others: [{name: drivers, size: {vcore: 1}, tolerates: [a]}]}"
    )
    story = (pod("p1", 1, more=f"priority: 5, {gang}"), "schedule, cycles: 2")
    made = [each for each in pods(shim, *story).values() if each.placeholder]
    assert [(each.task_group, each.priority, each.constraints.tolerates) for each in made] == [
        ("workers", 5, ()),
        ("workers", 5, ()),
        ("drivers", 5, ("a",)),
    ]
    assert to_scenario(parse_document(dump_scenario(scenario(*story)))) == scenario(*story)


@pytest.mark.parametrize("spelling", ["annotation", "legacy", "spark"])
@pytest.mark.parametrize("admitted", ["true", "false"])
def test_each_spelling_names_the_application(shim, spelling, admitted):
    more = f"spelling: {spelling}, decoys: {spelling != 'spark'}, admitted: {admitted}, user: ann"
    app = states(shim, pod("p1", 1, more=more), "tick")[-1].apps["job"]
    assert (app.queue, app.user) == ("root.a", "ann")


@pytest.mark.parametrize(
    ("namespace", "app"), [("team", "yunikorn-team-autogen"), ("kube-system", ""), ("off", "")]
)
def test_admission_takes_a_plain_pod_unless_its_namespace_is_left_out(shim, namespace, app):
    plain = f"add-pod, key: p1, size: {{}}, namespace: '{namespace}', admitted: true"
    assert pods(shim, "put-namespace, namespace: 'off', enabled: false", plain)["p1"].app == app


def test_a_regrown_sequence_uses_no_pods_key_twice(shim):
    story = scenario(NODE, pod("p1", 1), pod("p2", 1))
    run = play(shim, scenario(NODE, pod("p1", 2)), teardown=False)
    Walker.regrow(draw_start(Scope(shim.abilities), lambda choices: choices[0])[0], run, story.steps[1:])
    assert [(op.key, op.size["memory"]) for op in run.steps[1:]] == [("p1", 2), ("p2", 1)]
