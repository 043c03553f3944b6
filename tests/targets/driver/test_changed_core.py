"""Right changes that need no release of ours: other defaults, timers, types and routes."""

import json
import re
import shutil

import pytest
from stories import GANG, JOB, NODE, PLACEHOLDER, ask, scenario, text
from trees import copy_of, edit

from yunicheck.run.playing import play
from yunicheck.scenario import operations as ops
from yunicheck.scenario.errors import CannotRun
from yunicheck.triage.differences import of_defaults

pytestmark = pytest.mark.long

QUEUE, APPLICATION = "pkg/scheduler/objects/queue.go", "pkg/scheduler/objects/application.go"
PARTITION, ROUTES = "pkg/scheduler/partition.go", "pkg/webservice/routes.go"
SORTERS = "pkg/scheduler/objects/sorters.go"


def substitute(tree, file, pattern, new):
    text, count = re.subn(pattern, new, (tree / file).read_text())
    assert count
    (tree / file).write_text(text)


def shorten_a_default(tree):
    edit(tree, "pkg/common/configs/configvalidator.go", "PreemptionDelay = 30", "PreemptionDelay = 15")


def change_a_set(tree):
    substitute(tree, QUEUE, r"(allocatingAcceptedApps.*map\[string\])bool", r"\1struct{}")
    substitute(
        tree, QUEUE, r"appID, result( := range sq.allocatingAcceptedApps {\s*if) result", r"appID\1 true"
    )
    edit(
        tree,
        QUEUE,
        "if sq.maxRunningApps == 0 || sq.allocatingAcceptedApps[appID] {",
        "if _, ok := sq.allocatingAcceptedApps[appID]; ok || sq.maxRunningApps == 0 {",
    )
    edit(tree, QUEUE, "allocatingAcceptedApps[appID] = true", "allocatingAcceptedApps[appID] = struct{}{}")


def change_counts(tree):
    substitute(tree, PARTITION, r"(placeholderAllocations +)int", r"\1atomic.Int32")
    edit(tree, PARTITION, "import (\n", 'import (\n"sync/atomic"\n')
    edit(tree, PARTITION, "placeholderAllocations++", "placeholderAllocations.Add(1)")
    edit(tree, PARTITION, "placeholderAllocations -= num", "placeholderAllocations.Add(int32(-num))")
    edit(tree, PARTITION, "return pc.placeholderAllocations", "return int(pc.placeholderAllocations.Load())")


def remove_the_redirects(tree):
    substitute(tree, ROUTES, r"route{[^{}]*redirectDebug,\s*},", "")


def add_newest_first(tree):
    """As a value of a known key, and as a key of its own."""
    policies, by_age = (
        "pkg/scheduler/policies/sorting_policy.go",
        "sortApplicationsBySubmissionTimeAndPriority",
    )
    edit(tree, policies, "\tUndefined ", "\tLifoSortPolicy\n\tUndefined ")
    edit(tree, policies, '"stateaware", "undefined"', '"stateaware", "lifo", "undefined"')
    edit(tree, policies, "\tdefault:", '\tcase "lifo":\nreturn LifoSortPolicy, nil\n\tdefault:')
    reverse = f"case policies.LifoSortPolicy:\n{by_age}(sortedApps)\nslices.Reverse(sortedApps)\n"
    edit(tree, SORTERS, "\tcase policies.FifoSortPolicy:", reverse + "\tcase policies.FifoSortPolicy:")
    edit(tree, SORTERS, "import (\n", 'import (\n"slices"\n')
    (tree / "pkg/common/configs/newest.go").write_text('package configs\n\nconst Newest = "newest.first"\n')
    sorting = "sortApplications(apps, sq.getSortType(),"
    edit(tree, QUEUE, sorting, "sortApplications(apps, sq.newestOr(sq.getSortType()),")
    with (tree / QUEUE).open("a") as file:
        file.write(
            "func (sq *Queue) newestOr(usual policies.SortPolicy) policies.SortPolicy {\n"
            'if sq.properties[configs.Newest] != "" { return policies.LifoSortPolicy }\nreturn usual\n}\n'
        )


def wrap_a_count(tree):
    substitute(tree, PARTITION, r"(?m)^(\treservations +)int", r"\1struct{ held int }")
    substitute(tree, PARTITION, r"pc\.reservations\b", "pc.reservations.held")


@pytest.fixture(scope="module")
def changed(core_spec, tmp_path_factory):
    """No conversion fits the wrapped count, so its author pastes the lines of the message."""
    tree = copy_of(core_spec("v1.9.0").driver.source.folder, tmp_path_factory.mktemp("changed") / "core")
    for change in (shorten_a_default, change_a_set, change_counts, remove_the_redirects, wrap_a_count):
        change(tree)
    add_newest_first(tree)
    with pytest.raises(CannotRun) as refusal:
        core_spec(str(tree))
    message = str(refusal.value)
    assert "renamed" not in message
    [(file, lines)] = re.findall(r"value in (\S+), .*\n((?s:.*?)\n})", message)
    (tree / file).write_text(lines.replace("...", "x.reservations.held"))
    return tree


def test_other_types_and_a_supplied_value_are_read_as_the_old_were(core_spec, changed):
    story = scenario(NODE, GANG, PLACEHOLDER, "schedule", "add-node, node: n2, capacity: {memory: 2}", JOB, ask("k1", 3), "advance, seconds: 3", "schedule, cycles: 3", queues="{name: a, maxapplications: 5}")  # fmt: skip
    states = []
    for name in (str(changed), "v1.9.0"):
        with core_spec(name).open() as target:
            run = play(target, story, teardown=False)
        assert run.violations == []
        states.append((run.state.partition, run.state.queues))
    partition, queues = states[0]
    assert (partition.placeholders, partition.reservations) == (1, 1)
    assert queues["root.a"].starting == ("job",)
    assert states[0] == states[1]


def test_the_gate_passes_and_tells_the_differences(cli, changed, tmp_path):
    both = ("--core", changed, "--base", "v1.9.0")
    done = cli("check", *both, "--max-steps", 5000, "--workers", 2)
    assert done.returncode == 0, done.stdout
    told = json.loads((tmp_path / "yunicheck-out" / "result.json").read_text())["differences"]
    [difference] = [each for each in told if each["aspect"] == "defaults and routes"]
    assert difference["change"] == ["preemption delay 15 s"]
    assert difference["base"] == [
        "preemption delay 30 s",
        "route /ws/v1/fullstatedump",
        "route /ws/v1/stack",
    ]
    done = cli("replay", "yunicheck-out/differences/defaults-and-routes.yaml", *both, "--fail-on-difference", "--out", "again")  # fmt: skip
    assert (done.returncode, "preemption delay 15 s" in done.stdout) == (1, True)


def test_an_old_bug_that_first_shows_under_a_new_setting_is_not_undecided_once_that_is_dropped(
    core_spec, changed
):
    story = scenario(
        "add-node, node: n2, capacity: {memory: 4}", "add-node, node: n1, capacity: {memory: 6}", JOB,
        "foreign, key: f2, node: n1, size: {memory: 2}", ask("k1", 1), "schedule", ask("k2", 2), "schedule",
        "reload, config: {partitions: [{name: default, queues: []}]}", "release, key: k1",
        "foreign, key: f1, node: n1, size: {memory: 2}", ask("k1", 2), "schedule",
        queues="{name: a, properties: {newest.first: always}}",
    )  # fmt: skip
    wrong = []
    for name in (str(changed), "v1.9.0"):
        with core_spec(name).open() as target:
            wrong.append(
                [
                    each.step
                    for each in play(target, story, persist=True).violations
                    if each.signature.property == "order"
                ]
            )
    assert wrong == [[], [6]]


@pytest.mark.parametrize("setting", ["application.sort.policy: lifo", "newest.first: always"])
def test_a_new_setting_is_tested_by_the_authors_scenario_and_not_by_our_order(
    cli, changed, setting, tmp_path
):
    steps = (NODE, JOB, "advance, seconds: 1", JOB.replace("job", "late"), ask("k1", 4), ask("k2", 4, "late"), "schedule", "expect, key: k2, state: placed")  # fmt: skip
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/s.yaml").write_text(text(*steps, queues=f"{{name: a, properties: {{{setting}}}}}"))
    flags = ("--base", "v1.9.0", "--scenarios", "mine", "--no-catalogue", "--max-steps", 300, "--workers", 1)
    done = cli("check", "--core", changed, *flags, COLUMNS="300")
    assert done.returncode == 0, done.stdout
    assert "of root.a is new to yunicheck" in (tmp_path / "yunicheck-out/result.json").read_text()
    unreached = json.loads((tmp_path / "yunicheck-out/result.json").read_text())["coverage"][
        "unreached_changes"
    ]
    assert not any(each.startswith(SORTERS) for each in unreached)


def test_the_teardown_waits_for_a_longer_timer(core_spec, changed, tmp_path):
    tree = shutil.copytree(changed, tmp_path / "core")
    substitute(tree, APPLICATION, r"(completingTimeout += )30", r"\g<1>45")
    with core_spec(str(tree)).open() as target, core_spec(str(changed)).open() as base:
        run = play(target, scenario(NODE, JOB, ask("k1", 1), "schedule"))
        [difference] = of_defaults(target, base)
    assert (run.violations, ops.Advance(46) in run.steps) == ([], True)
    assert (difference.change, difference.base) == (
        ("completing timeout 45 s",),
        ("completing timeout 30 s",),
    )


def test_a_renamed_timer_is_assumed_until_a_line_names_it(core_spec, changed, tmp_path):
    tree = shutil.copytree(changed, tmp_path / "core")
    substitute(tree, APPLICATION, r"(completingTimeout += )30", r"\g<1>45")
    edit(tree, APPLICATION, "completingTimeout", "lingering")
    edit(tree, "pkg/scheduler/objects/application_state.go", "completingTimeout", "lingering")
    [note] = core_spec(str(tree)).notes
    assert "`objects.completingTimeout: NEW_NAME`" in note
    (tree / ".yunicheck.yaml").write_text("objects.completingTimeout: lingering\n")
    spec = core_spec(str(tree))
    assert (spec.notes, spec.driver.description().defaults.completing_timeout_ms) == ((), 45_000)


def test_a_loop_that_eats_memory_is_a_crash_of_the_scheduler(core_spec, tmp_path):
    tree = copy_of(core_spec("v1.9.0").driver.source.folder, tmp_path / "core")
    adding = "func (pc *PartitionContext) AddApplication(app *objects.Application) error {\n"
    eating = "for kept := [][]byte{}; app != nil; { kept = append(kept, make([]byte, 1<<28)) }\n"
    edit(tree, PARTITION, adding, adding + eating)
    with core_spec(str(tree)).open() as target:
        [violation] = play(target, scenario(NODE, JOB)).violations
    assert (violation.signature.property, "memory" in violation.mismatch.text) == ("no-crash", True)
