"""The Go code that a finding points at, for a fixed-width font."""

from textwrap import dedent

from ..results.result import Finding, Suspect
from .text import visible

_SHOWN = 3


def likeliest(finding: Finding) -> tuple[Suspect, ...]:
    return finding.suspects[:_SHOWN]


def source_of(suspect: Suspect, *, whole: bool = True) -> list[tuple[int, str]]:
    """Without the indent that the lines share. Unless `whole`, only the line of its place."""
    lines = [each for each in suspect.source if whole or each[0] == suspect.line]
    flush = dedent("\n".join(visible(text.rstrip().expandtabs(4)) for _, text in lines))
    return [(number, text) for (number, _), text in zip(lines, flush.split("\n"), strict=False)]


def suspect_lines(finding: Finding, room: int = 60) -> list[str]:
    """Each has its name and its own line at least. Those around it go to the likeliest, as `room` allows."""
    shown = likeliest(finding)
    room -= 1 + sum(1 + len(source_of(each, whole=False)) for each in shown)
    lines = ["Suspects:"] * bool(shown)
    for rank, each in enumerate(shown, 1):
        room -= len(each.source) - len(source_of(each, whole=False))
        source = source_of(each, whole=room >= 0)
        width = max((len(str(number)) for number, _ in source), default=0)
        lines.append(
            visible(f"  {rank}. {each.function}  {each.place}{' (changed)' * each.changed}  {each.why}")
        )
        lines += [
            f"     {'>' if n == each.line else ' '} {n:>{width}}  {text}".rstrip() for n, text in source
        ]
    return lines
