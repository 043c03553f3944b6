import shlex

import pytest
from rich.console import Console
from typer.testing import CliRunner

from yunicheck.catalogue.entries import built_in
from yunicheck.cli import listing
from yunicheck.cli.common import catalogue_from
from yunicheck.cli.main import app
from yunicheck.invariants.registry import CHECKS

MINE = """\
format: 1
title: "[bold]Mine\\e[2J"
harm: cosmetic
function: Queue.mine
steps: [{op: schedule}]
"""


def listed(*arguments, status=0):
    done = CliRunner().invoke(app, ["list", *map(str, arguments)])
    assert done.exit_code == status, done.output
    return done.output


def test_bugs_are_all_listed_the_open_before_the_fixed():
    text = listed("bugs").partition("Open bugs")[2]
    assert all(f" {entry.name}: " in text for entry in built_in())
    order = ["quota-preemption-panics:", "stale-headroom", "are fixed", "3084-", "Data races", "3413-"]
    assert sorted(order, key=text.index) == order


def test_a_terminal_gets_one_screen_unless_it_asks_for_all(monkeypatch):
    monkeypatch.setattr(
        listing, "new_console", lambda: Console(force_terminal=True, width=80, color_system=None)
    )
    screen = listed("bugs")
    assert len(screen.splitlines()) <= 24 and max(map(len, screen.splitlines())) <= 80
    assert "quota-preemption-panics (crash)" in screen and "--all" in screen
    assert listed("bugs", "--all").startswith(f"{screen}Open bugs")
    assert listed("bugs", "--harm", "crash").startswith("Open bugs")


@pytest.mark.parametrize(
    ("flags", "kept", "dropped"),
    [
        (["--release", "1.6.0"], "2953-", "3318-"),
        (["--function", "timeoutPlaceholder"], "gang-timeout-panics", "3380-"),
        (["--harm", "lost capacity"], "3380-", "gang-timeout-panics"),
        (["--harm", "hang", "--release", "v1.8.0"], "3318-", "2976-"),
        (["--function", "AddRejected"], "rejected-app-is-stored-unlocked", "3413-"),
        (["--function", "nowhere"], "No known bug matches", "Open bugs"),
    ],
)
def test_filters(flags, kept, dropped):
    text = listed("bugs", *flags)
    assert kept in text and dropped not in text


def test_one_bug_is_shown_with_its_kin_and_its_commands():
    text = listed("3321")
    assert all(each in text for each in ("Application.removeAsksInternal", "3319-expired", "release k2"))
    core, shim = (shlex.split(line) for line in text.splitlines() if line.startswith("yunicheck "))
    assert core[1:] == ["replay", "3321-reservation-count-drifts", "--core", "v1.9.0"]
    assert shim[2].endswith("shim.yaml") and shim[3:] == ["--shim", "v1.9.0"]
    assert "replay 3269-cordon-is-ignored --shim v1.8.0" in listed("3269-Cordon-is-ignored")
    assert "--race" in listed("YUNIKORN-3413")
    assert listed("3496").startswith("preemption-breaks-guarantee")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["bug"], "did you mean 'bugs'?"),
        (["gang-timeout-panic"], "did you mean 'gang-timeout-panics'?"),
        (["1"], "YUNIKORN-1 is not in the catalogue"),
        (["bugs", "--harm", "crashes"], "did you mean 'crash'?"),
        (["bugs", "--release", "master"], "knows v1.6.0"),
        (["defects", "--harm", "crash"], "are for `list bugs`"),
    ],
)
def test_bad_input(arguments, message):
    assert message in listed(*arguments, status=2)


def test_a_users_entry_replaces_ours_of_the_same_name(tmp_path):
    mine = tmp_path / "my bugs" / "gang-timeout-panics.yaml"
    mine.parent.mkdir()
    mine.write_text(MINE)
    entries = catalogue_from([mine.parent], False)
    assert [entry.path for entry in entries if entry.name == mine.stem] == [mine]
    assert len(entries) == len(built_in())
    text = listed(mine.stem, "--catalogue", mine.parent)
    assert "[bold]Mine" in text and "\x1b" not in text and "timeoutPlaceholderProcessing" not in text
    assert f"replay {shlex.quote(str(mine))} --core" in text


def test_each_rule_can_be_read_alone():
    """A report shows one without those around it."""
    assert [
        each.statement() for each in CHECKS if each.statement().startswith(("Nor ", "So ", "The same"))
    ] == []
