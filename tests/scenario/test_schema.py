import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft7Validator
from stories import JOB, LEAK, NODE, ask, config, text
from typer.testing import CliRunner

from yunicheck.catalogue.entries import built_in
from yunicheck.cli.main import app
from yunicheck.scenario.operations import OPERATIONS
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import to_scenario
from yunicheck.scenario.schema import SCHEMA_FILE, save_schema


@pytest.fixture(scope="module")
def validator(tmp_path_factory):
    folder = tmp_path_factory.mktemp("schema")
    save_schema(folder)
    schema = json.loads((folder / SCHEMA_FILE).read_text())
    Draft7Validator.check_schema(schema)
    return Draft7Validator(schema)


def test_it_offers_every_operation(validator):
    steps = validator.schema["properties"]["steps"]["anyOf"][0]
    assert steps["items"]["properties"]["op"]["enum"] == list(OPERATIONS)


def test_the_catalogue_is_valid(validator):
    files = [entry.path for entry in built_in()]
    assert len(files) > 50
    assert [
        each for each in files if not validator.is_valid(yaml.load(each.read_text(), yaml.CSafeLoader))
    ] == []


@pytest.mark.parametrize(
    "typed",
    [
        text("add-node, node: 7, capacity: {memory: 10Gi, vcore: 500m, gpu: '2', disk: 5 M}, drained: 'Yes'"),
        text(f"{JOB}, groups: staff, user: ~, tags: {{a: 1, b: true}}, gang: {{size: {{}}, style: HARD}}"),
        text("advance, seconds: 0.5", "advance, seconds: '30'", ask("k", 1, more="priority: -5")),
        text(f"reload, config: '{config()}', settings: {{event.maxStreams: 5}}"),
        text("expect, metric: yunikorn_queue_app, value: 1"),
        "format: '1'\njira: 3380\nshows: drain\nconfig:\nsteps:\nstart-only: on",
    ],
)
def test_what_the_reader_takes_is_valid(validator, typed):
    to_scenario(parse_document(typed))
    validator.validate(yaml.safe_load(typed))


@pytest.mark.parametrize(
    "typed",
    [
        text("wait"),
        text("add-node, node: n1"),
        text(f"{NODE}, draned: true"),
        text(f"{NODE}, drained: maybe"),
        text(ask("k", "1.5Gi")),
        text(ask("k", "500m")),
        text(ask("k", -1)),
        text("advance, seconds: 30s"),
        text("schedule, cycles: 0"),
        text("release, key: k, reason: timout"),
        text(f"{JOB}, gang: {{style: soft}}"),
        text(NODE).replace("format: 1", ""),
        text(NODE) + "titel: x",
    ],
)
def test_what_the_reader_refuses_is_invalid(validator, typed):
    with pytest.raises(ValueError):
        to_scenario(parse_document(typed))
    assert not validator.is_valid(yaml.safe_load(typed))


def test_a_saved_finding_names_a_schema_that_it_meets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("leak.yaml").write_text(text(*LEAK))
    for _ in range(2):
        assert (
            CliRunner().invoke(app, ["replay", "leak.yaml", "--defect", "3380", "--out", "out"]).exit_code
            == 1
        )
    [file] = Path("out/findings").iterdir()
    named = file.read_text().splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    Draft7Validator(json.loads((file.parent / named).read_text())).validate(yaml.safe_load(file.read_text()))


@pytest.mark.parametrize(("title", "stays"), [("Mine", True), ("A yunicheck scenario", False)])
def test_only_our_own_schema_is_replaced(tmp_path, title, stays):
    file, earlier = tmp_path / SCHEMA_FILE, json.dumps({"title": title})
    file.write_text(earlier)
    save_schema(tmp_path)
    assert (file.read_text() == earlier) == stays
