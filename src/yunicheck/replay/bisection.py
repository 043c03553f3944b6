"""`bisect`: the commit that brought a finding in, or the one that took it away."""

import os
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ..results.findings import findings_of, is_about
from ..results.result import Finding
from ..run.playing import try_play
from ..run.run import Run
from ..run.violation import Violation
from ..scenario.errors import BadInput, CannotRun
from ..targets.driver.build import Announce
from ..targets.driver.process import retry_if_killed
from ..targets.driver.source import CORE, SHIM, Project
from ..targets.spec import TargetSpec, choose_target
from ..triage.steering import other_orders_and_pauses
from .scenarios import NamedScenario, run_named

Mark = Literal["good", "bad", "skip"]


class Commit(Struct, frozen=True):
    id: str
    subject: str


class Trial(Struct, frozen=True):
    commit: Commit
    mark: Mark
    reason: str = ""
    """Why it was skipped."""


class Bisection(Struct):
    finding: Finding
    """As seen on the `--bad` commit."""
    seeks_fix: bool
    """The `--bad` commit is the older one."""
    candidates: list[Commit]
    """Newest first. There are several if commits were skipped or the run was interrupted."""
    interrupted: bool = False


class _Clone(Struct):
    """It borrows the user's objects, and has its own files, index and bisect state."""

    tree: Path
    folder: Path

    def git(self, *arguments: str, cwd: Path | None = None, allow: tuple[int, ...] = (0,)) -> str:
        # In a hook, these name the user's repository and index, whatever the working directory is.
        local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
        environment = {name: value for name, value in os.environ.items() if name not in local}
        command = ["git", "-c", f"core.hooksPath={os.devnull}", *arguments]
        try:
            done = subprocess.run(
                command, cwd=cwd or self.folder, env=environment, capture_output=True, check=False
            )
        except OSError as error:
            raise CannotRun(f"bisect needs git: {error.strerror}") from error
        if done.returncode not in allow:
            raise CannotRun(
                f"git {arguments[0]} failed: {(done.stderr or done.stdout).decode(errors='replace')}"
            )
        return done.stdout.decode(errors="replace").strip()

    def resolve(self, flag: str, revision: str) -> str:
        arguments = ("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        commit = self.git(*arguments, cwd=self.tree, allow=(0, 1, 128))
        if not commit:
            raise BadInput(f"{flag} {revision}: {self.tree} has no such commit.")
        return commit

    def commits(self, *selection: str) -> list[Commit]:
        lines = self.git("log", "--no-show-signature", "--format=%H %s", *selection, "--").split("\n")
        return [Commit(*line.partition(" ")[::2]) for line in lines if line]

    def check_out(self, commit: str) -> Commit:
        self.git("checkout", "--quiet", "--detach", commit)
        return self.commits("-1", commit)[0]


def bisect(
    named: NamedScenario,
    tree: Path,
    good: str,
    bad: str,
    *,
    project: Project = CORE,
    core: str | None = None,
    on_trial: Callable[[Trial], None] = lambda trial: None,
    announce: Announce = nullcontext,
) -> Bisection:
    """`bad` has the finding and `good` does not. Either may be the older. `core` is for bisecting a shim."""
    if not (tree / ".git").exists():
        raise BadInput(f"--{project.noun} {tree}: bisect needs a git checkout of {project.repository}.")
    with tempfile.TemporaryDirectory(prefix="yunicheck-") as scratch:
        clone = _Clone(tree.resolve(), Path(scratch))
        clone.git("clone", "--quiet", "--shared", "--no-checkout", "--", str(clone.tree), ".")
        ends = {"good": clone.resolve("--good", good), "bad": clone.resolve("--bad", bad)}
        if ends["good"] == ends["bad"]:
            raise BadInput(f"--good {good} and --bad {bad} are the same commit.")
        core, shim = (core, scratch) if project == SHIM else (scratch, None)
        judge = _Judge(clone, named, partial(choose_target, core, shim=shim), announce, on_trial)
        finding = _check_ends(judge, ends)
        old, new, seeks_fix = _range(judge, finding, ends)
        result = Bisection(finding, seeks_fix, clone.commits(new, f"^{old}"))
        try:
            clone.git("bisect", "start", "--no-checkout", "--term-old=old", "--term-new=new", new, old, "--")
            _narrow(judge, result)
        except KeyboardInterrupt:
            result.interrupted = True
        return result


class _Judge(Struct):
    clone: _Clone
    named: NamedScenario
    choose: Callable[..., TargetSpec]
    announce: Announce
    on_trial: Callable[[Trial], None]

    def build(self, commit: Commit) -> TargetSpec:
        return self.choose(announce=lambda _: self.announce(f"Building {commit.id[:12]}"))

    def trial(self, revision: str, wanted: Violation) -> Trial:
        commit = self.clone.check_out(revision)
        try:
            return Trial(commit, *retry_if_killed(self._mark, self.build(commit), wanted))
        except (BadInput, CannotRun) as error:
            cause = str(error).replace(str(self.clone.folder), commit.id[:12])
            return Trial(commit, "skip", " ".join(cause.split())[:300])

    def _mark(self, spec: TargetSpec, wanted: Violation) -> tuple[Mark, str]:
        """A commit that only shifts a tie or a lock must not look like the fix, so other map orders and pause
        points are tried too.
        """
        scenario, runs = self.named.scenario, []
        with spec.open() as target:
            variants = chain([scenario], other_orders_and_pauses(target, scenario, wanted))
            for run in filter(None, (try_play(target, each, persist=True) for each in variants)):
                if any(is_same_bug(each, wanted) for each in run.violations):
                    return "bad", ""
                runs.append(run)
        if not runs:
            return (
                "skip",
                "It rejects the configuration, lacks an operation or misses a `require` or `pause`.",
            )
        if all(_crashes_first(run, wanted) for run in runs):
            return "skip", "Another crash ends the scenario before the finding could show."
        return "good", ""


def is_same_bug(theirs: Violation, ours: Violation) -> bool:
    """Versions differ in which goroutine does what, so the name of a race may differ too."""
    seen, wanted = (replace(each.signature, race=(), tag="") for each in (theirs, ours))
    # At the same step, a function may merely have been renamed.
    return seen == wanted or (theirs.step == ours.step and replace(seen, where=wanted.where) == wanted)


def _crashes_first(run: Run, wanted: Violation) -> bool:
    return any(each.signature.property == "no-crash" and each.step <= wanted.step for each in run.violations)


def _check_ends(judge: _Judge, ends: dict[str, str]) -> Finding:
    """The worst finding of the `--bad` commit that the `--good` one does not have."""
    named, commit = judge.named, judge.clone.check_out(ends["bad"])
    try:
        target = judge.build(commit)
    except (BadInput, CannotRun) as error:
        cause = str(error).replace(str(judge.clone.folder), commit.id[:12])
        raise type(error)(f"--bad cannot be tested: {cause}") from error
    found = findings_of(run_named(named, target), named.scenario, target)
    found = [each for each in found if not named.scenario.shows or is_about(named.scenario, each.signature)]
    if not found:
        raise BadInput(f"--bad: {named.name} does not show its bug on {commit.id[:12]}.")
    judge.on_trial(Trial(commit, "bad"))
    for finding in sorted(found, key=lambda each: each.severity):
        trial = judge.trial(ends["good"], finding.violation)
        if trial.mark == "skip":
            raise CannotRun(f"--good cannot be tested: {trial.reason}")
        if trial.mark == "good":
            judge.on_trial(trial)
            return finding
    raise BadInput(f"--good: {ends['good'][:12]} has the bug too ({found[0].signature}).")


def _range(judge: _Judge, finding: Finding, ends: dict[str, str]) -> tuple[str, str, bool]:
    """The old end, the new end, and whether the old one is the bad one.

    Releases are tagged on branches, so often neither end descends from the other. Then their merge base
    shows on which side the change was made.
    """
    fork = judge.clone.git("merge-base", ends["good"], ends["bad"], allow=(0, 1))
    if not fork:
        raise BadInput(
            "--good and --bad have no history in common. In a shallow clone: git fetch --unshallow"
        )
    seeks_fix = fork == ends["bad"]
    if fork not in ends.values():
        judge.on_trial(trial := judge.trial(fork, finding.violation))
        if trial.mark == "skip":
            raise CannotRun(
                f"The merge base of --good and --bad, {fork[:12]}, cannot be tested. Name closer commits."
            )
        seeks_fix = trial.mark == "bad"
    return fork, ends["good" if seeks_fix else "bad"], seeks_fix


def _narrow(judge: _Judge, result: Bisection) -> None:
    clone, skipped = judge.clone, set()
    terms = {"good": "new", "bad": "old"} if result.seeks_fix else {"good": "old", "bad": "new"}
    while any(each.id not in skipped for each in result.candidates[1:]):
        judge.on_trial(trial := judge.trial(clone.git("rev-parse", "BISECT_HEAD"), result.finding.violation))
        if trial.mark == "skip":
            skipped.add(trial.commit.id)
        # git's status is 2 once only skipped commits are left.
        clone.git("bisect", terms.get(trial.mark, "skip"), trial.commit.id, allow=(0, 2))
        result.candidates = clone.commits("refs/bisect/new", "--not", "--glob=refs/bisect/old-*")
