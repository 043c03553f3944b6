import json

import pytest
from stories import (
    BEFORE_COMMIT,
    GANG,
    JOB,
    LEAK,
    NODE,
    PLACEHOLDER,
    RACE,
    ask,
    broken,
    recover,
    scenario,
    text,
)

from yunicheck.campaign.catalogue_pass import catalogue_pass
from yunicheck.campaign.triaging import Triaging
from yunicheck.catalogue.entries import Entry
from yunicheck.replay.scenarios import NamedScenario, replay, shrink_named
from yunicheck.results.progress import Listener
from yunicheck.results.result import Result
from yunicheck.run.pause_points import aimed_elsewhere, has_pause, points_in
from yunicheck.run.playing import play
from yunicheck.run.run import PauseMissed, Run
from yunicheck.run.violation import Signature
from yunicheck.search.plan import Plan
from yunicheck.triage.known_bugs import KnownBugs
from yunicheck.triage.rule import Rule

LEAKED = "ledgers: queue allocated too high, in a race of cycle and release"
READY = (NODE, JOB, ask("k1", 1))
COMPLETING = (NODE, JOB, recover("k1", 1), "release, key: k1", "advance, seconds: 29")


def run(target, *steps):
    return play(target, scenario(*steps), teardown=False)


def test_a_release_between_choice_and_commit_leaks_and_only_then(core):
    assert broken(core, scenario(*RACE))[0] == LEAKED
    assert broken(core, scenario(*READY, "schedule", "release, key: k1")) == []
    assert broken(core, scenario(*READY, "release, key: k1", "schedule")) == []


def test_nothing_is_judged_until_all_has_resumed(core):
    half_way = run(core, *RACE[:-1])
    assert (half_way.state.apps["job"].allocated, half_way.state.queues["root"].allocated) == (
        {},
        {"memory": 1},
    )
    assert half_way.violations == []
    half_way.tear_down()
    assert str(half_way.violations[0].signature) == LEAKED


@pytest.mark.parametrize(
    ("goroutine", "function", "before", "step"),
    [
        ("cycle", "Application.tryNode", READY, "schedule"),
        ("handler", "PartitionContext.removeApplication", READY, "remove-app, app: job"),
        ("timer", "Application.timeoutPlaceholderProcessing", (NODE, GANG, PLACEHOLDER, "schedule", "advance, seconds: 19"), "advance, seconds: 1"),
        ("spawned", "PartitionContext.moveTerminatedApp", COMPLETING, "advance, seconds: 1"),
        ("reader", "Scheduler.inspectOutstandingRequests", READY, "scan"),
    ],
)  # fmt: skip
def test_each_kind_of_goroutine_stops_and_then_ends_as_it_would_have(core, goroutine, function, before, step):
    pause = f"pause, goroutine: {goroutine}, function: {function}"
    [paused] = run(core, *before, pause, step).state.paused
    assert (paused.goroutine, function in paused.functions) == (goroutine, True)
    assert run(core, *before, pause, step, "resume").state == run(core, *before, step).state


@pytest.mark.parametrize("name", ["(*PartitionContext).allocate", "scheduler.(*PartitionContext).allocate"])
def test_a_function_may_be_named_as_in_source_or_in_a_stack(core, name):
    steps = [step.replace("PartitionContext.allocate", f'"{name}"') for step in RACE]
    assert broken(core, scenario(*steps))[0] == LEAKED


def test_every_point_of_a_step_names_a_pause_that_stops_there(core):
    start = run(core, *READY)
    cycle = scenario("schedule").steps
    points = points_in(start.again(), cycle)
    assert len({each.pause for each in points}) == len(points) > 50
    for point in points:
        again = start.again()
        again.apply_all((point.pause, *cycle))
        [paused] = again.state.paused
        assert (paused.functions[0], paused.holders) == (point.taker, point.holders)


def test_there_is_one_cycle_at_a_time(core):
    both = run(core, *READY, ask("k2", 1), BEFORE_COMMIT, "schedule", "schedule, cycles: 3", "resume")
    assert [each.key for each in both.messages if each.kind == "placed"] == ["k1"]


def test_a_queue_stays_in_order_behind_its_paused_handler(core):
    steps = (
        NODE,
        JOB,
        "pause, goroutine: handler, function: PartitionContext.UpdateAllocation",
        ask("k1", 1),
        ask("k2", 1),
    )
    assert run(core, *steps).state.apps["job"].requests == {}
    assert set(run(core, *steps, "resume").state.apps["job"].requests) == {"k1", "k2"}


def test_goroutines_resume_one_at_a_time_when_named(core):
    steps = (
        *READY,
        BEFORE_COMMIT,
        "schedule",
        "pause, goroutine: handler, function: PartitionContext.UpdateAllocation",
        ask("k2", 1),
    )
    assert [each.goroutine for each in run(core, *steps).state.paused] == ["cycle", "handler"]
    assert [each.goroutine for each in run(core, *steps, "resume, goroutine: handler").state.paused] == [
        "cycle"
    ]
    assert broken(core, scenario(*steps, "resume, goroutine: cycle", "restart", "schedule")) == []


def test_a_paused_holder_is_not_blamed_on_the_rm(core):
    held = (
        "hold-rm",
        "add-node, node: n2, capacity: {memory: 1}",
        "pause, goroutine: cycle, function: Application.tryNode",
    )
    assert (
        broken(core, scenario(*READY, *held, "schedule", "resize-node, node: n1, capacity: {memory: 5}"))
        == []
    )


@pytest.mark.parametrize("ending", [(), ("resume",), ("resume, goroutine: cycle",), ("restart",)])
def test_a_pause_that_never_fires_is_no_pass(core, ending):
    with pytest.raises(
        PauseMissed, match=r"the pause in allocate had not fired .* Name the function with its type"
    ):
        play(core, scenario(*READY, "pause, goroutine: cycle, function: allocate", "schedule", *ending))


def test_a_long_stall_is_another_finding(core):
    assert broken(core, scenario(*RACE[:-1], "advance, seconds: 2", "resume"))[0].endswith("and a long stall")


def test_a_second_run_goes_on_from_where_the_first_was(core):
    story = scenario(*RACE)
    first = Run(core, story.setup)
    first.apply_all(story.steps[:3])
    for _ in range(2):
        second = first.again()
        second.apply_all(story.steps[3:])
        assert (second.scenario(), str(second.violations[0].signature)) == (story, LEAKED)
    assert (len(first.steps), first.violations) == (3, [])


@pytest.mark.parametrize(
    ("race", "pattern", "matches"),
    [
        ("cycle and release", "*, in a race of cycle and release", True),
        ("cycle and release-all", "*, in a race of cycle and release", False),
        ("cycle and ask and release", "*, in a race of cycle and release", True),
        ("", "*, in a race of cycle and release", False),
        ("cycle and ask", "ledgers: queue allocated too high after new ask", True),
    ],
)
def test_what_a_catalogued_signature_stands_for(race, pattern, matches):
    assert (
        Signature(
            "ledgers", "queue allocated", "too high", "new ask", race=tuple(filter(None, race.split(" and ")))
        ).matches(pattern)
        == matches
    )


def test_replay_tells_the_story_or_why_there_is_none(cli, core_spec, tmp_path):
    core_spec("v1.8.0")
    (tmp_path / "race.yaml").write_text(text(*RACE))
    (tmp_path / "moved.yaml").write_text(text(*RACE).replace("allocate", "commit"))
    done = cli("replay", "race.yaml", "--core", "v1.8.0")
    assert done.returncode == 1
    assert "the cycle stops in PartitionContext.getApplication" in " ".join(done.stdout.split())
    done = cli("replay", "moved.yaml", "--core", "v1.8.0")
    assert (done.returncode, "PartitionContext.commit had not fired by step 7" in done.stdout) == (3, True)
    assert json.loads((tmp_path / "yunicheck-out/result.json").read_text())["verdict"] == "inconclusive"
    done = cli("replay", "race.yaml")
    assert (done.returncode, "has no `pause` operation" in done.stdout) == (3, True)


def test_a_resume_of_what_is_not_paused_is_no_pass(core):
    with pytest.raises(PauseMissed, match="step 6 resumes `timer`, but none is paused"):
        play(core, scenario(*READY, BEFORE_COMMIT, "schedule", "resume, goroutine: timer"))


def test_a_claim_is_not_excused_by_another_pause_point(core_spec):
    """Only from v1.9.0 do nodes have a handler of their own."""
    story = scenario(*READY[:2], "pause, goroutine: handler, function: PartitionContext.UpdateAllocation", ask("k1", 1),
        "add-node, node: n2, capacity: {memory: 1}", "expect, node: n2, state: schedulable", "resume")  # fmt: skip
    result = replay([NamedScenario("mine", story)], [core_spec("v1.8.0")], core_spec("v1.9.0"))
    assert [(each.signature.property, each.status) for each in result.findings] == [("expectation", "new")]


def test_shrinking_drops_a_race_that_only_came_first(core_spec):
    harmless = (ask("k0", 1), "pause, goroutine: cycle, function: ClusterContext.schedule", "schedule", "release, key: k0", "resume")  # fmt: skip
    [finding] = shrink_named(
        NamedScenario("mine", scenario(*LEAK[:2], *harmless, *LEAK[2:])), core_spec("v1.8.0")
    ).findings
    assert str(finding.signature) == "tracker-usage: user tracked too high after release-all"
    assert not has_pause(finding.scenario)


def test_an_entry_whose_pause_is_gone_makes_the_gate_inconclusive(core_spec, tmp_path):
    entry = Entry("mine", tmp_path, scenario(*(step.replace("allocate", "commit") for step in RACE)))
    result = Result(verb="check", target="core")
    plan = Plan(verb="check", target=core_spec("v1.8.0"), catalogue=(entry,))
    with KnownBugs(plan.catalogue, plan.target) as known:
        list(catalogue_pass(plan, Triaging(plan, Rule(known), result, Listener()), result))
    assert (result.verdict, "had not fired" in result.inconclusive[0]) == ("inconclusive", True)


def test_each_of_several_pauses_is_moved_before_any_two_are(core):
    story = scenario(*READY, BEFORE_COMMIT, "schedule", "pause, goroutine: handler, function: PartitionContext.UpdateAllocation", ask("k2", 1))  # fmt: skip
    first, *rest = aimed_elsewhere(core, story, 150)
    assert first == story
    cycle_points = points_in(run(core, *READY), scenario("schedule").steps)
    assert {each.steps[3] for each in rest} == {each.pause for each in cycle_points}
