import json

import pytest
from action import EXAMPLES, all_given_to, folder_of, pull_request, run_example, steps_of
from repositories import git, put_core

from yunicheck.targets.spec import choose_target


@pytest.mark.long
def test_the_gate_fails_a_pull_request_that_brings_a_bug_back(core_spec, tmp_path):
    workspace = pull_request("core-workflow", core_spec("v1.8.0"), core_spec("v1.6.0"), tmp_path)
    done = run_example("core-workflow", workspace, tmp_path, "--max-steps 100 --workers 1 --fail-fast")
    assert done.returncode == 1, done.stderr
    uploaded = folder_of("core-workflow", "upload-artifact", tmp_path)
    assert json.loads((uploaded / "result.json").read_text())["verdict"] == "fail"
    assert "against core HEAD^1" in (tmp_path / "summary").read_text()
    assert git(workspace, "status", "--porcelain", "--ignored") == ""


@pytest.mark.long
def test_the_nightly_run_fills_the_folder_that_it_caches(core_spec, tmp_path):
    put_core(tmp_path / "workspace", core_spec("v1.8.0"))
    small = "--max-steps 60 --seed 1 --workers 1 --no-catalogue"
    done = run_example("core-nightly", tmp_path / "workspace", tmp_path, small)
    assert (folder_of("core-nightly", "upload-artifact", tmp_path) / "report.html").exists(), done.stderr
    assert list(folder_of("core-nightly", "cache/save", tmp_path).glob("core/statements/*.yaml"))


@pytest.mark.long
def test_a_push_to_master_leaves_a_corpus_and_the_digests_for_the_next_gate(core_spec, tmp_path):
    put_core(tmp_path / "workspace", core_spec("v1.8.0"))
    digests = choose_target(str(tmp_path / "workspace")).driver.program.with_suffix(".digests")
    digests.unlink(missing_ok=True)
    run_example(
        "core-workflow", tmp_path / "workspace", tmp_path, "--max-steps 60 --seed 1 --workers 1", "fuzz"
    )
    assert list((tmp_path / "corpus").glob("core/statements/*.yaml"))
    assert digests.exists()


@pytest.mark.parametrize("example", EXAMPLES)
def test_what_is_saved_can_be_restored(example):
    saves, restores = (all_given_to(example, f"cache/{each}") for each in ("save", "restore"))
    # GitHub finds an entry only under the very same paths.
    assert {each["path"] for each in saves} == {each["path"] for each in restores} != set()
    for saved in saves:
        restored = next(each for each in restores if each["path"] == saved["path"])
        key = saved["key"].replace("${{ steps.corpus.outputs.cache-primary-key }}", restored["key"])
        assert key.startswith(restored["restore-keys"])


@pytest.mark.parametrize("example", EXAMPLES)
def test_upstreams_rules_allow_it(example):
    text = EXAMPLES[example].read_text()
    # What `make license-check` looks for.
    assert "Licensed to the Apache Software Foundation" in text
    assert all(each["uses"].startswith("actions/") for each in steps_of(example) if "uses" in each)
    assert text.count("PLACEHOLDER") == 1
