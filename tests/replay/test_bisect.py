"""Most of these stand the model in for each commit's core: a file in the commit names its defects."""

from pathlib import Path

import pytest
from msgspec.structs import replace
from repositories import commit, contents, git, put_core

from yunicheck.replay import bisection
from yunicheck.replay.bisection import is_same_bug
from yunicheck.replay.scenarios import resolve
from yunicheck.run.violation import Signature, Violation
from yunicheck.scenario.errors import BadInput, CannotRun
from yunicheck.targets.spec import choose_target

DEFECTS = {".": "", "B": "3380", "o": "3411", "x": "broken"}


@pytest.fixture
def history(tmp_path, monkeypatch):
    """history("..xBB") makes the commits c0 to c4: clean, clean, not building, and two with the bug."""

    def model_for(folder, shim, announce):
        defects = (Path(folder) / "defects").read_text()
        if defects == "broken":
            raise CannotRun("It does not build.")
        return choose_target(None, defects.split())

    def make(letters, prefix="c"):
        for number, letter in enumerate(letters):
            commit(tmp_path, f"{prefix}{number}", defects=DEFECTS[letter])
        return tmp_path

    monkeypatch.setattr(bisection, "choose_target", model_for)
    return make


def search(tree, good, bad, **options):
    return bisection.bisect(resolve("3380")[0], tree, good, bad, **options)


def names(result):
    return [each.subject for each in result.candidates]


@pytest.mark.parametrize(
    ("letters", "expected"),
    [
        (".B", ["c1"]),
        ("......BBB", ["c6"]),
        (".ooooooBB", ["c7"]),
        ("..xxx..BB", ["c7"]),
        ("...xxBBBB", ["c5", "c4", "c3"]),
        (".xB", ["c2", "c1"]),
    ],
)
def test_it_names_the_first_bad_commit_or_all_that_may_be(history, letters, expected):
    result = search(history(letters), "c0", "HEAD")
    assert (names(result), result.seeks_fix) == (expected, False)


def test_it_finds_a_fix(history):
    result = search(history("BBB...."), "HEAD", "c0")
    assert (names(result), result.seeks_fix) == (["c3"], True)


@pytest.mark.parametrize(
    ("trunk", "release", "good", "bad", "seeks_fix"),
    [("BBB...", "BB", "main", "r1", True), ("...BBB", "..", "r1", "main", False)],
)
def test_an_end_may_be_on_a_release_branch(history, trunk, release, good, bad, seeks_fix):
    tree = history(trunk)
    git(tree, "switch", "--quiet", "--detach", "c1")
    result = search(history(release, "r"), good, bad)
    assert (names(result), result.seeks_fix) == (["c3"], seeks_fix)


def test_it_finds_a_commit_inside_a_merged_branch(history):
    tree = history(".")
    git(tree, "switch", "--quiet", "--create", "topic")
    history("..BB", "t")
    git(tree, "switch", "--quiet", "main")
    history("...", "m")
    git(tree, "merge", "--quiet", "--no-edit", "topic")
    assert names(search(tree, "m2", "HEAD")) == ["t2"]


@pytest.mark.parametrize(
    ("letters", "good", "error", "words"),
    [
        ("..", "c0", BadInput, "does not show its bug"),
        ("BB", "c0", BadInput, "has the bug too"),
        ("xB", "c0", CannotRun, "--good cannot be tested"),
        (".x", "c0", CannotRun, "--bad cannot be tested"),
        (".B", "c1", BadInput, "the same commit"),
        (".B", "--help", BadInput, "no such commit"),
    ],
)
def test_both_ends_are_checked_first(history, letters, good, error, words):
    with pytest.raises(error, match=words):
        search(history(letters), good, "HEAD")


def test_an_interrupt_keeps_what_is_known_and_the_checkout_as_it_was(history, monkeypatch):
    tree = history("......BBB")
    (tree / "defects").write_text("an uncommitted edit")
    before, trials = contents(tree), []
    monkeypatch.setenv("GIT_DIR", str(tree / ".git"))

    def interrupt_the_fourth(trial):
        trials.append(trial)
        if len(trials) == 4:
            raise KeyboardInterrupt

    result = search(tree, "c0", "HEAD", on_trial=interrupt_the_fourth)
    assert result.interrupted
    assert names(result) == ["c8", "c7", "c6", "c5"]
    assert contents(tree) == before


def test_a_renamed_function_is_the_same_bug_only_at_the_same_step():
    wanted = Violation(Signature("no-crash", "panic", "", "", ("old",)), None, 6)
    renamed = replace(wanted, signature=replace(wanted.signature, where=("new",)))
    assert is_same_bug(renamed, wanted)
    assert is_same_bug(replace(wanted, step=7), wanted)
    assert not is_same_bug(replace(renamed, step=7), wanted)


def test_on_the_real_core(cli, core_spec, tmp_path):
    tree = tmp_path / "core"
    put_core(tree, core_spec("v1.6.0"))
    commit(tree, "old")
    commit(tree, "broken", **{"go.mod": (tree / "go.mod").read_text() + "this is no directive\n"})
    put_core(tree, core_spec("v1.8.0"))
    commit(tree, "fix")
    commit(tree, "later")
    before = contents(tree)
    done = cli("bisect", "3084", "--core", tree, "--bad", "old", "--good", "later")
    assert done.returncode == 3, done.stderr
    assert "sorted-requests" in done.stdout
    assert [line.split()[-1] for line in done.stdout.splitlines()[-2:]] == ["fix", "broken"]
    assert "The one that fixed it is among these 2 commits" in done.stdout
    assert contents(tree) == before
