"""A driver that is killed from outside says nothing about the scheduler."""

import json
import signal
import subprocess
import sys

import pytest
from repositories import git
from stories import JOB, NODE, broken, config, scenario, text

from yunicheck.campaign.workers import tasks
from yunicheck.replay.bisection import bisect
from yunicheck.replay.scenarios import NamedScenario
from yunicheck.run.playing import play
from yunicheck.run.run import Run
from yunicheck.scenario import operations as ops
from yunicheck.search.batch import Batch
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.core.target import CoreTarget
from yunicheck.targets.driver import process
from yunicheck.targets.driver.process import Killed, retry_if_killed

DOOMED = "{name: doomed}"


@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT", "SIGABRT", "SIGSEGV"])
def test_no_signal_is_a_crash_and_the_target_can_go_on(core_spec, future, name):
    with core_spec(str(future)).open() as target:
        with pytest.raises(Killed, match=f"killed with {name} from outside"):
            play(target, scenario(f"add-node, node: {getattr(signal, name):d}, capacity: {{memory: 1}}"))
        assert broken(target, scenario(NODE, JOB)) == []


def test_a_suspended_driver_is_no_hang(core_spec, future, monkeypatch):
    monkeypatch.setattr(process, "_DUMP_WAIT_S", 0.1)
    with CoreTarget(core_spec(str(future)).driver) as target:
        run = Run(target, scenario(NODE).setup)
        target._limit_s = 0.5
        with pytest.raises(Killed, match="suspended"):
            run.apply(ops.AddNode(f"{signal.SIGSTOP:d}", {"memory": 1}))


def test_one_death_is_made_up_for(core_spec, future):
    stories = [scenario(NODE, queues=DOOMED), scenario(NODE)]
    with core_spec(str(future)).open() as target:
        run = retry_if_killed(lambda: play(target, stories.pop(0), teardown=False))
    assert (list(run.state.nodes), run.violations) == (["n1"], [])


@pytest.mark.parametrize(
    "verb",
    [
        ("replay", "story.yaml", "--no-catalogue"),
        ("shrink", "story.yaml"),
        ("check", "--catalogue", "bugs", "--workers", 1),
        ("fuzz", "--config", "queues.yaml", "--no-catalogue", "--workers", 1, "--max-steps", 500),
    ],
    ids=lambda each: each[0],
)
def test_one_that_keeps_being_killed_gives_no_verdict(cli, future, tmp_path, verb):
    (tmp_path / "bugs").mkdir()
    for file in ("story.yaml", "bugs/story.yaml"):
        (tmp_path / file).write_text(text(NODE, queues=DOOMED))
    (tmp_path / "queues.yaml").write_text(config(DOOMED))
    done = cli(*verb, "--core", future)
    result = json.loads((tmp_path / "yunicheck-out/result.json").read_text())
    assert (done.returncode, result["findings"]) == (3, [])
    assert "killed with SIGKILL from outside" in result["inconclusive"][0]


def test_hypothesis_does_not_take_it_for_a_flaky_test(core_spec, future):
    spec = core_spec(str(future))
    scope = Scope(spec.driver.description().abilities(), config=scenario(NODE, queues=DOOMED).setup.config)
    with pytest.raises(Killed):
        tasks.search(Batch(engine="hypothesis", target=spec, scope=scope, seed=1, steps=500))
    tasks.close_targets()


def test_bisect_does_not_take_it_for_the_bug(future):
    git(future, "commit", "--quiet", "--allow-empty", "--message", "later")
    with pytest.raises(Killed):
        bisect(NamedScenario("story", scenario(NODE, queues=DOOMED)), future, "renamed", "HEAD")


def test_the_pytest_plugin_says_what_happened(future, tmp_path):
    (tmp_path / "test_story.yaml").write_text(text(NODE, queues=DOOMED))
    command = [sys.executable, "-m", "pytest", f"--yunicheck-core={future}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, "no-crash" in done.stdout) == (1, False)
    assert "killed with SIGKILL from outside" in done.stdout
