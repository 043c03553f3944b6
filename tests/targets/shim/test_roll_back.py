"""A shim that cannot bind a pod takes its allocation back, and waits for it to be placed again."""

import pytest
from stories import JOB, NODE, ask, scenario

from yunicheck.invariants.core.rm_view import both_sides_agree
from yunicheck.invariants.registry import Transition
from yunicheck.rm.observe import observe
from yunicheck.run.playing import play
from yunicheck.scenario.snapshot import Step
from yunicheck.targets.model import ModelTarget
from yunicheck.targets.shim.wire import decode_shim_reply

ASKED = (NODE, JOB, ask("k1", 1))
PLACED = (*ASKED, "schedule")


@pytest.mark.parametrize(
    ("leads_to", "expected"),
    [(ASKED, []), (PLACED, ["ask lost", "allocation unknown to the RM"]), ((NODE, JOB), ["ask lost"])],
    ids=["pending again", "still placed", "dropped"],
)
def test_the_ask_must_be_pending_again(leads_to, expected):
    [part] = decode_shim_reply(b'{"parts": [{"request": {"op": "roll-back", "key": "k1"}}]}').parts
    before, after = (play(ModelTarget(), scenario(*each), teardown=False) for each in (PLACED, leads_to))
    view = observe(before.view, part.request, before.state, Step(after.state))
    step = Transition(part.request, before.state, after.state, (), before.view, view)
    assert [f"{each.label} {each.direction}" for each in both_sides_agree(step)] == expected
