"""The Go code that a finding points at, for a fixed-width font."""

from textwrap import dedent

from ..results.result import Finding, Suspect
from .text import visible

_SHOWN = 3


def likeliest(finding: Finding) -> tuple[Suspect, ...]:
    return finding.suspects[:_SHOWN]


def source_of(suspect: Suspect, *, whole: bool = True) -> list[tuple[int, str]]:
    """Without the indent that the lines share. Unless `whole`, only the suspect line itself."""
    lines = [each for each in suspect.source if whole or each[0] == suspect.line]
    flush = dedent("\n".join(visible(text.rstrip().expandtabs(4)) for _, text in lines))
    return [(number, text) for (number, _), text in zip(lines, flush.split("\n"), strict=False)]


def suspect_lines(finding: Finding, spare_lines: int = 60) -> list[str]:
    """Each has its name and its own line. The `spare_lines` go to the source around the likeliest."""
    shown = likeliest(finding)
    lines = ["Suspects:"] * bool(shown)
    for rank, each in enumerate(shown, 1):
        spare_lines -= len(each.source) - len(source_of(each, whole=False))
        source = source_of(each, whole=spare_lines >= 0)
        width = max((len(str(number)) for number, _ in source), default=0)
        lines.append(
            visible(f"  {rank}. {each.function}  {each.place}{' (changed)' * each.changed}  {each.why}")
        )
        lines += [
            f"     {'>' if n == each.line else ' '} {n:>{width}}  {text}".rstrip() for n, text in source
        ]
    return lines
