"""Where a change is, in the blocks that coverage counts."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from ..results.coverage import lines_of_code, new_lines, touched_lines
from ..strategies.compared import Compared
from ..targets.spec import TargetSpec
from ..targets.target import Block
from .approaches import Approaches

_BRACKETS = 8
_CONCURRENCY = re.compile(r"\.R?(Lock|Unlock)\(|^\s*go\s|<-")


class Aim(Struct, frozen=True):
    changed: frozenset[int] = frozenset()
    """The blocks that have a changed line."""
    near: frozenset[int] = frozenset()
    """The other blocks of their functions."""
    replaced: frozenset[int] = frozenset()
    """The base's blocks that have one. Where the base runs them, the change does something else."""
    functions: int = 0
    other_lines: int = 0
    """Changed code that no block holds, such as a constant, a field or a dependency. It cannot be aimed at."""
    approaches: dict[int, tuple[int, ...]] = {}
    """For each changed block, those on the way to it, nearest first."""
    compared: Compared = Compared()
    affected: frozenset[int] = frozenset()
    """Blocks of the base. A sequence that runs none of them there runs no changed statement."""
    near_on_base: frozenset[int] = frozenset()
    """All its blocks of the changed functions."""
    is_concurrent: bool = False
    """Whether a changed line, on either side, has a lock, a channel or a new goroutine."""


def aim_at(change: TargetSpec, base: TargetSpec) -> Aim | None:
    """None if no statement differs."""
    if not (change.driver and base.driver):
        return None
    new, old = change.driver.source.folder, base.driver.source.folder
    blocks, old_blocks = change.driver.description().blocks, base.driver.description().blocks
    added, removed = changed_lines(old, new), changed_lines(new, old)
    changed, replaced = _blocks_of(added, blocks), _blocks_of(removed, old_blocks)
    written = {_function(blocks[at]) for at in changed}
    functions = written | {_function(old_blocks[at]) for at in replaced}
    near = frozenset(at for at, each in enumerate(blocks) if _function(each) in functions)
    # Where lines only went, the change is at the gap that they left.
    thinned = {file for file, _ in functions - written}
    gaps = _blocks_of({file: touched_lines(old, new, file) for file in thinned}, blocks)
    changed |= gaps & near
    others = _outside(new, added, blocks) + _outside(old, removed, old_blocks)
    if not functions:
        return None
    ways = Approaches(new, blocks)
    approaches = {at: tuple(dict.fromkeys(ways.to(at))) for at in sorted(changed)}
    near_on_base = frozenset(at for at, each in enumerate(old_blocks) if _function(each) in functions)
    affected = replaced | _before_insertions(old, new, old_blocks, near_on_base)
    return Aim(
        changed,
        near - changed,
        replaced,
        len(functions),
        others,
        approaches,
        ways.compared(added),
        affected,
        near_on_base,
        _has_concurrency(new, added) or _has_concurrency(old, removed),
    )


def _has_concurrency(tree: Path, lines: dict[str, set[int]]) -> bool:
    return any(
        at in own and _CONCURRENCY.search(line)
        for file, own in lines.items()
        if own and file.endswith(".go")
        for at, line in enumerate((tree / file).read_text("utf-8", "replace").split("\n"), 1)
    )


def _before_insertions(old: Path, new: Path, blocks: Sequence[Block], near: frozenset[int]) -> frozenset[int]:
    """For each place of an edit, the block that it is inside, or else all the blocks of its function."""
    found: set[int] = set()
    functions: dict[tuple[str, str], list[int]] = {}
    for at in near:
        functions.setdefault(_function(blocks[at]), []).append(at)
    lines = {file: touched_lines(new, old, file) for file, _ in functions}
    for (file, _), own in functions.items():
        first, last = min(blocks[at].first_line for at in own), max(blocks[at].last_line for at in own)
        # The last block ends before the closing brackets.
        edited = [line for line in lines[file] if first <= line <= last]
        inside = [
            [at for at in own if blocks[at].first_line < line <= blocks[at].last_line] for line in edited
        ]
        is_clear = edited and all(inside) and not any(last < line <= last + _BRACKETS for line in lines[file])
        found.update(*inside if is_clear else [own])
    return frozenset(found)


def changed_lines(old: Path, new: Path) -> dict[str, set[int]]:
    files = (file.relative_to(new).as_posix() for file in sorted((new / "pkg").rglob("*")) if file.is_file())
    return {file: new_lines(old, new, file) for file in (*files, "go.mod") if not file.endswith("_test.go")}


def _function(block: Block) -> tuple[str, str]:
    return block.file, block.function


def _outside(tree: Path, lines: dict[str, set[int]], blocks: Sequence[Block]) -> int:
    left = {(file, at) for file, own in lines.items() for at in lines_of_code(tree, file, own)}
    for block in (blocks[at] for at in _blocks_of(lines, blocks)):
        left -= {(block.file, at) for at in range(block.first_line, block.last_line + 1)}
    return len(left)


def _blocks_of(lines: dict[str, set[int]], blocks: Sequence[Block]) -> frozenset[int]:
    return frozenset(
        at
        for at, each in enumerate(blocks)
        if (own := lines.get(each.file)) and not own.isdisjoint(range(each.first_line, each.last_line + 1))
    )
