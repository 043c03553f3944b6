"""Standing options, from the settings file of a checkout."""

import pytest
from stories import NODE, config, text
from typer.testing import CliRunner

from yunicheck.cli import common, searching
from yunicheck.cli.main import app
from yunicheck.scenario.errors import CannotRun
from yunicheck.targets.spec import TargetSpec

SETTINGS = """\
# Ours.
catalogue: test/bugs
config: test/queues.yaml
profile: shim
max-steps: 700
objects.Application.allocatedPlaceholder: held
"""


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    folder = tmp_path / "my core"
    (folder / "test/bugs").mkdir(parents=True)
    (folder / "go.mod").touch()
    (folder / "test/bugs/ours.yaml").write_text(text(NODE))
    (folder / "test/queues.yaml").write_text(config("{name: ours}"))
    (folder / ".yunicheck.yaml").write_text(SETTINGS)
    monkeypatch.chdir(tmp_path)
    return folder


@pytest.fixture
def plan_of(monkeypatch):
    """What the command would run."""
    plans = []

    def stop(plan, *_):
        plans.append(plan)
        raise CannotRun("far enough")

    def run(*arguments):
        assert "far enough" in CliRunner().invoke(app, [*map(str, arguments), "--out", "out"]).output
        return plans.pop()

    monkeypatch.setattr(common, "target_from", lambda *_, **__: TargetSpec())
    monkeypatch.setattr(searching, "run_campaign", stop)
    return run


def test_the_tree_under_test_gives_the_options_and_paths_start_there(checkout, plan_of):
    plan = plan_of("check", "--core", checkout)
    assert (plan.profile, plan.max_steps, plan.catalogue[0].name) == ("shim", 700, "ours")
    assert "ours" in str(plan.config)
    assert plan_of("check", "--core", "v1.9.0").max_steps is None


def test_flags_win(checkout, plan_of):
    plan = plan_of("fuzz", "--profile=si", "--no-catalogue", "--max-time", 60, "--shim", checkout)
    assert (plan.profile, plan.catalogue, plan.max_steps, plan.max_seconds) == ("si", (), None, 60)


def test_without_a_tree_the_current_folder_gives_them_and_the_run_says_so(checkout, cli):
    done = cli("list", "bugs", cwd=checkout)
    assert "ours" in done.stdout
    assert done.stderr == "From .yunicheck.yaml: catalogue\n"


def test_a_file_saved_on_windows_or_left_empty_is_read(checkout, plan_of):
    (checkout / ".yunicheck.yaml").write_text(SETTINGS, "utf-8-sig", newline="\r\n")
    assert plan_of("check", "--core", checkout).max_steps == 700
    (checkout / ".yunicheck.yaml").write_text("# Nothing yet.\n")
    assert plan_of("check", "--core", checkout).max_steps is None


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("catalog: test/bugs", "unknown setting 'catalog'; did you mean 'catalogue'?"),
        ("max_steps: 5", "did you mean 'max-steps'?"),
        ("max-steps: many", "valid int"),
        ("max-steps: 0", "line 2: max-steps: "),
        ("max-steps:", "max-steps must be a single value"),
        ("max-time: inf", "must be a number of seconds"),
        ("profile: k8s", "'k8s' is not one of 'si', 'shim'"),
        ("catalogue: [test/bugs, gone]", "gone does not exist"),
        ("out: reports", "'out' can only be given as the flag --out"),
        ("workers: 2", "'workers' is given twice"),
        ("\tprofile: si", "indent with spaces"),
    ],
)
def test_a_mistake_names_the_file_and_the_line(checkout, line, cause):
    (checkout / ".yunicheck.yaml").write_text(f"workers: 1\n{line}\n")
    done = CliRunner().invoke(app, ["replay", "3380", "--core", "my core"])
    assert done.exit_code == 2
    assert "my core/.yunicheck.yaml: line 2: " in done.output
    assert cause in done.output
