"""Exported Go tests, built with the stock toolchain against unchanged releases."""

import os
import re
import shutil
import subprocess

import pytest
from made_results import HOSTILE, leak
from msgspec.structs import replace
from repositories import put_core

from yunicheck.export.gotest import checks, source, steps, trial
from yunicheck.export.gotest.facts import fact
from yunicheck.export.gotest.literals import Inexpressible
from yunicheck.export.gotest.outcomes import OUTCOMES
from yunicheck.export.gotest.source import finding_to_test, is_race, write_test
from yunicheck.invariants.mismatch import Subject
from yunicheck.invariants.registry import CHECKS
from yunicheck.replay.scenarios import NamedScenario, resolve
from yunicheck.scenario import operations as ops
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.queue_settings import ROWS, QueueSettings
from yunicheck.scenario.reader import to_scenario
from yunicheck.targets.driver.toolchain import find_toolchain
from yunicheck.targets.driver.workspace import module_manifest
from yunicheck.targets.spec import choose_target

pytestmark = pytest.mark.long

OPEN_IN_V1_9_0 = {
    "3245": "Queue root.b has preemption policy disabled",
    "3321": "1 (int64) != 0 (int64): reservation count of the partition",
    "3380": "memory:3 (string) != (string): tracked resources of user user1 in root.a",
    "3410": "the scheduler is stuck",
    "3411-lock-held-across-rm": "holds the write lock of application gang",
    "3442": "The predicates refuse k1 on n1",
    "3448": "reported of ask k1",
    "3449": "nothing was preempted",
    "3501": "k2 was preempted",
    "autoscaling-exceeds-user-limit": "were reported for autoscaling",
    "cancelled-placeholder-stays-counted": "has placeholder count 1",
    "gang-timeout-panics": "nil pointer dereference",
    "group-binding-dropped-early": "has tracked memory 1",
    "moved-limit-is-lost": "The limit of user user2",
    "namesake-is-put-aside": "among the ended applications",
    "release-all-forgets-replacement": "Node n2 holds k1",
    "release-all-stops-the-clock": "it stays Completing",
    "stopped-placeholder-strands-ask": "The RM waits for k1",
    "zero-maximum-is-ignored": "(string) != gpu:0 (string)",
}
FIXED_SINCE_V1_6_0 = {
    "2926": "has placeholder count 1",
    "2953": "asked twice for the release",
    "2976": "yet it still waits",
    "2991": "was accepted into root.b",
    "3003": "has preempting memory 4",
    "3084": "k2 is no longer a request",
}
RACE = "ask-for-completing-app-panics"
# Each `require` holds on the driver, so in Go it tells whether the steps before it were translated well.
TOUR = """
format: 1
steps:
  - {op: add-node, node: n1, capacity: {memory: 4}}
  - {op: add-node, node: n2, capacity: {memory: 4}, drained: true}
  - {op: require, node: n2, state: drained}
  - {op: undrain-node, node: n2}
  - {op: resize-node, node: n2, capacity: {memory: 9}}
  - {op: foreign, key: f1, node: n2, size: {memory: 1}}
  - {op: require, node: n2, state: schedulable, available: {memory: 8}, occupied: {memory: 1}}
  - {op: add-app, app: gang, queue: root.a, user: u, groups: [g], gang: {size: {memory: 2}, style: hard}}
  - {op: ask, app: gang, key: ph1, size: {memory: 2}, task-group: t, placeholder: true, required-node: n1}
  - {op: schedule}
  - {op: require, key: ph1, state: placed, node: n1}
  - {op: ask, app: gang, key: k1, size: {memory: 2}, task-group: t, may-preempt: false}
  - {op: schedule, cycles: 2}
  - {op: require, key: k1, state: replacing}
  - {op: confirm, key: ph1}
  - {op: resize, key: k1, size: {memory: 3}}
  - {op: require, user: u, tracked: {memory: 3}}
  - {op: require, message: released, key: ph1, reason: replaced, count: 1}
  - {op: drain-node, node: n1}
  - {op: refuse, key: k2, node: n2}
  - {op: refuse, key: k2, node: n1}
  - {op: refuse, key: k2, node: n1, lifted: true}
  - {op: ask, app: gang, key: k2, size: {memory: 1}, priority: 5, tags: {team: a}}
  - {op: schedule}
  - {op: require, queue: root.a, pending: {memory: 1}, state: active}
  - {op: fail-rm}
  - {op: scan}
  - {op: inspect}
  - {op: release, key: k2}
  - {op: hold-rm}
  - {op: add-node, node: n3, capacity: {memory: 1}}
  - {op: add-node, node: n4, capacity: {memory: 1}}
  - {op: add-node, node: n5, capacity: {memory: 1}}
  - {op: answer-rm}
  - {op: require, message: node-accepted, count: 4}
  - {op: resume-rm}
  - {op: remove-node, node: n5}
  - {op: reload, config: {partitions: [{name: default, queues: [{name: root, submitacl: "*", queues: [{name: a}, {name: c}]}]}]}}
  - {op: require, queue: root.b, state: draining}
  - {op: require, message: reloaded, count: 1}
  - {op: advance, seconds: 10.5}
  - {op: require, queue: root.b, state: absent}
  - {op: restart}
  - {op: add-app, app: other, queue: root.c}
  - {op: remove-app, app: other}
  - {op: require, app: other, state: absent}
  - {op: require, app: gang, state: running, allocated: {memory: 3}}
  - {op: expect, key: k1, size: {memory: 4}}
"""
THREE = {"memory": 3}
# Each field of each kind of subject for which a check gives a right value, as it is at the end of the tour.
RIGHT = {
    Subject("user", "u", "root.a"): {"tracked": THREE},
    Subject("user", "u"): {"running": 1},
    Subject("partition"): {"capacity": {"memory": 15}, "allocation count": 1, "placeholder count": 0, "reservation count": 0, "preemption": True, "quota_preemption": False},
    Subject("queue", "root"): {"maximum": {"memory": 15}, "running": 1, "starting": 0, "preempting": {}, "state": "active"},
    Subject("queue", "root.a", app="gang"): {"reservation count": 0},
    Subject("node", "n1"): {"state": "drained", "capacity": {"memory": 4}, "allocated": THREE, "occupied": {}, "available": {"memory": 1}},
    Subject("node", "n5"): {"state": "absent"},
    Subject("application", "gang"): {"live queue": "root.a", "group": "", "priority": -(2**31), "state": "Running", "allocated": THREE, "placeholder": {}, "pending": {}, "back-off": 0},
    Subject("application", "gang", "root.a"): {"listed": True},
    Subject("application", "other"): {"live queue": ""},
    Subject("allocation", "k1"): {"size": THREE, "node": "n1", "state": "placed", "tried": False, "reported": False},
    Subject("foreign pod", "f1"): {"state": "placed"},
    Subject("ask", "k1", app="gang"): {"node": "n1", "state": "placed", "priority": 0, "placeholder": False, "task_group": "t", "required_node": "", "originator": False, "may_preempt": False, "preemptible": True},
    Subject("queue", "root.c"): {"leaf": True, "managed": True, "max": {}, "guaranteed": {}, "max_apps": 0} | {row.field: getattr(QueueSettings(), row.field) for row in ROWS.values()},
}  # fmt: skip


def exported(named, target, **options):
    finding = finding_to_test(named, target)
    with pytest.MonkeyPatch.context() as patch:
        # A deadlock is a deadlock at once. Only a test that passes needs patience.
        patch.setattr(source, "_PATIENCE_S", 3 if finding.signature.field == "deadlock" else 120)
        return write_test(finding, **{"own_folder": False} | options), finding


def tour(name):
    # A catalogue entry's test is named after it.
    return NamedScenario(name, to_scenario(parse_document(TOUR)), from_catalogue=True)


def tour_that_reads_all(target):
    """Each value is asserted, and then once more the wrong way round, without ending the test."""
    facts = [
        fact(subject, field, value) for subject, fields in RIGHT.items() for field, value in fields.items()
    ]
    lines = [line for each in facts for line in checks.asserted(each)]
    lines += [f'if {each.condition()} {{ t.Error("it holds") }}' for each in facts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(source, "check_for", lambda *_: lines)
        return exported(tour("reading"), target)


@pytest.fixture(scope="module")
def core(core_spec):
    return core_spec("v1.9.0").driver.source


@pytest.fixture(scope="module")
def exports(core_spec, core):
    old, new = core_spec("v1.6.0"), core_spec("v1.9.0")
    race = resolve(RACE)[0]
    return {
        **{name: exported(resolve(name)[0], new) for name in OPEN_IN_V1_9_0},
        **{name: exported(resolve(name)[0], old) for name in FIXED_SINCE_V1_6_0},
        RACE: exported(race, new, pause_at=trial.place_to_pause(finding_to_test(race, new), core)),
        "tour": exported(tour("tour"), new),
        "hostile": exported(NamedScenario("hostile", leak(HOSTILE, title=f"{HOSTILE} */ ''")), new),
    }


@pytest.fixture(scope="module")
def on_v1_9_0(exports, core_spec, core):
    """All in one package, as upstream would have them."""
    tests = {name: test for name, (test, _) in exports.items()}
    tests["reading"] = tour_that_reads_all(core_spec("v1.9.0"))[0]
    with trial.built(tests.values(), core) as binary:
        yield lambda name: trial.run(tests[name], binary)


@pytest.fixture(scope="module")
def on_v1_6_0(exports, core_spec):
    tests = {name: exports[name][0] for name in FIXED_SINCE_V1_6_0}
    with trial.built(tests.values(), core_spec("v1.6.0").driver.source) as binary:
        yield lambda name: trial.run(tests[name], binary)


@pytest.mark.parametrize("name", OPEN_IN_V1_9_0)
def test_an_open_bug_fails_for_the_stated_reason(name, exports, on_v1_9_0, core):
    assert OPEN_IN_V1_9_0[name] in trial.verdict(*exports[name], on_v1_9_0(name), core)


@pytest.mark.parametrize("name", FIXED_SINCE_V1_6_0)
def test_a_fixed_bug_fails_before_its_fix_and_passes_after(name, exports, on_v1_6_0, on_v1_9_0, core):
    assert FIXED_SINCE_V1_6_0[name] in trial.stated_reason(*exports[name], on_v1_6_0(name))
    with pytest.raises(Inexpressible, match=r"passes on core v1\.9\.0"):
        trial.verdict(*exports[name], on_v1_9_0(name), core)


def test_a_race_panics_where_it_does_on_the_driver(exports, on_v1_9_0, core):
    output = on_v1_9_0(RACE)
    assert "nil pointer dereference" in trial.verdict(*exports[RACE], output, core)
    assert "incPendingResource" in output
    assert "Getenv" not in exports[RACE][0].source


def test_every_operation_does_in_go_what_it_does_on_the_driver(exports, on_v1_9_0, core):
    exportable = ops.CORE_OPERATIONS - {"pause", "resume"}
    assert exportable - set(map(ops.name_of, exports["tour"][1].scenario.steps)) == {"recover", "release-all"}
    reason = trial.verdict(*exports["tour"], on_v1_9_0("tour"), core)
    assert reason == "memory:3 (string) != memory:4 (string): size of ask k1"


def test_each_field_is_read(on_v1_9_0):
    output = on_v1_9_0("reading")
    assert "assertion failed" not in output, output[:2000]
    assert output.count(": it holds") == sum(map(len, RIGHT.values()))


def test_hostile_names_stay_text(exports, on_v1_9_0):
    assert trial.stated_reason(*exports["hostile"], on_v1_9_0("hostile")) == OPEN_IN_V1_9_0["3380"]


def test_another_failure_is_not_taken_for_the_finding(exports, on_v1_9_0, core):
    test, finding = exports["3380"]
    in_the_set_up = replace(test, check_line=test.check_line + 1), finding
    for export, name in [
        (in_the_set_up, "3380"),
        (exports["3380"], "gang-timeout-panics"),
        (exports["3410"], "gang-timeout-panics"),
    ]:
        with pytest.raises(Inexpressible, match="for another reason"):
            trial.verdict(*export, on_v1_9_0(name), core)


def test_gofmt_changes_nothing(exports, tmp_path):
    for name, (test, _) in exports.items():
        (tmp_path / f"{name}.go").write_text(test.source)
    gofmt = shutil.which("gofmt") or find_toolchain().root / "bin" / "gofmt"
    done = subprocess.run([gofmt, "-s", "-d", tmp_path], capture_output=True, text=True, check=False)
    assert done.stdout + done.stderr == ""


@pytest.mark.parametrize("name", ["gang-timeout-panics", "3410", "cancelled-placeholder-stays-counted", RACE])
def test_one_of_the_worst_bugs_is_fit_to_merge(name, exports):
    go = exports[name][0].source
    assert go.startswith("/*\n Licensed to the Apache Software Foundation")
    assert go.count("\n") <= 120
    assert "unsafe" not in go


def test_the_command_tries_the_test_and_says_where_it_belongs(cli, exports):
    done = cli("export", "3380", "--format", "go-short", "--core", "v1.9.0")
    assert (done.returncode, done.stdout) == (0, exports["3380"][0].source), done.stderr
    assert "It fails there, as it should" in done.stderr
    assert done.stderr.split()[-1] == "pkg/scheduler/yunikorn_3380_release_all_leaks_usage_test.go"


def test_it_can_be_dropped_into_a_checkout(cli, core_spec, tmp_path):
    """v1.6.0 has `go 1.21` in its go.mod."""
    spec = core_spec("v1.6.0")
    done = cli("export", "3084", "--format", "go", "--core", "v1.6.0")
    assert done.returncode == 0, done.stderr
    put_core(tmp_path, spec)
    stand_ins = re.findall(r"replace .*\n", module_manifest(spec.driver.source, find_toolchain())[0])
    with (tmp_path / "go.mod").open("a") as manifest:
        manifest.writelines(stand_ins)
    file = tmp_path / done.stderr.split()[-1]
    file.parent.mkdir()
    file.write_text(done.stdout)
    command = ["go", "test", "-mod=mod", "-trimpath", "-ldflags=-s -w", "."]
    environment = os.environ | {"CGO_ENABLED": "0"}  # as in the other builds, whose cache it then shares
    tested = subprocess.run(
        command, cwd=file.parent, env=environment, capture_output=True, text=True, check=False
    )
    assert tested.returncode == 1
    assert FIXED_SINCE_V1_6_0["3084"] in tested.stdout, tested.stdout + tested.stderr


def test_each_outcome_is_that_of_a_check():
    assert OUTCOMES.keys() <= {check.function.__name__ for check in CHECKS}


@pytest.mark.parametrize(
    ("name", "reason"),
    [("3481", "only a race that crashes"), ("ending-app-loses-queue-under-cycle", "more than one goroutine")],
)
def test_a_race_that_cannot_be_staged_is_refused(name, reason, core_spec):
    with pytest.raises(Inexpressible, match=reason):
        is_race(finding_to_test(resolve(name)[0], core_spec("v1.9.0")))


def test_a_finding_in_the_metrics_is_refused(core_spec):
    with pytest.raises(Inexpressible, match="cannot see"):
        exported(resolve("removed-app-stays-in-the-gauges")[0], core_spec("v1.9.0"))


def test_a_field_that_a_test_cannot_set_is_refused(exports, monkeypatch):
    monkeypatch.setattr(steps, "_KNOWN_FIELDS", "node capacity")
    finding = exports["3380"][1]
    moment = replace(finding.trace[0], requests=(ops.AddNode("n1", THREE, drained=True),))
    with pytest.raises(Inexpressible, match="`drained` of `add-node`"):
        write_test(replace(finding, trace=(moment, *finding.trace[1:])))


def test_short_event_queues_are_refused():
    scenario = replace(leak(), setup=replace(leak().setup, channel_capacity=50))
    with pytest.raises(Inexpressible, match="channel-capacity"):
        exported(NamedScenario("leak", scenario), choose_target(None, ["3380"]))


def test_a_finding_in_the_shim_is_refused(cli, tmp_path):
    done = cli("export", "1091", "--format", "go", "--output", "a_test.go")
    assert (done.returncode, done.stdout) == (3, "")
    assert "shim" in done.stderr
    assert not (tmp_path / "a_test.go").exists()


def test_a_fixed_bug_is_not_exported(cli, core_spec):
    core_spec("v1.8.0")
    done = cli("export", "2953", "--format", "jira", "--core", "v1.8.0")
    assert (done.returncode, done.stdout) == (3, "")


def test_jira_markup_holds_a_scenario_that_replays(cli, tmp_path):
    assert cli("export", "3380", "--format", "jira", "--output", "issue.txt").returncode == 0
    _, _, _, scenario, _, command, _ = (tmp_path / "issue.txt").read_text().split("{noformat}")
    (tmp_path / "scenario.yaml").write_text(scenario)
    done = cli(*command.split()[1:])
    assert done.returncode == 1
    assert "tracker-usage" in done.stdout
