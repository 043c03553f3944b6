import shutil
import subprocess

import pytest
import yaml
from action import ROOT, run_check
from repositories import git

NIGHTLY = (ROOT / "examples" / "yunikorn-core-nightly.yml").read_text()


def test_the_workflow_fills_the_folder_that_it_caches(core_spec, tmp_path):
    text = NIGHTLY.replace("${{ runner.temp }}", str(tmp_path)).replace("--max-time 10800", "--max-steps 60")
    _, restore, action, save = (each["with"] for each in yaml.safe_load(text)["jobs"]["fuzz"]["steps"])
    action["arguments"] += " --seed 1 --workers 1 --no-catalogue"
    done, outputs = run_check(tmp_path, tmp_path, **action, core="v1.8.0")
    assert "verdict" in outputs, done.stderr
    assert restore["path"] == save["path"] == str(tmp_path / "corpus")
    assert list((tmp_path / "corpus/core/statements").glob("*.yaml"))


def test_actionlint_accepts_the_workflow(tmp_path):
    if shutil.which("actionlint") is None:
        pytest.skip("needs actionlint on PATH")
    git(tmp_path, "init", "--quiet")
    shutil.copy(ROOT / "action.yml", tmp_path)
    (tmp_path / ".github/workflows").mkdir(parents=True)
    (tmp_path / ".github/workflows/nightly.yml").write_text(NIGHTLY.replace("OWNER/yunicheck@main", "./"))
    done = subprocess.run(["actionlint"], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
