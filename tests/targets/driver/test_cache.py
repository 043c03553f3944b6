"""What is damaged in the cache is made again."""

import shutil
from contextlib import nullcontext

import pytest
from repositories import commit
from stories import NODE, broken, scenario

from yunicheck.targets.driver import build
from yunicheck.targets.driver.source import Source, find_source
from yunicheck.targets.driver.toolchain import find_toolchain

DAMAGE = {
    "truncated": lambda program: program.write_bytes(program.read_bytes()[:100_000]),
    "not executable": lambda program: program.chmod(0o644),
    "cut description": lambda program: program.with_suffix(".json").write_text('{"has": {'),
    "other description": lambda program: program.with_suffix(".json").write_text("{}"),
    "no description": lambda program: program.with_suffix(".json").unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_driver_is_built_again(core_spec, tmp_path, monkeypatch, damage):
    sound, builds = core_spec("v1.8.0").driver, []
    monkeypatch.setenv("YUNICHECK_CACHE", str(tmp_path))

    def copy(driver, *_):
        builds.append(driver)
        for suffix in ("", ".json"):
            shutil.copy(sound.program.with_suffix(suffix), driver.program.with_suffix(suffix))

    # Linking is slow, and tested elsewhere.
    monkeypatch.setattr(build, "_build", copy)
    spec = core_spec("v1.8.0")
    build.build_once(spec.driver, find_toolchain(), nullcontext(), nullcontext())
    assert len(builds) == 1
    DAMAGE[damage](spec.driver.program)
    with core_spec("v1.8.0").open() as target:
        assert (len(builds), broken(target, scenario(NODE))) == (2, [])


def test_a_half_exported_revision_is_exported_again(core_spec, tmp_path, monkeypatch):
    monkeypatch.setenv("YUNICHECK_CACHE", str(tmp_path / "cache"))
    tree, toolchain = tmp_path / "core", find_toolchain()
    (tree / "pkg").mkdir(parents=True)
    commit(tree, "base", **{"go.mod": "", "go.sum": "", "pkg/a.go": "package a", "pkg/b.go": "package b"})
    folder = find_source("base", toolchain, tree).folder
    (folder / "pkg/a.go").unlink()
    (folder / "pkg/b.go").write_text("pack")
    assert find_source("base", toolchain, tree).folder == folder
    assert [each.read_text() for each in sorted(folder.glob("pkg/*"))] == ["package a", "package b"]


def test_an_edit_of_a_replaced_interface_needs_a_new_driver(tmp_path):
    for name in ("core", "my interface"):
        (tmp_path / name).mkdir()
    replacement = 'replace github.com/apache/yunikorn-scheduler-interface => "../my interface"\n'
    (tmp_path / "core/go.mod").write_text(replacement)
    source = Source("core", tmp_path / "core", None)
    before = source.fingerprint()
    (tmp_path / "my interface/api.go").write_text("package api")
    assert source.fingerprint() != before
