import pytest
from stories import JOB, config, scenario

from yunicheck.scenario.config import read_tree
from yunicheck.scenario.config_file import to_config
from yunicheck.scenario.errors import ConfigRejected
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario
from yunicheck.scenario.scenario import Setup
from yunicheck.scenario.writer import dump_scenario
from yunicheck.targets.spec import open_target

READ = [
    *((f"parent: {word}", "leaf", True) for word in ("no", "No", "N", "off", "'no'", "False", "FALSE", "~")),
    *((f"parent: {word}", "leaf", False) for word in ("yes", "y", "ON", '"Yes"', "True")),
    *(
        (f"maxapplications: {number}", "max_apps", count)
        for number, count in {
            "010": 8,
            "08": 8,
            "0x10": 16,
            "0o17": 15,
            "1_000": 1000,
            "1e2": 100,
            "+5": 5,
            "2.9": 2,
        }.items()
    ),
]
REFUSED = [
    "parent: 'true'",
    "parent: tRuE",
    "parent: nO",
    "parent: 1",
    "maxapplications: '5'",
    "maxapplications: '1e2'",
    "maxapplications: -1",
]


@pytest.fixture(scope="module")
def model():
    return open_target()


@pytest.mark.parametrize(("setting", "field", "value"), READ)
def test_a_value_means_the_same_to_us_the_model_and_the_core(core, model, setting, field, value):
    read = to_config(config(f"{{name: a, {setting}}}"))
    assert getattr(read_tree(read).queues["root.a"], field) == value
    on_core, on_model = (each.reset(Setup(read)).snapshot.settings["root.a"] for each in (core, model))
    assert getattr(on_core, field) == value
    # The model has no limit on applications.
    assert on_model.leaf == on_core.leaf


@pytest.mark.parametrize("setting", REFUSED)
def test_what_the_core_refuses_is_refused(core, model, setting):
    for target in (core, model):
        with pytest.raises((ValueError, ConfigRejected)):
            target.reset(Setup(to_config(config(f"{{name: a, {setting}}}"))))


def test_the_partitions_switches_and_weights(core):
    partition = (
        "preemption: {enabled: off}, placementrules: [{name: user, create: no, parent: {name: fixed, value: a, create: Y}}], "
        "nodesortpolicy: {resourceweights: {memory: 1.50, vcore: 010}},"
    )
    read = to_config(config("{name: a, parent: on}", partition))
    [rule] = read_tree(read).rules
    assert (rule["create"], rule["parent"]["create"]) == (False, True)
    assert read["partitions"][0]["nodesortpolicy"]["resourceweights"] == {"memory": 1.5, "vcore": 8}
    assert core.reset(Setup(read)).snapshot.partition.preemption is False


def test_text_stays_as_written_and_is_saved_so():
    queue = "{name: no, properties: {create: no, a: TRUE, b: 1e3, c: }, limits: [{users: [True, 010, nUll, ~], maxapplications: 1}]}"
    story = scenario(JOB, queues=queue)
    read = read_tree(story.setup.config).queues["root.no"]
    assert read.properties == {"create": "no", "a": "TRUE", "b": "1e3", "c": ""}
    assert list(read.users) == ["True", "010", "nUll"]
    assert to_scenario(parse_document(dump_scenario(story))) == story


def test_no_groups_is_refused_and_never_written():
    with pytest.raises(ValueError, match=r"step 1 .*`groups: \[\]` cannot mean no group"):
        scenario(f"{JOB}, groups: []")
    assert "groups" not in dump_scenario(scenario(JOB))
