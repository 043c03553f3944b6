"""The parts of the scheduler interface that no book shows."""

from random import Random

from stories import JOB, NODE, ask, broken, scenario

from yunicheck.run.playing import play
from yunicheck.run.run import Run
from yunicheck.scenario import operations as ops
from yunicheck.scenario.scenario import DEFAULT_CONFIG, Setup
from yunicheck.strategies.choice import at_random
from yunicheck.strategies.config_mistakes import spoil


def test_a_nodes_attributes_reach_the_core(core):
    claim = "expect, rest: /ws/v1/partition/default/node/n1, field: rackName, value: r7"
    assert broken(core, scenario(NODE + ", attributes: {si/rackname: r7}", claim)) == []
    assert broken(core, scenario(NODE, claim)) != []


def test_only_the_next_callback_returns_an_error(core_spec):
    with core_spec("v1.8.0").open() as target:
        tap = target.tap("error")
        run = play(target, scenario(NODE, "fail-rm", JOB, ask("k1", 1), "schedule"), teardown=False)
        assert tap.take_output().count("failed to handle response") == 1
    assert (run.violations, run.view.live["k1"].node) == ([], "n1")


def test_several_asks_go_in_one_call(core):
    run = Run(core, Setup(DEFAULT_CONFIG))
    run.apply(ops.AddApp("job", "root.a"))
    step = core.apply(ops.Together(tuple(ops.Ask("job", key, {"memory": 1}) for key in ("k1", "k2"))))
    assert step.snapshot.apps["job"].pending == {"memory": 2}


def test_each_generated_mistake_is_rejected_whole(core):
    pick, causes = at_random(Random(1)), set()
    run = Run(core, Setup(DEFAULT_CONFIG))
    start = run.state
    for _ in range(150):
        partition = {"name": "default", "queues": [{"name": "root", "queues": [{"name": "c"}]}]}
        spoil(partition, pick)
        run.apply(ops.Reload({"partitions": [partition]}))
        causes.add(run.messages[-1].text)
        if run.violations:
            run = Run(core, Setup(DEFAULT_CONFIG))
        else:
            assert (run.messages[-1].kind, run.state.settings) == ("reload-rejected", start.settings)
    assert len(causes) > 15
