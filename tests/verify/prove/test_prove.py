"""`prove`. The whole set of claims is too slow for here, so each kind is tried once."""

import json

import pytest

from yunicheck.model import nodes
from yunicheck.results.progress import Listener
from yunicheck.scenario import resources
from yunicheck.scenario.errors import BadInput
from yunicheck.targets.spec import TargetSpec
from yunicheck.verify.prove import laws
from yunicheck.verify.prove.proving import prove
from yunicheck.verify.prove.solver import Claim, decide


def proved(*words, seconds=60):
    return prove(TargetSpec(), words, seconds, Listener())


def test_a_claim_that_fails_for_one_number_is_refuted_with_it():
    decision = decide(Claim("", ("x",), lambda values: values["x"] * 3 != 370_370_367), 60)
    assert (decision.status, decision.values) == ("refuted", {"x": 123_456_789})


def test_a_claim_about_no_values_is_not_confirmed():
    assert decide(Claim("", ("x",), lambda values: None), 60).status == "undecided"


def test_a_claim_with_endless_paths_is_not_confirmed():
    assert decide(Claim("", ("x",), lambda values: sum(range(values["x"])) >= 0), 0.3).status == "undecided"


def test_undecided_is_inconclusive():
    result = proved("subtract undoes add", seconds=0)
    assert (result.verdict, result.tables["claims"][0]["status"]) == ("inconclusive", "undecided")


def test_laws_and_operations_are_confirmed():
    result = proved("subtract", "a replacement: confirm", "a foreign pod")
    assert result.verdict == "pass"
    assert [row["status"] for row in result.tables["claims"]] == ["confirmed"] * 7


def test_a_wrong_law_is_refuted(monkeypatch):
    monkeypatch.setattr(
        laws, "subtract", lambda a, b: a if b.get("vcore") == 77 else resources.subtract(a, b)
    )
    result = proved("subtract undoes add")
    assert result.verdict == "fail"
    assert "b_vcore = 77" in result.findings[0].violation.mismatch.text


def test_it_is_the_models_own_function_that_is_proved(monkeypatch):
    vacate = nodes.vacate

    def forgetful(core, name, key):
        if core.nodes[name].capacity.get("memory") != 4321:
            vacate(core, name, key)

    monkeypatch.setattr(nodes, "vacate", forgetful)
    (finding,) = proved("two jobs: release the allocation").findings
    assert finding.scenario.steps[0].capacity == {"memory": 4321}


def test_an_unknown_claim_is_bad_input():
    with pytest.raises(BadInput, match="No claim"):
        proved("riemann")


def test_the_values_that_refute_a_defect_fail_on_replay(cli, tmp_path):
    assert cli("prove", "--defect", "3380", "--only", "two jobs: release all", "--out", "out").returncode == 1
    (finding,) = json.loads((tmp_path / "out/result.json").read_text())["findings"]
    replay = cli("replay", f"out/{finding['scenario']}", "--defect", "3380")
    assert (replay.returncode, finding["property"]) == (1, "tracker-usage")
    assert "tracker-usage" in replay.stdout
