"""`explore` on the model."""

import json

import pytest
from msgspec.structs import replace

from yunicheck.model import clock, lifecycle, timers
from yunicheck.model.defects import DEFECTS
from yunicheck.reports.html import page as html
from yunicheck.results.progress import Listener
from yunicheck.run.playing import play
from yunicheck.scenario.operations import AddApp, AddNode, HoldRm, ResumeRm
from yunicheck.strategies.moves import MOVES
from yunicheck.targets.spec import TargetSpec
from yunicheck.verify.explore.bounds import SCOPES, chosen
from yunicheck.verify.explore.enumeration import every_operation
from yunicheck.verify.explore.limits import Watch
from yunicheck.verify.explore.model_check import explore
from yunicheck.verify.explore.space import ScopeSearch

SHORTEST = {
    "YUNIKORN-3380": 5,
    "YUNIKORN-3411": 5,
    "YUNIKORN-2895": 5,
    "YUNIKORN-1091": 2,
    "YUNIKORN-3239": 5,
}


def explored(scopes, *defects, symmetry=True, **limits):
    return explore(
        scopes, TargetSpec(None, frozenset(defects)), Watch(Listener(), **limits), symmetry=symmetry
    )


def safety_only(scopes):
    return [replace(scope, liveness=False) for scope in scopes]


def test_enumeration_gives_each_operation_once():
    (scope,) = chosen(["gangs"], apps=2)
    world = ScopeSearch(scope, frozenset()).state(0)
    made = every_operation(MOVES["core"]["add-app"], scope.universe, world.snapshot, world.rm)
    # Two names, each without a gang or with one of two sizes, two styles and two timeouts.
    assert len(made) == len({repr(op) for op in made}) == 2 * (1 + 2 * 2 * 2)


@pytest.mark.parametrize("scope", SCOPES, ids=lambda scope: scope.name)
def test_states_with_one_fingerprint_have_one_future(scope):
    search = ScopeSearch(scope, frozenset(), symmetry=True)
    futures, merged = {0: search.state(0)}, []

    def future(world):
        return {search.fingerprint(search.apply(world, op)) for op in search.actions(world)}

    while search.expanded < 500:
        first = search.transitions + 1
        for transitions, (_, after, number, is_new) in enumerate(search.expand(), first):
            if is_new:
                futures[number] = after
            elif transitions % 23 == 0:
                merged.append(future(after) == future(futures[number]))
    assert len(merged) > 20
    assert all(merged)


def test_symmetry_finds_exactly_the_classes_of_the_full_search():
    (scope,) = chosen(["allocations"], apps=1)
    full, small = (ScopeSearch(scope, frozenset(), symmetry=each) for each in (False, True))
    classes = {small.fingerprint(small.state(0))}
    while not full.complete:
        classes |= {small.fingerprint(after) for _, after, _, new in full.expand() if new}
    while not small.complete:
        small.expand()
    assert len(classes) == small.states
    images = (small.fingerprint.under_each_renaming(small.state(number)) for number in range(small.states))
    assert sum(len(set(each)) for each in images) == full.states
    assert 3 * small.states < full.states <= scope.renamings * small.states


@pytest.mark.parametrize("symmetry", [True, False])
@pytest.mark.parametrize("defect", DEFECTS)
def test_each_defect_has_a_shortest_counterexample(defect, symmetry):
    result = explored(safety_only(chosen(["sizes", "channel"], nodes=1)), defect, symmetry=symmetry)
    (finding,) = result.findings
    assert result.verdict == "fail"
    assert (finding.signature.property, len(finding.scenario.steps)) == (
        DEFECTS[defect].property,
        SHORTEST[defect],
    )


def test_the_corrected_channel_is_safe_and_live():
    result = explored(chosen(["channel"]))
    assert result.verdict == "pass"
    assert [(row["check"], row["search"]) for row in result.tables["scopes"]] == [
        ("safety", "complete"),
        ("liveness", "complete"),
    ]


def liveness_finding(result, field):
    return next(
        each
        for each in result.findings
        if (each.signature.property, each.signature.field) == ("liveness", field)
    )


def test_a_dropped_release_keeps_its_lock_for_ever(tmp_path):
    result = explored(chosen(["channel"]), "YUNIKORN-3411")
    stuck = liveness_finding(result, "application lock")
    assert stuck.trace[-1].after.locks
    assert not play(TargetSpec().open(), stuck.scenario).violations
    page = html.render(result, tmp_path)
    assert page.count("<svg") >= len(result.diagrams)
    assert "lock of app1" in page
    assert "Who waits for whom" in page


def test_a_dropped_registration_is_never_answered():
    result = explored(chosen(["channel"]), "YUNIKORN-3239")
    steps = liveness_finding(result, "node registration").scenario.steps
    assert {HoldRm, ResumeRm, AddNode, AddApp} <= set(map(type, steps))
    assert any(len(diagram.marked) == 3 for diagram in result.diagrams)


def test_a_timer_that_only_starts_itself_again_is_a_fair_cycle(monkeypatch):
    def start_again(core, name):
        timers.start(core, "completing", name, 2 * timers.COMPLETING_MS)

    monkeypatch.setitem(clock._ACTIONS, "completing", start_again)
    finding = liveness_finding(explored(chosen(["gangs"], asks=1)), "application")
    assert "can repeat for ever" in finding.scenario.title


def test_an_application_that_cannot_complete_is_stuck(monkeypatch):
    monkeypatch.delitem(lifecycle.TRANSITIONS["complete"], "Completing")
    finding = liveness_finding(explored(chosen(["gangs"], asks=1)), "application")
    assert finding.scenario.title.startswith("Stuck")


@pytest.mark.parametrize("limit", [{"max_seconds": 0}, {"max_mib": 1}])
def test_a_limit_is_never_a_pass(limit):
    result = explored(SCOPES, **limit)
    assert result.verdict == "inconclusive"
    assert "limit" in result.inconclusive[0]


def test_an_interrupt_is_inconclusive():
    class Impatient(Listener):
        def progress(self, doing, fraction, detail):
            raise KeyboardInterrupt

    assert explore(SCOPES, TargetSpec(), Watch(Impatient())).verdict == "inconclusive"


def test_the_command_saves_a_counterexample_that_replays(cli, tmp_path):
    assert cli("explore", "--scope", "sizes", "--defect", "1091", "--out", "out").returncode == 1
    (finding,) = json.loads((tmp_path / "out/result.json").read_text())["findings"]
    assert cli("replay", f"out/{finding['scenario']}", "--defect", "1091").returncode == 1
    assert cli("replay", f"out/{finding['scenario']}").returncode == 0


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--scope", "gang"], "did you mean 'gangs'"),
        (["--core", "v1.8.0"], "--from"),
        (["--asks", "6"], "renamings"),
    ],
)
def test_bad_flags(cli, flags, cause):
    done = cli("explore", *flags)
    assert done.returncode == 2
    assert cause in done.stderr
