"""A scheduler that fails as it starts, as the change and as the base."""

import json

import pytest
from stories import JOB, NODE, config, reload, scenario, text
from trees import edit, make_tree

from yunicheck.campaign.campaign import run_campaign
from yunicheck.results.progress import Listener
from yunicheck.run.playing import play
from yunicheck.scenario.errors import BadInput, CannotRun, ConfigRejected
from yunicheck.scenario.reader import load_scenario
from yunicheck.search.plan import Plan
from yunicheck.shrink.findings import keeps, shrink_finding
from yunicheck.targets.core.target import CoreTarget

SMALL = ("--workers", 1, "--max-steps", 500, "--no-catalogue")
LIMITED = "{name: a, maxapplications: 1}"
REGISTRATION = "scheduler.(*ClusterContext).processRMRegistrationEvent"


@pytest.fixture(scope="module")
def stillborn(core_spec, tmp_path_factory):
    tree = make_tree(core_spec, tmp_path_factory.mktemp("stillborn") / "core")
    start = "func StartAllServices() "
    edit(tree, "pkg/entrypoint/entrypoint.go", start, f'func init() {{ panic("no start") }}\n{start}')
    return tree


def result_in(folder):
    return json.loads((folder / "yunicheck-out/result.json").read_text())


@pytest.mark.parametrize(
    "verb", [("check", *SMALL), ("fuzz", *SMALL), ("replay", "3380")], ids=lambda each: each[0]
)
def test_a_base_that_panics_in_init_gives_no_verdict(cli, stillborn, tmp_path, verb):
    done = cli(*verb, "--core", "v1.8.0", "--base", stillborn)
    assert done.returncode == 3
    assert "panic: no start" in done.stderr
    assert "entrypoint.init.0  pkg/entrypoint/entrypoint.go:" in done.stderr
    assert (result_in(tmp_path)["verdict"], result_in(tmp_path)["findings"]) == ("inconclusive", [])


def test_the_model_is_not_compared_with_a_core_that_does_not_start(cli, stillborn):
    done = cli("conform", "--core", stillborn, "--max-steps", 100)
    assert (done.returncode, "panic: no start" in done.stderr) == (3, True)


def test_a_core_that_refuses_every_registration_is_not_bad_input(monkeypatch, core_spec):
    def refuse(self, setup):
        raise ConfigRejected("registered before")

    plan = Plan(verb="check", target=core_spec("v1.8.0"), max_steps=100)
    monkeypatch.setattr(CoreTarget, "reset", refuse)
    with pytest.raises(CannotRun, match="rejects even the default configuration: registered before"):
        run_campaign(plan, Listener())


def test_a_base_that_panics_on_the_users_configuration_gives_no_verdict(cli, future, tmp_path):
    (tmp_path / "queues.yaml").write_text(config(LIMITED))
    done = cli("check", "--core", "v1.8.0", "--base", future, "--config", "queues.yaml", *SMALL)
    assert done.returncode == 3
    assert "panic: cannot count applications" in done.stderr
    assert REGISTRATION in done.stderr


def test_a_change_that_panics_in_init_is_one_finding_that_replays(cli, stillborn, tmp_path):
    done = cli("check", "--core", stillborn, "--base", "v1.8.0")
    [finding] = result_in(tmp_path)["findings"]
    assert done.returncode == 1
    assert (finding["signature"], finding["status"]) == ("no-crash: panic in entrypoint.init.0", "new")
    assert (finding["steps"], "never ran" in done.stdout) == (0, False)
    out = tmp_path / "yunicheck-out"
    reports = [each.read_text() for pattern in ("*.md", "*.xml", "*.html") for each in out.glob(pattern)]
    assert len(reports) == 3
    assert all("pkg/entrypoint/entrypoint.go:" in report for report in (done.stdout, *reports))

    [saved] = out.glob("findings/*.yaml")
    again = cli("replay", saved, "--core", stillborn, "--core", "v1.8.0", "--no-catalogue", "--out", "again")
    replayed = json.loads((tmp_path / "again/result.json").read_text())["replayed"]
    assert (again.returncode, [each["outcome"] for each in replayed]) == (1, ["fail", "pass"])


def test_a_panic_in_init_has_a_log_and_no_dump(cli, stillborn, tmp_path):
    done = cli("replay", "3380", "--core", stillborn, "--log", "--dump", "dump.json")
    assert (done.returncode, (tmp_path / "dump.json").exists()) == (1, False)
    assert "> 0  start\n       panic: no start\n" in done.stdout
    assert "dump.json was not written" in done.stdout


def test_a_panic_on_a_generated_configuration_is_a_finding_without_steps(cli, future, tmp_path):
    done = cli(
        "fuzz", "--core", future, "--base", "v1.8.0", "--seed", 1, "--fail-fast", *SMALL, "--max-steps", 5000
    )
    [finding] = [each for each in result_in(tmp_path)["findings"] if each["status"] == "new"]
    assert (done.returncode, finding["steps"]) == (1, 0)
    assert finding["signature"].startswith(f"no-crash: panic in {REGISTRATION}")


def test_a_configuration_that_only_a_reload_survives_is_the_same_finding(core_spec, future):
    spec, story = core_spec(str(future)), scenario(NODE, JOB, reload(LIMITED), "schedule")
    with spec.open() as target:
        [violation] = play(target, story).violations
        assert (violation.step, violation.signature.where[0]) == (3, REGISTRATION)
        finding = shrink_finding(spec, story, violation.signature, keeps(target, violation.signature))
    assert finding.scenario.steps == ()
    assert "maxapplications" in str(finding.scenario.setup.config)


def test_a_scenario_with_steps_is_not_start_only(tmp_path):
    (tmp_path / "both.yaml").write_text(text(NODE) + "start-only: true\n")
    with pytest.raises(BadInput, match="not `start-only`"):
        load_scenario(tmp_path / "both.yaml")
