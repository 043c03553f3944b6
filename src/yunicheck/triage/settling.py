"""What a worker does for a raw finding: ask the base about it in full, and shrink it without changing the answer."""

from msgspec.structs import replace

from ..results.findings import reproduce, untraced
from ..results.progress import RawFinding
from ..results.result import Finding
from ..rm.meaning import CATCHING_UP
from ..run.playing import try_play
from ..run.run import Run
from ..run.violation import EXPECTATION, Violation
from ..scenario.scenario import Scenario
from ..shrink.findings import keeps
from ..shrink.serializing import without_holding
from ..shrink.shrinker import Accept, shrink
from ..targets.target import Target
from .comparison import EVERY_WAY, compared

# For each candidate of the shrinker. It leaves out only the less likely pause points.
_LIKELY_WAYS = 30


def asked(target: Target, base: Target, raw: RawFinding) -> RawFinding | None:
    """With each violation compared in every way. None if it does not happen again."""
    run = try_play(target, raw.scenario)
    answers = [_answered(target, base, run, each, EVERY_WAY) for each in raw.violations] if run else []
    found = tuple(filter(None, answers))
    return replace(raw, violations=found, scenario=run.scenario(found[0])) if run and found else None


def _answered(target: Target, base: Target, run: Run, wanted: Violation, runs: int) -> Violation | None:
    """An old drift may come before a new one with its signature."""
    answer = None
    for each in run.violations:
        if each.signature == wanted.signature and (answer is None or answer.on_base == "same"):
            answer = compared(target, base, run, each, runs)
    return answer


def settled(target: Target, base: Target | None, seen: Finding, tries: int) -> Finding | None:
    """Shrunk, and replayed for its story. None if it does not happen again."""
    wanted, whole = seen.violation, seen.scenario
    accept = _keeps_answer(target, base, wanted) if base else keeps(target, wanted.signature)
    small = shrink(whole, accept, tries) if tries else whole
    if tries and (plain := _one_at_a_time(target, base, small, wanted)):
        return settled(target, base, untraced(*plain, seen.target), tries)
    # The shrinker did not try every way, so it may have slid into an old bug.
    for scenario in [small] if small == whole else [small, whole]:
        finding = reproduce(seen.target, scenario, wanted.signature)
        if finding and base and wanted.on_base != "same":
            finding = _with_answers(finding, target, base, wanted)
        elif finding:
            finding = finding.with_answer(wanted.on_base)
        if finding:
            return replace(finding, found_in_steps=len(whole.steps))
    return None


def _one_at_a_time(
    target: Target, base: Target | None, scenario: Scenario, wanted: Violation
) -> tuple[Violation, Scenario] | None:
    """Steps that were held back are judged together. If they also fail one by one, that shows which is the cause."""
    is_lump = wanted.signature.meaning == CATCHING_UP or wanted.signature.property == "no-crash"
    plain = without_holding(scenario)
    run = try_play(target, plain) if is_lump and plain != scenario else None
    for each in run.violations if run else ():
        is_alike = each.signature.symptom() == wanted.signature.symptom()
        if run and (is_alike or not each.mismatch.contained):
            answer = compared(target, base, run, each) if base else each
            if _is_as_bad(answer, wanted):
                return answer, run.scenario(each)
    return None


def _with_answers(finding: Finding, target: Target, base: Target, wanted: Violation) -> Finding | None:
    """Compares the step's other violations too, as the author would have to accept each."""
    run = try_play(target, finding.scenario)
    violation = run and _answered(target, base, run, wanted, EVERY_WAY)
    if not run or not violation or not _is_as_bad(violation, wanted):
        return None
    also = tuple(_answered(target, base, run, each, _LIKELY_WAYS) or each for each in finding.also)
    return replace(finding, violation=violation, also=also)


def _is_as_bad(violation: Violation, wanted: Violation) -> bool:
    is_worse = wanted.on_base == "out of reach" and violation.on_base == "otherwise"
    return is_worse or violation.on_base == wanted.on_base


def _keeps_answer(target: Target, base: Target, wanted: Violation) -> Accept:
    """Shrinking must not slide from a new bug into an old one with the same signature, nor the other way."""

    def shown(scenario: Scenario) -> Scenario | None:
        # A claim is about its own steps.
        if wanted.signature.property == EXPECTATION:
            return None
        run = try_play(target, scenario, teardown=wanted.signature.property == "drain")
        violation = run and _answered(target, base, run, wanted, _LIKELY_WAYS)
        return run.scenario(violation) if run and violation and _is_as_bad(violation, wanted) else None

    return shown
