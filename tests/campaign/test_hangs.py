"""Each hang of a real scheduler takes seconds, so a gate must not meet thousands."""

from pools import here

from yunicheck.campaign.campaign import run_campaign
from yunicheck.results.progress import Listener
from yunicheck.scenario.operations import RemoveApp
from yunicheck.scenario.snapshot import Crash, Step
from yunicheck.search.plan import Plan
from yunicheck.targets.model import ModelTarget
from yunicheck.targets.spec import TargetSpec


def test_a_gate_ends_soon_after_a_hang(monkeypatch):
    sound = ModelTarget.apply

    def apply(self, op):
        hangs = isinstance(op, RemoveApp)
        return Step(self.state.snapshot(), crash=Crash("hang", "no answer", ())) if hangs else sound(self, op)

    monkeypatch.setattr(ModelTarget, "apply", apply)
    result = run_campaign(Plan(verb="check", target=TargetSpec()), Listener(), here)
    assert (result.verdict, [each.signature.field for each in result.findings]) == ("fail", ["hang"])
    assert result.sequences < 5
