import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from action import ACTION, EXAMPLES, ROOT, run_check
from repositories import commit, git, put_core


@pytest.mark.long
def test_it_checks_the_checkout_against_the_base(core_spec, tmp_path):
    workspace = tmp_path / "workspace"
    put_core(workspace, core_spec("v1.8.0"))
    commit(workspace, "first")
    commit(workspace, "second")
    small = "--max-steps 400 --workers 1 --no-catalogue"
    done, outputs = run_check(workspace, tmp_path, base="HEAD^1", arguments=small)
    assert (done.returncode, outputs["verdict"]) == (0, "pass"), done.stderr
    result = json.loads((Path(outputs["reports"]) / "result.json").read_text())
    assert (result["target"], result["base"]) == ("core .", "core HEAD^1")


def test_a_shim_is_passed_on_without_a_core(core_spec, tmp_path):
    done, _ = run_check(tmp_path, tmp_path, shim="./no-shim-here")
    assert done.returncode == 2
    assert "no-shim-here" in done.stderr


def test_inputs_are_never_run(tmp_path):
    assert not any("${{" in step.get("run", "") for step in ACTION["runs"]["steps"])
    done, outputs = run_check(
        tmp_path,
        tmp_path,
        core="./$(touch a)",
        shim="./;touch a",
        base='"; touch a; "',
        arguments="`touch a`",
    )
    assert done.returncode == 2
    assert "verdict" not in outputs
    assert not (tmp_path / "a").exists()


def test_actionlint_accepts_the_examples_and_the_action(tmp_path):
    if shutil.which("actionlint") is None:
        pytest.skip("needs actionlint on PATH")
    workflows = shutil.copytree(ROOT / "examples", tmp_path / ".github" / "workflows")
    assert len(list(workflows.glob("*.yml"))) == len(EXAMPLES) == 3
    git(tmp_path, "init", "--quiet")
    shutil.copy(ROOT / "action.yml", tmp_path)
    # It checks the inputs only of a local action, and expressions only in a workflow.
    (documented,) = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs" / "ci.md").read_text(), re.DOTALL)
    using = {"steps": yaml.safe_load(documented.replace("OWNER/yunicheck@COMMIT", "./"))}
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: each["value"] for name, each in ACTION["outputs"].items()}
    jobs = {"using": using, "inside": {"outputs": outputs, "steps": ACTION["runs"]["steps"]}}
    jobs = {name: job | {"runs-on": "ubuntu-latest"} for name, job in jobs.items()}
    (workflows / "action.yml").write_text(
        yaml.dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": jobs})
    )
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
