"""A core that prints. The other tests of that core show that the race driver and a search bear it too."""

import os

from stories import JOB, NODE, ask, broken, scenario

from yunicheck.replay.inside import record

LOUD = "add-node, node: loud, capacity: {memory: 1}"


def test_prints_are_shown_in_their_order_among_the_log(core_spec, future):
    start, node, app = record(scenario(NODE, JOB), core_spec(str(future)), "info").passages
    assert start.output.startswith("a print in init\n")
    assert node.output.startswith("a print about n1\nand one on standard error\n00:00:00.000 INFO core.")
    assert "print" not in app.output


def test_a_flood_of_prints_harms_nothing_and_is_not_kept(core_spec, future):
    with core_spec(str(future)).open() as target:
        for _ in range(3):
            assert broken(target, scenario(LOUD, JOB, ask("k1", 1), "schedule")) == []
            assert 5 << 20 < os.fstat(target._process._output.fileno()).st_size < 6 << 20


def test_the_log_of_a_flood_says_what_it_leaves_out(core_spec, future):
    output = record(scenario(LOUD), core_spec(str(future)), "info").passages[1].output
    assert "bytes left out" in output and "successfully added node" in output
    assert len(output) < 5 << 20
