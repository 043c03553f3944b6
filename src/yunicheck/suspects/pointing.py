"""Gives the findings that are told in full their suspects."""

from contextlib import suppress
from functools import cache, partial

from msgspec.structs import replace

from ..results.coverage import touched_lines
from ..results.result import Finding, Result
from ..scenario.errors import CannotRun
from ..targets.spec import TargetSpec
from .ranking import ranked
from .source import GoSource
from .spectrum import spectrum_of


def add_suspects(result: Result, base: TargetSpec | None = None) -> None:
    """They are a help, and no part of the verdict, so an interrupt or a killed driver only leaves them out."""
    with suppress(KeyboardInterrupt, CannotRun):
        for finding in result.told_in_full():
            at = next(at for at, each in enumerate(result.findings) if each is finding)
            result.findings[at] = with_suspects(finding, base)


def with_suspects(finding: Finding, base: TargetSpec | None = None) -> Finding:
    spec = finding.target
    if spec.driver is None:
        return finding
    old = base.driver.source.folder if base and base.driver and spec.tree else None
    changed = cache(partial(touched_lines, old, spec.driver.source.folder)) if old else lambda _: set[int]()
    with spec.open() as target:
        source = GoSource(spec.driver.source.folder, target.blocks())
        spectrum = spectrum_of(target, finding)
    return replace(finding, suspects=ranked(finding.violation, spectrum, source, changed))
