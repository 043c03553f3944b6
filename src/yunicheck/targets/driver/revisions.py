"""Which commit of a working tree's history a `--base` stands for."""

import re
import subprocess
from pathlib import Path

from msgspec import Struct

from ...scenario.errors import BadInput, CannotRun


class Revision(Struct, frozen=True):
    commit: str
    label: str
    notes: tuple[str, ...] = ()


def _git(tree: Path, *arguments: str) -> str:
    """Empty if git has no answer."""
    done = subprocess.run(["git", *arguments], cwd=tree, capture_output=True, check=False)
    return done.stdout.decode(errors="replace").strip() if done.returncode == 0 else ""


def _parsed(tree: Path, revision: str, *flags: str) -> str:
    return _git(tree, "rev-parse", "--verify", "--quiet", *flags, "--end-of-options", revision)


def _is_fixed(tree: Path, name: str) -> bool:
    """Whether the name starts with a tag or a commit's id, which unlike a branch never move."""
    start = re.split(r"[~^]", name)[0]
    reference = _parsed(tree, start, "--symbolic-full-name")
    return reference.startswith("refs/tags/") if reference else bool(re.search(r"(?i)[0-9a-f]{4}$", start))


def forgotten_base(tree: Path) -> str | None:
    """The base to use without `--base`: upstream's default branch, or else HEAD. None if the code is the same."""
    if not (tree / ".git").exists():
        return None
    remotes = sorted(_git(tree, "remote").split(), key=lambda each: (each != "upstream", each != "origin"))
    names = [
        *(f"{remote}/{name}" for remote in remotes for name in ("HEAD", "master", "main")),
        "master",
        "main",
        "HEAD",
    ]
    name = next(filter(None, (_parsed(tree, each, "--abbrev-ref") and each for each in names)), None)
    revision = base_revision(tree, name) if name else None
    if not (name and revision):
        return None
    built = ("--", "go.mod", "pkg", ":(exclude)*_test.go")
    edited = _git(tree, "diff", "--name-only", revision.commit, *built)
    added = _git(tree, "ls-files", "--others", "--exclude-standard", *built)
    if edited or added:
        return _parsed(tree, name, "--abbrev-ref") if name.endswith("/HEAD") else name
    if name == "HEAD" and not _git(tree, "tag", "--points-at", "HEAD", "--list", "v*"):
        raise CannotRun(
            f"Cannot tell what {tree} changes: it is not at a release tag, and its default branch is missing. "
            "Give --base, or fetch that branch."
        )
    return None


def base_revision(tree: Path, name: str) -> Revision | None:
    """None unless the tree is a checkout with that revision. A branch stands for its merge base with HEAD."""
    commit = _parsed(tree, f"{name}^{{commit}}") if (tree / ".git").exists() else ""
    if not commit:
        return None
    shared = _git(tree, "merge-base", "HEAD", commit)
    if shared == commit:
        return Revision(commit, name)
    if _is_fixed(tree, name):
        note = (
            f"The base is exactly {name}, which is not known to be an ancestor of HEAD, so a bug that only it "
            "has fixed counts as new. For the merge base, name a branch."
        )
        return Revision(commit, name, (note,))
    exactly = f"To compare with {name} itself, give its commit: --base {commit[:12]}"
    if not shared:
        why = (
            "this shallow clone does not reach it. Run `git fetch --unshallow`, or check out with `fetch-depth: 0`"
            if _git(tree, "rev-parse", "--is-shallow-repository") == "true"
            else "they share no history"
        )
        raise BadInput(f"--base {name} means its merge base with HEAD, but {why}. {exactly}")
    note = (
        f"The base is {shared[:12]}, the merge base of HEAD and {name}, which has moved on since. {exactly}"
    )
    return Revision(shared, f"{shared[:12]} (merge base with {name})", (note,))
