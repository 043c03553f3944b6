"""What each Kubernetes step does to the real shim and core, and what the driver must never do."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest
from shim_stories import FOREIGN, GANG, RUNNING, SETTLE, pod
from stories import NODE, scenario

from yunicheck.replay.inside import record, state_dump
from yunicheck.run.playing import play
from yunicheck.run.run import Run
from yunicheck.scenario import operations as ops
from yunicheck.scenario.errors import ConfigRejected
from yunicheck.scenario.scenario import DEFAULT_CONFIG, Setup
from yunicheck.targets.core.target import reset_request
from yunicheck.targets.driver import process


def ran(target, *steps):
    run = play(target, scenario(*steps), record=True, teardown=False)
    assert run.violations == []
    return run


def sent(moment):
    return [ops.name_of(request) for request, _ in moment.parts if isinstance(request, ops.Request)]


def test_a_pod_is_bound_runs_and_finishes(shim):
    run = ran(shim, *RUNNING, "finish-pod, key: p1", "advance, seconds: 31")
    assert list(map(sent, run.trace)) == [
        ["add-node", "undrain-node"],
        [],
        ["add-app", "ask"],
        ["release"],
        [],
    ]
    bound = run.trace[2].after
    assert (bound.cluster.pods["p1"].phase, bound.cluster.apps["job"].tasks) == ("Running", {"p1": "Bound"})
    assert bound.nodes["n1"].available == {"memory": 2, "pods": 109}
    assert (run.state.ended["job"].state, run.state.cluster.apps) == ("Completed", {})


def test_a_pods_size_follows_kubernetes_rules(shim):
    parts = "sidecar: {memory: 1, vcore: 250m}, init: {memory: 2}, overhead: {vcore: 1}"
    state = ran(shim, NODE, f"{FOREIGN}, {parts}").state
    assert state.nodes["n1"].occupied == {"memory": 3, "vcore": 1250, "pods": 1}


def test_a_gang_member_takes_a_placeholder_that_the_shim_made(shim):
    pods = ran(shim, NODE, pod("p1", 1, more=GANG), "schedule, cycles: 8").state.cluster.pods
    assert sorted(each.phase for each in pods.values() if each.placeholder) == ["Deleted", "Running"]
    assert pods["p1"].node == "n1"


def test_placeholders_go_with_the_pod_that_owns_them(shim):
    run = ran(shim, NODE, pod("p1", 1, more=GANG), "schedule, cycles: 2", "delete-pod, key: p1")
    assert {key: each.phase for key, each in run.state.cluster.pods.items()} == dict.fromkeys(
        ("p1", "ph1", "ph2"), "Deleted"
    )


@pytest.mark.parametrize(
    ("ending", "resizes"),
    [
        ("deliver-event, kind: nodes", [5]),
        ("resume-events, kind: nodes", [5, 6]),
        ("relist, kind: nodes", [6]),
    ],
)
def test_events_come_late_singly_or_merged(shim, ending, resizes):
    changes = [f"resize-node, node: n1, capacity: {{memory: {memory}}}" for memory in (5, 6)]
    run = ran(shim, NODE, "hold-events, kind: nodes", *changes, ending)
    assert run.trace[-2].after.nodes["n1"].capacity["memory"] == 4
    assert [
        each.capacity["memory"] for each, _ in run.trace[-1].parts if isinstance(each, ops.ResizeNode)
    ] == resizes


def test_a_pod_may_arrive_before_its_node(shim):
    run = ran(shim, "hold-events, kind: nodes", NODE, FOREIGN, "resume-events, kind: nodes")
    assert run.trace[2].after.cluster.cached_pods["f1"].orphan
    assert sent(run.trace[3]) == ["add-node", "foreign", "undrain-node"]


def test_a_deletion_that_the_watch_missed_comes_with_the_relist(shim):
    run = ran(shim, NODE, FOREIGN, "hold-events, kind: pods", "delete-pod, key: f1", "relist, kind: pods")
    assert [sent(each) for each in run.trace[-2:]] == [[], ["release"]]


def test_a_held_bind_waits_and_a_failed_one_does_not_bind(shim):
    held = ran(shim, "hold-binds", *RUNNING, "resume-binds")
    waiting = held.trace[-2].after.cluster
    assert (waiting.flow.binding, waiting.pods["p1"].node, held.state.cluster.pods["p1"].node) == (
        ("p1",),
        "",
        "n1",
    )
    failed = ran(shim, "fail-bind, key: p1", *RUNNING).state.cluster.pods["p1"]
    assert (failed.node, failed.bind_failed_ms) == ("", 0)


def test_a_pod_that_is_released_before_its_bind_finds_no_volumes(shim):
    gang = pod("p1", 1, more="gang: {size: {memory: 1}, members: 3}")
    late = (
        "add-node, node: n1, capacity: {memory: 2}",
        pod("p2", 1, more="task-group: workers"),
        "resize, key: p2, size: {memory: 2}",
    )
    run = play(
        shim,
        scenario(gang, "hold-binds", "schedule, cycles: 2", *late, "schedule, cycles: 3", "resume-binds"),
        persist=True,
        teardown=False,
    )
    assert not run.over


def test_a_restart_recovers_from_the_same_cluster(shim):
    run = ran(shim, *RUNNING, FOREIGN, "advance, seconds: 5", "restart", SETTLE)
    before, restarted = run.trace[-3].after, run.trace[-2].after
    assert (restarted.cluster.pods, restarted.now_ms) == (before.cluster.pods, 5000)
    assert (restarted.apps["job"].allocations, sent(run.trace[-1])) == ({}, ["recover"])
    assert run.state.nodes == before.nodes


def test_sequences_share_a_process_and_nothing_else(shim):
    story = (
        "hold-binds",
        NODE,
        pod("p1", 1, more=GANG),
        SETTLE,
        "hold-rm",
        "add-node, node: n2, capacity: {memory: 1}",
    )
    first, child = play(shim, scenario(*story), record=True, teardown=False), shim._process
    assert play(shim, scenario(*story), record=True, teardown=False).trace == first.trace
    assert shim._process is child


def test_a_configuration_without_the_shims_partition_is_rejected(shim):
    config = {"partitions": [DEFAULT_CONFIG["partitions"][0] | {"name": "other"}]}
    with pytest.raises(ConfigRejected, match="only the partition 'default'"):
        Run(shim, Setup(config))


def test_the_log_is_the_shims_and_the_cores(shim_spec):
    recording = record(scenario(*RUNNING), shim_spec("v1.9.0"), "debug")
    cycles = recording.passages[3].output
    assert " INFO shim.cache.task " in cycles and " DEBUG shim." in cycles
    assert " INFO core.scheduler.partition " in cycles
    assert recording.repeats


def test_the_state_dump_has_the_shims_cache(shim_spec):
    dump = json.loads(state_dump(scenario(*RUNNING), shim_spec("v1.9.0")).text)
    assert [app["applicationID"] for app in dump["applications"]] == ["job"]
    assert list(dump["rmDiagnostics"]["cache"]["nodes"]) == ["n1"]


def system_calls(command, home, requests=b""):
    """Those about files and the network, with a kubeconfig at each place where one is looked for."""
    if shutil.which("strace") is None:
        pytest.skip("it needs strace")
    (home / ".kube").mkdir(exist_ok=True)
    (home / ".kube" / "config").write_text("{}")
    tempting = process.environment() | {"HOME": str(home), "KUBECONFIG": str(home / ".kube" / "config")}
    trace = [shutil.which("strace"), "-f", "-e", "trace=%file,%network", "-o", home / "calls"]
    done = subprocess.run([*trace, *command], input=requests, env=tempting, capture_output=True, check=True)
    return (home / "calls").read_text(), done.stdout


def test_it_reads_no_kubeconfig_and_opens_no_socket(shim_spec, tmp_path):
    story = scenario(
        *RUNNING, pod("p2", 1, "gang", GANG), *["schedule"] * 9, "scan", "inspect", "advance, seconds: 60"
    )
    requests = reset_request(story.setup, shim=True) + msgspec.json.Encoder().encode_lines(story.steps)
    calls, replies = system_calls([shim_spec("v1.9.0").driver.program, "serve", "1"], tmp_path, requests)
    assert replies.count(b"\n") == len(story.steps) + 1 and b'"reason":"replaced"' in replies
    assert ".kube" not in calls and "socket(" not in calls


def test_the_trace_would_show_both(tmp_path):
    script = "import os, socket; open(os.environ['KUBECONFIG']); socket.socket()"
    calls, _ = system_calls([sys.executable, "-c", script], tmp_path)
    assert ".kube" in calls and "socket(" in calls


@pytest.mark.parametrize("version", ["v1.8.0", "v1.9.0"])
def test_the_code_that_could_reach_a_cluster_is_not_linked(shim_spec, version):
    program = Path(shim_spec(version).driver.program).read_bytes()
    assert b"pkg/cache.(*AsyncRMCallback).UpdateNode" in program
    for function in (
        "clientcmd.BuildConfigFromFlags",
        "client.newSchedulerKubeClient",
        "kubernetes.NewForConfig",
    ):
        assert f"/{function}".encode() not in program
