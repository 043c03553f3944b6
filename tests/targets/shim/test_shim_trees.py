"""A working tree of the shim, with two old mistakes put back in by our own edits."""

import json
import shutil

import pytest
from repositories import commit
from stories import NODE, broken, scenario
from trees import edit

from yunicheck.catalogue.entries import look_up
from yunicheck.run.playing import play

CONTEXT = "pkg/cache/context.go"
STALE = "node-capacity-agrees: capacity in the core too low"
HELD = "no-lock-across-core: shim lock held in cache.(*Context).updateNode"


@pytest.fixture(scope="module")
def tree(shim_spec, tmp_path_factory):
    folder, release = tmp_path_factory.mktemp("shim"), shim_spec("v1.9.0").driver.source.folder
    shutil.copytree(release / "pkg", folder / "pkg", copy_function=shutil.copyfile)
    for each in (folder / "pkg", *(folder / "pkg").rglob("*")):
        each.chmod(0o755)
    commit(folder, "good", **{name: (release / name).read_text() for name in ("go.mod", "go.sum")})
    # A second cache of nodes, which a resize misses and a foreign pod sends.
    edit(
        folder,
        CONTEXT,
        "const registerNodeContextHandler",
        "var second = map[string]*v1.Node{}\nconst registerNodeContextHandler",
    )
    edit(folder, CONTEXT, "\t\tif register {", "second[node.Name] = node\nif register {")
    stale = "old := second[pod.Spec.NodeName]\n_ = ctx.updateNodeResources(old, common.GetNodeResource(&old.Status))\n"
    edit(folder, CONTEXT, "allocReq := ", f"{stale}allocReq := ")
    # The lock stays held while a registration waits for its answer.
    edit(folder, CONTEXT, "\tctx.lock.Unlock()\n\tdefer ctx.lock.Lock()\n", "")
    commit(folder, "bad")
    return folder


def test_1091_passes_on_the_release(shim):
    assert play(shim, look_up("1091")[0].scenario, persist=True).violations == []


def test_1091_fails_once_the_core_is_sent_a_stale_capacity(shim_spec, tree):
    with shim_spec(str(tree)).open() as target:
        [violation] = play(target, look_up("1091")[0].scenario).violations
    assert (str(violation.signature), violation.step) == (STALE, 3)
    assert "capacity memory 4, pods 110, but Kubernetes has memory 8, pods 110" in violation.mismatch.text


def test_a_lock_held_while_the_core_answers_is_named(shim, shim_spec, tree):
    story = scenario("hold-rm", NODE)
    with shim_spec(str(tree)).open() as target:
        assert broken(target, story) == [HELD]
    assert broken(shim, story) == []


def test_the_gate_finds_both_against_a_git_revision(cli, tree, tmp_path):
    done = cli("check", "--shim", tree, "--base", "good", "--no-catalogue", "--workers", 2)
    findings = json.loads((tmp_path / "yunicheck-out" / "result.json").read_text())["findings"]
    new = {each["signature"]: each["steps"] for each in findings if each["status"] == "new"}
    assert done.returncode == 1
    # The stale capacity is too low or too high, as the node grew or shrank.
    stale = [steps for signature, steps in new.items() if signature.startswith(STALE.removesuffix("low"))]
    assert min(stale) <= 10 and new[HELD] == 2


def test_bisect_names_the_commit(cli, tree):
    done = cli("bisect", "1091", "--shim", tree, "--good", "good", "--bad", "bad")
    assert done.returncode == 0 and "capacity in the core too low" in done.stdout
