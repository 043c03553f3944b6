import os
from pathlib import Path
from random import Random

import pytest
from msgspec.structs import replace
from stories import JOB, NODE, ask, broken, recover, reload, scenario

from yunicheck.run.playing import play
from yunicheck.run.run import LacksOperation, Run
from yunicheck.scenario import operations as ops
from yunicheck.scenario.errors import ConfigRejected
from yunicheck.search.batch import Batch
from yunicheck.search.fuzzer import Fuzzer
from yunicheck.search.recorder import Recorder
from yunicheck.strategies.choice import at_random
from yunicheck.strategies.configs import edited
from yunicheck.strategies.swarm import Scope, draw_start


def test_generated_sequences_replay_identically_in_fresh_processes(core_spec, core):
    spec, stories = core_spec("v1.8.0"), []

    class Keeping(Recorder):
        def finish(self, run):
            stories.append(run.scenario())
            return super().finish(run)

    batch = Batch(engine="fuzz", target=spec, scope=Scope(core.abilities), seed=1, steps=2500)
    Fuzzer(batch, core, Keeping(batch, core, None)).search()
    assert len(stories) > 20
    for story in stories:
        with spec.open() as fresh:
            assert play(fresh, story, record=True).trace == play(core, story, record=True).trace


def test_the_map_order_decides_ties(core):
    apps = [f"add-app, app: app{n}, queue: root.a" for n in range(3)]
    story = scenario(NODE, *apps, *(ask(f"k{n}", 4, f"app{n}") for n in range(3)), "schedule")
    runs = [
        play(core, replace(story, setup=replace(story.setup, map_order=order)), teardown=False)
        for order in range(8)
    ]
    assert len({tuple(run.state.nodes["n1"].allocations) for run in runs}) > 1


def test_timers_run_on_virtual_time(core):
    ended = (
        NODE,
        JOB,
        recover("k1", 1),
        "release, key: k1",
        "advance, seconds: 29.999",
        "expect, app: job, state: Completing",
    )
    assert (
        broken(core, scenario(*ended, "advance, seconds: 0.001", "expect, app: job, state: Completed")) == []
    )


def test_any_name_survives_the_trip(core):
    name = 'a"b\\c\n\u2028é😀<'
    run = Run(core, scenario(NODE).setup)
    run.apply_all(
        [
            ops.AddNode(name, {name: 1}),
            ops.AddApp(name, "root.a"),
            ops.Ask(name, name, {name: 1}),
            ops.Schedule(),
        ]
    )
    assert run.state.nodes[name].allocations[name].app == name
    assert run.violations == []


def test_a_long_batch_does_not_block_either_side(core):
    story = scenario(JOB, *(ask(f"{'k' * 200}{n}", 1) for n in range(120)))
    assert len(play(core, story, teardown=False).state.apps["job"].sorted) == 120


def test_a_channel_can_be_made_to_fill(core):
    story = scenario("hold-rm", *(f"add-app, app: a{n}, queue: root.a" for n in range(4)))
    assert broken(core, story) == []
    [dropped] = broken(core, replace(story, setup=replace(story.setup, channel_capacity=1)))
    assert dropped.startswith("no-crash: DPanic in rmproxy.enqueueAndCheckFull")


def test_a_rejected_configuration_gives_yunikorns_reason(core):
    with pytest.raises(ConfigRejected, match="duplicate child name"):
        play(core, scenario(NODE, queues="{name: a}, {name: a}"))
    assert broken(core, scenario(NODE)) == []


@pytest.mark.parametrize("order", [1, -1])
def test_reloads_that_waited_together_each_get_their_own_answer(core, order):
    reloads = (reload("{name: a}, {name: c}"), reload("{name: a}, {name: a}"))[::order]
    held = (NODE, JOB, recover("k1", 1), "hold-rm", "release, key: k1")
    run = play(core, scenario(*held, *reloads, "resume-rm"), persist=True)
    answers = [each.kind for each in run.messages if "reload" in each.kind]
    assert answers == ["reloaded", "reload-rejected"][::order]
    assert "root.c" in run.view.tree.queues


def test_abilities_come_from_the_code(core_spec, core):
    assert {"quota-preemption", "backoff"} <= core.abilities.features
    with core_spec("v1.6.0").open() as old, pytest.raises(LacksOperation, match="step 2"):
        assert "quota-preemption" not in old.abilities.features
        play(old, scenario(NODE, "foreign, key: f1, node: n1, size: {memory: 1}"))


def test_nearly_all_generated_configurations_are_valid(core):
    pick, rejected = at_random(Random(1)), 0
    for _ in range(200):
        world, setup = draw_start(Scope(core.abilities, swarm=False), pick)
        world = replace(world, traits=world.traits - {"mistakes"})
        try:
            core.reset(replace(setup, config=edited(setup.config, world, pick)))
        except ConfigRejected:
            rejected += 1
    assert rejected <= 10


def test_coverage_is_of_what_ran_and_not_of_the_teardown(core):
    def files_and_lines(story):
        core.forget_coverage()
        play(core, story, teardown=False)
        return {core.blocks()[at] for at in core.newly_covered()}

    scheduled = files_and_lines(scenario(NODE, JOB, ask("k1", 1), "schedule"))
    after_a_teardown = files_and_lines(scenario(NODE))
    assert any(block.file.endswith("objects/sorted_asks.go") for block in scheduled)
    assert not any(block.file.endswith("objects/application.go") for block in after_a_teardown)


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc")
def test_the_driver_opens_no_socket(core):
    play(core, scenario(NODE, JOB, "inspect", partition="usergroupresolver: {type: os},"), teardown=False)
    files = [os.readlink(each) for each in Path(f"/proc/{core._process._child.pid}/fd").iterdir()]  # noqa: PTH115
    assert files
    assert not any(each.startswith("socket:") for each in files)
