"""A target's Go source, by block and by function."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path

from ..targets.target import Block

# Lines that only tell, lock or close a bracket.
_IDLE = re.compile(
    r"\s*(//|[{})\s]*$|(defer )?[\w.]+\.R?(Unl|L)ock\(\)|log\.|zap\.|metrics\.|\""
    r"|[\w.()]*\.(Info|Debug|Warn|Error|Send\w+Event|LogAllocationFailure)\()"
)
_AROUND = 2


@cache
def _lines(file: Path) -> list[str]:
    return file.read_text("utf-8", "replace").split("\n") if file.is_file() else []


class GoSource:
    def __init__(self, folder: Path, blocks: Sequence[Block]) -> None:
        self.folder, self.blocks = folder, blocks

    @cached_property
    def names(self) -> list[str]:
        """Of each block's function, as a stack has it."""
        return [
            f"{block.file.split('/')[-2]}." + re.sub(r"^(\*[^.]+)", r"(\1)", block.function)
            for block in self.blocks
        ]

    @cached_property
    def functions(self) -> dict[str, list[int]]:
        """The blocks of each, in the order of the text."""
        found = defaultdict(list)
        for at in sorted(range(len(self.blocks)), key=lambda each: self.blocks[each].first_line):
            found[self.names[at]].append(at)
        return found

    @cached_property
    def code(self) -> list[list[tuple[int, str]]]:
        """The numbered lines of each block that do something. The line that opens it belongs to the block before."""
        return [
            [
                (number, line)
                for number, line in enumerate(
                    _lines(self.folder / block.file)[block.first_line - 1 : block.last_line], block.first_line
                )
                if not _IDLE.match(line)
                and not (number == block.first_line < block.last_line and line.rstrip().endswith("{"))
            ]
            for block in self.blocks
        ]

    def around(self, file: str, line: int) -> tuple[tuple[int, str], ...]:
        first = max(1, line - _AROUND)
        return tuple(enumerate(_lines(self.folder / file)[first - 1 : line + _AROUND], first))
