import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from stories import GANG, JOB, NODE, PLACEHOLDER, ask, broken, scenario, text
from trees import edit, make_tree

from yunicheck.targets.core.target import CoreTarget
from yunicheck.targets.driver.source import digest
from yunicheck.targets.spec import choose_target

pytestmark = pytest.mark.long

CONTEXT = "pkg/scheduler/context.go"
NODE_ADDED = "sn := objects.NewNode(nodeInfo)\n"
STALE_BEHIND_A_TIE = (
    "add-node, node: n2, capacity: {memory: 2}",
    "foreign, key: f1, node: n2, size: {memory: 1}",
    "add-node, node: n1, capacity: {memory: 1}",
    "add-app, app: job, queue: root.a",
    "ask, app: job, key: k1, size: {memory: 1}",
    "schedule",
)
PANIC_BEHIND_A_TIE = (
    "add-node, node: n1, capacity: {memory: 2}", "add-node, node: n2, capacity: {memory: 1, vcore: 1}",
    JOB, ask("k1", 1), "schedule", GANG.replace("memory: 2", "memory: 3"), PLACEHOLDER, "schedule",
    ask("k2", 9, "gang"), "advance, seconds: 21",
)  # fmt: skip


@pytest.fixture
def tree(core_spec, tmp_path):
    return make_tree(core_spec, tmp_path / "my core")


def contents(tree):
    return digest(tree, [file for file in tree.rglob("*") if file.is_file()])


def test_a_planted_bug_fails_the_gate_and_the_tree_is_left_alone(cli, tree):
    edit(
        tree,
        "pkg/scheduler/partition.go",
        "\t\t\tpc.decPhAllocationCount(1)\n",
        "\t\t\tpc.decPhAllocationCount(2)\n",
    )
    edit(
        tree,
        CONTEXT,
        NODE_ADDED,
        NODE_ADDED
        + '\tfor sn.NodeID == "spin" {\n\t\tcc.needPreemption = true\n\t}\n'
        + '\tif sn.NodeID == "deep" {\n\t\t_ = cc.addNode(nodeInfo, true)\n\t}\n',
    )
    before = contents(tree)
    done = cli(
        "check",
        "--core",
        ".",
        "--base",
        "v1.8.0",
        "--no-catalogue",
        "--max-steps",
        20000,
        "--fail-fast",
        cwd=tree,
    )
    assert done.returncode == 1, done.stdout
    assert "placeholder count -1" in done.stdout
    assert "remove node n1" in done.stdout
    assert f"Changed lines that never ran: {CONTEXT}:" in done.stdout
    assert contents(tree) == before

    with CoreTarget(choose_target(str(tree)).driver, answer_limit_s=2) as target:
        [hang] = broken(target, scenario("add-node, node: spin, capacity: {memory: 1}"))
        assert hang.startswith("no-crash: hang in scheduler.(*Scheduler).handleRMEvent")
        assert broken(target, scenario("add-node, node: deep, capacity: {memory: 1}")) == [
            "no-crash: fatal error in scheduler.(*ClusterContext).addNode"
        ]
        assert broken(target, scenario(NODE, JOB)) == []


def test_harmless_edits_raise_no_alarm(cli, tree, tmp_path):
    application = "pkg/scheduler/objects/application.go"
    edit(tree, application, "timeoutPlaceholderProcessing", "onPlaceholderTimeout")
    edit(tree, CONTEXT, NODE_ADDED, NODE_ADDED + "\tsn.Lock()\n\tsn.Unlock()\n")
    edit(
        tree,
        "pkg/scheduler/objects/node_collection.go",
        "nr.node.NodeID < other.node.NodeID",
        "nr.node.NodeID > other.node.NodeID",
    )
    with ThreadPoolExecutor() as threads:
        one, two = threads.map(choose_target, [str(tree)] * 2)
    assert one == two != choose_target("v1.8.0")

    done = cli("check", "--core", tree, "--base", "v1.8.0", "--max-steps", 12000, "--out", "out")
    result = json.loads((tmp_path / "out/result.json").read_text())
    assert done.returncode == 0, done.stdout
    assert any("onPlaceholderTimeout" in each["signature"] for each in result["findings"])
    assert "placements" in [each["aspect"] for each in result["differences"]]
    assert result["fixed"] == []

    # The tie is between two scores, one of them stale. With the nodes' names swapped, the base chooses as wrongly.
    (tmp_path / "stale.yaml").write_text(text(*STALE_BEHIND_A_TIE))
    assert cli("replay", "stale.yaml", "--core", tree, "--base", "v1.8.0", "--out", "out").returncode == 0
    findings = json.loads((tmp_path / "out/result.json").read_text())["findings"]
    assert ("order", "pre-existing") in [(each["property"], each["status"]) for each in findings]

    # Only the reversed tie-break leads these steps to the old panic, whose one function has a new name.
    (tmp_path / "tie.yaml").write_text(text(*PANIC_BEHIND_A_TIE))
    assert cli("replay", "tie.yaml", "--core", tree, "--base", "v1.8.0", "--out", "out").returncode == 0
    findings = json.loads((tmp_path / "out/result.json").read_text())["findings"]
    assert ("no-crash", "pre-existing") in [(each["property"], each["status"]) for each in findings]


def test_a_tree_that_does_not_compile_cannot_run(cli, tree):
    edit(
        tree,
        "pkg/locking/locking.go",
        "func IsTrackingEnabled() bool {",
        "func IsTrackingEnabled() bool { oops()",
    )
    done = cli("check", "--core", tree)
    assert done.returncode == 3
    assert "undefined: oops" in done.stderr


def test_an_unknown_or_ancient_version_cannot_run(cli, core_spec):
    done = cli("replay", "3380", "--core", "v1.99.0", GOPROXY="off")
    assert (done.returncode, "Cannot get yunikorn-core v1.99.0" in done.stderr) == (3, True)
    done = cli("replay", "3380", "--core", "v1.5.2")
    assert (done.returncode, "too old" in done.stderr) == (3, True)


def test_a_folder_that_is_no_checkout_is_bad_input(cli, core_spec, tmp_path):
    done = cli("check", "--core", tmp_path)
    assert (done.returncode, "not a checkout of yunikorn-core" in done.stderr) == (2, True)


@pytest.mark.parametrize("version", [None, "go1.24.9", "go1.99.0"])
def test_a_missing_or_unsupported_go_says_how_to_get_one(cli, tmp_path, version):
    if version:
        (tmp_path / "go").write_text(f'#!/bin/sh\necho \'{{"GOVERSION": "{version}"}}\'\n')
        (tmp_path / "go").chmod(0o755)
    done = cli("check", "--core", "v1.8.0", "--out", "out", PATH=str(tmp_path))
    assert done.returncode == 3
    assert (version or "no `go` on PATH") in done.stderr
    assert "GOTOOLCHAIN=" in done.stderr
    assert json.loads((tmp_path / "out/result.json").read_text())["verdict"] == "inconclusive"
