import json
from collections import Counter
from random import Random

import pytest
from stories import BEFORE_COMMIT, JOB, LEAK, NODE, RACE, ask, broken, recover, scenario, text
from trees import edit, make_tree

from yunicheck.campaign.workers import tasks
from yunicheck.results.findings import untraced
from yunicheck.run.playing import play
from yunicheck.run.races import LONGEST_STALL_MS
from yunicheck.scenario import operations as ops
from yunicheck.search.batch import Batch
from yunicheck.search.races.interleaver import Interleaver
from yunicheck.search.races.lock_order import summarise, suspects, suspicious
from yunicheck.search.recorder import Recorder
from yunicheck.shrink.serializing import plainest
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.spec import choose_target
from yunicheck.targets.target import Nesting
from yunicheck.triage.comparison import compared
from yunicheck.triage.settling import settled

PARTITION = "pkg/scheduler/partition.go"


def interleave(spec, target, steps, recorder=Recorder, **more):
    batch = Batch(
        engine="interleave", target=spec, scope=Scope(target.abilities), seed=1, steps=steps, **more
    )
    recording = recorder(batch, target, None)
    Interleaver(batch, target, recording).search()
    return recording.result


def test_the_search_finds_races_that_need_their_pauses(core_spec, core):
    made = []

    class Keeping(Recorder):
        def finish(self, run):
            made.append(run.scenario())
            return super().finish(run)

    batch_result = interleave(core_spec("v1.8.0"), core, 20_000, Keeping)
    assert {sum(isinstance(op, ops.Pause) for op in each.steps) for each in made} == {1, 2, 3}
    assert {"cycle", "handler", "spawned"} <= {
        op.goroutine for each in made for op in each.steps if isinstance(op, ops.Pause)
    }
    for each in made[::10]:
        states = [moment.after for moment in play(core, each, record=True, teardown=False).trace]
        assert all(
            state.now_ms - paused.since_ms <= LONGEST_STALL_MS for state in states for paused in state.paused
        )
    races = [each for each in batch_result.raw_findings.values() if each.signature.race]
    assert races
    for race in races:
        assert str(race.signature) in broken(core, race.scenario)


def test_what_fails_without_its_race_is_told_without_it(core):
    early = "pause, goroutine: reader, function: Scheduler.inspectOutstandingRequests"
    run = play(core, scenario(*LEAK[:-1], early, "scan", LEAK[-1], "resume"))
    assert run.violations[0].signature.race == ("release-all", "scan")
    assert [str(each.signature) for each in plainest(core, run).violations] == broken(core, scenario(*LEAK))


def test_a_serial_leak_is_no_race_even_if_the_race_adds_a_symptom(core):
    before = (
        NODE,
        JOB,
        "add-app, app: other, queue: root.b",
        ask("k1", 4, "other"),
        ask("k2", 4),
        recover("k3", 4),
    )
    window = (
        "pause, goroutine: cycle, function: Queue.GetAllocatedResource",
        "schedule",
        "release-all, app: job",
        "resume",
    )
    run = play(core, scenario(*before, *window))
    assert run.violations[0].signature.race
    assert (
        str(plainest(core, run).violations[0].signature)
        == "tracker-usage: user tracked too high after release-all"
    )


def test_a_rival_that_plays_no_part_is_left_out(core):
    run = play(core, scenario(*RACE[:-1], "scan", "resume"))
    assert run.violations[0].signature.race == ("cycle", "release", "scan")
    assert plainest(core, run).scenario() == scenario(*RACE)


def test_the_sweep_tries_every_point_and_finds_the_race(cli, core_spec, tmp_path):
    core_spec("v1.8.0")
    (tmp_path / "one.yaml").write_text(text(NODE, JOB, ask("k1", 4), "schedule"))
    done = cli("explore", "--from", "one.yaml", "--core", "v1.8.0", "--pauses", "--no-catalogue")
    result = json.loads((tmp_path / "yunicheck-out/result.json").read_text())
    assert done.returncode == 1
    assert f"The sweep was complete: all {result['sequences']:,} interleavings" in done.stdout
    assert "ledgers: queue allocated too high, in a race of cycle and release" in {
        each["signature"] for each in result["findings"]
    }
    assert cli("explore", "--from", "one.yaml", "--pauses").returncode == 2


def test_cycles_and_recursive_locks_are_suspicious_and_nothing_else():
    ordered = [Nesting("A.f", "B.g"), Nesting("B.g", "C.h"), Nesting("A.f", "C.h")]
    assert suspicious(ordered) == {}
    assert summarise(ordered, Counter(), []).kinds == ("A", "B", "C")
    back, again = Nesting("C.i", "B.j"), Nesting("A.f", "A.k", same_lock=True)
    assert suspicious([*ordered, back, again]) == {
        "A read-locked twice": [[again]],
        "B > C > B": [[ordered[1]], [back]],
    }


@pytest.fixture(scope="module")
def planted(core_spec, tmp_path_factory):
    """A renamed function, an inverted order of locks, and a recursive read lock."""
    tree = make_tree(core_spec, tmp_path_factory.mktemp("planted") / "core")
    edit(tree, PARTITION, "pc.allocate(", "pc.commit(")
    edit(tree, PARTITION, ") allocate(", ") commit(")
    edit(
        tree,
        PARTITION,
        "\treturn pc.nodes.GetNodeIterator()",
        "\tpc.RLock()\n\tdefer pc.RUnlock()\n\treturn pc.nodes.GetNodeIterator()",
    )
    edit(
        tree,
        PARTITION,
        "\t// remove from partition then",
        "\tapp.GetQueue()\n\t// remove from partition then",
    )
    edit(
        tree,
        "pkg/scheduler/objects/node.go",
        "sn.totalResource.FitIn(resRequest)",
        "sn.GetCapacity().FitIn(resRequest)",
    )
    spec = choose_target(str(tree))
    with spec.open() as target:
        yield spec, target


def test_a_race_is_old_if_any_point_shows_it_on_the_base(planted, core):
    _, change = planted
    moved = scenario(*(step.replace("allocate", "commit") for step in RACE))
    run = play(change, moved)
    assert compared(change, core, run, run.violations[0]).on_base == "same"
    inverted = scenario(
        *RACE[:3],
        BEFORE_COMMIT.replace("allocate", "GetNodeIterator"),
        "schedule",
        "remove-app, app: job",
        "resume",
    )
    run = play(change, inverted)
    [deadlock] = run.violations
    assert compared(change, core, run, deadlock).on_base == "otherwise"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("Application > PartitionContext > Application", "PartitionContext.GetNodeIterator waits for the read lock of an object that PartitionContext.removeAppInternal has write-locked"),
        ("Node read-locked twice", "Node.GetCapacity waits for the read lock of an object that its own caller Node.FitInNode has read-locked"),
    ],
)  # fmt: skip
def test_a_suspicion_is_staged_until_it_deadlocks(planted, name, words):
    spec, target = planted
    batch = Batch(engine="fuzz", target=spec, scope=Scope(target.abilities), seed=1, steps=600)
    seen = tasks.search(batch).nestings
    cycle = {nesting: seen[nesting] for edge in suspicious(seen)[name] for nesting in edge}
    staged = tuple(each for seed in range(8) for each in suspects(cycle, Random(seed)))
    batch_result = interleave(spec, target, 3000, suspects=staged)
    stuck = [each for each in batch_result.raw_findings.values() if each.signature.field == "deadlock"]
    findings = [
        tasks.on_both(settled, spec, None, untraced(each.violations[0], each.scenario, spec), 100)
        for each in stuck
    ]
    tasks.close_targets()
    [suspicion] = [
        each for each in summarise(list(seen), batch_result.staged, findings).suspicions if each.name == name
    ]
    [finding] = [each for each in findings if each.name == suspicion.deadlock]
    assert suspicion.tries > 0
    assert words in finding.violation.mismatch.text
    assert len(finding.violation.mismatch.stacks) >= 2
