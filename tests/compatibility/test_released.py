"""What commit b55181d wrote or accepted still means the same.

Nothing in `released/` may be edited to make these pass. That commit wrote `findings/`, `corpus/core/`,
`rewritten/` and, through `promises.py`, `results/`. It accepted the rest.
"""

import json
import shutil
import subprocess
import sys

import promises
import pytest
from promises import ON_CORE, ON_MODEL, RELEASED, plain

from yunicheck.scenario.reader import load_scenario
from yunicheck.scenario.scenario import COSTLY
from yunicheck.scenario.writer import dump_scenario

RESULTS = RELEASED / "results"


def _ask(folder, runs):
    done = subprocess.run(
        [sys.executable, promises.__file__, folder, *runs], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def on_model(tmp_path_factory):
    return _ask(tmp_path_factory.mktemp("model"), ON_MODEL)


@pytest.fixture(scope="module")
def on_core(core_spec, tmp_path_factory):
    return _ask(tmp_path_factory.mktemp("core"), ON_CORE)


@pytest.fixture
def today(request, run):
    return request.getfixturevalue("on_model" if run in ON_MODEL else "on_core")


def _result(folder, run):
    return json.loads((folder / f"{run}.json").read_text())


def _findings(result):
    fields = ("origin", "signature", "property", "severity", "status", "bug", "jira", "step")
    return {
        (*(each[field] for field in fields), *(other["signature"] for other in each["also"]))
        for each in result["findings"]
        # A search's workers judge these later properties too.
        if each["property"] not in COSTLY
    }


def _shape(value, path=""):
    yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"
    if isinstance(value, dict):
        for key, each in value.items():
            yield from _shape(each, f"{path}/{key}")
    elif isinstance(value, list):
        for each in value:
            yield from _shape(each, f"{path}[]")


def test_every_name_field_and_flag_is_still_there(on_model, cli):
    then, now = (set((each / "surface.txt").read_text().splitlines()) for each in (RESULTS, on_model))
    # `list` takes a bug's name too, so its topics are no longer declared as choices.
    topics = {line for line in then - now if line.startswith("yunicheck list ARGUMENT may be ")}
    undocumented = {line for line in then if line.startswith("operations.ClusterOp")}
    assert sorted(then - now - topics - undocumented) == []
    assert all(cli("list", line.split()[-1]).returncode == 0 for line in topics)


def test_scenario_files_are_read_whole():
    written = [
        *RELEASED.glob("findings/*/*"),
        *RELEASED.glob("corpus/core/*/*"),
        *RELEASED.glob("rewritten/*"),
    ]
    pairs = [(each, each) for each in written]
    pairs += [(each, RELEASED / "rewritten" / each.name) for each in RELEASED.glob("typed/*")]
    assert len(pairs) == 23
    for read, meant in pairs:
        # Both sides are read without yunicheck, so a field that it drops or alters shows.
        assert plain(dump_scenario(load_scenario(read))) == plain(meant.read_text()), read


@pytest.mark.parametrize("run", ON_MODEL | ON_CORE)
def test_a_run_ends_as_it_did(today, run):
    then, now = _result(RESULTS, run), _result(today, run)
    assert _findings(now) == _findings(then)
    for key in ("format", "verdict", "verb", "target", "base", "stale"):
        assert now[key] == then[key]
    for key, count in (then["corpus"] or {}).items():
        assert now["corpus"][key] == count
    outcomes = [[(each["name"], each["outcome"]) for each in result["replayed"]] for result in (then, now)]
    assert outcomes[0] == outcomes[1]
    assert (today / f"{run}.status").read_text() == (RESULTS / f"{run}.status").read_text()


@pytest.mark.parametrize("run", ON_MODEL | ON_CORE)
def test_result_json_has_every_key_and_type_that_it_had(today, run):
    # Whether there is a note depends on what can be downloaded.
    then, now = (set(_shape(_result(each, run))) | {"/notes[]: str"} for each in (RESULTS, today))
    assert sorted(then - now) == []


def test_a_users_tests_still_run(pytester):
    shutil.copytree(RELEASED / "program", pytester.path / "program")
    shutil.copytree(RELEASED / "findings" / "model", pytester.path / "scenarios")
    result = pytester.runpytest_subprocess("--yunicheck-defect=YUNIKORN-3380")
    result.assert_outcomes(passed=5, failed=1)
    result.stdout.fnmatch_lines(["FAILED scenarios/leak.yaml::leak*"])
