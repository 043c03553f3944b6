"""Tables that have outgrown their records come entry by entry."""

import pytest
from stories import JOB, NODE, ask, recover, scenario, text

from yunicheck.run.playing import play
from yunicheck.scenario.tables import LARGE
from yunicheck.targets.driver.process import Process

KEYS = [f"k{number}" for number in range(LARGE + 10)]


def test_a_table_is_right_as_it_grows_changes_and_shrinks(core):
    steps = (*(recover(key, 1) for key in KEYS), "resize, key: k3, size: {memory: 2}", "restart")
    run = play(core, scenario(NODE, JOB, *steps), record=True)
    assert [each for each in run.violations if each.severity == "error"] == []
    full, resized, restarted = (moment.after for moment in run.trace[len(KEYS) + 1 :][:3])
    for state, size in ((full, 1), (resized, 2), (restarted, 2)):
        for table in (
            state.apps["job"].requests,
            state.apps["job"].allocations,
            state.nodes["n1"].allocations,
        ):
            assert {key: each.size["memory"] for key, each in table.items()} == dict.fromkeys(KEYS, 1) | {
                "k3": size
            }
    assert resized.apps["job"].requests["k4"] is full.apps["job"].requests["k4"]
    assert run.state.apps == {}


def test_a_fault_in_a_large_state_is_found_and_told(cli, core, tmp_path):
    steps = (NODE, JOB, *(ask(key, 1) for key in KEYS), "schedule", "release-all, app: job")
    (tmp_path / "large.yaml").write_text(text(*steps))
    done = cli("replay", "large.yaml", "--core", "v1.8.0")
    assert (done.returncode, "known: YUNIKORN-3380" in done.stdout) == (1, True)


def test_an_event_stream_that_has_backed_up_does_not_hang_the_next_start(core, monkeypatch):
    # The target hides a hang in the teardown by starting another process.
    monkeypatch.setattr(Process, "quit", lambda *_: pytest.fail("the driver hung"))
    flood = scenario(NODE, JOB, *(ask(f"k{number}", 1) for number in range(2500)), "remove-app, app: job")
    core.reset(flood.setup)
    assert not any(step.crash for step in core.apply_all(flood.steps))
    assert core.reset(flood.setup).crash is None
