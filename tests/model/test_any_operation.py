"""Any operation in any state: more than the generators would ever send."""

from random import Random

import pytest

from yunicheck.model.defects import DEFECTS
from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops
from yunicheck.scenario.scenario import DEFAULT_CONFIG, Scenario, Setup
from yunicheck.targets.model import ModelTarget

LIMITS = [{"users": ["*"], "groups": ["user1"], "maxresources": {"memory": 4}}]
CONFIGS = [
    DEFAULT_CONFIG,
    {
        "partitions": [
            {"queues": [{"name": "a", "limits": LIMITS, "resources": {"guaranteed": {"memory": 2}}}]}
        ]
    },
    {"partitions": [{"queues": [{"name": "a", "queues": [{"name": "x"}]}, {"name": "b", "limits": LIMITS}]}]},
    {"partitions": []},
]
# What the RM believes means little once it sends one key for two applications.
BOOKS = {"tracker-usage", "sorted-requests", "ledgers", "cross-references", "counters", "app-state", "limits"}


def blind_operation(pick):
    node, app, key = pick(["n1", "n2"]), pick(["app1", "app1", "app2"]), pick(["k1", "k2", "k3"])
    size = {"memory": pick([1, 1, 1, 2, 2, 0])}
    role = pick([{}, {"task_group": "g"}, {"task_group": "g", "placeholder": True}, {"required_node": node}])
    gang = pick([None, ops.Gang({"memory": 2}, pick(["soft", "hard"]), 20)])
    common = [
        ops.AddNode(node, {"memory": 4}),
        ops.AddApp(app, pick(["root.a", "root.b", "b", "root"]), gang=gang, forced=pick([False, True])),
        ops.Ask(app, key, size, pick([0, 1]), **role),
        ops.Ask(app, key, size, task_group="g", placeholder=pick([False, True])),
        ops.Schedule(),
        ops.Schedule(2),
        ops.Advance(pick([3, 21, 31])),
        ops.Confirm(key),
    ]
    rare = [
        ops.Recover(app, key, size, node=node, **role),
        ops.Release(key, pick(["stopped", "timeout", "preempted", "replaced"])),
        ops.Resize(key, size),
        ops.Foreign(key, node, size),
        ops.Refuse(key, node),
        ops.ResizeNode(node, size),
        ops.RemoveNode(node),
        pick([ops.DrainNode(node), ops.UndrainNode(node), ops.RemoveApp(app), ops.ReleaseAll(app)]),
        pick([ops.HoldRm(), ops.AnswerRm(), ops.ResumeRm()]),
        pick([ops.Reload(pick(CONFIGS)), ops.Reload(pick(CONFIGS)), ops.Restart(), ops.Advance(400_000)]),
    ]
    return pick(common * 3 + rare)


def blind_scenario(seed):
    pick = Random(seed).choice
    setup = Setup(pick(CONFIGS[:3]), channel_capacity=pick([None, 1]))
    return Scenario(tuple(blind_operation(pick) for _ in range(100)), setup)


def test_the_books_stay_right():
    for seed in range(80):
        run = play(ModelTarget(), blind_scenario(seed), persist=True)
        assert [each for each in run.violations if each.signature.property in BOOKS] == [], seed


@pytest.mark.parametrize("defect", DEFECTS)
def test_a_defect_never_stops_the_model(defect):
    for seed in range(10):
        assert len(play(ModelTarget(frozenset([defect])), blind_scenario(seed), persist=True).steps) >= 100
