import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from action import ACTION, ROOT, WORKFLOW, run_check
from repositories import commit, git, put_core


def test_the_workflow_fails_a_pull_request_that_brings_a_bug_back(core_spec, tmp_path):
    upstream = tmp_path / "upstream"
    put_core(upstream, core_spec("v1.8.0"))
    commit(upstream, "first")
    commit(upstream, "target")
    git(upstream, "switch", "--quiet", "--create", "topic")
    put_core(upstream, core_spec("v1.6.0"))
    commit(upstream, "change")
    git(upstream, "switch", "--quiet", "main")
    git(upstream, "merge", "--quiet", "--no-ff", "--no-edit", "topic")
    checkout, action = (each["with"] for each in yaml.safe_load(WORKFLOW)["jobs"]["check"]["steps"])
    git(tmp_path, "clone", "--quiet", f"--depth={checkout['fetch-depth']}", upstream.as_uri(), "workspace")
    assert (tmp_path / "workspace" / ".git" / "shallow").exists()

    arguments = "--max-steps 100 --workers 1 --fail-fast"
    done, outputs = run_check(tmp_path / "workspace", tmp_path, **action, arguments=arguments)
    assert (done.returncode, outputs["verdict"]) == (1, "fail"), done.stderr
    assert (Path(outputs["reports"]) / "report.html").exists()
    assert "against core HEAD^1" in (tmp_path / "summary").read_text()
    assert git(tmp_path / "workspace", "status", "--porcelain", "--ignored") == ""


def test_inputs_are_never_run(tmp_path):
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])
    done, outputs = run_check(
        tmp_path, tmp_path, core="./$(touch a)", base='"; touch a; "', arguments="`touch a`"
    )
    assert done.returncode == 2
    assert "verdict" not in outputs
    assert not (tmp_path / "a").exists()


def test_actionlint_accepts_the_workflow_and_the_action(tmp_path):
    if shutil.which("actionlint") is None:
        pytest.skip("needs actionlint on PATH")
    workflows = tmp_path / ".github" / "workflows"
    workflows.mkdir(parents=True)
    git(tmp_path, "init", "--quiet")
    shutil.copy(ROOT / "action.yml", tmp_path)
    (workflows / "as-it-is.yml").write_text(WORKFLOW)
    # It checks the inputs only of a local action, and expressions only in a workflow.
    (workflows / "local.yml").write_text(WORKFLOW.replace("OWNER/yunicheck@main", "./"))
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: each["value"] for name, each in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    (workflows / "steps.yml").write_text(
        yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"a": job}})
    )
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
