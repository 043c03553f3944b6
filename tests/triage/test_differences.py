"""A change that only breaks a tie otherwise, and repeats an event: no promise is broken, but an RM can see it."""

import json

import pytest
from msgspec.structs import replace
from stories import JOB, LEAK, NODE, ask, scenario, text
from tampering import Tampered, events, field, lost, metric
from trees import copy_of, edit

from yunicheck.replay.scenarios import NamedScenario, replay
from yunicheck.targets.spec import choose_target
from yunicheck.triage.differences import differences, shortest
from yunicheck.triage.slowdowns import AtSize, at_size

DRAINING = "sn.nodeEvents.SendNodeSchedulableChangedEvent(sn.NodeID, sn.schedulable)\n"
ONE_MORE_EVENT = (DRAINING, DRAINING * 2)
TIE = (NODE, NODE.replace("n1", "n2"), JOB, ask("k1", 1), "schedule")


@pytest.fixture(scope="module")
def tree(core_spec, tmp_path_factory):
    tree = copy_of(core_spec("v1.9.0").driver.source.folder, tmp_path_factory.mktemp("tie") / "core")
    edit(tree, "pkg/scheduler/objects/node_collection.go", "nr.node.NodeID < other", "nr.node.NodeID > other")
    edit(tree, "pkg/scheduler/objects/node.go", *ONE_MORE_EVENT)
    return tree


@pytest.fixture
def out(tmp_path):
    return tmp_path / "yunicheck-out"


def test_replay_shows_both_sides_and_fails_only_if_asked(cli, tree, tmp_path):
    (tmp_path / "tie.yaml").write_text(text(*TIE))
    command = ("replay", "tie.yaml", "--core", tree, "--base", "v1.9.0")
    done = cli(*command)
    assert done.returncode == 0
    assert any("k1 on n2" in line and "k1 on n1" in line for line in done.stdout.splitlines()), done.stdout
    strict = cli(*command, "--fail-on-difference")
    assert strict.returncode == 1
    assert "--base v1.9.0 --fail-on-difference\n" in strict.stdout


@pytest.mark.long
def test_the_gate_fails_on_it_with_the_shortest_steps(cli, tree, out):
    flags = ("--core", tree, "--base", "v1.9.0", "--fail-on-difference", "--no-catalogue")
    size = ("--max-steps", 2000, "--workers", 1, "--fail-fast")
    assert cli("check", *flags, *size).returncode == 1
    result = json.loads((out / "result.json").read_text())
    assert [each for each in result["findings"] if each["status"] == "new"] == []
    [placements] = [each for each in result["differences"] if each["aspect"] == "placements"]
    assert placements["function"] == "nodeRef.Less"
    assert (out / placements["scenario"]).read_text().count("op:") == len(TIE)
    assert "<failure" in (out / "junit.xml").read_text()
    assert cli("replay", out / placements["scenario"], *flags, "--out", "again").returncode == 1


@pytest.mark.long
def test_a_release_does_not_differ_from_itself(cli, core_spec):
    core_spec("v1.9.0")
    flags = ("--core", "v1.9.0", "--base", "v1.9.0", "--fail-on-difference", "--no-catalogue")
    assert cli("fuzz", *flags, "--max-steps", 1500, "--workers", 1).returncode == 0


def test_there_is_no_difference_without_a_base(cli):
    done = cli("check", "--fail-on-difference")
    assert (done.returncode, "--base" in done.stderr) == (2, True)


def test_an_old_bug_on_the_other_node_is_old(core_spec, tree):
    story = scenario(TIE[1], *LEAK)
    found = replay([NamedScenario("mine", story)], [choose_target(str(tree))], core_spec("v1.9.0")).findings
    assert next((each.signature.property, each.status) for each in found) == ("tracker-usage", "pre-existing")


@pytest.mark.parametrize(("lies", "aspects"), [
    ({}, []),
    (metric('scheduler_node{state="active"}', 7), ["metrics"]),
    (events("NODE_ALLOC", lost), ["events"]),
    (field("nodes", "hostName", "other"), ["REST answers"]),
])  # fmt: skip
def test_what_only_an_operator_sees_is_a_difference(core, core_spec, monkeypatch, lies, aspects):
    story = scenario(NODE + ", attributes: {si/hostname: host}", JOB, ask("k1", 1), "schedule")
    with core_spec("v1.8.0").open() as change:
        honest = change.outside
        monkeypatch.setattr(change, "outside", lambda: Tampered(honest(), lies))
        assert sorted({each.aspect for each in differences(change, core, story)}) == aspects


def test_nothing_is_read_from_outside_where_the_deeds_differ(core_spec, tree, monkeypatch):
    with choose_target(str(tree)).open() as change, core_spec("v1.9.0").open() as base:
        for each in (change, base):
            monkeypatch.setattr(each, "outside", lambda: pytest.fail("It was read."))
        found = shortest(change, base, *differences(change, base, scenario(*TIE, "advance, seconds: 1")))
    assert (len(found.scenario.steps), found.step) == (len(TIE), len(TIE))
    assert found.sentence == "The scheduler now places k1 on n2; on the base it places k1 on n1."


def test_it_is_no_slower(core_spec, tree):
    with choose_target(str(tree)).open() as change, core_spec("v1.9.0").open() as base:
        assert at_size(change, base) == AtSize()


def test_preemption_among_many_queues_was_slower_before_its_fix(core_spec):
    """YUNIKORN-3232."""
    with core_spec("v1.8.0").open() as change, core_spec("v1.9.0").open() as base:
        slower = {(each.step, each.dimension) for each in at_size(change, base).slowdowns}
    assert ("a cycle that preempts", "queues") in slower


def test_one_more_event_does_not_make_an_old_flaw_of_the_history_new(core_spec, tree):
    def pages(target, count):
        story = scenario(NODE, *["drain-node, node: n1", "undrain-node, node: n1"] * count)
        story = replace(story, setup=replace(story.setup, inspect=("events",)))
        found = replay([NamedScenario("mine", story)], [target], base).findings
        return [each.status for each in found if each.signature.field == "page"]

    base = core_spec("v1.9.0")
    assert (pages(base, 16), pages(choose_target(str(tree)), 16)) == ([], ["pre-existing"])
