"""One edited v1.9.0, with a wrong statement, a wrong constant and two harmless edits."""

import pytest
from stories import JOB, NODE, ask, scenario
from trees import copy_of, edit

from yunicheck.replay.scenarios import NamedScenario, replay
from yunicheck.suspects.pointing import add_suspects
from yunicheck.targets.spec import choose_target

APPLICATION = "pkg/scheduler/objects/application.go"
PARTITION = "pkg/scheduler/partition.go"
ALLOCATE = ") allocate(result *objects.AllocationResult) *objects.AllocationResult {\n"
REMOVE_NODE = ") removeNode(nodeID string) ([]*objects.Allocation, []*objects.Allocation) {\n"
ONE_POD = (NODE, JOB, ask("k1", 1), "schedule")


@pytest.fixture(scope="module")
def suspects(core_spec, tmp_path_factory):
    base = core_spec("v1.9.0")
    tree = copy_of(base.driver.source.folder, tmp_path_factory.mktemp("edited") / "core")
    edit(
        tree,
        PARTITION,
        "\t\tpc.updateAllocationCount(-len(allocations))\n",
        "\t\tpc.updateAllocationCount(0)\n",
    )
    edit(tree, APPLICATION, "= 30 * time.Second", "= 5 * time.Second")
    for opening in (ALLOCATE, REMOVE_NODE):
        edit(tree, PARTITION, opening, opening + "\t_ = pc.Name\n")
    change = choose_target(str(tree))

    def of(*steps):
        result = replay([NamedScenario("mine", scenario(*steps))], [change], base)
        add_suspects(result, base)
        return [
            (each.function, dict(each.source)[each.line].split()[-3:], each.why, each.changed)
            for each in result.shown_in_full()[0].suspects
        ]

    return of


def test_of_several_edits_only_those_that_ran_where_the_runs_part_are_named(suspects):
    statement, constant = suspects(*ONE_POD, "remove-app, app: job")
    assert statement == (
        "scheduler.(*PartitionContext).removeApplication",
        ["pc.updateAllocationCount(0)"],
        "ran in step 5, where the change and the base first differ",
        True,
    )
    assert constant[0] == "objects.completingTimeout"


def test_a_changed_constant_is_named_with_its_reader_and_the_step_where_the_runs_part(suspects):
    ending = ("release, key: k1", "advance, seconds: 10", "expect, app: job, state: Completing")
    [(name, words, why, changed)] = suspects(*ONE_POD, *ending)
    assert (name, words, changed) == ("objects.completingTimeout", ["5", "*", "time.Second"], True)
    assert why.endswith("in step 5, before step 6, where the change and the base first differ")
