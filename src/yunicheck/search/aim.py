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
_CONCURRENCY = re.compile(rb"\.R?(Lock|Unlock)\(|^go\s|<-")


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
    if not functions:
        return None
    near, near_on_base = (
        frozenset(at for at, each in enumerate(side) if _function(each) in functions)
        for side in (blocks, old_blocks)
    )
    # Where lines only went, the change is at the gap that they left.
    gaps = {file: touched_lines(old, new, file) for file, _ in functions - written}
    changed |= _blocks_of(gaps, blocks) & near
    ways, new_code, old_code = Approaches(new, blocks), _code(new, added), _code(old, removed)
    in_go = (line for (file, _), line in (*new_code.items(), *old_code.items()) if file.endswith(".go"))
    return Aim(
        changed=changed,
        near=near - changed,
        replaced=replaced,
        functions=len(functions),
        other_lines=len(new_code.keys() - _lines_of(blocks)) + len(old_code.keys() - _lines_of(old_blocks)),
        approaches={at: tuple(dict.fromkeys(ways.to(at))) for at in sorted(changed)},
        compared=ways.compared(added),
        affected=replaced | _before_insertions(old, new, old_blocks, near_on_base),
        near_on_base=near_on_base,
        is_concurrent=any(map(_CONCURRENCY.search, in_go)),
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


def _code(tree: Path, lines: dict[str, set[int]]) -> dict[tuple[str, int], bytes]:
    return {
        (file, at): text for file, own in lines.items() for at, text in lines_of_code(tree, file, own).items()
    }


def _lines_of(blocks: Sequence[Block]) -> set[tuple[str, int]]:
    return {(each.file, at) for each in blocks for at in range(each.first_line, each.last_line + 1)}


def _blocks_of(lines: dict[str, set[int]], blocks: Sequence[Block]) -> frozenset[int]:
    return frozenset(
        at
        for at, each in enumerate(blocks)
        if (own := lines.get(each.file)) and not own.isdisjoint(range(each.first_line, each.last_line + 1))
    )
