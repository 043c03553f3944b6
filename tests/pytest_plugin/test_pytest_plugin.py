from pathlib import Path

import pytest
from made_results import leak

from yunicheck.scenario.writer import dump_scenario

HOME = Path.home()
LEAK = dump_scenario(leak())


@pytest.fixture
def project(pytester):
    pytester.makefile(".yaml", leak=LEAK)
    return pytester


def test_a_scenario_passes_on_the_model_and_fails_with_its_defect(project):
    project.runpytest().assert_outcomes(passed=1)
    result = project.runpytest("--yunicheck-defect", "3380")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["tracker-usage on model with YUNIKORN-3380: *", "> 6  release all of job*"])


def test_the_core_can_be_set_in_the_configuration(project, core_spec, monkeypatch):
    # pytester moves the home folder, and with it Go's caches and ours.
    monkeypatch.setenv("HOME", str(HOME))
    core_spec("v1.8.0")
    project.makeini("[pytest]\nyunicheck_core = v1.8.0")
    result = project.runpytest()
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["tracker-usage on core v1.8.0: *"])


def test_other_yaml_and_saved_findings_are_left_alone(project):
    project.makefile(
        ".yml", pipeline="format: 1\nsteps:\n  - run: make\n", broken="{[", nested="a:\n  steps: [{op: b}]"
    )
    (project.path / "binary.yaml").write_bytes(b"\xff\xfe\0")
    (project.path / "out" / "findings").mkdir(parents=True)
    (project.path / "out" / "result.json").write_text("{}")
    (project.path / "out" / "findings" / "saved.yaml").write_text(LEAK)
    project.runpytest().assert_outcomes(passed=1)
    project.runpytest("out/findings").assert_outcomes(passed=1)


def test_an_invalid_scenario_fails(pytester):
    pytester.makefile(
        ".yaml",
        typo=LEAK.replace("add-node", "add-nod"),
        missed=LEAK + "  - {op: require, key: k1, state: placed}\n",
        test_headless="steps: []",
    )
    result = pytester.runpytest("-o", "yunicheck_scenarios=test_*.yaml")
    result.assert_outcomes(failed=3)
    result.stdout.fnmatch_lines(["*the scenario is invalid here*", "*add-nod*"])


def test_a_target_that_cannot_be_had_fails_and_does_not_skip(project):
    result = project.runpytest("--yunicheck-defect", "1")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["The model has no defect*"])


def test_the_fixture_is_the_chosen_target(pytester):
    pytester.makepyfile("""
        from yunicheck.run.playing import play
        from yunicheck.replay.scenarios import resolve

        def test_no_leak(yunicheck_target):
            assert not play(yunicheck_target, resolve("3380")[0].scenario).violations
    """)
    pytester.runpytest().assert_outcomes(passed=1)
    pytester.runpytest("--yunicheck-defect=3380").assert_outcomes(failed=1)


def test_an_unrelated_run_imports_nothing_but_the_plugin(pytester):
    pytester.makefile(".yaml", settings="steps: 3")
    pytester.makepyfile("""
        import sys

        def test_modules():
            assert {name for name in sys.modules if "yunicheck" in name} == {"yunicheck", "yunicheck.pytest_plugin"}
    """)
    pytester.runpytest_subprocess().assert_outcomes(passed=1)
