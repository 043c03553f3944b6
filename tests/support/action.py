"""GitHub's runner is not here, so the action's own script is run as the runner would run it."""

import os
import subprocess
import sys
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = (ROOT / "examples" / "yunikorn-core-workflow.yml").read_text()


def run_check(workspace, scratch, **inputs):
    step = next(each for each in ACTION["runs"]["steps"] if each.get("id") == "check")
    values = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
    by_expression = {f"${{{{ inputs.{name} }}}}": value for name, value in values.items()}
    environment = {name: by_expression[value] for name, value in step["env"].items() if "inputs." in value}
    (scratch / "yunicheck-venv").symlink_to(sys.prefix)
    files = {"GITHUB_OUTPUT": scratch / "outputs", "GITHUB_STEP_SUMMARY": scratch / "summary"}
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=workspace,
        env=os.environ | environment | files | {"RUNNER_TEMP": scratch},
        capture_output=True,
        text=True,
        check=False,
    )
    return done, dict(line.split("=", 1) for line in files["GITHUB_OUTPUT"].read_text().splitlines())
