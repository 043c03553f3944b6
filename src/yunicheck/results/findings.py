"""Running a scenario for its findings."""

from itertools import takewhile

from msgspec.structs import replace

from ..run.playing import first_with, play, try_play
from ..run.run import Run
from ..run.violation import Signature, Violation
from ..scenario.plain_yaml import parse_document
from ..scenario.reader import to_scenario
from ..scenario.scenario import Scenario
from ..scenario.writer import dump_scenario
from ..targets.spec import TargetSpec
from .result import Finding


def findings_of(run: Run, scenario: Scenario, target: TargetSpec) -> list[Finding]:
    """One for each signature that leads."""
    shown = [each for each in run.violations if any(map(each.signature.matches, scenario.shows))]
    # The bug that a scenario is about is no mere symptom of another that it meets on the way.
    own = shown[0] if shown and not any(each.leads for each in shown) else None
    firsts: dict[Signature, Violation] = {}
    for violation in run.violations:
        if violation.leads or violation is own:
            firsts.setdefault(violation.signature, violation)
    return [finding_of(each, run, scenario, target) for each in firsts.values()]


def finding_of(violation: Violation, run: Run, scenario: Scenario, target: TargetSpec) -> Finding:
    """With the rest of its corruption, if it is part of one."""
    rest = run.violations[run.violations.index(violation) + 1 :]
    also: dict[Signature, Violation] = {}
    for each in takewhile(lambda each: not each.leads, rest):
        if each.signature != violation.signature:
            also.setdefault(each.signature, each)
    return Finding(
        violation=violation,
        also=tuple(also.values()),
        scenario=_about(scenario, violation.signature, target),
        trace=tuple(run.trace),
        target=target,
    )


def untraced(violation: Violation, scenario: Scenario, target: TargetSpec) -> Finding:
    """As a search saw it."""
    return Finding(
        violation=violation, scenario=_about(scenario, violation.signature, target), trace=(), target=target
    )


def _about(scenario: Scenario, signature: Signature, target: TargetSpec) -> Scenario:
    """A scenario may show other bugs beside its own, and what it says of that one is not true of them."""
    if scenario.shows and not any(map(signature.matches, scenario.shows)):
        scenario = Scenario(scenario.steps, scenario.setup)
    setup = scenario.setup.for_showing(signature.property)
    return replace(scenario, setup=setup, shows=(str(signature),), found_on=target.kind)


def reproduce(target: TargetSpec, scenario: Scenario, signature: Signature) -> Finding | None:
    """Replays the text that will be saved, in a fresh process, as the user will."""
    saved = to_scenario(parse_document(dump_scenario(scenario)))
    with target.open() as fresh:
        run = try_play(fresh, saved, persist=True, record=True)
    violation = first_with(run, signature)
    return finding_of(violation, run, saved, target) if run and violation else None


def first_finding(target: TargetSpec, scenario: Scenario) -> Finding | None:
    """For a counterexample that is a shortest one already."""
    with target.open() as opened:
        violations = play(opened, scenario, teardown=False).violations
    return reproduce(target, scenario, violations[0].signature) if violations else None
