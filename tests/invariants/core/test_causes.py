"""A fault is put down to its own cause, whatever else happened in the step."""

from msgspec.structs import replace
from stories import GANG, JOB, LEAK, MEMBER, NODE, ask, recover, reload, scenario

from yunicheck.catalogue.entries import Entry, built_in, look_up
from yunicheck.replay.scenarios import NamedScenario, replay
from yunicheck.run.playing import play
from yunicheck.triage.known_bugs import KnownBugs

GROUP_LIMIT = "{name: a, limits: [{limit: x, groups: [dev], maxresources: {memory: 9}}]}"


def test_a_leak_is_not_blamed_on_a_binding_that_was_made_beside_it(core, core_spec):
    story = scenario(
        NODE, f"{JOB}, groups: [dev]", recover("k1", 1), reload(GROUP_LIMIT),
        "hold-rm", recover("k0", 1), "release-all, app: job",
        ask("k2", 1), recover("k3", 1), "release-all, app: job", recover("k4", 1), "resume-rm",
    )  # fmt: skip
    [leak] = [
        each
        for each in play(core, story, teardown=False, record=True).violations
        if each.signature.field.startswith("group")
    ]
    with KnownBugs(look_up("3380"), core_spec("v1.8.0")) as known:
        assert known.bug_with(leak), leak.signature


def found(core_spec, story, catalogue=None):
    entries = built_in() if catalogue is None else catalogue
    return replay([NamedScenario("mine", story)], [core_spec("v1.9.0")], catalogue=entries).findings


def test_a_victim_within_its_guarantee_is_not_put_down_to_another_bug(core_spec):
    story = scenario(
        "add-node, node: n1, capacity: {memory: 1}", JOB, "add-app, app: asker, queue: root.ab",
        recover("k1", 1), ask("k2", 1, "asker"), "advance, seconds: 31", "schedule",
        queues="{name: a, resources: {guaranteed: {memory: 2}}}, {name: ab, resources: {guaranteed: {memory: 2}}}",
    )  # fmt: skip
    assert found(core_spec, story)[0].jira == "YUNIKORN-3500"
    others = [entry for entry in built_in() if entry.scenario.jira != "YUNIKORN-3500"]
    finding = found(core_spec, story, others)[0]
    assert not (finding.bug and finding.is_sure)


def test_the_second_site_of_a_bug_is_that_bug(core_spec):
    story = scenario(
        NODE, NODE.replace("n1", "n2"), GANG, recover("ph1", 2, "gang", more="task-group: w, placeholder: true"),
        MEMBER, "refuse, key: m1, node: n1", "schedule", "remove-node, node: n1",
    )  # fmt: skip
    assert found(core_spec, story)[0].bug == "placeholder-count-drifts"


def test_a_wildcard_in_a_users_entry_matches(core_spec, tmp_path):
    mine = Entry("mine", tmp_path, replace(scenario(*LEAK), shows=("tracker-usage: * too high after *",)))
    [leak] = [each for each in found(core_spec, scenario(*LEAK), [mine]) if each.severity == "error"]
    assert leak.bug == "mine"
