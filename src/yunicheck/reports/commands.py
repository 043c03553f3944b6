"""The command that reproduces a finding or a difference."""

import os
import re
import shlex
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from msgspec import Struct

from ..results.differences import Difference
from ..results.result import Finding, Result

_CHECKOUTS = {
    "--core": ("YUNIKORN_CORE", "your checkout of the core"),
    "--shim": ("YUNIKORN_SHIM", "your checkout of the shim"),
    "--base": ("YUNIKORN_BASE", "a checkout of the base"),
    "--properties": ("YUNIKORN_PROPERTIES", "your file of properties"),
}


class Command(Struct, frozen=True):
    verb: str
    file: str
    """Relative to the output folder. Empty for a search."""
    flags: tuple[str, ...]
    remark: str = ""

    def here(self, out: Path) -> str:
        """For the folder in which this run was started."""
        return self._line(str(out / self.file), [*map(shlex.quote, self.flags)])

    def anywhere(self, out: Path | None = None) -> str:
        """For the output folder, wherever that is downloaded to. A checkout is a variable."""
        trees = _trees(self.flags)
        words = [
            _variable(flag, word, out) if trees.get(flag) == word else shlex.quote(word)
            for flag, word in pairwise(("", *self.flags))
        ]
        return self._line(self.file, words)

    def how(self) -> str:
        """Where to run the line from `anywhere`, and which variables to set."""
        needs = " and ".join("{} set to {}".format(*_CHECKOUTS[flag]) for flag in _trees(self.flags))
        return "in the folder of the reports" + f", with {needs}" * bool(needs)

    def with_how(self, out: Path | None = None) -> str:
        return f"Replay, {self.how()}: {self.anywhere(out)}"

    def _line(self, file: str, flags: list[str]) -> str:
        words = ["yunicheck", self.verb, *[shlex.quote(file)] * bool(self.file), *flags]
        return " ".join(words) + f"  # {self.remark}" * bool(self.remark)


def for_finding(finding: Finding) -> Command:
    if finding.free_running:
        remark = f"no exact replay; {finding.file} was running"
        return Command("fuzz", "", ("--race", *finding.target.flags), remark)
    return Command(finding.verb, finding.file, finding.target.flags)


def for_difference(difference: Difference, result: Result) -> Command:
    strict = ("--fail-on-difference",) * result.fails_on_difference
    return Command("replay", difference.file, (*result.comparing, *strict))


def _trees(flags: Sequence[str]) -> dict[str, str]:
    return {
        flag: word
        for flag, word in pairwise(flags)
        if flag == "--properties"
        or (flag in _CHECKOUTS and (word.startswith((".", "/", "~")) or Path(word, "go.mod").exists()))
    }


def _variable(flag: str, tree: str, out: Path | None) -> str:
    """If the checkout and `--out` are both relative, the variable defaults to the path from one to the other."""
    near = out and not out.is_absolute() and not tree.startswith(("/", "~"))
    way = os.path.relpath(os.path.realpath(tree), out.resolve()) if out and near else ""
    unset = f"-{way}" if re.fullmatch(r"[\w./-]+", way) else "?"
    return f'"${{{_CHECKOUTS[flag][0]}:{unset}}}"'
