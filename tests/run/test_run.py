import pytest
from stories import JOB, LEAK, NODE, ask, broken, scenario

from yunicheck.run.playing import play
from yunicheck.run.run import RequirementMissed
from yunicheck.targets.model import ModelTarget

LEAKY = frozenset({"YUNIKORN-3380"})
LEAKED = "tracker-usage: user tracked too high after release-all"
PLACED = (NODE, JOB, ask("k1", 3), "schedule")


def test_a_drift_is_reported_once_and_the_sequence_goes_on():
    run = play(ModelTarget(LEAKY), scenario(*LEAK, ask("k3", 1), "schedule"))
    assert [(str(each.signature), each.step) for each in run.violations] == [(LEAKED, 6)]
    assert run.state.nodes == {}


def test_a_further_drift_is_reported_again():
    assert broken(ModelTarget(LEAKY), scenario(*LEAK, *LEAK[2:])) == [LEAKED, LEAKED]


def test_a_corruption_ends_a_search_but_not_a_replay():
    story = scenario(
        NODE,
        "resize-node, node: n1, capacity: {memory: 8}",
        "foreign, key: f, node: n1, size: {memory: 1}",
        JOB,
    )
    target = ModelTarget(frozenset({"YUNIKORN-1091"}))
    assert len(play(target, story).steps) == 2
    assert len(play(target, story, persist=True).steps) > 4


@pytest.mark.parametrize(
    ("claim", "instead"),
    [
        ("app: job, state: running, allocated: {memory: 3}", ("running", "Accepted")),
        ("app: other, state: absent", ("other", "job")),
        ("key: k1, state: placed, node: n1", ("n1", "n2")),
        ("node: n1, available: {memory: 1}", ("1}", "2}")),
        ("queue: root, allocated: {memory: 3}, pending: {memory: 0}", ("root", "root.b")),
        ("user: user1, queue: root.a, tracked: {memory: 3}", ("user1", "user2")),
        ("message: placed, key: k1", ("k1", "k2")),
        ("message: app-state, app: job, state: Running, count: 1", ("count: 1", "count: 0")),
    ],
)
def test_a_claim_holds_or_is_a_finding(claim, instead):
    assert broken(ModelTarget(), scenario(*PLACED, f"expect, {claim}")) == []
    [failure] = broken(ModelTarget(), scenario(*PLACED, f"expect, {claim.replace(*instead)}"))
    assert failure.startswith("expectation: ")


def test_a_missed_requirement_makes_the_scenario_invalid():
    with pytest.raises(
        RequirementMissed, match=r"step 5: .*Expected state pending for key k1, but it is placed"
    ):
        play(ModelTarget(), scenario(*PLACED, "require, key: k1, state: pending"))
