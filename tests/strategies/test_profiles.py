import pytest

from yunicheck.campaign.workers import tasks
from yunicheck.scenario.operations import RemoveApp
from yunicheck.search.batch import Batch
from yunicheck.search.recorder import Recorder
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.model import ModelTarget
from yunicheck.targets.spec import TargetSpec


@pytest.mark.parametrize(("profile", "removes"), [("si", True), ("shim", False)])
def test_only_the_si_profile_removes_an_application_with_live_work(monkeypatch, profile, removes):
    watch, with_work = Recorder.watch, []

    def spy(recorder, step):
        if isinstance(step.op, RemoveApp):
            with_work.append(any(live.app == step.op.app for live in step.rm_before.live.values()))
        watch(recorder, step)

    monkeypatch.setattr(Recorder, "watch", spy)
    scope = Scope(ModelTarget().abilities, profile)
    tasks.search(Batch(engine="fuzz", target=TargetSpec(), scope=scope, seed=1, steps=6000))
    tasks.close_targets()
    assert with_work and any(with_work) == removes
