"""Claims about a metric, an event or a REST answer."""

import pytest
from stories import JOB, NODE, ask, broken, scenario

from yunicheck.run.playing import play
from yunicheck.run.run import LacksOperation
from yunicheck.targets.spec import TargetSpec

RUNNING = (NODE.replace("4", "4, vcore: 1500m"), JOB, ask("k1", 2), "schedule")
HERE = "/ws/v1/partition/default"


@pytest.mark.parametrize(("claim", "true", "false"), [
    ("metric: yunikorn_queue_app, labels: {queue: root.a, state: running}, value: %s", 1, 0),
    ("metric: yunikorn_queue_app, labels: {queue: root.nowhere}, value: %s", "absent", 1),
    ("metric: %s, labels: {state: failed}, value: 0", "yunikorn_queue_app", "yunikorn_queue_ap"),
    (f"rest: {HERE}/node/%s", "n1", "n2"),
    (f"rest: {HERE}/node/n1, field: capacity.vcore, value: %s", "1500m", "1500k"),
    ("metric: yunikorn_scheduler_node, labels: {state: active}, value: %s", 1, "absent"),
    ("event: APP ADD APP_ALLOC, object: job, reference: %s", "k1", "k2"),
    ("event: node_alloc, size: {memory: 2}, count: %s", 1, 2),
    ("event: APP_COMPLETED, count: %s", 0, 1),
    ("event: NODE ADD DETAILS_NONE, text: %s", "added to the scheduler", "removed"),
    (f"rest: {HERE}/node/nowhere, status: %s", 404, 200),
    (f"rest: {HERE}/nodes, field: n1.available.memory, value: %s", 2, 4),
    (f"rest: {HERE}/queues, field: children.root.a.isLeaf, value: %s", "true", "false"),
    (f"rest: {HERE}/application/job, field: allocations.0.nodeId, value: %s", "n1", "absent"),
])  # fmt: skip
def test_only_a_false_claim_is_a_finding(core, claim, true, false):
    assert broken(core, scenario(*RUNNING, f"expect, {claim % true}")) == []
    [signature] = broken(core, scenario(*RUNNING, f"expect, {claim % false}"))
    assert signature.startswith("expectation: ")


@pytest.mark.parametrize(("claim", "cause"), [
    ("metric: yunikorn_queue_app", "claims nothing"),
    ("metric: queue_app, value: 1", "starts with yunikorn_"),
    ("metric: yunikorn_queue_app, value: many", "whole number"),
    ("event: APP_ALOC", "did you mean 'app_alloc'"),
    ("event: APP NODE_ALLOC, count: 0", "no one event"),
    ("event: ADD REMOVE, count: 0", "no one event"),
    ("metric: yunikorn_runtime_go_mem_stats, value: absent", "not read"),
    ("rest: nodes, status: 200", "starts with /ws/v1/"),
    ("rest: /ws/v1/clusters, field: partition, status: 200", "needs the `value`"),
])  # fmt: skip
def test_a_claim_that_says_nothing_is_refused(claim, cause):
    with pytest.raises(ValueError, match=cause):
        scenario(NODE, f"expect, {claim}")


@pytest.mark.parametrize(("claim", "nearest"), [
    ("metric: yunikorn_queue_app, labels: {queue: root.a, state: Running}, value: 1", 'state="running"}'),
    ("event: APP_ALLOC, object: jbo, reference: k1", "APP_ALLOC job k1 (memory 2)"),
    (f"rest: {HERE}/nodes, field: n1.availble.memory, value: 2", "available"),
])  # fmt: skip
def test_a_misspelt_name_gets_the_nearest(core, claim, nearest):
    [violation] = play(core, scenario(*RUNNING, f"expect, {claim}")).violations
    assert violation.mismatch.text.partition("The nearest is ")[2].endswith(f"{nearest}.")


def test_the_model_has_no_outside():
    with pytest.raises(LacksOperation, match="only for a real core"):
        play(TargetSpec().open(), scenario(NODE, "expect, event: NODE ADD"))
