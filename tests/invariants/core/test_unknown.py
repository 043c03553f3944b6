"""A setting that is new to us switches off the policies around it, and nothing else."""

import pytest
from msgspec.structs import replace
from stories import JOB, NODE, scenario

from yunicheck.invariants.core.unknown import is_unjudged
from yunicheck.invariants.mismatch import Subject
from yunicheck.run.playing import play

NODE_1 = Subject("node", "n1")


def last_step(core, queues, *keys):
    step = play(core, scenario(NODE, JOB, queues=queues), teardown=False).history[-1]
    defaults = replace(step.rm.defaults, keys=step.rm.defaults.keys | set(keys))
    return replace(step, rm=replace(step.rm, defaults=defaults))


def test_a_key_that_the_core_declares_bears_on_policies_while_its_queue_is_in_use(core):
    used = last_step(core, "{name: a, properties: {new.key: x}}, {name: b}", "new.key")
    idle = last_step(core, "{name: a}, {name: b, properties: {new.key: x}}", "new.key")
    names = ("order", "preemption-due", "ledgers", "progress", "no-crash")
    assert [is_unjudged(name, NODE_1, used) for name in names] == [True, True, False, False, False]
    assert not is_unjudged("order", NODE_1, idle)


@pytest.mark.parametrize(
    "setting",
    ["team: sales", "application.sort.policy: lifo", "priority.policy: fifo", "preemption.quota.delay: 1s"],
)
def test_a_label_a_value_that_the_core_ignores_and_a_known_key_switch_nothing_off(core, setting):
    assert not is_unjudged("order", NODE_1, last_step(core, f"{{name: a, properties: {{{setting}}}}}"))
