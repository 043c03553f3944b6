import pytest
from falsehoods import lie
from msgspec.structs import replace
from stories import GANG, JOB, MEMBER, NODE, ask, recover, reload, scenario

from yunicheck.catalogue.entries import look_up
from yunicheck.replay.scenarios import NamedScenario, replay, shrink_named
from yunicheck.run.playing import play
from yunicheck.run.violation import Signature
from yunicheck.scenario.errors import ConfigRejected
from yunicheck.scenario.operations import Recover
from yunicheck.scenario.scenario import Scenario
from yunicheck.search.batch import Batch
from yunicheck.search.fuzzer import Fuzzer
from yunicheck.search.recorder import Recorder
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.model import ModelTarget
from yunicheck.targets.spec import TargetSpec
from yunicheck.triage.comparison import compared, was_in_the_same_state
from yunicheck.triage.steering import _with_a_small_event_history

STARVING = (NODE, JOB, "hold-rm", recover("k1", 1), "add-node, node: n2, capacity: {memory: 1}")


def statuses(story, change, base):
    found = replay([NamedScenario("mine", story)], [change], base).findings
    return [(each.signature.property, each.violation.step, each.status) for each in found]


def test_each_claim_is_compared_with_the_base_by_itself(core_spec):
    story = scenario(*STARVING, "expect, node: n1, state: absent", "expect, node: n2, state: absent")
    assert statuses(story, core_spec("v1.9.0"), core_spec("v1.8.0")) == [
        ("expectation", 6, "pre-existing"),
        ("expectation", 7, "new"),
    ]


def test_an_old_corruption_does_not_hide_a_new_crash(core_spec):
    pod = "foreign, key: f1, node: gone, size: {memory: 1}"
    node = "add-node, node: gone, capacity: {memory: 1}"
    corruption = scenario(node, pod, "remove-node, node: gone", node, pod, "remove-node, node: gone")
    deadlock = look_up("3318")[0].scenario
    found = statuses(
        Scenario(corruption.steps + deadlock.steps, deadlock.setup), core_spec("v1.8.0"), core_spec("v1.9.0")
    )
    assert [(name, status) for name, _, status in found] == [("ledgers", "pre-existing"), ("no-crash", "new")]


def test_the_steps_before_a_false_claim_are_not_shrunk():
    story = scenario(NODE, JOB, recover("k1", 1), "expect, key: k1, state: pending", "remove-app, app: job")
    assert (
        shrink_named(NamedScenario("mine", story), TargetSpec()).findings[0].scenario.steps == story.steps[:4]
    )


@pytest.mark.parametrize("base_too", [False, True])
def test_configurations_that_only_the_change_rejects_are_noticed(base_too):
    class Fussy(ModelTarget):
        def reset(self, setup):
            if "limits" in str(setup.config):
                raise ConfigRejected("no limits, please")
            return super().reset(setup)

    change = Fussy()
    batch = Batch(engine="fuzz", target=TargetSpec(), scope=Scope(change.abilities), seed=1, steps=1000)
    recorder = Recorder(batch, change, Fussy() if base_too else ModelTarget())
    Fuzzer(batch, change, recorder).search()
    assert recorder.result.rejected > 0
    assert recorder.result.rejected_alone == ("" if base_too else "no limits, please")


def test_a_second_bug_in_a_scenario_gets_its_own_cause(core_spec):
    [leak], [other] = look_up("3380"), look_up("tracker-keeps-ended-app")
    result = replay([NamedScenario("mine", leak.scenario)], [core_spec("v1.8.0")], catalogue=[leak, other])
    found = [each for each in result.findings if each.bug]
    assert [each.scenario.cause for each in found] == [leak.scenario.cause, other.scenario.cause]
    assert [each.scenario.shows for each in found] == [(str(each.signature),) for each in found]


def test_a_fix_that_opens_the_way_to_an_old_bug_is_not_blamed_for_it(core_spec):
    """On v1.8.0 a reload passes no property down (YUNIKORN-3285), so there these steps preempt nothing."""
    queues = (
        "{name: p, properties: {%s}, queues: [{name: a, resources: {guaranteed: {memory: 4}}}]},"
        "{name: b, resources: {guaranteed: {memory: 1}}}"
    )
    story = scenario(
        NODE, JOB.replace("root", "root.p"), "add-app, app: low, queue: root.b", reload(queues % "preemption.delay: 1s"),
        recover("v1", 4, "low"), ask("k1", 4, more="age: 2"), "schedule",
        queues=queues % "",
    )  # fmt: skip
    found = statuses(story, core_spec("v1.9.0"), core_spec("v1.8.0"))
    assert found[0] == ("preemption-useful", 7, "pre-existing")


def test_a_new_occasion_for_an_old_bug_is_not_a_new_bug(core_spec):
    """v1.8.0 trims a queue only after a reload, and only while it has an ask waiting."""
    delays = "{quota.preemption.delay: 2s, preemption.quota.delay: 2s}"
    story = scenario(
        NODE, GANG, JOB, recover("ph1", 2, "gang", more="task-group: w, placeholder: true"), MEMBER,
        recover("k1", 1, "gang"), "advance, seconds: 3", "schedule", "confirm, key: k1", "confirm, key: ph1",
        queues=f"{{name: a, resources: {{max: {{memory: 2}}}}, properties: {delays}}}",
        partition="preemption: {quotapreemptionenabled: true},",
    )  # fmt: skip
    assert statuses(story, core_spec("v1.9.0"), core_spec("v1.8.0")) == [("app-state", 10, "pre-existing")]


@pytest.mark.parametrize("left", ["", "preemption.quota.delay: 10s"])
def test_a_renamed_property_brings_no_new_bug(core_spec, left):
    story = scenario(
        reload(f"{{name: a, properties: {{{left}}}}}"),
        queues="{name: a, properties: {quota.preemption.delay: 10s}}",
    )
    assert statuses(story, core_spec("v1.9.0"), core_spec("v1.8.0")) == [("reload", 1, "pre-existing")]


def test_what_a_reload_leaves_over_is_old_although_the_base_had_not_passed_it_down(core_spec):
    queues = "{name: p, properties: {%s}, queues: [{name: a}]}"
    story = scenario(reload(queues % "preemption.policy: disabled"), reload(queues % ""), queues=queues % "")
    assert {status for *_, status in statuses(story, core_spec("v1.8.0"), core_spec("v1.6.0"))} == {
        "pre-existing"
    }


@pytest.mark.parametrize(
    ("ours", "theirs", "name"),
    [("v1.8.0", "v1.9.0", "preemption.quota.delay"), ("v1.9.0", "v1.8.0", "quota.preemption.delay")],
)
def test_reloads_behind_a_held_rm_are_judged_and_spelt_out_for_the_base(core_spec, ours, theirs, name):
    held = (NODE, JOB, "hold-rm", recover("k1", 1), "remove-node, node: n1")
    reloads = reload(f"{{name: a, properties: {{{name}: 10s}}}}"), reload("{name: a}")
    with core_spec(ours).open() as change, core_spec(theirs).open() as base:
        run = play(change, scenario(*held, *reloads, "resume-rm"), persist=True)
        [left_over] = [each for each in run.violations if each.signature.property == "reload"]
        assert compared(change, base, run, left_over).on_base == "same"


def test_a_fix_is_not_blamed_for_a_flaw_that_the_bases_corrupt_books_hid(core_spec, monkeypatch):
    def corrupting(op):
        step = honest(op)
        return lie("snapshot/nodes/n1/allocated", {})(step) if type(op) is Recover else step

    story = scenario(NODE, JOB, recover("k1", 5))
    story = replace(story, setup=replace(story.setup, inspect=("rest",)))
    spec = core_spec("v1.9.0")
    with spec.open() as change, spec.open() as base:
        ours = play(change, story, teardown=False)
        [panic] = ours.violations
        assert (panic.signature.field, panic.step) == ("handler", 3)
        assert was_in_the_same_state(ours, panic, play(base, story, persist=True))
        honest = base.apply
        monkeypatch.setattr(base, "apply", corrupting)
        assert not was_in_the_same_state(ours, panic, play(base, story, persist=True))


def test_a_base_that_dies_in_the_failing_step_has_not_decided_alike(core):
    story = look_up("gang-timeout-panics")[0].scenario
    theirs = play(core, story)
    revealed = replace(theirs.violations[0], signature=Signature("counters", "another", "too high", ""))
    assert not was_in_the_same_state(play(ModelTarget(), story), revealed, theirs)


def test_a_quota_timer_that_only_the_change_sets_is_set_on_the_base_too(core_spec):
    """v1.9.0 sets it on a recovery, and v1.8.0 only when a maximum is lowered."""
    delays = "{quota.preemption.delay: 2s, preemption.quota.delay: 2s}"
    story = scenario(
        NODE, JOB, recover("k1", 1), recover("k2", 1), ask("k3", 1), "advance, seconds: 3", "schedule",
        "resize, key: k2, size: {memory: 2}",
        queues=f"{{name: a, resources: {{max: {{memory: 1}}}}, properties: {delays}}}",
        partition="preemption: {quotapreemptionenabled: true},",
    )  # fmt: skip
    assert ("ledgers", 8, "pre-existing") in statuses(story, core_spec("v1.9.0"), core_spec("v1.8.0"))


def test_a_base_that_trims_a_queue_only_the_first_time_is_not_in_the_same_state(core_spec):
    """v1.8.0 trims a queue only while it has a pending ask."""
    delays = "properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}"
    switch = "preemption: {quotapreemptionenabled: true},"

    def lowered(most):
        queue = f"{{name: a, resources: {{max: {{memory: {most}}}}}, {delays}}}"
        return reload(queue, switch), "advance, seconds: 3", "schedule"

    story = scenario(
        NODE, JOB, recover("k1", 1), recover("k2", 2, more="originator: true"), recover("k3", 2),
        *lowered(9)[:1], ask("k5", 9), *lowered(4), "confirm, key: k1", "release, key: k5", *lowered(2),
        queues=f"{{name: a, {delays}}}", partition=switch,
    )  # fmt: skip
    with core_spec("v1.9.0").open() as change, core_spec("v1.8.0").open() as base:
        ours, theirs = (play(each, story, persist=True) for each in (change, base))
    [wrong_victim] = [each for each in ours.violations if each.signature.property == "preemption-useful"]
    assert not was_in_the_same_state(ours, wrong_victim, theirs)


def test_nor_is_one_that_trims_only_another_queue(core_spec):
    delays = "properties: {quota.preemption.delay: 2s, preemption.quota.delay: 2s}"
    switch = "preemption: {quotapreemptionenabled: true},"
    queues = ", ".join(f"{{name: {name}, resources: {{max: {{memory: MOST}}}}, {delays}}}" for name in "ab")
    story = scenario(
        NODE, JOB, recover("k1", 1, more="originator: true"), recover("k2", 1), recover("k3", 1),
        "add-app, app: other, queue: root.b", recover("o1", 1, "other"), recover("o2", 2, "other"), ask("o3", 9, "other"),
        reload(queues.replace("MOST", "2"), switch), "advance, seconds: 3", "schedule",
        queues=queues.replace("MOST", "9"), partition=switch,
    )  # fmt: skip
    with core_spec("v1.9.0").open() as change, core_spec("v1.8.0").open() as base:
        ours, theirs = (play(each, story, persist=True) for each in (change, base))
    [wrong_victim] = [each for each in ours.violations if each.signature.property == "preemption-useful"]
    assert not was_in_the_same_state(ours, wrong_victim, theirs)


def test_the_base_gets_a_smaller_history_of_events_after_a_restart_too():
    steps = _with_a_small_event_history(scenario(NODE, "restart", JOB)).steps
    assert [bool(getattr(op, "settings", None)) for op in steps] == [True, False, False, True, False]


def test_a_flaw_in_the_events_is_old_although_the_base_has_corrupted_its_books_before(core_spec):
    """v1.6.0 releases a placeholder twice as it times out (YUNIKORN-2953), and both leave root's maximum stale."""
    story = scenario(NODE, GANG, recover("ph1", 1, "gang", more="task-group: w, placeholder: true"), "advance, seconds: 21", NODE.replace("n1", "n2"))  # fmt: skip
    with core_spec("v1.8.0").open() as change, core_spec("v1.6.0").open() as base:
        ours = play(change, story, persist=True, teardown=False)
        ours.inspect(("events",), finished=True)
        assert not all(each.mismatch.contained for each in play(base, story).violations)
        flaws = [each for each in ours.violations if each.signature.property == "events"]
        assert {compared(change, base, ours, each).on_base for each in flaws} == {"same"}
