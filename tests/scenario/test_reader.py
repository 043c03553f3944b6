import base64
import gzip
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from stories import JOB, LEAK, NODE, ask, config, scenario, text
from typer.testing import CliRunner

from yunicheck.catalogue.entries import built_in
from yunicheck.cli.main import app
from yunicheck.scenario import limits
from yunicheck.scenario import operations as ops
from yunicheck.scenario.config import read_tree
from yunicheck.scenario.config_file import load_config
from yunicheck.scenario.errors import BadInput
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.quantities import MAX_QUANTITY, parse_quantity, write_quantity
from yunicheck.scenario.reader import load_scenario, to_scenario
from yunicheck.scenario.scenario import Scenario, Setup
from yunicheck.scenario.writer import dump_scenario
from yunicheck.strategies.choice import at_random
from yunicheck.strategies.swarm import Scope, draw_start
from yunicheck.targets.target import FEATURES, Abilities

CLEAN = text(*LEAK)


@pytest.fixture
def load(tmp_path):
    def read(content, reader=load_scenario):
        file = tmp_path / "my.yaml"
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(file)

    return read


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "# about\n---\n" + CLEAN.replace("}\n", "}  # why\n") + "\n\n---\n",
        CLEAN.replace("format: 1", "format: '1'").replace("memory: 3", 'memory: "3"'),
        CLEAN.replace("size: {memory: 3}", "size: &size {memory: 3}", 1).replace(
            "size: {memory: 3}", "size: {<<: *size}"
        ),
        CLEAN.replace(f"config: {config()}", f"config: |\n  {config()}"),
    ],
)
def test_hand_typed_forms_equal_the_clean_one(load, typed):
    assert load(typed) == load(CLEAN)


@pytest.mark.parametrize("written", ["YUNIKORN-3380", "yunikorn-3380", "3380", "'3380'"])
def test_jira_spellings(load, written):
    assert load(f"jira: {written}\n{CLEAN}").jira == "YUNIKORN-3380"


@pytest.mark.parametrize("name", ["no", "010", "1.10", "1e3", "2024-01-01", "12:30", "7"])
def test_a_name_stays_as_typed(name):
    assert scenario(f"remove-app, app: {name}").steps[0].app == name


@pytest.mark.parametrize(
    ("kind", "written", "amount"),
    [
        ("memory", "2Gi", 2 * 2**30),
        ("memory", "5 M", 5_000_000),
        ("vcore", "500m", 500),
        ("vcore", 2, 2000),
        ("pods", 0, 0),
    ],
)
def test_quantities_are_read_as_yunikorn_reads_them(kind, written, amount):
    assert parse_quantity(kind, written) == amount


@given(st.sampled_from(["memory", "vcore"]), st.integers(0, MAX_QUANTITY))
def test_quantities_round_trip(kind, amount):
    assert parse_quantity(kind, write_quantity(kind, amount)) == amount


BOMB = "a0: &a0 [x, x, x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text(NODE, "shedule"), "step 2 (line 5): unknown operation 'shedule'; did you mean 'schedule'?"),
        (
            text(ask("k", 1, more="task_group: w")),
            "step 1 (line 4): ask: unknown field 'task_group'; did you mean 'task-group'?",
        ),
        (
            text("add-app, app: a, queue: q, gang: {size: {memory: 1}, stile: soft}"),
            "'stile' in gang; did you mean 'style'?",
        ),
        (text("wait, seconds: 3"), "unknown operation 'wait'; did you mean 'advance'?"),
        (text("zzz"), "unknown operation 'zzz'; the nearest of "),
        (text("add-node, node: n1, resources: {}"), "did you mean 'capacity'?"),
        (text("add-node, node: n1, capacity: {cpu: 500m}"), "did you mean 'vcore'"),
        (text("add-node, node: n1, capacity: {cpu: 0.5}"), "did you mean 'vcore'"),
        (text(ask("k", 1, more="cpu: 1")), "write it as in size: {vcore: 1"),
        (text("release, key: k, reason: timout"), "did you mean 'timeout'?"),
        (text("add-node, node: n1"), "the field 'capacity' is missing"),
        (text("add-node, node: n1, capacity: {memory:4}"), "with the space"),
        (text("add-node, node: n1, node: n2, capacity: {}"), "'node' is given twice"),
        (text(ask("k", "1.5Gi")), "'1.5Gi' is not a quantity"),
        (text(ask("k", "500m")), "allows only for vcore"),
        (text(ask("k", -1)), "is not a quantity"),
        (text(ask("k", "9Ei")), "does not fit in 64 bits"),
        (
            text(ask("k", 1), ask("k", 1, app="other")),
            "step 2 (line 5): the key 'k' already belongs to application job",
        ),
        (text(ask("k", 1, more="placeholder: true")), "needs a task-group"),
        (text("advance, seconds: 30s"), "seconds must be a plain number"),
        (text("advance, seconds: nan"), "must be at least 0"),
        (text("expect, app: job"), "claims nothing"),
        (text("expect, app: job, state: Runing"), "did you mean 'running'?"),
        (text("expect, node: n1, tracked: {memory: 1}"), "cannot be claimed about a node"),
        (CLEAN.replace("format: 1", "format: 2\nnovelty: 1"), "format 2 is newer"),
        (CLEAN.replace("format: 1\n", ""), "`format: 1`"),
        (CLEAN.replace("steps:", "step:"), "did you mean 'steps'?"),
        ("format: 1\nsteps: []", "at least one step"),
        ("format: 1\nsteps:\n\t- {op: scan}", "not tabs"),
        ("format: 1\nconfig: {partitions: 3}\nsteps: [{op: scan}]", "config: expected `partitions`"),
        ("", "it is empty"),
        (CLEAN.replace("format: 1", "format:\xa01"), "no-break spaces"),
        (f"```yaml\n{CLEAN}```", "Markdown fence"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (CLEAN + "---\n" + CLEAN, "found 2"),
        (CLEAN + "#" * limits.FILE_BYTES, "larger than the limit"),
        (text(*["scan"] * (limits.STEPS + 1)), "over the limit of 10,000"),
        (
            text(*["advance, seconds: 2000000"] * 2),
            "step 2 (line 5): the scenario is over the limit of 2,592,000 seconds",
        ),
        (text(*["schedule, cycles: 6000"] * 2), "10,000 cycles"),
        (text("hold-rm", *["scan"] * limits.HELD_STEPS), "while the RM is held"),
        (text(f"remove-app, app: {'x' * 1001}"), "longer than the limit"),
        ("a: " + "[" * 100 + "]" * 100, "nested deeper"),
        ("[" * 100_000, "nest"),
        ("a: &a [*a]", "nested deeper"),
        (BOMB, "aliases are expanded"),
    ],
    ids=lambda value: value[:30] if len(value) < 100 else "",
)
def test_bad_input_names_the_file_and_the_cause(load, content, message):
    with pytest.raises(BadInput) as refusal:
        load(content)
    assert "my.yaml: " in str(refusal.value)
    assert message in str(refusal.value)


def test_all_mistakes_are_reported_at_once_and_each_only_once(load):
    steps = (
        "add-node, node: n1, capcity: {}",
        "ask, app: job, size: {memory: 1.5Gi, vcore: x}, priority: high",
        *["schedule, cycles: 6000"] * 3,
        "wait",
    )
    with pytest.raises(BadInput) as refusal:
        load(text(*steps).replace("partitions", "partition") + "titel: x\nmap-order: -1\n")
    expected = [
        "my.yaml: 10 mistakes:",
        "unknown field 'titel'",
        "map-order must be at least 0",
        "config: expected `partitions`",
        "step 1 (line 4): add-node: unknown field 'capcity'",
        "step 2 (line 5): ask: size: memory: '1.5Gi'",
        "step 2 (line 5): ask: size: vcore: 'x'",
        "step 2 (line 5): ask: priority must be",
        "step 2 (line 5): ask: the field 'key' is missing",
        "step 4 (line 7): the scenario is over the limit",
        "step 6 (line 9): unknown operation 'wait'",
    ]
    lines = str(refusal.value).splitlines()
    assert [part for part, line in zip(expected, lines, strict=True) if part not in line] == []


def test_the_command_prints_a_line_for_each_of_the_first_50_mistakes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my.yaml").write_text(text(*["wait"] * 500))
    done = CliRunner().invoke(app, ["replay", "my.yaml"])
    first, *lines = done.stderr.splitlines()
    assert (done.exit_code, first, len(lines)) == (2, "yunicheck: my.yaml: its first mistakes:", 50)
    assert lines[1] == "  step 2 (line 5): unknown operation 'wait'; did you mean 'advance'?"


def reread(story):
    return to_scenario(parse_document(dump_scenario(story)))


@given(
    st.text(min_size=1, max_size=12) | st.sampled_from(["TRUE", "tRue", "null", "~", "1", "-0", "1.0", "<<"])
)
def test_any_name_is_written_and_read_back(name):
    story = Scenario(
        (ops.AddApp(name, name, tags={"x": name}), ops.Ask(name, name, {"vcore": 1500})), title=name
    )
    assert reread(story) == story


def test_generated_configurations_and_the_catalogue_are_written_and_read_back():
    pick = at_random(Random(1))
    scope = Scope(Abilities(ops.CORE_OPERATIONS, frozenset(FEATURES)), swarm=False)
    setups = [draw_start(scope, pick)[1] for _ in range(20)]
    stories = [Scenario((ops.Reload(each.config),), Setup(each.config, 3, 2)) for each in setups]
    for story in stories + [entry.scenario for entry in built_in()]:
        assert reread(story) == story


def test_a_configuration_is_found_inside_a_config_map(load):
    bare = config("{name: Tenant, resources: {max: {vcore: 2}}}")
    manifest = (
        f"kind: Namespace\n---\nkind: ConfigMap\ndata:\n  log.level: INFO\n  queues.yaml: |\n    {bare}\n"
    )
    zipped = base64.b64encode(gzip.compress(bare.encode())).decode()
    for wrapped in (
        manifest,
        f"yunikornDefaults:\n  mine.yaml: |\n    {bare}",
        f"binaryData:\n  queues.yaml.gz: {zipped}",
    ):
        assert load(wrapped, load_config) == load(bare, load_config)
    with pytest.raises(BadInput, match="holds 2 queue configurations"):
        load(f"{manifest}---\n{bare}", load_config)
    assert read_tree(load(manifest, load_config)).queues["root.tenant"].max == {"vcore": 2000}
    with pytest.raises(BadInput, match="found no `partitions`"):
        load("kind: ConfigMap\ndata: {other: x}", load_config)


def test_defaults_are_those_of_the_manual():
    added, asked = scenario(JOB, ask("k1", 1)).steps
    assert (added.user, asked.may_preempt, asked.preemptible) == ("user1", True, True)
