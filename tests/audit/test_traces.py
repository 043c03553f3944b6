import pytest
from tracing import outdated_on

from yunicheck.catalogue.entries import built_in
from yunicheck.catalogue.traces import traces


@pytest.mark.parametrize(
    "release",
    [
        pytest.param("v1.6.0", marks=pytest.mark.long),
        pytest.param("v1.8.0", marks=pytest.mark.long),
        "v1.9.0",
    ],
)
def test_the_traces_are_what_the_catalogue_leaves(core_spec, release):
    names = outdated_on(core_spec(release), built_in())
    assert not names, f"run: python scripts/traces.py core {' '.join(names)}"


def test_every_trace_is_of_a_catalogued_bug():
    gone = {each.bug for each in traces()} - {entry.name for entry in built_in()}
    assert not gone, f"run: python scripts/traces.py {' '.join(gone)}"
