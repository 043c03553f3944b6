"""GitHub's runner is not here, so the scripts of the action and the examples are run as it would run them."""

import os
import subprocess
import sys
from pathlib import Path

import yaml
from repositories import commit, git, put_core

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
EXAMPLES = {each.stem.removeprefix("yunikorn-"): each for each in sorted(ROOT.glob("examples/*.yml"))}


def steps_of(example):
    (job,) = yaml.safe_load(EXAMPLES[example].read_text())["jobs"].values()
    return job["steps"]


def given_to(example, action):
    (given,) = all_given_to(example, action)
    return given


def all_given_to(example, action):
    return [
        each["with"] for each in steps_of(example) if each.get("uses", "").startswith(f"actions/{action}@")
    ]


def folder_of(example, action, scratch):
    return Path(given_to(example, action)["path"].replace("${{ runner.temp }}", str(scratch)))


def pull_request(example, target, change, scratch):
    """What the example's checkout leaves of a pull request that turns one release into another."""
    upstream = scratch / "upstream"
    put_core(upstream, target)
    commit(upstream, "first")
    commit(upstream, "target")
    git(upstream, "switch", "--quiet", "--create", "topic")
    put_core(upstream, change)
    commit(upstream, "change")
    git(upstream, "switch", "--quiet", "main")
    git(upstream, "merge", "--quiet", "--no-ff", "--no-edit", "topic")
    depth = given_to(example, "checkout")["fetch-depth"]
    git(scratch, "clone", "--quiet", f"--depth={depth}", upstream.as_uri(), "workspace")
    assert (scratch / "workspace" / ".git" / "shallow").exists()
    return scratch / "workspace"


def _run(script, workspace, scratch, environment):
    files = {"GITHUB_OUTPUT": scratch / "outputs", "GITHUB_STEP_SUMMARY": scratch / "summary"}
    return subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script],
        cwd=workspace,
        env=os.environ | environment | files | {"RUNNER_TEMP": scratch},
        capture_output=True,
        text=True,
        check=False,
    )


def run_example(example, workspace, scratch, arguments, verb=""):
    """Its first script with that verb, and arguments that make the search small. This yunicheck is the one installed."""
    script = next(
        each["run"] for each in steps_of(example) if each.get("run", "").startswith(f"yunicheck {verb}")
    )
    path = f"{sys.prefix}/bin:{os.environ['PATH']}"
    return _run(f"{script} {arguments}", workspace, scratch, {"PATH": path})


def run_check(workspace, scratch, **inputs):
    step = next(each for each in ACTION["runs"]["steps"] if each.get("id") == "check")
    values = {name: each["default"] for name, each in ACTION["inputs"].items()} | inputs
    by_expression = {f"${{{{ inputs.{name} }}}}": value for name, value in values.items()}
    environment = {name: by_expression[value] for name, value in step["env"].items() if "inputs." in value}
    (scratch / "yunicheck-venv").symlink_to(sys.prefix)
    done = _run(step["run"], workspace, scratch, environment)
    return done, dict(line.split("=", 1) for line in (scratch / "outputs").read_text().splitlines())
