import tarfile

import pytest
from repositories import commit, git

from yunicheck.scenario.errors import BadInput
from yunicheck.targets.driver import source
from yunicheck.targets.driver.revisions import base_revision


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """On a branch that left main at `fork`. Since then main has got `fix`."""
    (tmp_path / "cache").mkdir()
    monkeypatch.setattr(source, "cache_folder", lambda: tmp_path / "cache")
    tree = tmp_path / "tree"
    (tree / "pkg").mkdir(parents=True)
    for name in ("first", "fork", "fix"):
        commit(tree, name, **{"go.mod": "", "go.sum": "", "pkg/at": name})
    git(tree, "checkout", "--quiet", "-b", "topic", "fork")
    commit(tree, "mine", **{"pkg/at": "mine"})
    return tree


def base(tree, name):
    found = source.find_source(name, None, tree)
    return (found.folder / "pkg/at").read_text(), found.label, " ".join(found.notes)


def test_a_branch_that_has_moved_on_means_the_merge_base(tree):
    fork, fix = (git(tree, "rev-parse", name)[:12] for name in ("fork", "fix"))
    content, label, note = base(tree, "main")
    assert (content, label) == ("fork", f"{fork} (merge base with main)")
    assert f"{fork}, the merge base of HEAD and main" in note
    assert note.endswith(f"--base {fix}")


@pytest.mark.parametrize(
    ("name", "content"), [("HEAD", "mine"), ("HEAD^1", "fork"), ("main~2", "first"), ("fork", "fork")]
)
def test_an_ancestor_means_itself(tree, name, content):
    assert base(tree, name) == (content, name, "")


def test_a_tag_or_a_commit_is_taken_exactly_and_the_note_says_so(tree):
    fix = git(tree, "rev-parse", "fix")
    for name in ("fix", fix, fix[:8], f"{fix}^0"):
        content, label, note = base(tree, name)
        assert (content, label) == ("fix", name)
        assert note.startswith(f"The base is exactly {name}")


def test_a_branch_may_look_like_a_commit(tree):
    git(tree, "branch", "YUNIKORN-3380", "main")
    assert base(tree, "YUNIKORN-3380")[0] == "fork"


def test_a_release_that_the_tree_lacks_is_left_to_go(tree):
    assert base_revision(tree, "v1.9.0") is None


def test_a_shallow_clone_is_told_to_fetch_more(tree, tmp_path):
    git(tmp_path, "clone", "--quiet", "--depth=1", "--no-single-branch", tree.as_uri(), "shallow")
    with pytest.raises(BadInput, match=r"origin/main means its merge base.*git fetch --unshallow"):
        base(tmp_path / "shallow", "origin/main")
    assert base(tmp_path / "shallow", "HEAD")[0] == "mine"


def test_unrelated_histories_have_no_merge_base(tree):
    git(tree, "checkout", "--quiet", "--orphan", "apart")
    commit(tree, "alone")
    with pytest.raises(BadInput, match="they share no history"):
        base(tree, "main")


def test_a_revision_unpacks_without_tarfiles_filters(tree, monkeypatch):
    extract = tarfile.TarFile.extractall
    monkeypatch.delattr(tarfile, "data_filter", raising=False)
    monkeypatch.setattr(tarfile.TarFile, "extraction_filter", None, raising=False)

    def as_in_3_11_0(archive, path):
        archive.extraction_filter = lambda member, _: member
        extract(archive, path)

    monkeypatch.setattr(tarfile.TarFile, "extractall", as_in_3_11_0)
    assert base(tree, "HEAD")[0] == "mine"
