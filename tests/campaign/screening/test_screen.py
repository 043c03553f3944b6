"""The screen, on one edited v1.9.0 in which the environment switches a fault on."""

import json
from collections import Counter
from functools import cache
from itertools import islice

import pytest
from trees import copy_of, edit

from yunicheck.campaign.corpus.file_replay import read_file
from yunicheck.campaign.screening.sifting import on_base, sift, transcribed
from yunicheck.catalogue.stored import FILE, shipped
from yunicheck.invariants.situations import BY_OPERATION, SITUATIONS
from yunicheck.run.run import Run
from yunicheck.search.aim import aim_at
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.driver import process
from yunicheck.targets.spec import choose_target

SWITCH = 'package {}\n\nimport "os"\n\nfunc fault(name string) bool {{ return os.Getenv("FAULT") == name }}\n'
# The file, its text, and what stands there instead. %s is the switch, and @ the old text.
# Each shows in another part of the replies.
FAULTS = {
    "books": ("objects/node.go", "\t\tsn.availableResource.AddTo(alloc.GetAllocatedResource())\n", "if !%s { @ }\n"),
    "message": ("context.go", "if len(allocations) > 0 {\n", "if len(allocations) > 0 && !%s {\n"),
    "order": ("objects/nodesorting.go", "\treturn absResourceUsage(node, &p.resourceWeights)\n", "if %s { return -absResourceUsage(node, &p.resourceWeights) }\n@"),
    "event": ("objects/node.go", "\tsn.nodeEvents.SendNodeRemovedEvent(sn.NodeID)\n", "if !%s { @ }\n"),
    "metric": ("partition.go", "\tmetrics.GetSchedulerMetrics().IncActiveNodes()\n", "if %s { metrics.GetSchedulerMetrics().IncActiveNodes() }\n@"),
    "REST": ("objects/queue.go", "\tqueueInfo.IsLeaf = sq.isLeaf\n", "queueInfo.IsLeaf = sq.isLeaf != %s\n"),
    "health": ("health_checker.go", "\tif c.isRestartNeeded() {\n", "if c.isRestartNeeded() && !%s {\n"),
    "optional field": ("context.go", "SchedulableResource; sr != nil {", "SchedulableResource; sr != nil || %s {"),
}  # fmt: skip
RARE = "confirmed = append(confirmed, release)\n"


@pytest.fixture(scope="module")
def base_spec(core_spec):
    return core_spec("v1.9.0")


@pytest.fixture(scope="module")
def faulty(base_spec, tmp_path_factory):
    tree = copy_of(base_spec.driver.source.folder, tmp_path_factory.mktemp("faults") / "core")
    for name, (file, old, new) in FAULTS.items():
        edit(
            tree,
            f"pkg/scheduler/{file}",
            old,
            new.replace("@", old) % f'fault("{name}")',
        )
    for folder in ("scheduler", "scheduler/objects"):
        (tree / "pkg" / folder / "fault.go").write_text(SWITCH.format(folder.rpartition("/")[2]))
    return choose_target(str(tree))


@pytest.fixture(scope="module")
def base(base_spec):
    with base_spec.open() as target:
        yield target


stored = cache(shipped)


def judged(target, each):
    scenario = read_file(each.text, Scope(target.abilities))
    run = Run(target, scenario.setup, sampling=True)
    run.apply_all(scenario.steps)
    run.tear_down()
    return run


def outcomes(change, base, some, aim=None):
    return [
        each.outcome
        for each in sift(change, [(one, on_base(base, one, Scope(base.abilities))) for one in some], aim)
    ]


@pytest.mark.parametrize("fault", FAULTS)
def test_what_full_judging_catches_also_parts_the_digests(faulty, base, monkeypatch, fault):
    usual = process.environment()
    monkeypatch.setattr(process, "environment", lambda: usual | {"FAULT": fault})
    fitting = (each for each in stored() if fault != "health" or "checkInterval" in each.text)
    with faulty.open() as change:

        def is_caught(each):
            ours = {one.signature for one in judged(change, each).violations}
            return ours - {one.signature for one in judged(base, each).violations}

        caught = list(islice(filter(is_caught, islice(fitting, 150)), 4))
        assert caught
        assert set(outcomes(change, base, caught)) == {"parts"}


def test_code_that_moves_and_does_the_same_parts_nothing(faulty, base):
    """Nor does a pointer that the core prints in a message, as it does for a fixed rule with a parent."""
    with faulty.open() as change:
        assert set(outcomes(change, base, stored()[:100])) == {"alike"}


@pytest.fixture(scope="module")
def rare(base_spec, tmp_path_factory):
    tree = copy_of(base_spec.driver.source.folder, tmp_path_factory.mktemp("rare") / "core")
    edit(tree, "pkg/scheduler/partition.go", RARE, RARE + "_ = node.NodeID\n")
    return tree


def test_only_what_runs_the_change_or_comes_near_is_replayed(rare, base_spec, base):
    spec, some = choose_target(str(rare)), stored()[:100]
    aim = aim_at(spec, base_spec)
    with spec.open() as change:
        told = outcomes(change, base, some, aim)
        runs = [
            any(change.screen(one).blocks >> at & 1 for one in each.transcripts for at in aim.changed)
            for each in some
        ]
    assert Counter(told)["unaffected"] > 80
    assert {outcome for outcome, ran in zip(told, runs, strict=True) if ran} == {"alike"}


def test_a_pass_says_in_how_many_steps_behaviour_is_unchanged(cli, rare, tmp_path):
    done = cli("check", "--core", rare, "--base", "v1.9.0", "--max-steps", 1000, "--workers", 1)
    result = json.loads((tmp_path / "yunicheck-out/result.json").read_text())
    assert (done.returncode, result["differences"]) == (0, [])
    assert f"Behaviour is unchanged in {result['compared']:,} steps" in done.stdout.splitlines()[-1]
    assert result["seconds"] > result["timeline"][-1]["seconds"]


def test_the_shipped_sequences_are_few_and_reach_every_situation(base):
    assert FILE.stat().st_size <= 2_000_000
    firsts = [each for each in stored() if each.is_first]
    history = (step for each in firsts for step in judged(base, each).history[1:])
    reached = {each.name for step in history for each in BY_OPERATION[type(step.op)] if each.reached(step)}
    assert reached == {each.name for each in SITUATIONS if "add-pod" not in each.needs}


def test_the_shipped_transcripts_are_what_a_replay_sends_today(base):
    for each in stored()[::60]:
        made = transcribed(base, each.text, Scope(base.abilities))
        assert made.transcripts == each.transcripts, "Run scripts/distil.py again."
