"""`explore --from`."""

from yunicheck.catalogue.entries import built_in
from yunicheck.replay.scenarios import NamedScenario
from yunicheck.results.progress import Listener
from yunicheck.scenario.operations import AddApp, AddNode, Ask, Recover, ReleaseAll
from yunicheck.scenario.scenario import Scenario
from yunicheck.targets.spec import TargetSpec
from yunicheck.verify.explore.continuations import explore_from
from yunicheck.verify.explore.limits import Watch

HALF = (AddNode("n1", {"memory": 4}), AddApp("job", "root.a"), Recover("job", "k1", {"memory": 1}, node="n1"))
WHOLE = (*HALF, Ask("job", "k2", {"memory": 1}), ReleaseAll("job"))


def continued(spec, depth, steps=HALF, catalogue=()):
    return explore_from(
        NamedScenario("half", Scenario(steps)), spec, depth, "si", catalogue, Watch(Listener())
    )


def leaks(result):
    return [
        each for each in result.findings if "user tracked too high after release-all" in str(each.signature)
    ]


def test_the_missing_half_of_a_reproduction_is_found_on_the_real_core(core_spec):
    spec = core_spec("v1.8.0")
    assert not leaks(continued(spec, 1))
    (finding,) = leaks(continued(spec, 2, catalogue=built_in()))
    assert [type(op) for op in finding.scenario.steps] == [type(op) for op in WHOLE]
    assert (finding.status, finding.jira) == ("known", "YUNIKORN-3380")


def test_the_corrected_model_has_no_bad_continuation():
    result = continued(TargetSpec(), 2)
    assert (result.verdict, result.findings) == ("pass", [])
    assert result.sequences > 100


def test_a_scenario_that_is_corrupt_already_has_no_continuation():
    result = continued(
        TargetSpec(None, frozenset({"YUNIKORN-2895"})),
        1,
        (*HALF[:2], WHOLE[3], Recover("job", "k2", {"memory": 1}, node="n1"), WHOLE[3]),
    )
    assert result.sequences == 1
    assert "fails by itself" in result.inconclusive[0]
