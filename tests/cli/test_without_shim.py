"""What is said of the shim's steps and flags before any Kubernetes is needed."""

import pytest
from shim_stories import pod
from stories import NODE, scenario, text

from yunicheck.targets.driver.toolchain import find_toolchain
from yunicheck.targets.driver.workspace import workspace


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("replay", "pods.yaml"), 3, "step 2: only --shim has the `add-pod` operation"),
        (("replay", "3269", "--core", "v1.8.0"), 3, "is a bug of the shim"),
        (("check", "--shim", "v1.7.0"), 3, "The oldest supported shim is v1.8.0"),
        (("check", "--shim", "."), 2, "is not a checkout of yunikorn-k8shim"),
        (("check", "--shim", "v1.9.0", "--defect", "1091"), 2, "switch in the model"),
        (("export", "3317", "--shim", "v1.8.0", "--format", "go"), 2, "only for the core"),
        (("bisect", "3317", "--good", "a", "--bad", "b"), 2, "--core DIR or --shim DIR"),
    ],
)
def test_it_is_refused_with_the_cause(cli, core_spec, tmp_path, arguments, status, words):
    (tmp_path / "pods.yaml").write_text(text(NODE, pod("p1", 1)))
    done = cli(*arguments)
    assert done.returncode == status and words in " ".join(done.stderr.split())


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ((pod("p1", 1), "delete-pod, key: p1", pod("p1", 1)), "cannot be used again"),
        ((pod("ph1", 1),), "kept for the placeholders"),
        (("add-pod, key: f1, size: {memory: 1}, queue: root.a",), "without `app` is foreign"),
        ((pod("p1", 1, more="gang: {size: {memory: 1}, members: 101}"),), "over the limit of 100"),
        (("relist, kind: pod",), "unknown kind 'pod'"),
        (("settled",), "unknown operation"),
    ],
)
def test_a_step_that_kubernetes_could_not_take_is_named(steps, words):
    with pytest.raises(ValueError, match=words):
        scenario(*steps)


def test_the_cores_driver_does_not_depend_on_kubernetes(core_spec):
    toolchain = find_toolchain()
    with workspace(core_spec("v1.8.0").driver.source, toolchain) as space:
        packages = toolchain.run("list", *space.flags, "-deps", "./command", cwd=space.folder)
    assert "yunikorn-core/pkg/scheduler" in packages and "k8s" not in packages
