"""A target's Go source, by block and by function."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from ..results.result import Suspect
from ..targets.target import Block

_ACCESSOR = re.compile(r"\.(?i:get|is|has|set|(try)?inc(rease)?|dec(rease)?|mark|notify)[A-Z]\w*$")
_AROUND = 2


@cache
def _lines(file: Path) -> list[str]:
    return file.read_text("utf-8", "replace").split("\n") if file.is_file() else []


def plain_name(function: str) -> str:
    """From "objects.(*Application).tryAllocate" to "Application.tryAllocate", as a scenario file has it."""
    return re.sub(r"[(*)]", "", function.partition(".")[2])


def is_accessor(name: str) -> bool:
    """For a plain name. Such a method only does what it is told, so a fault is its caller's."""
    return bool(_ACCESSOR.search(name))


class GoSource:
    def __init__(self, folder: Path, blocks: Sequence[Block]) -> None:
        self.folder, self.blocks = folder, blocks

    def lines(self, file: str) -> list[str]:
        return _lines(self.folder / file)

    def name(self, block: int) -> str:
        """The plain name of its function."""
        return self.blocks[block].name

    def code(self, block: int) -> Iterator[tuple[int, str]]:
        """Its numbered lines, without comments. The line that opens it belongs to the block before."""
        own = self.blocks[block]
        for number, line in enumerate(
            self.lines(own.file)[own.first_line - 1 : own.last_line], own.first_line
        ):
            if not (number == own.first_line < own.last_line and line.rstrip().endswith("{")):
                yield number, line.partition("//")[0]

    def block_at(self, file: str, line: int) -> int | None:
        blocks = enumerate(self.blocks)
        return next(
            (at for at, own in blocks if own.file == file and own.first_line <= line <= own.last_line), None
        )

    def in_function(self, name: str, why: str, calling: str = "") -> list[Suspect]:
        """At its call of that function, or else its first line. Empty if this version has no such plain name."""
        own = [at for at in range(len(self.blocks)) if self.name(at) == name]
        call = f".{calling.rpartition('.')[2]}("
        places = [(line, at) for at in own for line, text in self.code(at) if call in text]
        places = places or [(self.blocks[at].first_line, at) for at in own]
        return [self.suspect(at, line, why) for line, at in sorted(places)[:1]]

    def suspect(self, block: int, line: int, why: str, *, changed: bool = False) -> Suspect:
        own = self.blocks[block]
        name = re.sub(r"^(\*[^.]+)", r"(\1)", own.function)
        return self.named(name, own.file, line, why, changed=changed)

    def named(self, name: str, file: str, line: int, why: str, *, changed: bool) -> Suspect:
        first = max(1, line - _AROUND)
        around = tuple(enumerate(self.lines(file)[first - 1 : line + _AROUND], first))
        return Suspect(f"{Path(file).parent.name}.{name}", f"{file}:{line}", why, around, changed)
