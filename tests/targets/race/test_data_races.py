"""`--race`. One working tree serves every test that needs the detector, since each build takes a while."""

import json
import shutil

import pytest
from stories import GANG, JOB, MEMBER, NODE, PLACEHOLDER, ask, scenario
from trees import edit, make_tree

from yunicheck.campaign.race_findings import add_free_runs
from yunicheck.catalogue.data_races import known_race, known_races
from yunicheck.catalogue.entries import built_in, look_up
from yunicheck.invariants.mismatch import SCHEDULER, Mismatch
from yunicheck.results.result import Result
from yunicheck.run.violation import Signature, Violation
from yunicheck.scenario.errors import CannotRun
from yunicheck.scenario.reader import load_scenario
from yunicheck.search.batch import FreeRuns
from yunicheck.search.plan import Plan
from yunicheck.targets.race.build import build_race_driver
from yunicheck.targets.race.detector import races_in
from yunicheck.targets.race.runner import FreeRunner
from yunicheck.targets.spec import TargetSpec, choose_target
from yunicheck.triage.known_bugs import KnownBugs
from yunicheck.triage.rule import Rule

pytestmark = pytest.mark.long

CONTEXT = "pkg/scheduler/context.go"
NODE_ADDED = "sn := objects.NewNode(nodeInfo)\n"
UNLOCKED = "objects.(*Application).GetPendingResource"
# The stepped driver is built without the tag, so these happen only while running free.
PLANTED = """//go:build race

package scheduler

import "github.com/apache/yunikorn-core/pkg/log"

func init() {
	planted = func(cc *ClusterContext, node string) {
		switch node {
		case "n3":
			panic("planted")
		case "logged":
			log.Log(log.SchedContext).DPanic("planted")
		case "stuck":
			cc.Lock()
			cc.Lock()
		case "spin":
			for {
			}
		}
	}
}
"""


@pytest.fixture(scope="module")
def tree(core_spec, tmp_path_factory):
    if shutil.which("gcc") is None:
        pytest.skip("the race detector needs a C compiler")
    tree = make_tree(core_spec, tmp_path_factory.mktemp("race") / "my core")
    opening = "GetPendingResource() *resources.Resource {\n"
    edit(
        tree,
        "pkg/scheduler/objects/application.go",
        f"{opening}\tsa.RLock()\n\tdefer sa.RUnlock()\n",
        opening,
    )
    edit(tree, CONTEXT, NODE_ADDED, f"{NODE_ADDED}\tplanted(cc, sn.NodeID)\n")
    (tree / "pkg/scheduler/hook.go").write_text(
        "package scheduler\n\nvar planted = func(*ClusterContext, string) {}\n"
    )
    (tree / "pkg/scheduler/planted.go").write_text(PLANTED)
    return tree


@pytest.fixture(scope="module")
def driver(tree):
    return build_race_driver(choose_target(str(tree)).driver)


@pytest.fixture
def runner(driver):
    runner = FreeRunner(driver)
    yield runner
    runner.close()


def test_a_removed_lock_and_a_panic_are_warnings_in_every_report_and_fail_no_gate(cli, tree, tmp_path):
    done = cli("fuzz", "--core", tree, "--base", "v1.8.0", "--race", "--seed", 1, "--max-steps", 4000)
    assert done.returncode == 0, done.stdout
    out = tmp_path / "yunicheck-out"
    result = json.loads((out / "result.json").read_text())
    race = next(each for each in result["findings"] if UNLOCKED in each["signature"])
    panic = next(each for each in result["findings"] if "planted" in each["message"])
    assert (race["property"], panic["property"]) == ("no-data-race", "no-crash")
    assert len(race["stacks"]) == 2
    assert UNLOCKED in [stack[0]["function"] for stack in race["stacks"]]
    assert result["race detector"][0]["allocations placed"] > 0
    for each in (race, panic):
        assert (each["status"], each["severity"], each["free_running"]) == ("new", "warning", True)
        assert len(load_scenario(out / each["scenario"]).steps) == each["steps"] > 0
    for report in (
        done.stdout,
        *((out / name).read_text() for name in ("report.html", "report.md", "junit.xml")),
    ):
        assert "GetPendingResource" in report
        assert "yunicheck replay" not in report.partition("GetPendingResource")[2][:300]
    assert "<failure" not in (out / "junit.xml").read_text()
    # A race of the harness's own would have a stack with nothing of YuniKorn in it.
    assert all(all(each["stacks"]) for each in result["findings"] if each["property"] == "no-data-race")


def test_a_run_in_which_the_detector_saw_nothing_does_not_pass(cli, tree, tmp_path):
    # Nobody may submit to these queues, so no sequence can place anything.
    closed = tmp_path / "closed.yaml"
    closed.write_text("partitions: [{name: default, queues: [{name: root, queues: [{name: a}]}]}]\n")
    size = ("--seed", 1, "--max-steps", 1, "--workers", 1)
    done = cli("fuzz", "--core", tree, "--race", "--no-catalogue", "--config", closed, *size)
    assert done.returncode == 3
    assert "Nothing was scheduled under the race detector." in done.stdout


@pytest.mark.parametrize(
    ("placed", "doubts"), [(0, ["Nothing was scheduled under the race detector."]), (1, [])]
)
def test_one_placement_under_the_detector_is_evidence_enough(placed, doubts):
    result, plan = Result(verb="fuzz", target="core"), Plan(verb="fuzz", target=TargetSpec(), race=object())
    add_free_runs(result, FreeRuns(placed=placed), plan, Rule(KnownBugs()))
    assert (result.inconclusive, result.verdict) == (doubts, "inconclusive" if doubts else "pass")


def test_a_release_is_confirmed_only_if_the_core_asked_for_it(runner):
    """Unasked, this confirmation panics (YUNIKORN-3379)."""
    placeholder = PLACEHOLDER.replace("ask", "recover", 1) + ", node: n1"
    outcome = runner.run(scenario(NODE, GANG, placeholder, "release, key: ph1, reason: replaced"))
    assert outcome.crash is None


def test_a_confirmed_replacement_is_placed(runner):
    wait = "advance, seconds: 0.5"
    steps = (NODE, GANG, PLACEHOLDER, wait, "schedule", wait, MEMBER, wait, "schedule")
    assert runner.run(scenario(*steps, "release, key: ph1, reason: replaced")).placed == 2


@pytest.mark.parametrize(
    ("node", "kind"), [("n3", "panic"), ("logged", "DPanic"), ("stuck", "deadlock"), ("spin", "hang")]
)
def test_a_crash_is_kept_with_its_stack_and_the_next_sequence_runs(driver, node, kind):
    runner = FreeRunner(driver, limit_s=4) if kind == "hang" else FreeRunner(driver)
    outcome = runner.run(scenario(NODE.replace("n1", node)))
    crash = outcome.crash
    assert (crash.kind, outcome.races) == (kind, [])
    assert "scheduler.(*ClusterContext).addNode" in [frame.function for frame in crash.stacks[0]]
    assert runner.run(scenario(NODE, JOB, ask("k1", 1), "advance, seconds: 1", "schedule")).placed == 1
    runner.close()


def test_a_machine_without_a_c_compiler_is_told_so(core_spec, monkeypatch, tmp_path):
    stepped = core_spec("v1.8.0").driver
    monkeypatch.setenv("YUNICHECK_CACHE", str(tmp_path))
    monkeypatch.setenv("CC", "no-such-compiler")
    with pytest.raises(CannotRun, match="needs a C compiler"):
        build_race_driver(stepped)


def test_it_needs_real_code(cli):
    done = cli("check", "--race")
    assert done.returncode == 2
    assert "--core or --shim" in done.stderr


def report(*accesses):
    blocks = [
        f"{kind} at 0x00c0 by goroutine 7:\n"
        + "".join(
            f"  github.com/apache/yunikorn-core/pkg/x/{name}()\n      m@v1/pkg/x/y.go:1 +0x4\n"
            for name in stack
        )
        for kind, *stack in accesses
    ]
    return "\n".join(["==================\nWARNING: DATA RACE", "\n".join(blocks), "==================\n"])


def test_a_race_is_named_by_the_same_two_callers_whichever_came_first():
    reader = ("resources.(*Resource).Clone", "objects.(*Queue).read")
    races = races_in(
        report(("Read", *reader), ("Previous write", "objects.(*Queue).change"))
        + report(("Write", "objects.(*Queue).change"), ("Previous read", *reader))
    )
    told = [[(each.kind, each.culprit.function) for each in race] for race in races]
    assert told == [[("write", "objects.(*Queue).change"), ("read", "objects.(*Queue).read")]] * 2


def entry_for(one, other):
    return known_race(one, other)


def test_the_catalogue_knows_a_race_by_both_its_functions():
    reader, writer = "objects.(*Queue).findPreemptionFenceRoot", "objects.(*Queue).DecAllocatedResource"
    assert entry_for(reader, writer) is entry_for(writer, reader) is not None
    assert entry_for(UNLOCKED, writer) is None
    assert len({each.name for each in known_races()}) == len(known_races())


@pytest.mark.parametrize(("catalogue", "status"), [(built_in(), "known"), ((), "new")])
def test_a_catalogued_race_is_known_with_its_cause_unless_the_catalogue_is_off(catalogue, status):
    functions = "ugm.(*Manager).getUserWildCardLimitsConfig and ugm.(*Manager).replaceLimitConfigs"
    mismatch = Mismatch(
        SCHEDULER, functions, "", "A race.", where=tuple(functions.split(" and ")), warning=True
    )
    free, result = FreeRuns(placed=1), Result(verb="fuzz", target="core", base="core")
    free.note(Violation(Signature("no-data-race", functions, "", ""), mismatch, 1), scenario(NODE))
    plan = Plan(verb="fuzz", target=TargetSpec(), race=object(), catalogue=catalogue)
    add_free_runs(result, free, plan, Rule(KnownBugs(catalogue)))
    [finding] = result.findings
    assert (finding.status, bool(finding.scenario.cause), result.verdict) == (status, bool(catalogue), "pass")


def test_a_crash_that_pauses_can_stage_is_known_when_it_happens_by_itself(core_spec):
    [entry] = look_up("stale-headroom-logs-dpanic")
    where = ("objects.(*Application).tryNode", "objects.(*Application).tryRequiredNode")
    mismatch = Mismatch(SCHEDULER, "DPanic", "", "A crash.", warning=True)
    free, result = FreeRuns(placed=1), Result(verb="fuzz", target="core")
    free.note(Violation(Signature("no-crash", "DPanic", "", "", where), mismatch, 1), scenario(NODE))
    plan = Plan(verb="fuzz", target=TargetSpec(), race=object(), catalogue=(entry,))
    with KnownBugs([entry], core_spec("v1.9.0")) as known:
        add_free_runs(result, free, plan, Rule(known))
    assert [each.bug for each in result.findings] == [entry.name]
