"""What the model does, told by its books and by what the RM hears."""

import pytest
from msgspec import msgpack

from yunicheck.model import cycle, machine
from yunicheck.scenario.operations import (
    AddApp,
    AddNode,
    Advance,
    AnswerRm,
    Ask,
    DrainNode,
    Foreign,
    Gang,
    HoldRm,
    Recover,
    Refuse,
    Release,
    ReleaseAll,
    Reload,
    RemoveNode,
    ResizeNode,
    Restart,
    ResumeRm,
    Schedule,
)
from yunicheck.scenario.outcome import Outcome
from yunicheck.scenario.scenario import DEFAULT_CONFIG, Setup
from yunicheck.targets.model import ModelTarget


def mem(amount):
    return {"memory": amount}


def config(*queues):
    return {"partitions": [{"name": "default", "queues": [{"name": "root", "queues": list(queues)}]}]}


class Run:
    def __init__(self, *ops, config=DEFAULT_CONFIG, defect=None, capacity=None):
        self.target = ModelTarget(frozenset([f"YUNIKORN-{defect}"] if defect else []))
        self.now = self.target.reset(Setup(config, channel_capacity=capacity)).snapshot
        self(*ops)

    def __call__(self, *ops):
        """What the RM hears, a line for each message."""
        heard = []
        for step in self.target.apply_all(ops):
            self.now = step.snapshot
            heard += [
                " ".join(filter(None, (each.kind, each.key or each.app, each.node, each.reason)))
                for each in step.messages
            ]
        return heard

    def outcomes(self):
        return [schedule.outcome for schedule in self.target.outcomes()]


JOB = (AddNode("n1", mem(4)), AddApp("job", "root.a"))
PLACEHOLDER = Ask("gang", "ph", mem(2), task_group="g", placeholder=True)
REAL = Ask("gang", "k1", mem(1), task_group="g")


def gang(style="soft", size=2):
    app = AddApp("gang", "root.a", gang=Gang(mem(size), style, 20))
    return AddNode("n1", mem(4)), AddNode("n2", mem(4)), app, PLACEHOLDER, Schedule()


def test_an_allocation_is_in_every_book():
    run = Run(*JOB, Ask("job", "k1", mem(3)))
    assert run(Schedule()) == ["app-state job Running", "placed k1 n1"]
    now = run.now
    books = now.apps["job"].allocated, now.queues["root"].allocated, now.users["user1"].queues["root.a"].usage
    assert books == (mem(3),) * 3
    assert (now.nodes["n1"].available, now.partition.allocations) == (mem(1), 1)


def test_a_step_changes_neither_the_old_state_nor_untouched_tables():
    before = Run(*JOB, Ask("job", "k1", mem(3))).target.state
    encoded = msgpack.encode(before)
    after, _ = machine.step(before, Schedule())
    assert msgpack.encode(before) == encoded
    assert after.settings is before.settings
    assert after.nodes is not before.nodes


def test_a_cycle_offers_each_node_that_can_take_the_ask():
    nodes = [AddNode(name, mem(size)) for name, size in [("n2", 4), ("small", 1), ("off", 4), ("no", 4)]]
    run = Run(*JOB, *nodes, DrainNode("off"), Refuse("k1", "no"), Ask("job", "k1", mem(2)))
    assert run.outcomes() == [Outcome("k1", "n1"), Outcome("k1", "n2")]
    assert "placed k1 n2" in run(Schedule(outcome=Outcome("k1", "n2")))


def test_an_outcome_that_is_not_legal_gives_way_to_the_first():
    run = Run(*JOB, Ask("job", "k1", mem(2)))
    assert cycle.objection(run.target.state, Outcome("k1", "gone")) == "gone cannot take k1"
    assert "placed k1 n1" in run(Schedule(outcome=Outcome("k1", "gone")))


@pytest.mark.parametrize(
    "setting",
    [
        {"resources": {"max": mem(2)}},
        {"limits": [{"users": ["*"], "maxresources": mem(2)}]},
        {"limits": [{"groups": ["user1"], "maxresources": mem(2)}]},
    ],
)
def test_limits_stop_placement(setting):
    run = Run(
        *JOB, Ask("job", "k1", mem(2)), Ask("job", "k2", mem(1)), config=config({"name": "a"} | setting)
    )
    assert run(Schedule(), Schedule()) == ["app-state job Running", "placed k1 n1"]


def test_asks_are_sorted_by_priority_and_then_age():
    asks = [Ask("job", key, mem(1), priority) for key, priority in [("low", 0), ("high", 5), ("late", 5)]]
    assert Run(*JOB, *asks[:2], Advance(1), asks[2]).now.apps["job"].sorted == ("high", "late", "low")


def test_an_idle_application_completes_and_later_expires():
    run = Run(*JOB, Recover("job", "k1", mem(1), node="n1"), Release("k1"))
    assert run(Advance(29)) == []
    assert run(Advance(1)) == ["app-state job Completed"]
    assert (list(run.now.ended), run.now.apps, run.now.users) == (["job"], {}, {})
    assert run(Advance(5 * 24 * 3600)) == ["app-state job Expired"]
    assert not run.now.ended


def test_a_replacement_charges_the_placeholder_until_it_is_confirmed():
    run = Run(*gang(), REAL)
    assert run(Schedule()) == ["released ph replaced"]
    assert (run.now.queues["root"].allocated, run.now.queues["root"].pending) == (mem(2), {})
    assert "placed k1 n1" in run(Release("ph", "replaced"))
    assert run.now.queues["root"].allocated == run.now.nodes["n1"].allocated == mem(1)


def test_a_replacement_on_another_node_survives_the_loss_of_the_first():
    run = Run(*gang(), REAL, Refuse("k1", "n1"), Schedule())
    assert [node.allocated for node in run.now.nodes.values()] == [mem(2), mem(1)]
    assert run(RemoveNode("n1"))[-2:] == ["released ph stopped", "placed k1 n2"]


def test_stopping_a_placeholder_in_mid_replacement_makes_the_ask_pending_again():
    run = Run(*gang(), REAL, Schedule(), Release("ph"))
    assert run(Schedule()) == ["placed k1 n1"]


def test_a_placeholder_that_is_too_small_is_cancelled():
    run = Run(*gang(), Ask("gang", "k1", mem(3), task_group="g"))
    assert run(Schedule(), Release("ph", "timeout"), Schedule()) == ["released ph timeout", "placed k1 n1"]


@pytest.mark.parametrize(
    ("style", "first", "then"), [("hard", "Failing", "Failed"), ("soft", "Resuming", "Accepted")]
)
def test_an_incomplete_gang_times_out(style, first, then):
    run = Run(*gang(style, size=4))
    assert run(Advance(20)) == [f"app-state gang {first}", "released ph timeout"]
    assert run(Release("ph", "timeout")) == [f"app-state gang {then}"]


def test_preemption_is_a_choice_once_the_delay_has_passed():
    queues = config({"name": "a", "resources": {"guaranteed": mem(4)}}, {"name": "b"})
    victims = [Recover("low", key, mem(2), node="n1") for key in ("v1", "v2")]
    run = Run(*JOB, AddApp("low", "root.b"), *victims, Ask("job", "k1", mem(2)), config=queues)
    assert run.outcomes() == [None]
    run(Advance(30))
    assert [outcome.victims for outcome in run.outcomes()] == [("v1",), ("v2",)]
    assert run(Schedule()) == ["released v1 preempted"]
    assert run.now.queues["root.b"].preempting == mem(2)
    assert "placed k1 n1" in run(Release("v1", "preempted"), Schedule())
    assert not run.now.queues["root"].preempting


def test_a_dropped_queue_drains_and_is_then_removed():
    run = Run(*JOB, Recover("job", "k1", mem(1), node="n1"))
    assert run(Reload(config({"name": "b"})), AddApp("new", "root.a")) == ["reloaded", "app-rejected new"]
    run(Advance(60))
    assert run.now.settings["root.a"].state == "Draining"
    run(Release("k1"), Advance(41))
    assert set(run.now.queues) == {"root", "root.b"}


def test_removing_a_group_limit_drops_the_usage():
    limited = config({"name": "a", "limits": [{"groups": ["user1"], "maxresources": mem(4)}]})
    run = Run(*JOB, Recover("job", "k1", mem(1), node="n1"), config=limited)
    assert run.now.groups["user1"].queues["root"].usage == mem(1)
    run(Reload(config({"name": "a"})))
    assert (run.now.groups, run.now.users["user1"].groups) == ({}, {})


def test_a_restart_keeps_the_time_the_configuration_and_the_refusals():
    run = Run(*JOB, Refuse("k1", "n1"), Reload(config({"name": "a"})), Advance(5), Restart())
    assert (run.now.now_ms, run.now.nodes, set(run.now.queues)) == (5000, {}, {"root", "root.a"})
    run(*JOB, Ask("job", "k1", mem(1)))
    assert run(Schedule()) == []


def test_a_held_rm_gets_one_callback_at_a_time():
    run = Run(*JOB, HoldRm())
    assert not run.now.waiting
    assert run(Recover("job", "k1", mem(1), node="n1"), Ask("job", "k2", mem(1))) == [
        "app-state job Accepted"
    ]
    assert run.now.waiting
    assert "k2" not in run.now.apps["job"].requests
    assert run(AnswerRm()) == ["app-state job Running"]
    assert run(ResumeRm()) == ["placed k1 n1"]
    assert "k2" in run.now.apps["job"].requests


def test_a_blocked_cycle_keeps_the_next_from_starting():
    run = Run(*JOB, Ask("job", "k1", mem(1)), Ask("job", "k2", mem(1)), HoldRm(), Schedule(), Schedule())
    assert list(run.now.apps["job"].allocations) == ["k1"]


BLOCKED = (*JOB, HoldRm(), Recover("job", "k1", mem(1), node="n1"))
SYMPTOMS = {
    3380: (
        (*JOB, Recover("job", "k1", mem(1), node="n1"), Ask("job", "k2", mem(1)), ReleaseAll("job")),
        lambda now: bool(now.users),
    ),
    3411: ((*gang(), HoldRm(), Advance(20)), lambda now: bool(now.locks)),
    2895: (
        (*JOB, Ask("job", "k1", mem(1)), Schedule(), Ask("job", "k1", mem(1))),
        lambda now: now.apps["job"].sorted == ("k1", "k1"),
    ),
    1091: (
        (*JOB, ResizeNode("n1", mem(8)), Foreign("f1", "n1", mem(1))),
        lambda now: now.nodes["n1"].capacity == mem(4),
    ),
    3239: ((*BLOCKED, AddNode("n2", mem(1))), lambda now: "n2" not in now.nodes),
}


@pytest.mark.parametrize("defect", SYMPTOMS)
def test_a_symptom_shows_only_with_its_defect(defect):
    ops, shows = SYMPTOMS[defect]
    for other in (None, *SYMPTOMS):
        assert shows(Run(*ops, defect=other).now) == (other == defect)


@pytest.mark.parametrize(("defect", "answered"), [(None, True), (3239, False)])
def test_a_full_inbound_queue_loses_a_node_only_with_the_defect(defect, answered):
    run = Run(*BLOCKED, Ask("job", "k2", mem(1)), AddNode("n2", mem(1)), defect=defect, capacity=1)
    assert ("node-accepted n2" in run(ResumeRm())) == answered


@pytest.mark.parametrize(("defect", "heard"), [(None, True), (3411, False)])
def test_a_full_reply_queue_loses_a_release_only_with_the_defect(defect, heard):
    run = Run(*gang(size=4), HoldRm(), AddNode("n3", mem(1)), Advance(20), defect=defect, capacity=1)
    assert ("released ph timeout" in run(ResumeRm())) == heard
    assert bool(run.now.locks) != heard
