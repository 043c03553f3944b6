"""A shim and a core with one more callback, and with the release reason that takes an allocation back."""

import pytest
from shim_stories import SETTLE, pod
from stories import NODE, scenario
from trees import PRE_FILTER, copy_of, edit, gain_a_callback

from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops

_ROLL_BACK = """_ = task.context.apiProvider.GetAPIs().SchedulerAPI.UpdateAllocation(common.CreateReleaseRequestForTask(
	task.applicationID, task.taskID, task.application.partition, si.TerminationType_SCHEDULING_FAILED_ON_RM))
"""


@pytest.fixture(scope="module")
def target(core_spec, shim_spec, tmp_path_factory):
    folder = tmp_path_factory.mktemp("future")
    core = copy_of(core_spec("v1.9.0").driver.source.folder, folder / "core")
    gain_a_callback(core)
    shim = copy_of(shim_spec("v1.9.0").driver.source.folder, folder / "shim")
    with (shim / "pkg/cache/scheduler_callback.go").open("a") as file:
        answer = 'return &si.PreFilterPredicatesResponse{Success: args.AllocationKey != "unwanted"}'
        file.write(f"func (callback *AsyncRMCallback) {PRE_FILTER} {{ {answer} }}\n")
    failure = 'task.failWithEvent(fmt.Sprintf("bind pod to node failed'
    edit(shim, "pkg/cache/task.go", failure, f"{_ROLL_BACK}// {failure}")
    with core_spec(str(core), shim=str(shim)).open() as opened:
        yield opened


def test_the_real_shim_answers_the_new_callback_and_the_core_is_not_blamed(target):
    run = play(target, scenario(NODE, pod("p1", 1), pod("unwanted", 1), SETTLE, SETTLE), teardown=False)
    assert list(run.state.nodes["n1"].allocations) == ["p1"]
    assert [(each.signature.property, each.mismatch.direction) for each in run.violations] == [
        ("pods-progress", "refused")
    ]


def test_the_new_release_reason_is_read_as_a_rollback(target):
    story = scenario(NODE, pod("p1", 1), "fail-bind, key: p1", SETTLE)
    run = play(target, story, record=True, teardown=False)
    assert ops.RollBack("p1") in [request for moment in run.trace for request, _ in moment.parts]
