from itertools import islice

import dumps
import pytest
from pasting import waited
from tracing import outdated_on

from yunicheck.catalogue.entries import built_in, look_up
from yunicheck.run.playing import play


def test_healthy_states_behind_a_shim_give_no_error_and_have_its_pods(shim):
    for _, text, run in islice(dumps.healthy(shim, 2), 25):
        books = dumps.books_of(text)
        assert dumps.errors(books) == []
        ours, theirs = books.state.kubernetes, run.state.kubernetes
        assert {name: each.capacity for name, each in ours.nodes.items()} == {
            name: each.capacity for name, each in theirs.cached_nodes.items()
        }
        assert {key for key, each in theirs.cached_pods.items() if each.node} <= ours.cached_pods.keys()


def test_the_traces_are_what_the_shims_bugs_leave(shim):
    names = outdated_on(shim.spec, built_in())
    assert not names, f"run: python scripts/traces.py shim {' '.join(names)}"


def test_the_goroutines_of_a_healthy_shim_are_no_finding_however_long_they_wait(shim, audited):
    for _ in islice(dumps.healthy(shim, 3), 3):
        told = audited(waited(shim.goroutine_dump(), 900)).audit
        assert (told.observations, len(told.goroutines) > 10) == ([], True)


@pytest.mark.parametrize("bug", ["YUNIKORN-3239", "YUNIKORN-3410", "YUNIKORN-3426"])
def test_a_hang_is_named_by_all_the_goroutines_of_the_shim(shim_spec, audited, bug):
    (entry,) = look_up(bug)
    with shim_spec("v1.8.0").open() as target:
        play(target, entry.ways_under_shim[0].scenario, teardown=False, persist=True)
        first = audited(waited(target.goroutine_dump(), 53)).observations[0]
    assert (first.severity, first.match().jira) == ("error", bug)
