"""Pauses under the real shim."""

import pytest
from msgspec.structs import replace
from shim_stories import RUNNING, SETTLE, pod
from stories import NODE, broken, scenario

from yunicheck.campaign.workers.tasks import search
from yunicheck.catalogue.entries import built_in, look_up
from yunicheck.run.pause_points import aimed_elsewhere, points_in, woken_in_other_orders
from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops
from yunicheck.search.batch import Batch
from yunicheck.search.races.interleaver import Interleaver
from yunicheck.search.races.lock_order import suspicious
from yunicheck.shrink.serializing import serial_orders, without_pauses
from yunicheck.strategies.swarm import Scope
from yunicheck.triage.known_bugs import KnownBugs

ASKING = (NODE, pod("p1", 1), "schedule, cycles: 2")
SECOND_NODE = NODE.replace("n1", "n2")
RACE = look_up("updated-pod-is-never-bound")[0].scenario


def pause(goroutine, function):
    return f"pause, goroutine: {goroutine}, function: {function}"


@pytest.mark.parametrize(
    ("goroutine", "function", "task"),
    [
        ("loop", "Task.handle", "New"),
        ("dispatcher", "Task.handle", "Pending"),
        ("dispatcher", "Task.updateAllocation", "Scheduling"),
        ("cycle", "PartitionContext.allocate", "Scheduling"),
        ("handler", "Application.AddAllocationAsk", "Scheduling"),
        ("callback", "Context.AssumePod", "Scheduling"),
        ("spawned", "Task.postTaskAllocated", "Allocated"),
        ("informer", "Context.UpdatePod", "Bound"),
    ],
)
def test_each_goroutine_stands_still_and_goes_on(shim, goroutine, function, task):
    story = scenario(*ASKING, pause(goroutine, function), "schedule", "resume", SETTLE)
    run = play(shim, story, record=True)
    standing, done = run.trace[4].after, run.trace[6].after
    assert [each.goroutine for each in standing.paused] == [goroutine]
    assert standing.cluster.apps["job"].tasks == {"p1": task}
    assert (done.cluster.pods["p1"].phase, run.violations) == ("Running", [])


@pytest.mark.parametrize("hold", ["hold-binds", "hold-rm"])
def test_a_handler_that_is_only_paused_is_not_blamed_for_a_hold(shim, hold):
    stopped = (pause("informer", "SchedulerCache.UpdateNode"), SECOND_NODE)
    assert broken(shim, scenario(*ASKING, hold, "schedule", *stopped)) == []


def test_a_base_is_tried_with_each_goroutine_last_when_a_hold_ends(shim):
    story = scenario(*ASKING, "hold-binds", "schedule", "delete-pod, key: p1", "resume-binds")
    others = list(woken_in_other_orders(shim, story))
    assert all(without_pauses(each) == story for each in others)
    assert {"informer", "dispatcher"} <= {each.steps[-3].goroutine for each in others}
    assert list(woken_in_other_orders(shim, scenario(*ASKING, "schedule"))) == []


def test_a_sequence_that_ends_paused_leaves_its_process_fit_for_the_next(shim):
    story = scenario(*ASKING, pause("dispatcher", "Task.handle"), "schedule")
    first, child = play(shim, story, record=True, teardown=False), shim._process
    assert play(shim, story, record=True, teardown=False).trace == first.trace
    assert shim._process is child


def test_a_race_needs_its_pause_and_is_known(shim, shim_spec):
    [violation] = [each for each in play(shim, RACE).violations if each.leads]
    assert violation.signature.race == ("callback", "resize")
    assert [broken(shim, each) for each in serial_orders(RACE)] == [[], []]
    with KnownBugs(built_in(), shim_spec("v1.9.0")) as known:
        assert known.bug_with(violation).name == "updated-pod-is-never-bound"


def test_every_pause_of_a_step_replays_identically_in_another_process(shim, shim_spec):
    aims = list(aimed_elsewhere(shim, RACE, 100))
    assert len(aims) == 100
    with shim_spec("v1.9.0").open() as other:
        for story in aims:
            play(shim, story, teardown=False)
            [told] = shim.transcripts()
            assert other.screen(told).digests == told.digests


def test_the_core_alone_is_not_sent_the_steps_of_a_shims_race(shim):
    with shim.core_alone() as core:
        story = scenario(NODE, pause("informer", "Context.UpdatePod"), pod("p1", 1))
        assert list(aimed_elsewhere(core, story)) == []


def test_locks_are_ordered_across_core_and_shim(shim):
    shim.forget_coverage()
    play(shim, scenario(*RUNNING, "delete-pod, key: p1"))
    shim.newly_covered()
    nestings = shim.newly_nested()
    assert ("Application.tryAllocate", "shim Context.IsPodFitNode") in [(n.outer, n.inner) for n in nestings]
    # Each has an Application, and the two are not taken for one.
    assert ("shim Context.getTask", "shim Application.GetTask") in [(n.outer, n.inner) for n in nestings]
    assert suspicious(nestings) == {}


def test_a_closure_is_named_for_the_function_around_it(shim):
    points = points_in(play(shim, scenario(*ASKING), teardown=False), [ops.Schedule()])
    assert {"Task.postTaskAllocated", "Context.TaskEventHandler"} <= {each.function for each in points}


def test_the_search_interleaves_the_shim(shim, shim_spec):
    scope = Scope(shim.abilities)
    result = search(Batch(engine="interleave", target=shim_spec("v1.9.0"), scope=scope, seed=1, steps=600))
    assert result.situations["goroutine paused"] >= 3


def test_the_search_aims_at_the_locks_within_a_changed_function(shim, shim_spec, monkeypatch):
    tried = []
    monkeypatch.setattr(Interleaver, "_race", lambda _, scene, step, rivals, points: tried.extend(points))
    changed = frozenset(at for at, each in enumerate(shim.blocks()) if each.function == "*Context.AssumePod")
    batch = Batch(
        engine="interleave", target=shim_spec("v1.9.0"), scope=Scope(shim.abilities), seed=1, steps=800
    )
    shares = []
    for each in (batch, replace(batch, changed=changed)):
        tried.clear()
        search(each)
        shares.append(sum("Context.AssumePod" in point.functions for point in tried) / len(tried))
    assert shares[1] > 2 * shares[0]
