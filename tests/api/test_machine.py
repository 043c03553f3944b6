import pytest
from hypothesis import Phase, settings
from hypothesis.stateful import invariant, rule, run_state_machine_as_test
from stories import LEAK, scenario

import yunicheck
from yunicheck import PropertyViolated, SchedulerMachine, open_target, operations
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario
from yunicheck.scenario.scenario import DEFAULT_CONFIG

QUICK = settings(max_examples=15, stateful_step_count=20)
FEW = settings(max_examples=2, stateful_step_count=2, phases=[Phase.generate])


def test_there_is_a_rule_for_each_kind_of_operation():
    # A pause is drawn from the points of the step after it, which only the interleaving search knows.
    rules = {name.replace("-", "_") for name in operations.OPERATIONS} - {
        "expect",
        "require",
        "pause",
        "resume",
    }
    assert rules <= {each.function.__name__ for each in SchedulerMachine.setup_state().rules}


def test_a_subclass_adds_its_own_rule_and_invariant():
    class Mine(SchedulerMachine):
        @rule()
        def add_giant(self):
            self.apply(operations.AddNode("giant", {"memory": 1000}))

        @invariant()
        def no_giants(self):
            assert "giant" not in self.state.nodes, "my own invariant"

    run_state_machine_as_test(SchedulerMachine, settings=QUICK)
    with pytest.raises(AssertionError, match="my own invariant") as failure:
        run_state_machine_as_test(Mine, settings=QUICK)
    ending = str(failure.value).rpartition("\n\n")[2]
    assert to_scenario(parse_document(ending)).steps[-1].node == "giant"


def test_a_violation_fails_the_test_with_a_scenario():
    class Stale(SchedulerMachine):
        target = open_target(defects=["1091"])

        @rule()
        def resize_then_foreign(self):
            self.apply(operations.AddNode("mine", {"memory": 1}))
            self.apply(operations.ResizeNode("mine", {"memory": 2}))
            self.apply(operations.Foreign("pod", "mine", {"memory": 1}))

    with pytest.raises(PropertyViolated, match="node-capacity-agrees") as failure:
        run_state_machine_as_test(Stale, settings=QUICK)
    assert to_scenario(parse_document(str(failure.value).partition("\n\n")[2])).steps


def test_it_runs_on_the_real_core(core):
    placed = []

    class Real(SchedulerMachine):
        target = core

        def on_violation(self, violation):
            pass

        @invariant()
        def note(self):
            placed.extend(self.state.nodes)

    run_state_machine_as_test(Real, settings=QUICK)
    assert placed


def test_one_setting_lets_known_bugs_pass(core):
    class Leaking(SchedulerMachine):
        target, config = core, DEFAULT_CONFIG

        def _make(self, name):
            for op in () if self._run.steps else scenario(*LEAK).steps:
                self.apply(op)

    with pytest.raises(PropertyViolated, match="tracker-usage"):
        run_state_machine_as_test(Leaking, settings=FEW)
    run_state_machine_as_test(type("Passing", (Leaking,), {"known_bugs_pass": True}), settings=FEW)


def test_every_public_name_exists():
    assert all(getattr(yunicheck, name) for name in yunicheck.__all__)
