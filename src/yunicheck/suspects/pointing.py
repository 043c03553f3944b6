"""Gives the findings that are shown in full their suspects, from the first kind of evidence that there is."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from ..catalogue.entries import look_up
from ..results.result import OLD, Finding, Result, Suspect, first_of_each
from ..run.run import Run
from ..scenario.errors import BadInput, CannotRun
from ..scenario.scenario import COSTLY
from ..targets.spec import TargetSpec
from ..targets.target import Target
from ..triage.differences import differences
from .changes import at_first_difference, edits
from .source import GoSource, plain_name
from .stacks import on_the_stack, paused
from .writes import writers

_MOST = 3
"""A longer list is no evidence against any one of them."""


def add_suspects(result: Result, base: TargetSpec | None = None) -> None:
    """Suspects are no part of the verdict, so an interrupt or a killed driver only leaves them out."""
    with suppress(KeyboardInterrupt, CannotRun):
        for finding in result.shown_in_full():
            at = next(at for at, each in enumerate(result.findings) if each is finding)
            result.findings[at] = with_suspects(finding, base)


def with_suspects(finding: Finding, base: TargetSpec | None = None) -> Finding:
    spec = finding.target
    if spec.driver is None:
        return finding
    with spec.open() as target:
        source = GoSource(spec.driver.source.folder, target.blocks())
        ran = list(_blocks_run(target, finding))
        # A claim runs no code.
        last = next(filter(None, reversed(ran)), ())
        seen = (
            [*on_the_stack(finding, source)]
            or [*paused(finding, source)]
            or [*writers(finding, source, last)]
        )
        changed: list[Suspect] = []
        if base and finding.status not in OLD and (edited := edits(spec, base, source)):
            with base.open() as theirs:
                unlike = differences(target, theirs, finding.shown_by()) if ran else []
            changed = _one_per_function(
                at_first_difference(finding, edited, ran, unlike[0].step if unlike else None)
            )
    if len(changed) > _MOST:
        changed = [each for each in changed if any(each.function == other.function for other in seen)]
    return replace(
        finding, suspects=tuple(changed or _catalogued(finding, source, seen) or _one_per_function(seen))
    )


def _one_per_function(suspects: Iterable[Suspect]) -> list[Suspect]:
    return first_of_each(suspects, lambda each: each.function)


def _catalogued(finding: Finding, source: GoSource, seen: list[Suspect]) -> list[Suspect]:
    """At the line that the other evidence gives, if that is in the same function."""
    entries = look_up(finding.bug or "")
    # The core and the shim have functions of the same name.
    is_elsewhere = any(each.is_shims != (finding.target.kind == "shim") for each in entries)
    if not (finding.bug and finding.is_sure) or is_elsewhere:
        return []
    name = (entries[0] if entries else finding).scenario.function
    why = "is where the catalogue puts this bug"
    agreeing = [
        replace(each, why=f"{why}, and {each.why}") for each in seen if plain_name(each.function) == name
    ]
    return agreeing[:1] or source.in_function(name, why)


def _blocks_run(target: Target, finding: Finding) -> Iterator[Collection[int]]:
    """For the start and each step up to the failing one. A hang is too slow to replay, and --race does not repeat."""
    if finding.signature.is_hang or finding.free_running:
        return
    with suppress(BadInput):
        run = Run(target, finding.scenario.setup, persist=True)
        for moment in finding.trace[: finding.violation.step]:
            yield set(target.just_run())
            run.apply(moment.op)
        run.inspect([name for name in COSTLY if name == finding.signature.property], even_corrupt=True)
        yield set(target.just_run())
