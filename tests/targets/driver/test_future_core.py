"""A core with one more callback, and with new names for what the driver needs."""

import re
import shutil

import pytest
from stories import GANG, JOB, LEAK, NODE, PLACEHOLDER, ask, scenario
from trees import edit, make_tree

from yunicheck.export.gotest.source import finding_to_test, write_test
from yunicheck.export.gotest.trial import confirm
from yunicheck.replay.scenarios import NamedScenario
from yunicheck.run.playing import play
from yunicheck.scenario.errors import BadInput
from yunicheck.targets.driver.renames import Misfit, Renames
from yunicheck.targets.driver.source import Source
from yunicheck.targets.race.build import build_race_driver
from yunicheck.targets.race.runner import FreeRunner

pytestmark = pytest.mark.long

FIELD = "objects.Application.allocatedPlaceholder"


def test_the_driver_schedules_and_reads_the_renamed_field(core_spec, future):
    with core_spec(str(future)).open() as target:
        run = play(target, scenario(NODE, GANG, PLACEHOLDER, "schedule", "scan"), teardown=False)
    assert (run.state.apps["gang"].placeholder, run.violations) == ({"memory": 2}, [])


def test_the_race_driver_schedules(core_spec, future):
    runner = FreeRunner(build_race_driver(core_spec(str(future)).driver))
    outcome = runner.run(scenario(NODE, JOB, ask("k1", 1), *["advance, seconds: 1", "schedule"] * 20))
    runner.close()
    assert (outcome.placed, outcome.crash) == (1, None)


def test_an_exported_test_builds_and_fails_for_its_reason(core_spec, future):
    spec = core_spec(str(future))
    finding = finding_to_test(NamedScenario("leak", scenario("scan", *LEAK)), spec)
    assert "memory:3" in confirm(write_test(finding), finding, spec.driver.source)


def test_the_message_gives_each_line_to_add(cli, future, tmp_path):
    tree = shutil.copytree(future, tmp_path / "core")
    settings = tree / ".yunicheck.yaml"
    settings.unlink()
    for new_name in ("scanAsks", "placeholderUsage"):
        done = cli("replay", "3380", "--core", tree)
        assert (done.returncode, "oldest" in done.stderr) == (3, False)
        assert "add this line to .yunicheck.yaml" in done.stderr
        [key] = re.findall(r"`(\S+): NEW_NAME`", done.stderr)
        with settings.open("a") as file:
            file.write(f"{key}: {new_name}\n")
    assert "placeholderUsage" in done.stderr
    assert sorted(settings.read_text().split()) == sorted((future / settings.name).read_text().split())


def test_a_base_revision_has_its_own_names_and_options_need_no_new_driver(core_spec, future, tmp_path):
    tree = shutil.copytree(future, tmp_path / "core")
    with (tree / ".yunicheck.yaml").open("a") as file:
        file.write("max-steps: 5\n")
    change = core_spec(str(tree))
    (tree / ".yunicheck.yaml").write_text(f"{FIELD}: another\n")
    assert (
        change.at("renamed").driver.program == change.driver.program == core_spec(str(future)).driver.program
    )


def renames(folder, text):
    (folder / ".yunicheck.yaml").write_text(text)
    return Renames([Source("core", folder, None)])


def test_a_wrong_line_is_bad_input(core_spec, tmp_path):
    fields = core_spec("v1.8.0").driver.description().fields
    with pytest.raises(BadInput, match=f"yunicheck.yaml: line 2: .* did you mean '{FIELD}'"):
        renames(tmp_path, "\nApplication.allocatedPlaceholder: held").refuse_unknown(fields)
    with pytest.raises(BadInput, match=r"line 1: .* its new name alone"):
        renames(tmp_path, f"{FIELD}: objects.Application.held")
    with pytest.raises(BadInput, match=r"line 1: no field hold\. Fields of that type: held"):
        renames(tmp_path, f"{FIELD}: hold").refuse([Misfit(FIELD, "no field hold", ("held",))])


def test_an_ability_that_only_the_base_has_is_named_with_its_field(core_spec):
    [note], doubts = core_spec("v1.6.0").untested_against(core_spec("v1.8.0"))
    assert doubts == []
    assert note.startswith("Only the base has backoff, foreign, quota-preemption, which went untested")
    assert "objects.Allocation.foreign" in note
    assert core_spec("v1.8.0").untested_against(core_spec("v1.6.0")) == ([], [])


def test_a_checkout_must_say_what_became_of_a_field_that_stands_for_an_ability(cli, core_spec, tmp_path):
    tree = make_tree(core_spec, tmp_path / "core")
    for old in ("foreign           bool", "foreign:  ", "a.foreign"):
        edit(tree, "pkg/scheduler/objects/allocation.go", old, old.replace("foreign", "outside"))
    command = (
        "check",
        "--core",
        tree,
        "--base",
        "v1.8.0",
        "--max-steps",
        300,
        "--workers",
        1,
        "--no-catalogue",
    )
    done = cli(*command, COLUMNS="400")
    assert (done.returncode, "`objects.Allocation.foreign: NEW_NAME`" in done.stdout) == (3, True)
    (tree / ".yunicheck.yaml").write_text("objects.Allocation.foreign: none\n")
    done = cli(*command)
    assert (done.returncode, "Note: Only the base has foreign" in done.stdout) == (0, True)
