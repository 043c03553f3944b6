"""A change's new settings are learned from its source, generated, and judged only as far as we know them."""

import json
import shutil

import pytest
from features import RIGHT, WRONG, with_features
from stories import JOB, NODE, ask, scenario

from yunicheck.run.playing import UnknownSetting, play
from yunicheck.scenario.novelties import (
    APP_TAG,
    ASK_TAG,
    NODE_POLICY,
    PROPERTY,
    QUEUE,
    SERVICE,
    Novelty,
    without,
)
from yunicheck.scenario.reader import parse_document, to_scenario
from yunicheck.scenario.writer import dump_scenario
from yunicheck.search.aim import aim_at
from yunicheck.search.learning import with_news
from yunicheck.targets.driver import vocabulary
from yunicheck.triage.comparison import compared_whole

LIFO = "{name: a, properties: {application.sort.policy: lifo}}"
LATER = JOB.replace("job", "later")


@pytest.fixture(scope="module")
def right(core_spec, tmp_path_factory):
    return with_features(core_spec("v1.9.0"), tmp_path_factory.mktemp("right") / "core", *RIGHT)


def news_of(core_spec, change, base="v1.9.0"):
    return with_news(core_spec(base), core_spec(str(change))).news


def new_signatures(tmp_path):
    findings = json.loads((tmp_path / "yunicheck-out/result.json").read_text())["findings"]
    return [each["signature"] for each in findings if each["status"] in ("new", "undecided")]


def test_a_value_a_field_and_a_tag_are_learned_and_no_other_word(core_spec, right):
    news = news_of(core_spec, right)
    learned = {(each.place, each.key): each.values for each in news.learned}
    tag = "yunikorn.apache.org/reserve"
    assert (learned.pop((APP_TAG, tag))[0], learned.pop((ASK_TAG, tag))[0]) == ("never", "never")
    assert learned.pop(("partitions", "notes"))[0]["limit"] == 1
    assert learned == {
        (SERVICE, "service.verbose"): ("true",),
        (PROPERTY, "application.sort.policy"): ("lifo",),
        (NODE_POLICY, "type"): ("largest",),
        (QUEUE, "boost"): (1, 2, 50),
    }
    assert {each.key for each in news.rejected} == {"boost", "notes", "type"}
    assert news.unread_fields == ("Queue.boost",)


def test_a_release_teaches_nothing(core_spec):
    assert news_of(core_spec, "v1.9.0", "v1.8.0").learned == ()
    news = news_of(core_spec, "v1.8.0", "v1.6.0")
    assert (news.learned, news.operations) == ((), {"foreign"})
    assert "quotapreemptionenabled" in {each.key for each in news.rejected}


def test_a_merged_setting_is_still_generated_and_a_test_gives_values(core_spec, right, tmp_path):
    tree = shutil.copytree(right, tmp_path / "core")
    config = "partitions:\n  - name: default\n    queues:\n      - {name: root, boost: 777}\n"
    (tree / "pkg/common/configs/boost_test.go").write_text(f"package configs\n\nconst data = `\n{config}`\n")
    news = news_of(core_spec, tree, str(right))
    learned = {each.key: each.values for each in news.learned}
    assert (learned["boost"][0], learned["application.sort.policy"], news.rejected) == (777, ("lifo",), ())


def test_keys_are_put_together_from_their_prefixes():
    source = 'PrefixEvent = "event."\nCMSize = PrefixEvent + "size"\nlog.Log(log.X).Info("not.this")\n'
    assert {"event.size"} <= vocabulary.keys_in({"pkg/a/a.go": source}) <= {"event.size", "event."}


def test_a_field_that_we_do_not_know_keeps_its_type_in_a_file():
    written = scenario(
        NODE, queues="{name: a, boost: 2, fast: true, word: '2', adminacl: 7, burst: {limit: [2]}}"
    )
    [queue] = to_scenario(parse_document(dump_scenario(written))).setup.config["partitions"][0]["queues"][0][
        "queues"
    ]
    assert queue == {
        "name": "a",
        "boost": 2,
        "fast": True,
        "word": "2",
        "adminacl": "7",
        "burst": {"limit": [2]},
    }


def test_what_a_base_lacks_is_left_out_and_the_steps_keep_their_numbers():
    pod = "foreign, key: f1, node: n1, size: {memory: 1}"
    whole = scenario(NODE, pod, "release, key: f1", JOB, queues="{name: a, boost: 2}")
    idle = "advance, seconds: 0"
    plain = scenario(NODE, idle, idle, JOB, queues="{name: a}")
    assert without(whole, [Novelty(QUEUE, "boost")], {"foreign"}) == plain


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(
            [
                *(NODE, NODE.replace("n1", "n2"), JOB, "advance, seconds: 1", ask("k1", 1), LATER),
                "ask, app: later, key: k2, size: {memory: 8}, required-node: n2",
                "schedule",
            ],
            id="another application comes first",
        ),
        pytest.param(
            [
                *("add-node, node: n1, capacity: {memory: 2}", "add-node, node: n2, capacity: {memory: 2}"),
                *(JOB, LATER, "recover, app: job, key: k1, size: {memory: 2}, node: n2"),
                "ask, app: job, key: k2, size: {memory: 2}, priority: -1, required-node: n2",
                *("ask, app: later, key: k3, size: {memory: 1}", "schedule, cycles: 2", "release, key: k2"),
            ],
            id="a reservation comes in another cycle",
        ),
        pytest.param(
            [
                *("add-node, node: n1, capacity: {memory: 2}", JOB, LATER),
                "recover, app: job, key: k1, size: {memory: 1}, node: n1",
                *(ask("k2", 1), ask("k3", 1, "later", "age: 1")),
                "pause, goroutine: cycle, function: Queue.TryIncAllocatedResource",
                *("schedule", "remove-node, node: n1", "resume"),
            ],
            id="another application is in the race",
        ),
        pytest.param(
            ["reload, config: {partitions: [{name: default, queues: [{name: root, queues: [{name: a}]}]}]}"],
            id="any value is left over",
        ),
    ],
)
def test_an_old_bug_that_shows_under_a_new_value_is_not_the_changes(core_spec, right, steps):
    spec = core_spec(str(right))
    with spec.open() as change, with_news(core_spec("v1.9.0"), spec).open() as base:
        run = play(change, scenario(*steps, queues=LIFO), persist=True)
        assert {each.on_base for each in compared_whole(change, base, run) if not each.follows} == {"same"}


def test_the_way_to_a_changed_block_leads_through_its_condition(core_spec, right):
    change = core_spec(str(right))
    aim, blocks = aim_at(change, core_spec("v1.9.0")), change.driver.description().blocks
    inner = max(
        (at for at in aim.changed if blocks[at].function.startswith("sortApplications")),
        key=lambda at: blocks[at].first_line,
    )
    functions = [blocks[at].function for at in aim.approaches[inner]]
    assert (functions[0], "*Queue.sortApplications" in functions) == ("sortApplications", True)
    assert aim.compared.seconds == (2,)


@pytest.mark.long
def test_right_features_are_generated_and_pass(cli, right, tmp_path):
    done = cli(
        "check", "--core", right, "--base", "v1.9.0", "--max-steps", 12_000, "--workers", 1, COLUMNS="999"
    )
    assert done.returncode == 0, done.stdout
    notes = (tmp_path / "yunicheck-out/result.json").read_text()
    assert "queue property `application.sort.policy: lifo`" in notes
    assert "no property reads: Queue.boost" in notes
    assert "14 of 14 changed statements ran" in done.stdout


@pytest.mark.long
def test_features_that_are_wrong_only_under_their_setting_fail(cli, core_spec, tmp_path):
    tree = with_features(
        core_spec("v1.9.0"),
        tmp_path / "core",
        "a value that corrupts",
        "a switch that corrupts",
        "a tag that corrupts",
    )
    done = cli(
        "check", "--core", tree, "--base", "v1.9.0", "--max-steps", 12_000, "--workers", 1, "--no-catalogue"
    )
    assert done.returncode == 1
    symptoms = {each.partition(" after ")[0] for each in new_signatures(tmp_path)}
    assert {
        f"ledgers: {each} too high" for each in ("queue pending", "queue allocated", "node available")
    } <= symptoms


@pytest.mark.long
def test_a_new_property_is_given_the_values_that_it_can_read(core_spec, tmp_path):
    tree = with_features(core_spec("v1.9.0"), tmp_path / "core", *WRONG)
    learned = {each.key: each.values for each in news_of(core_spec, tree).learned}
    assert (learned["quota.burst.percent"], learned["yunikorn.apache.org/qos"]) == (
        ("1", "2", "50"),
        ("burstable",),
    )


def test_a_setting_of_the_service_is_refused_only_by_a_core_that_lacks_it(core_spec, right):
    reload = "reload, config: {partitions: [{name: default, queues: [{name: a}]}]}, settings: {service.verbose: 'true'}"
    with core_spec(str(right)).open() as change, core_spec("v1.9.0").open() as other:
        assert play(change, scenario(reload)).violations == []
        with pytest.raises(UnknownSetting, match=r"step 1: unknown setting 'service\.verbose'"):
            play(other, scenario(reload))
