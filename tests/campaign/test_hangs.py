"""Each hang of a real scheduler takes seconds, so a gate must not meet thousands."""

import pytest
from pools import here
from stories import JOB, text

from yunicheck.campaign.campaign import run_campaign
from yunicheck.results.progress import Listener
from yunicheck.scenario.operations import RemoveApp
from yunicheck.scenario.snapshot import Crash, Step
from yunicheck.search.plan import Plan
from yunicheck.targets.model import ModelTarget
from yunicheck.targets.spec import TargetSpec


@pytest.fixture(autouse=True)
def _hanging(monkeypatch):
    sound = ModelTarget.apply

    def apply(self, op):
        hangs = isinstance(op, RemoveApp)
        return Step(self.state.snapshot(), crash=Crash("hang", "no answer", ())) if hangs else sound(self, op)

    monkeypatch.setattr(ModelTarget, "apply", apply)


def test_a_gate_ends_soon_after_a_hang():
    result = run_campaign(Plan(verb="check", target=TargetSpec()), Listener(), here)
    assert (result.verdict, [each.signature.field for each in result.findings]) == ("fail", ["hang"])
    assert result.sequences < 5


def test_the_files_behind_a_hang_are_still_replayed(tmp_path):
    (tmp_path / "model").mkdir()
    for name in "abc":
        (tmp_path / "model" / f"{name}.yaml").write_text(text(JOB.replace("job", name)))
    plan = Plan(verb="fuzz", target=TargetSpec(), max_steps=1, corpus=tmp_path)
    assert run_campaign(plan, Listener(), here).corpus.replayed == 3
