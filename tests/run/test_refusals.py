"""A refusal can be lifted, on the model as on the core."""

import pytest
from stories import JOB, NODE, ask, scenario

from yunicheck.run.playing import play
from yunicheck.targets.model import ModelTarget

REFUSAL = "refuse, key: k1, node: n1"


@pytest.mark.parametrize("is_real", [False, True])
@pytest.mark.parametrize(("more", "placed"), [([], []), ([f"{REFUSAL}, lifted: true"], ["k1"])])
def test_an_ask_is_placed_only_once_it_is_lifted(request, is_real, more, placed):
    target = request.getfixturevalue("core") if is_real else ModelTarget(frozenset())
    run = play(
        target, scenario(NODE, JOB, ask("k1", 1), REFUSAL, "schedule", *more, "schedule"), teardown=False
    )
    assert (list(run.state.nodes["n1"].allocations), run.violations) == (placed, [])
