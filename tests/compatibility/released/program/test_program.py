"""A user's tests, on the documented API alone."""

import hypothesis
import pytest
from hypothesis.stateful import invariant, rule, run_state_machine_as_test

from yunicheck import (
    BadInput,
    CannotRun,
    PropertyViolated,
    SchedulerMachine,
    Snapshot,
    open_target,
    operations,
)

SETTINGS = hypothesis.settings(
    max_examples=2,
    stateful_step_count=5,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[hypothesis.Phase.generate],
    suppress_health_check=list(hypothesis.HealthCheck),
)
QUEUES = {
    "partitions": [{"name": "default", "queues": [{"name": "root", "submitacl": "*", "queues": [{"name": "own"}]}]}]
}


class MyMachine(SchedulerMachine):
    target = open_target()
    profile = "shim"
    config = QUEUES

    @rule()
    def add_big_node(self):
        self.apply(operations.AddNode("big", {"memory": 100}))

    @invariant()
    def allocations_are_not_empty(self):
        assert isinstance(self.state, Snapshot)
        assert "root.own" in self.state.queues
        for app in self.state.apps.values():
            assert all(allocation.size for allocation in app.allocations.values())


TestMyMachine = MyMachine.TestCase
TestMyMachine.settings = SETTINGS


class Leaking(SchedulerMachine):
    """Its own steps come before any rule's."""

    config = QUEUES
    leaked = False

    @invariant()
    def leak(self):
        if self.leaked:
            return
        self.leaked = True
        self.apply(operations.AddNode("mine", {"memory": 10, "vcore": 1000}))
        self.apply(operations.AddApp("job", "root.own", user="ann"))
        self.apply(operations.Recover("job", "first", {"memory": 3}, node="mine"))
        self.apply(operations.OPERATIONS["ask"](app="job", key="second", size={"memory": 3}, may_preempt=False))
        assert self.state.nodes["mine"].available == {"memory": 7, "vcore": 1000}
        assert self.state.users["ann"].queues["root.own"].usage == {"memory": 3}
        self.apply(operations.ReleaseAll("job"))


def test_a_violation_ends_with_a_scenario():
    with open_target(defects=["YUNIKORN-3380"]) as leaky, pytest.raises(PropertyViolated) as raised:
        run_state_machine_as_test(type("Leaky", (Leaking,), {"target": leaky}), settings=SETTINGS)
    assert isinstance(raised.value, AssertionError)
    assert str(raised.value).endswith("- {op: release-all, app: job}\n")


def test_known_bugs_can_be_let_pass(yunicheck_target):
    seen = []

    class Tolerant(Leaking):
        target = yunicheck_target

        def on_violation(self, violation):
            seen.append(violation)

    run_state_machine_as_test(Tolerant, settings=SETTINGS)
    first = next(each for each in seen if each.signature.property == "tracker-usage")
    assert first.severity == "error"
    assert str(first.signature) == "tracker-usage: user tracked too high after release-all"
    assert "ann" in first.mismatch.text


def test_errors(monkeypatch, tmp_path):
    with pytest.raises(BadInput):
        open_target(defects=["YUNIKORN-1"])
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CannotRun):
        open_target("v1.8.0")
