"""The changed statement or constant at which a change and its base first differ."""

import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..results.coverage import touched_lines
from ..results.result import Finding, Suspect
from ..search import aim
from ..targets.spec import TargetSpec
from .source import GoSource

_RAN = "ran"
_DECLARED = re.compile(r"(?:const |var |\t)(\w+)")


def edits(change: TargetSpec, base: TargetSpec, source: GoSource) -> dict[int, Suspect]:
    """For each block, its changed line or else a changed constant that it reads. `why` does not yet name a step."""
    if not base.driver:
        return {}
    old = base.driver.source.folder
    lines = aim.changed_lines(old, source.folder)
    found = dict(_constants(lines, source))
    aimed = aim.aim_at(change, base)
    for at in sorted(aimed.changed if aimed else ()):
        block = source.blocks[at]
        own = set(range(block.first_line, block.last_line + 1))
        # A deletion leaves no new line, only a gap.
        edited = own & lines.get(block.file, set()) or own & touched_lines(old, source.folder, block.file)
        found[at] = source.suspect(at, min(edited or own), _RAN, changed=True)
    return found


def _constants(lines: dict[str, set[int]], source: GoSource) -> Iterator[tuple[int, Suspect]]:
    """Each block that reads a changed constant or package variable, with that as its suspect."""
    declared = {
        (file, _declared(source.lines(file)[:line])): line
        for file, own in lines.items()
        for line in sorted(own, reverse=True)
        if file.endswith(".go")
    }
    for (file, name), line in declared.items():
        package = Path(file).parent
        for at, block in enumerate(source.blocks if name else ()):
            word = name if Path(block.file).parent == package else f"{package.name}.{name}"
            if any(word in text and re.search(rf"(?<![\w.]){word}\b", text) for _, text in source.code(at)):
                yield at, source.named(name, file, line, f"was read by {source.name(at)}", changed=True)


def _declared(lines: list[str]) -> str:
    """The constant or variable that the last line is part of, if any. In a group, each name is indented once."""
    opening = next((text for text in reversed(lines) if text[:1].isalpha()), "")
    names = filter(None, map(_DECLARED.match, reversed(lines) if opening.endswith(" (") else [opening]))
    return next((each[1] for each in names), "") if opening.startswith(("const ", "var ")) else ""


def at_first_difference(
    finding: Finding, edited: dict[int, Suspect], ran: Sequence[Collection[int]], differs_at: int | None
) -> Iterator[Suspect]:
    """`ran` has the blocks of the start and of each step. The runs first differ in the step `differs_at`."""
    goals = {len(ran) - 1: "the failing step"}
    if differs_at is not None and differs_at < len(ran):
        goals[differs_at] = f"step {differs_at}, where the change and the base first differ"
    # A crash loses the step's coverage counters, so only the stack shows what ran.
    frames = [frame for stack in finding.violation.mismatch.stacks[:2] for frame in stack]
    for name in (re.sub(r"\.func[\d.]+$", "", frame.function) for frame in frames):
        yield from (replace(each, why="is on the stack") for each in edited.values() if each.function == name)
    for goal, place in sorted(goals.items()):
        for step in range(goal, -1, -1):
            if blocks := sorted(edited.keys() & ran[step]):
                when = place if step == goal else f"{f'step {step}' if step else 'the start'}, before {place}"
                # A constant may be read long before it matters, and what ran in earlier steps did no harm there.
                blocks.sort(key=lambda at: (edited[at].why != _RAN, sum(at in each for each in ran[:step])))
                yield from (replace(edited[at], why=f"{edited[at].why} in {when}") for at in blocks)
                break
    if len({each.function for each in edited.values()}) == 1:
        yield replace(next(iter(edited.values())), why="is the only function or constant that changed")
