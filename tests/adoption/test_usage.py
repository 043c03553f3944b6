"""What Typer does for us, which its old versions get wrong beside a new Click."""

import pytest
from typer.testing import CliRunner

from yunicheck.cli.main import app


@pytest.mark.parametrize("verb", [each.name for each in app.registered_commands])
def test_each_verb_has_help(verb):
    done = CliRunner().invoke(app, [verb, "--help"])
    assert (done.exit_code, done.exception) == (0, None)
    assert "Options:" in done.output


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "Usage:"),
        ("replay", "Missing argument"),
        ("export", "Missing argument"),
        ("conform", "Missing option"),
        ("check --profile other", "shim"),
        ("check --workers 0", "--workers"),
        ("check --max-time inf", "must be a number of seconds"),
        ("list other", "defects"),
    ],
)
def test_wrong_usage_is_bad_input(arguments, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(app, arguments.split())
    assert done.exit_code == 2
    assert said in done.output
