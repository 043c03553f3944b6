"""The verdict on one edited v1.9.0, which has a regression, half a fix and two invented panics."""

import json
from pathlib import Path

import pytest
from stories import BEFORE_COMMIT, JOB, NODE, ask, broken, recover, scenario, text
from trees import copy_of, edit

from yunicheck.catalogue.entries import built_in
from yunicheck.replay.scenarios import NamedScenario, replay
from yunicheck.results.progress import RawFinding
from yunicheck.run.playing import play
from yunicheck.scenario.reader import load_scenario
from yunicheck.targets.spec import choose_target
from yunicheck.triage.settling import asked

PARTITION = "pkg/scheduler/partition.go"
ALLOCATE = ") allocate(result *objects.AllocationResult) *objects.AllocationResult {\n"
_RECOUNT = "\t\tpc.updateAllocationCount(-len(allocations))\n"
_HALF_A_FIX = "for _, each := range allocations { if each.IsPlaceholder() { pc.decPhAllocationCount(1) } }\n"
_PANIC = """if result.Request.GetAllocationKey() == "doomed" && pc.getApplication("job") != nil &&
	pc.getApplication("job").GetAllocationAsk("doomed") == nil { panic("invented") }
"""
ONE_POD_ENDS = (NODE, JOB, ask("k1", 1), "schedule", "release, key: k1", "advance, seconds: 31")
OLD_THEN_NEW = (
    NODE,
    "add-app, app: old, queue: root.b, user: user2",
    recover("o1", 1, "old"),
    ask("o2", 1, "old"),
    "release, key: o1",
    "release, key: o2",
    "advance, seconds: 31",
    *ONE_POD_ENDS[1:],
)
CYCLE = ") tryAllocate() *objects.AllocationResult {\n"


@pytest.fixture(scope="module")
def tree(core_spec, tmp_path_factory):
    tree = copy_of(core_spec("v1.9.0").driver.source.folder, tmp_path_factory.mktemp("edited") / "core")
    edit(tree, "pkg/scheduler/objects/application.go", "{\n\t\t\tremoveApp = true\n", "{\n")
    edit(tree, PARTITION, _RECOUNT, _HALF_A_FIX + _RECOUNT)
    edit(tree, PARTITION, ALLOCATE, ALLOCATE + _PANIC)
    edit(tree, PARTITION, CYCLE, CYCLE + 'if pc.nodes.GetNodeCount() > 50 { panic("too many") }\n')
    return tree


@pytest.fixture
def result(tmp_path):
    return lambda: json.loads((tmp_path / "yunicheck-out" / "result.json").read_text())


@pytest.mark.long
def test_a_regression_with_an_old_bugs_symptom_fails_the_gate(cli, core_spec, tree, result, tmp_path):
    done = cli("check", "--core", tree, "--base", "v1.9.0", "--max-steps", 6000, "--workers", 1)
    assert done.returncode == 1, done.stdout
    assert result()["fixed"] == []
    # An application that is never taken from its trackers is not taken from them early either.
    partly = {each["bug"].partition(":")[0] for each in result()["partly_fixed"]}
    assert partly == {"placeholder-count-drifts", "group-binding-dropped-early"}
    assert "Partly fixed" in done.stdout

    def fails_on_the_base(finding):
        story = load_scenario(tmp_path / "yunicheck-out" / finding["scenario"])
        return finding["signature"] in broken(base, story, persist=True)

    with core_spec("v1.9.0").open() as base:
        verdicts = {(each["status"], fails_on_the_base(each)) for each in result()["findings"]}
    assert verdicts == {("new", False), ("pre-existing", True)}
    assert {each["status"] for each in result()["findings"] if each["suspects"]} == {"new"}


def test_replay_calls_the_regression_new_and_annotates_its_line(cli, tree, result, tmp_path):
    (tmp_path / "mine.yaml").write_text(text(*ONE_POD_ENDS))
    done = cli("replay", "mine.yaml", "--core", tree, "--base", "v1.9.0", GITHUB_ACTIONS="true")
    assert done.returncode == 1
    assert {(each["status"], each["bug"]) for each in result()["findings"]} == {("new", None)}
    first = result()["findings"][0]["suspects"][0]
    file, line = first["place"].split(":")
    assert first["function"] == "objects.(*Application).removeAllocationInternal"
    assert f"\n::error file={file},line={line},title=yunicheck%3A " in done.stdout


def test_an_old_bug_earlier_in_the_steps_does_not_hide_it(cli, tree, result, tmp_path):
    (tmp_path / "mine.yaml").write_text(text(*OLD_THEN_NEW))
    assert cli("replay", "mine.yaml", "--core", tree, "--base", "v1.9.0").returncode == 1
    assert cli("replay", "mine.yaml", "--core", "v1.9.0", "--base", "v1.9.0").returncode == 0


def test_nor_does_it_once_a_search_has_met_both(tree, core_spec):
    change, base, story = choose_target(str(tree)), core_spec("v1.9.0"), scenario(*OLD_THEN_NEW)
    with change.open() as ours, base.open() as theirs:
        old, new = play(ours, story).violations
        assert old.signature == new.signature
        assert asked(ours, theirs, RawFinding((new,), story)).violations[0].on_base == "otherwise"


@pytest.mark.long
def test_a_crash_in_a_large_cluster_fails_the_gate(cli, tree, result):
    flags = ("--no-catalogue", "--max-steps", 1, "--workers", 1)
    assert cli("check", "--core", tree, "--base", "v1.9.0", *flags).returncode == 1
    [crash] = [
        each for each in result()["findings"] if (each["status"], each["property"]) == ("new", "no-crash")
    ]
    assert crash["signature"].startswith("no-crash: panic in scheduler.(*PartitionContext).tryAllocate")


def test_replay_says_that_a_bug_is_partly_fixed(cli, tree, result):
    done = cli("replay", "placeholder-count-drifts", "--core", tree, "--base", "v1.9.0")
    [rest] = result()["partly_fixed"]
    assert (done.returncode, result()["fixed"], "Partly fixed" in done.stdout) == (0, [], True)
    with choose_target(str(tree)).open() as target:
        assert play(target, load_scenario(Path(rest["scenario"]))).violations


def test_an_invented_panic_in_a_catalogued_race_is_new(tree):
    story = scenario(NODE, JOB, ask("doomed", 1), BEFORE_COMMIT, "schedule", "release, key: doomed", "resume")
    [finding] = replay(
        [NamedScenario("mine", story)], [choose_target(str(tree))], catalogue=built_in()
    ).findings
    assert (finding.signature.field, finding.signature.race) == ("panic", ("cycle", "release"))
    assert (finding.status, finding.bug) == ("new", None)
