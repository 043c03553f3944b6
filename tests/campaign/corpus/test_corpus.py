import json
import re
import shutil
import subprocess
import sys
from random import Random

import pytest
from made_results import leak
from msgspec.structs import replace
from pools import here

from yunicheck.campaign import triaging
from yunicheck.campaign.campaign import run_campaign
from yunicheck.campaign.corpus import folder as corpus_folder
from yunicheck.campaign.corpus.folder import CorpusFolder
from yunicheck.campaign.workers import tasks
from yunicheck.catalogue.entries import built_in, look_up
from yunicheck.results.progress import Listener
from yunicheck.results.result import CorpusUse
from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops
from yunicheck.scenario.errors import CannotRun
from yunicheck.scenario.plain_yaml import parse_document
from yunicheck.scenario.reader import load_scenario, to_scenario
from yunicheck.scenario.scenario import DEFAULT_CONFIG, Scenario, Setup
from yunicheck.scenario.writer import dump_scenario
from yunicheck.search.batch import Batch, CorpusEntry
from yunicheck.search.plan import Plan
from yunicheck.strategies.choice import at_random
from yunicheck.strategies.configs import edited, first_config
from yunicheck.strategies.inference import features_of, universe_of
from yunicheck.strategies.swarm import Scope
from yunicheck.strategies.universe import TRAITS, Universe
from yunicheck.targets.spec import TargetSpec
from yunicheck.targets.target import FEATURES

MODEL, LEAKY = TargetSpec(), TargetSpec(None, frozenset({"YUNIKORN-3380"}))
PLACED = Scenario(leak().steps[:4])


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "corpus"


@pytest.fixture
def run(folder):
    def search(verb="fuzz", target=MODEL, max_steps=1, **more):
        return run_campaign(
            Plan(verb=verb, target=target, max_steps=max_steps, corpus=folder, **more), Listener(), here
        )

    return search


@pytest.fixture
def shelve(folder):
    """Writes a file as a run on the model does."""

    def add(scenario):
        section, before = CorpusFolder(folder, Plan(verb="fuzz", target=MODEL)), files(folder)
        section.add(scenario, "states")
        [path] = files(folder).keys() - before.keys()
        return path

    return add


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def padded(scenario, nodes):
    return replace(scenario, steps=(*scenario.steps, *[ops.ResizeNode("n1", {"memory": 12})] * nodes))


@pytest.mark.long
def test_a_later_run_starts_with_all_the_coverage_also_after_pruning_and_on_another_release(
    run, core_spec, folder, monkeypatch
):
    monkeypatch.setattr(triaging, "THOROUGH", 0)
    target = core_spec("v1.8.0")
    cold = run(target=target, max_steps=1500)
    pruning, warm = run(target=target), run("check", target)
    assert pruning.corpus.files == cold.corpus.added
    assert 0 < pruning.corpus.pruned < pruning.corpus.files
    assert warm.corpus.replayed == warm.corpus.files == len(files(folder))
    assert warm.coverage.fraction >= cold.coverage.fraction
    assert warm.timeline[-1].signatures >= cold.timeline[-1].signatures > 5
    other = run("check", core_spec("v1.9.0"))
    assert other.corpus.replayed > 0.9 * other.corpus.files
    assert other.situations["placement"] > 50


def test_a_race_is_replayed_but_its_pause_is_not_grown_and_one_that_misses_is_skipped(
    run, core_spec, folder, monkeypatch
):
    monkeypatch.setattr(triaging, "THOROUGH", 0)
    folder.mkdir()
    for name, function in (("fires", "Application.tryNode"), ("misses", "Application.renamedSince")):
        race = (
            *PLACED.steps[:3],
            ops.Pause("cycle", function),
            ops.Schedule(),
            ops.Resume(),
            ops.Schedule(),
        )
        (folder / f"{name}.yaml").write_text(dump_scenario(Scenario(race)))
    result = run("fuzz", core_spec("v1.8.0"), max_steps=600)
    assert (result.corpus.replayed, result.corpus.unfit) == (1, 1)
    assert any("misses.yaml" in note and "pause" in note for note in result.notes)
    grown = [text for path, text in files(folder / "core").items() if b"app: job" in text]
    assert grown
    assert not any(b"pause" in text for text in grown)


def test_a_finding_is_kept_once_and_fails_the_next_gate_but_not_the_fixed_target(run, folder):
    found = run(target=LEAKY, max_steps=4000, fail_fast=True).findings
    run(target=LEAKY, fail_fast=True)
    [kept] = (folder / "model/findings").iterdir()
    assert load_scenario(kept) == found[0].scenario
    before = files(folder)
    assert found[0].signature in {each.signature for each in run("check", LEAKY).findings}
    assert run("check").verdict == "pass"
    assert files(folder) == before
    run()
    assert kept.exists()


def test_only_an_untouched_file_of_its_own_section_is_pruned(run, shelve, folder):
    shortest, spare, crlf, noted, moved = (shelve(padded(PLACED, n)) for n in range(5))
    crlf.write_bytes(crlf.read_bytes().replace(b"\n", b"\r\n"))
    noted.write_text(noted.read_text() + "# mine\n")
    (folder / "core/states").mkdir(parents=True)
    moved = moved.rename(folder / "core/states" / moved.name)
    own = shutil.copy(shortest, folder / "model/states/mine.YML")
    assert run().corpus.pruned == 2
    assert [each.exists() for each in (shortest, noted, moved, own, spare, crlf)] == [True] * 4 + [False] * 2


def test_a_bug_that_cuts_sequences_short_does_not_get_them_pruned(run, shelve):
    steps = tuple(op for op in look_up("2895")[0].scenario.steps if not isinstance(op, ops.Expect))
    paths = [shelve(padded(Scenario(steps), n)) for n in (1, 2)]
    assert run(target=TargetSpec(None, frozenset({"YUNIKORN-2895"}))).corpus.pruned == 0
    run()
    assert not paths[1].exists()


def test_damaged_files_are_named_and_left_alone(run, shelve, folder):
    whole, cut = shelve(PLACED), shelve(leak())
    cut.write_text(cut.read_text()[:-9])
    bad = {"empty.yaml": b"", "binary.yaml": b"\xff\x00", "newer.yaml": b"format: 99\n"}
    for name, content in (bad | {"._shadow.yaml": b"\x00", "README": b"ours"}).items():
        (whole.parent / name).write_bytes(content)
    (folder / "link.yaml").symlink_to("nowhere")
    before = files(folder)
    result = run()
    assert (result.corpus.files, result.corpus.replayed, result.corpus.damaged) == (6, 1, 5)
    for name in (*bad, cut.name, "link.yaml"):
        assert sum(name in note for note in result.notes) == 1
    assert before.items() <= files(folder).items()
    assert result.verdict == "pass"
    # The same sequence again gets a file of its own.
    assert load_scenario(shelve(leak())) == leak()


@pytest.mark.parametrize(
    ("scenario", "flags", "why"),
    [
        (replace(leak(), steps=(*leak().steps, ops.Scan())), {}, "no `scan` operation"),
        (leak(), {"profile": "shim"}, "shim: true"),
        (leak(), {"config": {"partitions": [{"name": "default", "queues": [{"name": "root"}]}]}}, "--config"),
        (Scenario((*leak().steps, ops.Reload(DEFAULT_CONFIG))), {"config": DEFAULT_CONFIG}, "no `reload`"),
        (
            replace(
                leak(),
                setup=Setup(
                    {
                        "partitions": [
                            {
                                "name": "default",
                                "queues": [{"name": "root", "submitacl": "*", "queues": [{"name": "a b"}]}],
                            }
                        ]
                    }
                ),
            ),
            {},
            "rejects",
        ),
    ],
)
def test_a_file_that_this_run_could_not_have_made_is_skipped_and_kept(run, shelve, scenario, flags, why):
    path = shelve(scenario)
    result = run(target=LEAKY, **flags)
    assert (result.corpus.unfit, result.findings) == (1, [])
    assert any(path.name in note and why in note for note in result.notes)
    assert path.exists()


# A target without policies or an outside ignores what is meant for them, and is not judged by it.
@pytest.mark.parametrize("trait", [each for each in TRAITS if each not in ("policies", "outside")])
def test_a_configuration_tells_each_feature_that_it_was_made_with(trait):
    world, pick = Universe(frozenset(), frozenset({trait})), at_random(Random(1))
    reloads = [Scenario((ops.Reload(first_config(world, pick)),)) for _ in range(10)]
    assert {frozenset(features_of(each)) for each in reloads} == {frozenset({trait} & FEATURES.keys())}


def test_a_file_with_a_feature_that_the_target_lacks_raises_no_alarm(run, shelve):
    shelve(look_up("tracker-keeps-ended-app")[0].scenario)
    result = run()
    assert (result.corpus.unfit, result.findings) == (1, [])
    assert any("uses app-limits" in note for note in result.notes)


def test_the_shim_profile_resumes_from_its_own_files(run, folder):
    added = run(profile="shim", max_steps=500).corpus.added
    assert run(profile="shim").corpus.replayed == added > 0
    assert [each.name for each in folder.iterdir()] == ["model-profile-shim"]


def test_a_written_file_is_grown_under_its_own_names_and_without_its_claims(run, folder):
    folder.mkdir()
    steps = (
        *leak("payroll").steps[:4],
        ops.Expect(app="payroll", state="Failed"),
        ops.Reload({"partitions": [7]}),
    )
    (folder / "mine.yaml").write_text(dump_scenario(Scenario(steps)))
    assert run(max_steps=2000).verdict == "pass"
    assert any(b"payroll-k" in text for text in files(folder).values())


def test_any_scenario_can_be_grown_into_sequences_that_can_be_saved():
    scope, pick = Scope(MODEL.open().abilities), at_random(Random(1))
    clashing = (ops.AddApp("b", "root.b"), ops.Ask("b", "job-k1", {}), ops.Ask("job", "f1", {"pods": 2**62}))
    bare = Setup({"partitions": [{"name": "default", "queues": [{"name": "root", "submitacl": "*"}]}]})
    odd = [Scenario(PLACED.steps + clashing), Scenario((ops.Schedule(),), bare)]
    for seed, scenario in enumerate([*odd * 4, *(entry.scenario for entry in built_in())]):
        steps = tuple(op for op in scenario.steps if not isinstance(op, ops.Expect))
        if scenario.setup.channel_capacity or not scope.operations >= set(map(ops.name_of, steps)):
            continue
        if features_of(scenario) - scope.abilities.features:
            continue
        world = universe_of(Scenario(steps, scenario.setup), scope, pick)
        for _ in range(20 * ("reload" in world.operations)):
            edited(scenario.setup.config, replace(world, traits=frozenset(TRAITS)), pick)
        entries = (CorpusEntry(world, Scenario(steps, scenario.setup), frozenset()),) * 50
        batch = Batch(engine="fuzz", target=MODEL, scope=scope, seed=seed, steps=80, entries=entries)
        batch_result = tasks.search(replace(batch, guided=True))
        assert not batch_result.raw_findings
        for each in batch_result.entries:
            assert to_scenario(parse_document(dump_scenario(each.scenario))) == each.scenario


def test_no_folder_yet_is_told_and_a_gate_makes_none(run, folder):
    result = run("check", max_steps=500)
    assert (result.verdict, result.corpus) == ("pass", CorpusUse())
    assert "had no scenario file" in result.notes[0]
    assert not folder.exists()


def test_files_that_time_did_not_allow_are_told_and_kept(run, shelve):
    paths = [shelve(PLACED), shelve(padded(PLACED, 1))]
    result = run(max_steps=None, max_seconds=0)
    assert any("before it got to 2" in note for note in result.notes)
    assert all(path.exists() for path in paths)


def test_a_full_disk_leaves_the_search_running_and_the_run_inconclusive(run, monkeypatch):
    def full(path, text):
        raise CannotRun("No space left on device")

    monkeypatch.setattr(corpus_folder, "write_whole", full)
    result = run(max_steps=4500)
    assert result.steps >= 4500
    assert [each for each in result.inconclusive if "No space left" in each] == result.inconclusive != []


@pytest.mark.parametrize("verb", ["check", "fuzz"])
def test_a_file_in_the_folders_place_is_bad_input(cli, folder, verb):
    folder.write_text("mine")
    done = cli(verb, "--corpus", folder)
    assert (done.returncode, folder.read_text()) == (2, "mine")
    assert "not a folder" in done.stderr


def start(tmp_path, *arguments):
    command = [
        sys.executable,
        "-m",
        "yunicheck",
        "fuzz",
        "--corpus",
        "corpus",
        "--no-catalogue",
        "--workers",
        "1",
        *arguments,
    ]
    return subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    )


def test_two_runs_share_a_folder(tmp_path, run):
    first = run(max_steps=1000)
    both = [start(tmp_path, "--seed", seed, "--out", seed, "--max-steps", "1000") for seed in "23"]
    for each in both:
        each.communicate()
    assert [each.returncode for each in both] == [0, 0]
    results = [json.loads((tmp_path / seed / "result.json").read_text()) for seed in "23"]
    after = run("check")
    assert [each["corpus"]["damaged"] for each in results] == [0, 0] == [after.corpus.damaged] * 2
    states = [each["timeline"][-1]["states"] for each in results]
    assert after.timeline[-1].states >= max(states) > first.timeline[-1].states


def test_after_kill_9_all_that_was_announced_is_on_disk_and_the_next_run_resumes(tmp_path, run):
    with start(tmp_path, "--defect", "3380", "--seed", "1") as doomed:
        told = [next(doomed.stderr)]
        while not told[-1].startswith("Found"):
            told.append(next(doomed.stderr))
        doomed.kill()
        # This ends only once the worker has gone too.
        told += doomed.stderr
    announced = re.findall(r"^Found: (.*) \((\S+)\)$", "".join(told), re.MULTILINE)
    assert announced and list(tmp_path.glob("*/findings/unjudged-*.yaml"))
    for signature, path in announced:
        shown = play(LEAKY.open(), load_scenario(tmp_path / path)).violations
        assert signature in [str(each.signature) for each in shown]
    resumed = run("check", LEAKY)
    assert resumed.corpus.replayed == resumed.corpus.files > 20
    assert {str(each.signature) for each in resumed.findings} >= {signature for signature, _ in announced}
