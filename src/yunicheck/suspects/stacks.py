"""The function that a stack points at: that of a crash, a held lock or a paused goroutine."""

from collections.abc import Iterator

from ..results.result import Finding, Suspect
from .source import GoSource, is_accessor


def on_the_stack(finding: Finding, source: GoSource) -> Iterator[Suspect]:
    """The innermost call of each stack, other than an accessor or a function that only waits for its lock."""
    for stack in finding.violation.mismatch.stacks[:2]:
        for frame in stack:
            file, _, line = frame.place.rpartition(":")
            block = source.block_at(file, int(line)) if line.isdigit() else None
            if block is None or is_accessor(source.name(block)):
                continue
            if not source.lines(file)[int(line) - 1].rstrip().endswith("Lock()"):
                yield source.suspect(block, int(line), "is on the stack")
                break


def paused(finding: Finding, source: GoSource) -> Iterator[Suspect]:
    """A goroutine is paused on its way into a function, so it is the caller that is half-way through."""
    moments = finding.trace[: finding.violation.step] if finding.signature.race else ()
    for each in next((moment.before.paused for moment in reversed(moments) if moment.before.paused), ()):
        for callee, name in zip(each.functions, each.functions[1:], strict=False):
            if not is_accessor(name):
                yield from source.in_function(name, f"was paused in a call of {callee}", callee)
                break
