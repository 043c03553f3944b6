"""Which statements a run reached: those of the core, or with `--shim` those of the shim."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..targets.spec import TargetSpec
from ..targets.target import Block


class Coverage(Struct, frozen=True):
    packages: dict[str, tuple[int, int]]
    """Statements reached, and statements in all."""
    unreached_changes: tuple[str, ...] | None = None
    """Changed lines that never ran, as "pkg/scheduler/partition.go:10-12". None without a base."""
    other_packages: dict[str, tuple[int, int]] = {}
    """They do not count in the fraction."""
    changed: tuple[int, int] | None = None
    """Changed statements that ran, and in all. None without a base."""

    @property
    def fraction(self) -> float:
        reached, in_all = (sum(counts) for counts in zip(*self.packages.values(), strict=True))
        return float(reached / in_all)


def measure(
    blocks: Sequence[Block], covered: set[int], target: TargetSpec, base: TargetSpec | None
) -> Coverage | None:
    if not blocks:
        return None

    def shares(packages: Sequence[str]) -> dict[str, tuple[int, int]]:
        counts = dict.fromkeys(packages, (0, 0))
        for at, block in enumerate(blocks):
            if (package := block.file.rpartition("/")[0]) in counts:
                reached, total = counts[package]
                counts[package] = reached + block.statements * (at in covered), total + block.statements
        return counts

    whole = Coverage(shares(target.project.packages), None, shares(target.project.other_packages))
    if not (target.driver and base and base.driver):
        return whole
    ran, in_all, missed = 0, 0, dict[str, list[int]]()
    tree, old = target.driver.source.folder, base.driver.source.folder
    for file, lines, statements, has_run in _changes(blocks, covered, tree, old):
        ran, in_all = ran + statements * has_run, in_all + statements
        missed.setdefault(file, []).extend(() if has_run else lines)
    return replace(whole, unreached_changes=tuple(_ranges(missed)), changed=(ran, in_all))


def _lines(file: Path) -> list[bytes]:
    return [line.strip() for line in file.read_bytes().split(b"\n")] if file.exists() else []


def _edits(base: Path, tree: Path, file: str) -> tuple[list[bytes], list[range]]:
    """The tree's lines, and the numbers of the new ones for each edit. A deletion has none."""
    old, new = _lines(base / file), _lines(tree / file)
    edits = SequenceMatcher(None, old, new).get_opcodes() if old != new else ()
    return new, [range(first + 1, end + 1) for kind, _, _, first, end in edits if kind != "equal"]


def touched_lines(base: Path, tree: Path, file: str) -> set[int]:
    """The numbers of the new lines, and of the line after each deletion."""
    text, edits = _edits(base, tree, file)
    return {at for each in edits for at in each or [each.start] if at <= len(text)}


def new_lines(base: Path, tree: Path, file: str) -> set[int]:
    """Without comments and blank lines."""
    text, edits = _edits(base, tree, file)
    return {at for each in edits for at in each if text[at - 1] and not text[at - 1].startswith(b"//")}


def lines_of_code(tree: Path, file: str, numbers: set[int]) -> dict[int, bytes]:
    """Without comments, blank lines and lone brackets."""
    text = _lines(tree / file) if numbers else []
    return {at: line for at in numbers if (line := text[at - 1]).strip(b"{})") and not line.startswith(b"//")}


def _ranges(lines: dict[str, list[int]]) -> Iterator[str]:
    for file, numbers in lines.items():
        for _, stretch in groupby(enumerate(sorted(numbers)), lambda each: each[1] - each[0]):
            first, *rest = (line for _, line in stretch)
            yield f"{file}:{first}-{rest[-1]}" if rest else f"{file}:{first}"


def _changes(
    blocks: Sequence[Block], covered: set[int], tree: Path, base: Path
) -> Iterator[tuple[str, list[int], int, bool]]:
    """For each block with changed lines: its file, those lines, their statements, and whether it ran."""
    for path in sorted((tree / "pkg").rglob("*.go")):
        file = path.relative_to(tree).as_posix()
        text, edits = _edits(base, tree, file) if not file.endswith("_test.go") else ([], [])
        lines = set(lines_of_code(tree, file, {at for each in edits for at in each}))
        # Where code was only deleted, the next line counts as changed, unless it starts a function.
        deleted = lines_of_code(base, file, new_lines(tree, base, file)) if edits else ()
        gaps = (each.start for each in edits if deleted and not each and each.start <= len(text))
        lines |= {at for at in gaps if not text[at - 1].startswith(b"func ")}
        own = [at for at, each in enumerate(blocks) if each.file == file] if lines else []
        if lines and not own and any(line.startswith(b"func ") for line in text):
            # It is not built into the driver.
            yield file, list(lines), len(lines), False
        lines_in: dict[int, list[int]] = {}
        for line in lines:
            # The line of an `if` belongs to two blocks, and ran if either did.
            around = [at for at in own if blocks[at].first_line <= line <= blocks[at].last_line]
            if around:
                lines_in.setdefault(max(around, key=covered.__contains__), []).append(line)
        for at, changed in lines_in.items():
            yield file, changed, min(len(changed), max(blocks[at].statements, 1)), at in covered
