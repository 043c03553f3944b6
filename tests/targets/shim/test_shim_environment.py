"""Slow volumes, the shim's own settings, a broken kubelet and a changing quota, and what a user sees of them."""

from shim_stories import GANG, RUNNING, SETTLE, pod
from stories import NODE, broken, reload, scenario

from yunicheck.run.playing import play

CLAIMING = (NODE, "add-claim, claim: data, seconds: 30", pod("p1", 1, more="claim: data"), SETTLE)
GANGLESS = "configure-shim, disable-gangs: true"


def cluster(shim, *steps):
    run = play(shim, scenario(*steps), teardown=False)
    assert [each for each in run.violations if each.severity == "error"] == []
    return run.state.cluster


def reasons(seen):
    return [each.reason for each in seen.events]


def test_a_pod_waits_for_a_slow_volume(shim):
    assert cluster(shim, *CLAIMING, "advance, seconds: 29").flow.binding == ("p1",)
    assert cluster(shim, *CLAIMING, "advance, seconds: 32").pods["p1"].node == "n1"
    assert broken(shim, scenario(*CLAIMING)) == []


def test_a_volume_that_comes_after_the_timeout_fails_the_bind(shim):
    seen = cluster(
        shim, "configure-shim, volume-bind-timeout: 10", "restart", *CLAIMING, "advance, seconds: 40"
    )
    assert (seen.pods["p1"].node, seen.pods["p1"].bind_failed_ms) == ("", 10_000)
    assert "PodVolumesBindFailure" in reasons(seen)


def test_a_volume_that_was_under_way_is_there_after_a_restart(shim):
    assert cluster(shim, *CLAIMING, "restart", SETTLE).pods["p1"].node == "n1"


def test_a_setting_counts_from_the_next_restart_and_not_in_the_next_sequence(shim):
    gang = (NODE, pod("p1", 1, more=GANG), SETTLE, SETTLE)
    assert list(cluster(shim, GANGLESS, reload("{name: a}"), "restart", *gang).pods) == ["p1"]
    assert "ph1" in cluster(shim, GANGLESS, *gang).pods


def test_a_kubelet_refuses_every_pod_until_the_faults_end(shim):
    refused = ("fail-kubelet, node: n1", *RUNNING, pod("p2", 1), SETTLE)
    pods = cluster(shim, *refused, "end-faults", pod("p3", 1), SETTLE).pods
    assert [pods[key].phase for key in ("p1", "p2", "p3")] == ["Failed", "Failed", "Running"]


def test_a_quota_that_changes_under_running_work_comes_with_the_next_application(shim):
    quota = "put-namespace, namespace: default, quota: {memory: %d}"
    run = play(shim, scenario(quota % 4, *RUNNING, quota % 3, pod("p2", 1, "next"), SETTLE), teardown=False)
    sent = [run.view.apps[name].tags["namespace.resourcequota"] for name in ("job", "next")]
    assert ('"value":4' in sent[0], '"value":3' in sent[1], run.violations) == (True, True, [])


def test_the_events_of_a_pod_are_kept_in_order_and_each_once(shim):
    assert reasons(cluster(shim, *RUNNING)) == ["Scheduling", "Scheduled", "PodBindSuccessful"]
    assert reasons(cluster(shim, NODE, pod("p1", 1, more="claim: none"), SETTLE, SETTLE)) == [
        "FailedScheduling"
    ]


def test_the_cores_metrics_and_rest_answers_are_judged_behind_the_shim(shim):
    run = play(shim, scenario(*RUNNING, "inspect"), teardown=False)
    assert {"/ws/v1/metrics", "/ws/v1/partition/default/nodes"} <= run.looks[4].answers.keys()
    assert "rest" not in [each.signature.property for each in run.violations]
    claim = "expect, metric: yunikorn_scheduler_node, labels: {state: active}, value: %d"
    assert [len(broken(shim, scenario(NODE, claim % count))) for count in (1, 2)] == [0, 1]


def test_replies_with_stacks_in_them_have_the_same_digests_again(shim):
    story = scenario(
        "hold-binds", *RUNNING, "inspect", "hold-rm", "remove-node, node: n1", "advance, seconds: 1"
    )
    run = play(shim, story, persist=True, teardown=False)
    [told] = shim.transcripts()
    assert run.state.locks and not run.over
    assert shim.screen(told).digests == told.digests


def test_a_restart_with_placeholders_has_the_same_digests_again(shim):
    play(shim, scenario(NODE, pod("p1", 1, more=GANG), SETTLE, "restart"), teardown=False)
    before, after = shim.transcripts()
    assert [shim.screen(each).digests for each in (before, after)] == [before.digests, after.digests]
