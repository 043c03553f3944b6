"""Our RM recovers a restarted core in the order that the real shim does."""

from shim_stories import SETTLE, pod
from stories import JOB, NODE, ask, scenario

from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops

SECOND = "advance, seconds: 2"
CLUSTER = (
    NODE,
    NODE.replace("n1", "n2"),
    "drain-node, node: n2",
    "foreign, key: f1, node: n1, size: {memory: 1}",
)


def told(requests):
    """Without repeats. The shim enables a node twice, and its informer tells it of each foreign pod again."""
    each = (
        (ops.name_of(op), *(getattr(op, name, None) for name in ("node", "app", "key", "drained")))
        for op in requests
        if isinstance(op, ops.AddNode | ops.UndrainNode | ops.Foreign | ops.AddApp | ops.Ask)
    )
    return list(dict.fromkeys(each))


def test_the_order_of_recovery(shim, core_spec):
    pods = (pod("big", 9), SECOND, pod("small", 1), SETTLE, SECOND, pod("late", 9), SETTLE)
    theirs = play(shim, scenario(*CLUSTER, *pods, "restart", SETTLE), record=True, teardown=False).trace[-2:]
    asks = (JOB, ask("big", 9), SECOND, ask("small", 1), "schedule", SECOND, ask("late", 9))
    with core_spec("v1.9.0").open() as core:
        ours = play(core, scenario(*CLUSTER, *asks, "restart"), record=True, teardown=False).trace[-1]
    assert told(op for moment in theirs for op, _ in moment.parts) == told(ours.requests)
    assert [name for name, *_ in told(ours.requests)][-3:] == ["ask", "recover", "ask"]
