"""A step costs what it changes, not what there is. Lines of Python are counted, since time is not repeatable."""

import sys

import pytest
from stories import JOB, NODE, ask, recover, scenario

from yunicheck.run.playing import play
from yunicheck.targets.model import ModelTarget

STEPS = {
    "asks": lambda at: ask(f"k{at}", 1),
    "allocations": lambda at: recover(f"k{at}", 1),
    "nodes": lambda at: f"add-node, node: m{at}, capacity: {{memory: 1}}",
    "applications": lambda at: f"add-app, app: app{at}, queue: root.a",
}


def lines_run(kind, steps):
    story, lines = scenario(NODE, JOB, *map(STEPS[kind], range(steps))), 0

    def count(*_):
        nonlocal lines
        lines += 1
        return count

    earlier = sys.gettrace()
    sys.settrace(count)
    try:
        assert play(ModelTarget(), story).violations == []
    finally:
        sys.settrace(earlier)
    return lines


@pytest.mark.parametrize("kind", STEPS)
def test_four_times_the_steps_run_at_most_six_times_the_lines(kind):
    assert lines_run(kind, 800) <= 6 * lines_run(kind, 200)
