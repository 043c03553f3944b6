"""The gate on one edited v1.9.0: a quadratic loop in the cycle, and a line that few sequences run."""

import json
from random import Random

import pytest
from msgspec.structs import replace
from trees import copy_of, edit

from yunicheck.scenario.scenario import Scenario
from yunicheck.search.aim import aim_at
from yunicheck.search.aiming import Aiming
from yunicheck.search.batch import CorpusEntry, Sightings
from yunicheck.search.plan import Plan
from yunicheck.search.state import SearchState
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.spec import choose_target

PARTITION = "pkg/scheduler/partition.go"
CYCLE = "func (pc *PartitionContext) tryAllocate() *objects.AllocationResult {\n"
LOOP = "for range pc.GetNodes() {\nfor _, other := range pc.GetNodes() {\n_ = other.IsSchedulable()\n}\n}\n"
RARE = "confirmed = append(confirmed, release)\n"


@pytest.fixture(scope="module")
def tree(core_spec, tmp_path_factory):
    tree = copy_of(core_spec("v1.9.0").driver.source.folder, tmp_path_factory.mktemp("change") / "core")
    edit(tree, PARTITION, CYCLE, CYCLE + LOOP)
    edit(tree, PARTITION, RARE, RARE + "_ = node.NodeID\n")
    return tree


@pytest.fixture(scope="module")
def plan(core_spec, tree):
    change, base = choose_target(str(tree)), core_spec("v1.9.0")
    return Plan(verb="check", target=change, base=base, aim=aim_at(change, base))


def test_the_aim_is_the_changed_functions(plan, core_spec):
    blocks = plan.target.driver.description().blocks
    named = {blocks[at].function.rpartition(".")[2] for at in plan.aim.changed | plan.aim.near}
    assert named == {"tryAllocate", "removeNodeAllocations"}
    assert aim_at(plan.base, core_spec("v1.9.0")) is None


def test_a_small_change_gets_a_smaller_gate_that_must_still_reach_every_situation(plan):
    assert (plan.aim.other_lines, plan.steps, plan.is_full_size(200_000)) == (0, 200_000, True)
    assert not plan.is_full_size(199_999)
    assert not replace(plan, max_steps=200_000).is_full_size(200_000)
    assert replace(plan, aim=replace(plan.aim, other_lines=1)).steps == replace(plan, aim=None).steps
    assert replace(plan, verb="fuzz").steps == 10 * plan.gate_steps


@pytest.mark.parametrize(
    ("file", "added", "count"),
    [
        (PARTITION, "// A comment.\n\n", 0),
        (PARTITION, "const more = 1\n", 1),
        ("go.mod", "exclude a.b/c v1.0.0\n", 1),
        ("pkg/scheduler/embedded.yaml", "a: b\n", 1),
    ],
)
def test_code_that_no_block_holds_counts_as_more_change(plan, tree, tmp_path, file, added, count):
    other = copy_of(tree, tmp_path / "core")
    with (other / file).open("a") as text:
        text.write(added)
    driver = replace(plan.target.driver, source=replace(plan.target.driver.source, folder=other))
    assert aim_at(replace(plan.target, driver=driver), plan.base).other_lines == count


def unbuilt(spec, folder):
    """With the blocks of `spec`, which hold as far as the edit."""
    return replace(spec, driver=replace(spec.driver, source=replace(spec.driver.source, folder=folder)))


@pytest.mark.parametrize("line", ["pc.RLock()", "defer pc.Unlock()", "go pc.tryAllocate()", "<-done"])
def test_a_change_of_locks_or_goroutines_gets_more_interleavings(plan, tree, tmp_path, line):
    other = copy_of(tree, tmp_path / "core")
    edit(other, PARTITION, CYCLE, f"{CYCLE}{line}\n")
    with plan.base.open() as target:
        scope = Scope(target.abilities)
    counts = []
    for aim in (plan.aim, aim_at(unbuilt(plan.target, other), plan.target)):
        state = SearchState(replace(plan, aim=aim), scope)
        counts.append(sum(state.next_batch(None, None).engine == "interleave" for _ in range(40)))
    assert counts == [7, 15]


def test_a_comment_is_no_change_to_its_function(plan, tree, tmp_path):
    other = copy_of(tree, tmp_path / "core")
    edit(other, PARTITION, CYCLE, CYCLE + "// A comment.\n")
    assert aim_at(unbuilt(plan.target, other), plan.target) is None


def test_deleted_lines_are_aimed_at_where_they_were(plan):
    aim = aim_at(plan.base, plan.target)
    assert (aim.functions, aim.other_lines, aim.replaced) == (2, 0, plan.aim.changed)
    assert len(aim.changed) >= 2


def test_every_function_of_a_deleted_file_counts(plan, tree, tmp_path):
    other = copy_of(tree, tmp_path / "core")
    (other / "pkg/scheduler/health_checker.go").unlink()
    aim = aim_at(unbuilt(plan.target, other), plan.target)
    assert aim.functions > 10
    assert replace(plan, aim=aim).steps == plan.gate_steps


def test_what_every_sequence_runs_takes_none_of_the_search(plan):
    common, rare = sorted(plan.aim.changed)[:2]
    aiming = Aiming(plan.aim)
    aiming.absorb(Sightings(200, {common: 190}, {common: {0: entry("common")}}))
    assert aiming.next_batch(Random(1)).share == 0
    aiming.absorb(Sightings(0, {rare: 1}, {rare: {0: entry("rare")}}))
    aimed = aiming.next_batch(Random(1))
    assert (aimed.share > 0.7, {each.scenario.title for each in aimed.parents}) == (True, {"rare"})


def entry(title):
    return CorpusEntry(None, Scenario((), title=title), frozenset())


def test_the_gate_names_the_slow_function_and_passes(cli, tree, tmp_path):
    flags = ("--core", tree, "--base", "v1.9.0", "--no-catalogue", "--max-steps", 300, "--workers", 1)
    done = cli("check", *flags, GITHUB_ACTIONS="true")
    assert done.returncode == 0, done.stdout
    [slow] = json.loads((tmp_path / "yunicheck-out/result.json").read_text())["slowdowns"]
    assert (slow["function"], slow["dimension"], slow["grows_faster"]) == (
        "PartitionContext.tryAllocate",
        "nodes",
        True,
    )
    assert "Slower than the base: PartitionContext.tryAllocate" in done.stdout
    assert f"::warning file={PARTITION}," in done.stdout
    for name in ("report.md", "report.html", "junit.xml"):
        assert "grows faster" in (tmp_path / "yunicheck-out" / name).read_text()
