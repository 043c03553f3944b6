import json
import os
import signal
import subprocess
import sys

import pytest
from made_results import clean
from stories import NODE, text
from typer.testing import CliRunner

from yunicheck.cli.main import app
from yunicheck.reports.folder import OutputFolder

MINE = text(NODE)


@pytest.fixture
def out(tmp_path, monkeypatch):
    """With an earlier pass in it, and a scenario of the user's."""
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "yunicheck-out"
    OutputFolder(folder).save(clean())
    assert verdict(folder) == ("pass", "")
    (folder / "findings/mine.yaml").write_text(MINE)
    yield folder
    assert (folder / "findings/mine.yaml").read_text() == MINE


def verdict(folder):
    result = json.loads((folder / "result.json").read_text())
    word = result["verdict"]
    assert f": {word.upper()}" in (folder / "report.md").read_text()
    assert f"<title>{word.upper()}" in (folder / "report.html").read_text()
    assert ("<error" in (folder / "junit.xml").read_text()) == bool(result["inconclusive"])
    return word, " ".join(result["inconclusive"])


def run(arguments):
    return CliRunner().invoke(app, arguments.split()).exit_code


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ("replay missing.yaml", "no such file"),
        ("shrink missing.yaml", "no such file"),
        ("check --config missing.yaml", "No such file"),
        ("fuzz --base v1.9.0", "needs --core"),
        ("explore --depth 2", "need --from"),
        ("prove --defect 1", "has no defect"),
        ("conform --core v1.9.0 missing.yaml", "no such file"),
        ("check --max-steps none --out yunicheck-out", "--max-steps"),
        ("check --sead 1 --out=yunicheck-out", "--sead"),
        ("check --out yunicheck-out --seed", "--seed"),
        ("replay", "Missing argument"),
        ("chek", "No such command 'chek'"),
        ("REPLAY x.yaml --log", "No such command"),
        ("gate --out yunicheck-out", "No such command 'gate'"),
        ("--out=yunicheck-out check", "--out"),
        ("--core v1.9.0", "--core"),
        ("fuzz --max-steps 1 --corpus=", "--corpus is empty"),
        ("check --from=", "--from is empty"),
        ("replay 3380 --catalogue=", "--catalogue is empty"),
    ],
)
def test_bad_input_replaces_an_earlier_pass(out, arguments, reason):
    assert run(arguments) == 2
    word, why = verdict(out)
    assert (word, reason in why) == ("inconclusive", True)


@pytest.mark.parametrize(
    "arguments",
    [
        "check --help",
        "check --sead 1 --out other",
        "check --out other --seed",
        "chek --out other",
        "replay 3380 --out=",
        "check --out= --sead",
        "exprot 3380 --core v1.9.0",
        "help",
        "--verison",
        "",
    ],
)
def test_help_and_a_mistake_about_another_folder_change_nothing(out, tmp_path, arguments):
    run(arguments)
    assert (verdict(out)[0], list(tmp_path.iterdir())) == ("pass", [out])


def test_a_report_that_cannot_be_written_leaves_no_verdict(out):
    (out / "report.md").unlink()
    (out / "report.md").mkdir()
    assert run(f"replay {out.name}/findings/mine.yaml") == 3
    assert sorted(each.name for each in out.iterdir()) == ["findings", "report.md"]


def test_a_write_that_fails_at_the_end_is_no_pass(out, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(out))
    assert run(f"replay {out.name}/findings/mine.yaml") == 3
    assert verdict(out) == ("inconclusive", f"Cannot write GITHUB_STEP_SUMMARY, {out}: Is a directory")


@pytest.mark.parametrize(
    ("stop", "status", "reason"),
    [
        (signal.SIGKILL, -9, "The run has not finished."),
        (signal.SIGHUP, 3, "The run was interrupted."),
    ],
)
def test_a_run_that_is_stopped_says_so(out, stop, status, reason):
    with subprocess.Popen(
        [sys.executable, "-m", "yunicheck", "fuzz", "--no-catalogue", "--workers", "1", "--max-time", "60"],
        stderr=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
    ) as search:
        next(line for line in search.stderr if line.startswith("Searching"))
        os.killpg(search.pid, stop)
        last_words = search.stderr.read()
    word, why = verdict(out)
    assert (search.returncode, word, why.startswith(reason)) == (status, "inconclusive", True)
    assert "Traceback" not in last_words
