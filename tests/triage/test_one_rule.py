"""Nothing excuses a regression but the base's making the same faulty transition, or the change's own word."""

import json

import pytest
from regressions import EDITS, regressed
from stories import JOB, NODE, ask, scenario, text

from yunicheck.campaign.workers import tasks
from yunicheck.catalogue.entries import built_in
from yunicheck.replay.scenarios import NamedScenario, replay
from yunicheck.run.playing import play
from yunicheck.search.batch import Batch
from yunicheck.strategies.swarm import Scope
from yunicheck.targets.spec import choose_target
from yunicheck.triage.comparison import compared_whole
from yunicheck.triage.known_bugs import KnownBugs
from yunicheck.triage.rule import Rule
from yunicheck.triage.settling import asked

LOST_SLOT = (
    NODE, NODE.replace("n1", "n2"), JOB, ask("k0", 1), ask("k1", 1),
    "release, key: k0", "schedule", "release, key: k1", "advance, seconds: 31",
)  # fmt: skip
SHRINKING_POD = (NODE, *(f"foreign, key: f1, node: n1, size: {{memory: {size}}}" for size in (2, 1)))
# What each edit breaks.
PROPERTIES = dict(zip(EDITS, ("ledgers", "counters", "ledgers"), strict=True))


@pytest.fixture(scope="module")
def tree(core_spec, tmp_path_factory):
    return regressed(core_spec("v1.9.0"), tmp_path_factory.mktemp("regressed") / "core", *EDITS)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "yunicheck-out"


def with_status(out, status):
    findings = json.loads((out / "result.json").read_text())["findings"]
    return [each for each in findings if each["status"] == status]


@pytest.mark.long
@pytest.mark.parametrize("name", EDITS)
def test_each_fails_the_gate(cli, core_spec, name, out, tmp_path):
    tree = regressed(core_spec("v1.9.0"), tmp_path / "core", name)
    size = () if (tree / ".yunicheck.yaml").exists() else ("--max-steps", 20_000)
    done = cli("check", "--core", tree, "--base", "v1.9.0", "--workers", 1, "--fail-fast", *size)
    assert done.returncode == 1, done.stdout
    [new] = with_status(out, "new")
    assert (
        cli("replay", out / new["scenario"], "--core", tree, "--base", "v1.9.0", "--out", "again").returncode
        == 1
    )
    for report in [] if size else ["report.html", "report.md", "result.json", "junit.xml"]:
        assert "It adds max-steps: 200. That takes effect once it is merged" in (out / report).read_text()


@pytest.mark.parametrize(
    ("name", "steps"),
    list(zip(EDITS, ("placeholder-resize-is-misbooked", LOST_SLOT, SHRINKING_POD), strict=True)),
)
def test_each_fails_a_replay(cli, tree, name, steps, out, tmp_path):
    (tmp_path / "mine.yaml").write_text(text(*steps))
    named = steps if isinstance(steps, str) else "mine.yaml"
    assert cli("replay", named, "--core", tree, "--base", "v1.9.0").returncode == 1
    assert PROPERTIES[name] in {each["property"] for each in with_status(out, "new")}


@pytest.mark.long
def test_a_search_and_a_replay_give_each_violation_the_same_status(core_spec, tree):
    change, base = choose_target(str(tree)), core_spec("v1.9.0")
    statuses = set()
    with KnownBugs(built_in(), change) as known, KnownBugs(built_in(), base) as before:
        rule, scope = Rule(known, before), Scope(known.target.abilities)
        batch = Batch(engine="fuzz", target=change, base=base, scope=scope, seed=1, steps=3000)
        for seen in tasks.search(batch).raw_findings.values():
            raw = seen if seen.violations[0].on_base == "same" else tasks.on_both(asked, change, base, seen)
            run = play(known.target, raw.scenario, persist=True)
            replayed = compared_whole(known.target, before.target, run)
            searched = {(each.signature, rule.status(each)) for each in raw.violations}
            assert searched <= {(each.signature, rule.status(each)) for each in replayed}
            statuses.update(status for _, status in searched)
    tasks.close_targets()
    assert statuses >= {"new", "pre-existing"}


def test_the_lines_that_a_red_run_prints_accept_it_once_they_have_a_reason(cli, tree, out, tmp_path):
    (tmp_path / "mine.yaml").write_text(text(*SHRINKING_POD))
    command, settings = ("replay", "mine.yaml", "--core", tree, "--base", "v1.9.0"), tree / ".yunicheck.yaml"
    red, earlier = cli(*command).stdout, settings.read_text()
    pasted = red[red.index("accepted:") :].split("\n\n")[0] + "\n"
    try:
        settings.write_text(pasted)
        refused = cli(*command)
        assert (refused.returncode, "say why" in refused.stderr) == (2, True)
        settings.write_text(pasted.replace("because:", "because: Pods <never> shrink."))
        done = cli(*command)
        assert (done.returncode, "Pods <never> shrink." in done.stdout) == (0, True), done.stdout
        assert with_status(out, "accepted") and not with_status(out, "new")
        for report in ("report.html", "report.md", "result.json", "junit.xml"):
            assert "shrink." in (out / report).read_text()
        settings.write_text('accepted:\n  - {finding: "ledgers: *", because: All of them.}\n')
        again = cli(*command)
        assert (again.returncode, "accepted:" in again.stdout) == (1, False)
        more = again.stdout[again.stdout.index("  # At the end") :].split("\n\n")[0]
        settings.write_text(settings.read_text() + more.replace("because:", "because: Meant.") + "\n")
        assert cli(*command).returncode == 0
    finally:
        settings.write_text(earlier)


def test_a_signature_is_listed_once_and_says_that_the_base_has_it_too(core_spec, tree):
    old = ("add-app, app: old, queue: root.b", ask("o1", 1, "old"), "schedule", ask("o2", 9, "old"))
    old += ("release, key: o1", "release, key: o2", "advance, seconds: 31")
    story = scenario(*LOST_SLOT[:2], *old, *LOST_SLOT[2:])
    found = replay([NamedScenario("mine", story)], [choose_target(str(tree))], core_spec("v1.9.0")).findings
    assert len({each.signature for each in found}) == len(found)
    [new] = [each for each in found if each.status == "new"]
    assert new.why.endswith("On other steps, the base has this symptom too.")
