"""`replay --log`, `--dump` and `--debug`."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from stories import JOB, NODE, RACE, ask, scenario, text
from typer.testing import CliRunner

from yunicheck.catalogue.entries import look_up
from yunicheck.cli.main import app
from yunicheck.replay.inside import record, state_dump

FULL = (NODE, JOB, ask("k1", 3), ask("k2", 3), "schedule, cycles: 2")
PLACED = "expect, key: k2, state: placed"
WHY = "k2 (memory 3) waits: n1 has memory 1 free."
CORE = ("--core", "v1.8.0", "--no-catalogue")


@pytest.fixture
def spec(core_spec):
    return core_spec("v1.8.0")


@pytest.fixture
def replay(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(steps, *flags):
        (tmp_path / "story.yaml").write_text(text(*steps))
        return CliRunner().invoke(app, ["replay", "story.yaml", *flags])

    return run


def test_the_log_stands_under_each_step_and_the_dump_is_from_before_the_teardown(spec, replay, tmp_path):
    done = replay((*FULL, PLACED), *CORE, "--log", "--dump", "dump.json")
    _, _, node, _, _, _, cycles, _ = re.split(
        r"^[ >] \d  .*$", done.output.partition("FAILED")[0], flags=re.M
    )
    assert done.exit_code == 1
    assert "INFO core.scheduler.context" in node and "successfully added node" in node
    assert "DEBUG" in cycles and "allocation found on queue" in cycles and WHY in cycles
    [job] = json.loads((tmp_path / "dump.json").read_text())["applications"]
    assert [[each["allocationKey"] for each in job[part]] for part in ("allocations", "requests")] == [
        ["k1"],
        ["k2"],
    ]


def test_a_false_requirement_still_has_its_log_at_the_level_asked_for(spec, replay):
    done = replay((*FULL, PLACED.replace("expect", "require")), *CORE, "--log-level", "info")
    assert done.exit_code == 2
    assert "> 6  require" in done.output and " INFO " in done.output and " DEBUG " not in done.output


def test_an_ask_that_waits_is_told_of_once(replay):
    assert f"After the last step: {WHY}" in replay(FULL).output
    assert f"After the last step: {WHY}" not in replay((*FULL, PLACED)).output


def test_the_locks_of_a_log_line_do_not_move_a_pause(spec):
    # The line about the allocation found takes the ask's lock, within this function and before this point.
    story = [step.replace("PartitionContext.allocate", "ClusterContext.schedule") for step in RACE]
    for occurrence in range(60, 100, 8):
        story[3] = f"pause, goroutine: cycle, function: ClusterContext.schedule, occurrence: {occurrence}"
        recording = record(scenario(*story), spec, "debug")
        assert recording.repeats and "had not fired" not in recording.failure


def test_an_old_core_has_its_dump_elsewhere(core_spec):
    dump = json.loads(state_dump(scenario(NODE), core_spec("v1.6.0")).text)
    assert dump["nodes"][0]["nodesInfo"][0]["nodeID"] == "n1"


@pytest.mark.parametrize(
    ("name", "why"), [("3379", "has died"), ("3411-lock-held-across-rm", "waits for a lock")]
)
def test_a_dump_that_cannot_be_had_is_of_an_earlier_step_and_says_so(spec, name, why):
    story = look_up(name)[0].scenario
    dump = state_dump(story, spec)
    assert (dump.steps, why in dump.why_earlier) == (len(story.steps) - 1, True)
    assert json.loads(dump.text)["applications"]


@pytest.mark.parametrize(
    ("steps", "stop"),
    [(FULL[:3], 1), ((*FULL, PLACED, ask("k3", 1)), 5), ((*FULL, "restart", PLACED), 6)],
    ids=["passing", "false claim", "restart"],
)
def test_the_debugger_stops_before_the_step_at_fault(spec, steps, stop):
    recording = record(scenario(*steps), spec, "dpanic")
    requests = [json.loads(line) for line in recording.for_debugger().splitlines()]
    [at] = [at for at, each in enumerate(requests) if each.get("number") == recording.stop.number == stop]
    assert requests[at + 1]["op"] == steps[stop - 1].partition(",")[0].replace("restart", "reset")


@pytest.mark.skipif(shutil.which("dlv") is None, reason="it needs Delve")
@pytest.mark.long
def test_a_breakpoint_in_try_allocate_is_hit(spec, tmp_path):
    (tmp_path / "story.yaml").write_text(text(*FULL, ask("k3", 2), "schedule", PLACED))
    done = subprocess.run(
        [sys.executable, "-m", "yunicheck", "replay", "story.yaml", *CORE, "--debug"],
        input="break Application.tryAllocate\ncontinue\nprint len(sa.requests)\nprint headRoom.Resources\nexit\n",
        cwd=tmp_path,
        env=os.environ | {"TERM": "dumb", "XDG_CONFIG_HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    _, _, hit, requests, headroom, _ = done.stdout.split("(dlv) ")
    assert done.returncode == 1, done.stderr
    assert 'step: "7: schedule"' in done.stdout
    assert "objects.(*Application).tryAllocate()" in hit and "hits goroutine" in hit
    # The source is found, the earlier cycles were passed, and an argument can be read.
    assert re.search(r"=>\s*\d+:\s+func \(sa \*Application\) tryAllocate\(", hit)
    assert (requests.strip(), '"memory": 1' in headroom) == ("3", True)


def test_without_delve_it_says_how_to_get_it(replay, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = replay(FULL, *CORE, "--debug")
    assert (done.exit_code, "go install github.com/go-delve/delve/cmd/dlv@" in done.output) == (3, True)


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--log", "needs --core or --shim"),
        ("--dump d.json --core v1.8.0 --core v1.9.0", "one version at a time"),
        ("3380 --debug --core v1.8.0", "Name one of story.yaml, 3380-"),
        ("--dump . --core v1.8.0", "not a regular file"),
    ],
)
def test_misuse_is_bad_input(replay, flags, said):
    done = replay(FULL, *flags.split())
    assert (done.exit_code, said in done.output) == (2, True)


def test_cpu_is_legal_but_gets_a_note(replay):
    done = replay((NODE.replace("memory", "cpu"),))
    assert (done.exit_code, "did you mean `vcore`?" in " ".join(done.output.split())) == (0, True)
    assert "vcore" not in replay((NODE,)).output


def test_every_claim_about_an_unknown_name_is_refused_at_once(replay):
    done = replay((NODE, JOB, "expect, app: jbo, state: new", "expect, node: n2, state: drained"))
    assert (done.exit_code, done.stderr.count("nothing introduces")) == (2, 2)
