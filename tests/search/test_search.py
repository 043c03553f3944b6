from random import Random
from unittest import mock

import pytest
from msgspec.structs import replace
from stories import JOB, LEAK, NODE, ask, scenario

from yunicheck.campaign.campaign import run_campaign
from yunicheck.campaign.workers import tasks
from yunicheck.model.defects import DEFECTS
from yunicheck.results.progress import Listener, RawFinding
from yunicheck.rm.meaning import CATCHING_UP
from yunicheck.run.playing import play
from yunicheck.run.violation import Signature
from yunicheck.scenario import operations as ops
from yunicheck.scenario.config import read_tree
from yunicheck.scenario.scenario import DEFAULT_CONFIG
from yunicheck.search.batch import Batch
from yunicheck.search.plan import Plan
from yunicheck.shrink.findings import keeps
from yunicheck.shrink.shrinker import shrink
from yunicheck.strategies.choice import at_random
from yunicheck.strategies.swarm import Scope, draw_start
from yunicheck.targets.model import ModelTarget
from yunicheck.targets.spec import TargetSpec
from yunicheck.triage.settling import asked

MODEL = TargetSpec()
LEAKY = TargetSpec(defects=frozenset({"YUNIKORN-3380"}))
SCOPE = Scope(ModelTarget().abilities)


@pytest.fixture(autouse=True)
def _close_targets():
    yield
    tasks.close_targets()


def search(target, engine="fuzz", steps=15_000, scope=SCOPE):
    return tasks.search(Batch(engine=engine, target=target, scope=scope, seed=1, steps=steps))


@pytest.mark.parametrize("defect", DEFECTS)
def test_each_defect_is_found_and_shrunk(defect):
    target = TargetSpec(defects=frozenset({defect}))
    result = run_campaign(Plan(verb="check", target=target, max_steps=200_000, fail_fast=True), Listener())
    [finding] = result.findings
    assert (result.verdict, finding.signature.property) == ("fail", DEFECTS[defect].property)
    assert len(finding.scenario.steps) <= 8


@pytest.mark.parametrize(("engine", "steps"), [("fuzz", 15_000), ("hypothesis", 1500)])
def test_both_engines_exercise_the_corrected_model_and_find_nothing(engine, steps):
    batch_result = search(MODEL, engine, steps)
    assert batch_result.raw_findings == {}
    assert batch_result.steps >= steps
    assert batch_result.situations["placement"] > 0


def test_hypothesis_alone_finds_a_defect():
    batch_result = search(TargetSpec(defects=frozenset({"YUNIKORN-1091"})), "hypothesis", 6000)
    assert "node-capacity-agrees" in {raw.signature.property for raw in batch_result.raw_findings.values()}


def test_the_shim_profile_cannot_send_release_all():
    assert search(LEAKY).raw_findings
    assert not search(LEAKY, scope=replace(SCOPE, profile="shim")).raw_findings


@pytest.mark.long
def test_the_same_seed_steps_and_workers_give_the_same_result():
    plan = Plan(verb="check", target=LEAKY, max_steps=30_000, workers=2, seed=7)
    one, two, other = (
        replace(run_campaign(each, Listener()), seconds=0, timeline=[])
        for each in (plan, plan, replace(plan, seed=8))
    )
    assert one == two
    assert one.situations != other.situations


def test_a_run_that_scheduled_nothing_is_inconclusive():
    assert run_campaign(Plan(verb="check", target=MODEL, max_steps=1), Listener()).verdict == "inconclusive"


def test_a_full_sized_gate_that_misses_a_situation_is_inconclusive(monkeypatch):
    monkeypatch.setattr(Plan, "gate_steps", 300)
    result = run_campaign(Plan(verb="check", target=MODEL), Listener())
    assert result.situations["placement"] > 0
    assert result.verdict == "inconclusive"
    assert "cross-node replacement" in result.inconclusive[0]


def test_the_shrinker_drops_steps_and_simplifies_sizes_and_configuration():
    noise = (
        "add-node, node: spare, capacity: {memory: 1Gi, vcore: 8}",
        "advance, seconds: 5",
        "add-app, app: x, queue: root.b",
    )
    steps = [step.replace("memory: 3", "memory: 3Mi").replace("memory: 4", "memory: 4Mi") for step in LEAK]
    big = scenario(
        *steps[:3], *noise, *steps[3:], queues="{name: a, resources: {max: {memory: 1Ti}}}, {name: b}"
    )
    signature = play(LEAKY.open(), big).violations[0].signature
    small = shrink(big, keeps(LEAKY.open(), signature))
    assert len(small.steps) == 5
    assert small.setup.config == DEFAULT_CONFIG
    assert [op.size for op in small.steps if isinstance(op, ops.Ask)] == [{"memory": 1}] * 2


def test_the_shrinker_keeps_the_signature_over_a_shorter_bug():
    target = ModelTarget(frozenset({"YUNIKORN-3380", "YUNIKORN-1091"}))
    story = scenario(
        *LEAK, "resize-node, node: n1, capacity: {memory: 8}", "foreign, key: f, node: n1, size: {memory: 1}"
    )
    leak, capacity = (each.signature for each in play(target, story).violations if each.leads)
    for signature in (leak, capacity):
        small = shrink(story, keeps(target, signature))
        assert [each.signature for each in play(target, small).violations if each.leads] == [signature]


def test_against_a_base_only_the_added_defect_is_new():
    both = TargetSpec(defects=frozenset({"YUNIKORN-3380", "YUNIKORN-1091"}))
    result = run_campaign(Plan(verb="fuzz", target=both, base=LEAKY, max_steps=20_000), Listener())
    assert {(each.signature.property, each.status) for each in result.findings} == {
        ("node-capacity-agrees", "new"),
        ("tracker-usage", "pre-existing"),
    }


def test_an_old_bug_with_the_same_signature_does_not_hide_a_new_one(core_spec):
    # Both releases can release a placeholder twice as timed out. Only the older does so at a plain timeout.
    old, newer = core_spec("v1.6.0"), core_spec("v1.8.0")
    placeholder = "ask, app: gang, key: ph, size: {memory: 1}, task-group: w, placeholder: true"
    gang = "add-app, app: gang, queue: root.a, gang: {size: {memory: 4}, timeout: 20}"
    story = scenario(
        NODE, JOB, ask("k1", 1), gang, placeholder, "schedule, cycles: 2", "advance, seconds: 21"
    )
    with old.open() as target:
        raw = RawFinding(tuple(play(target, story).violations[:1]), story)
    [answer] = tasks.on_both(asked, old, newer, raw).violations
    assert (answer.signature.field, answer.on_base) == ("second release", "otherwise")


def test_one_run_of_the_base_settles_a_suspect_that_it_shows(core_spec):
    spec, story = core_spec("v1.9.0"), scenario(NODE, JOB, ask("k1", 1), "schedule")
    story = replace(story, setup=story.setup.for_showing("events"))
    with spec.open() as target, spec.open() as base, mock.patch.object(base, "reset", wraps=base.reset):
        answer = asked(target, base, RawFinding(tuple(play(target, story).violations[:1]), story))
        assert base.reset.call_count == 1
    assert (answer.violations[0].on_base, len(answer.scenario.steps)) == ("same", 1)


def test_a_lump_of_queued_steps_matches_any_cause():
    lump = Signature("ledgers", "node occupied", "too low", CATCHING_UP)
    assert lump.matches("ledgers: node occupied too low after new foreign pod")
    assert not lump.matches("ledgers: node occupied too high after new foreign pod")
    assert not lump.matches("* after new foreign pod")


def test_a_universe_is_scaled_to_the_users_configuration():
    queues = "{name: ml, submitacl: ' research', resources: {max: {memory: 64Gi, nvidia.com/gpu: 8}}}"
    config = scenario(NODE, queues=queues).setup.config
    pick = at_random(Random(1))
    worlds = [draw_start(replace(SCOPE, config=config), pick)[0] for _ in range(20)]
    limit = read_tree(config).queues["root.ml"].max
    assert all(limit[kind] / 8 <= world.units[kind] <= limit[kind] / 2 for world in worlds for kind in limit)
    assert any(user.groups == ("research",) for world in worlds for user in world.users)
    assert not any("reload" in world.operations for world in worlds)
