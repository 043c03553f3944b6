import json

import pytest
from regressions import regressed
from stories import config

from yunicheck.scenario.config_file import load_config
from yunicheck.scenario.reader import load_scenario

QUEUES = config("{name: sales, parent: no, resources: {max: {memory: 10}}}, {name: spare}")


def check(cli, tmp_path, *arguments):
    (tmp_path / "queues.yaml").write_text(QUEUES)
    done = cli("check", "--config", "queues.yaml", "--workers", 1, "--out", "out", *arguments)
    result = json.loads((tmp_path / "out/result.json").read_text())
    saved = sorted((tmp_path / "out/findings").iterdir())
    assert saved == sorted(tmp_path / "out" / each["scenario"] for each in result["findings"])
    assert saved
    assert all(load_scenario(each).setup.config == load_config(tmp_path / "queues.yaml") for each in saved)
    return done, result


def test_known_bugs_are_reported_only_as_met_on_the_users_queues(cli, core_spec, tmp_path):
    core_spec("v1.9.0")
    done, result = check(cli, tmp_path, "--core", "v1.9.0", "--max-steps", 500)
    assert result["config"] == "queues.yaml"
    assert {(each["origin"], each["status"]) for each in result["findings"]} == {(None, "known")}
    first, *_, last = done.stdout.splitlines()
    assert first.startswith("known: ") and "with the queues of queues.yaml" in last
    for name in ("report.md", "report.html"):
        report = (tmp_path / "out" / name).read_text()
        assert report.index("What happens with the queues of queues.yaml") < report.index(
            "Statements covered"
        )


def test_a_new_finding_is_shrunk_on_the_users_queues(cli, tmp_path):
    done, result = check(cli, tmp_path, "--defect", "3380", "--fail-fast", "--max-steps", 20000)
    [finding] = result["findings"]
    assert (done.returncode, finding["property"]) == (1, "tracker-usage")
    assert finding["steps"] <= 6


@pytest.mark.long
def test_what_a_change_breaks_with_other_queues_is_told_apart(cli, core_spec, tmp_path):
    tree = regressed(core_spec("v1.9.0"), tmp_path / "core", "beside an old bug")
    (tmp_path / "queues.yaml").write_text(QUEUES)
    flags = ("--config", "queues.yaml", "--max-steps", 300, "--workers", 1, "--out", "out")
    done = cli("check", "--core", tree, "--base", "v1.9.0", *flags)
    findings = json.loads((tmp_path / "out/result.json").read_text())["findings"]
    for each in findings:
        queues = load_scenario(tmp_path / "out" / each["scenario"]).setup.config
        assert each["elsewhere"] == (queues != load_config(tmp_path / "queues.yaml"))
    assert any(each["elsewhere"] and each["status"] == "new" for each in findings)
    assert (done.returncode, "with other queues" in done.stdout) == (1, True)
