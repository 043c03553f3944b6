"""The catalogue, the gate and the reports, on the released shims."""

import json

import pytest
from catalogued import unaccounted, unshown
from shim_stories import RUNNING
from stories import scenario

from yunicheck.catalogue.entries import built_in, look_up
from yunicheck.run.playing import play
from yunicheck.run.violation import Signature
from yunicheck.scenario.operations import Expect
from yunicheck.triage.known_bugs import KnownBugs

SHIMS = [entry for entry in built_in() if entry.is_shims]


def result_in(folder):
    return json.loads((folder / "yunicheck-out" / "result.json").read_text())


@pytest.mark.parametrize("version", ["v1.8.0", "v1.9.0"])
def test_each_bug_shows_on_exactly_the_releases_listed(shim_spec, version):
    listed = {each.name for each in SHIMS if version in each.scenario.affects}
    with KnownBugs(built_in(), shim_spec(version)) as known:
        assert {entry.name for entry in SHIMS if known.shown(entry, entry.ways[0])} == listed
        assert unaccounted(known) == []
        # The core behind it has its own.
        assert known.listing(Signature("counters", "user running count", "too high", ""))


def test_each_way_shows_all_that_it_lists_on_some_release(shim_spec):
    assert unshown(map(shim_spec, ["v1.9.0", "v1.8.0"]), with_pods=True) == []


def test_the_gate_finds_three_fixed_bugs_by_itself(cli, tmp_path):
    done = cli(
        "check", "--shim", "v1.8.0", "--base", "v1.9.0", "--no-catalogue", "--max-steps", 8000, "--workers", 2
    )
    new = {
        each["signature"]: each["steps"]
        for each in result_in(tmp_path)["findings"]
        if each["status"] == "new"
    }
    assert done.returncode == 1
    for bug in ("3317", "3269", "3089"):
        assert new[look_up(bug)[0].scenario.shows[0]] <= 10


def test_the_gate_passes_on_the_newest_release(cli, tmp_path):
    done = cli("check", "--shim", "v1.9.0", "--max-steps", 12_000, "--workers", 2)
    result = result_in(tmp_path)
    assert (done.returncode, {each["status"] for each in result["findings"]}) == (0, {"known"})
    assert (
        result["situations"]["pod bound"] > 100
        and result["coverage"]["packages"]["pkg/cache"]["reached"] > 500
    )


@pytest.mark.parametrize("bug", ["3230", "3382", "3464"])
def test_a_report_fails_by_the_properties_alone(shim, bug):
    story = look_up(bug)[0].scenario
    assert not any(isinstance(op, Expect) for op in story.steps)
    first = play(shim, story).violations[0]
    assert (str(first.signature), first.severity) == (story.shows[0], "error")


def test_a_scenario_replays_identically_in_fresh_processes(shim_spec):
    story = look_up("restarted-gang-reserves-again")[0].scenario
    with shim_spec("v1.9.0").open() as one, shim_spec("v1.9.0").open() as other:
        assert (
            play(one, story, persist=True, record=True).trace
            == play(other, story, persist=True, record=True).trace
        )


def test_a_state_does_not_depend_on_how_its_configuration_is_spelt(shim):
    spellings = (
        "{name: a, parent: false}, {name: b}",
        "{parent: false, name: a}, {name: b}",
    )
    one, other = (play(shim, scenario(*RUNNING, queues=each), teardown=False).state for each in spellings)
    assert one == other


def test_replay_gives_a_table_and_draws_the_shims_lane(cli, tmp_path):
    done = cli("replay", "3317", "--shim", "v1.8.0", "--shim", "v1.9.0")
    assert done.returncode == 1
    assert [each["outcome"] for each in result_in(tmp_path)["replayed"]] == ["fail", "pass"]
    page = (tmp_path / "yunicheck-out" / "report.html").read_text()
    assert all(part in page for part in (">Kubernetes</b>", ">shim</b>", "undrain node n1", "--shim v1.8.0"))


def test_a_story_tells_of_placeholders_before_their_fate(cli):
    told = " ".join(cli("replay", "resuming-gang-never-runs", "--shim", "v1.9.0").stdout.split())
    assert "placeholders ph1, ph2 created; job Accepted; ph1 placed on n1" in told


def test_shrink_keeps_only_what_the_bug_needs(cli, tmp_path):
    assert cli("shrink", "3374", "--shim", "v1.9.0").returncode == 1
    assert result_in(tmp_path)["findings"][0]["steps"] < len(look_up("3374")[0].scenario.steps)


def test_a_step_for_the_core_alone_is_refused(cli):
    done = cli("replay", "3380", "--shim", "v1.9.0")
    assert done.returncode == 3 and "has no `add-app` operation" in " ".join(done.stdout.split())
