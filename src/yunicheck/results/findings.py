"""Running a scenario for its findings."""

from itertools import takewhile
from operator import attrgetter

from msgspec.structs import replace

from ..run.playing import first_with, play, try_play
from ..run.run import Run
from ..run.violation import Signature, Violation
from ..scenario.plain_yaml import parse_document
from ..scenario.reader import to_scenario
from ..scenario.scenario import Scenario
from ..scenario.writer import dump_scenario
from ..targets.spec import TargetSpec
from .result import Finding, first_of_each

_signature = attrgetter("signature")


def is_about(scenario: Scenario, signature: Signature) -> bool:
    """Whether the file's `shows` names this signature."""
    return any(map(signature.matches, scenario.shows))


def findings_of(run: Run, scenario: Scenario, target: TargetSpec) -> list[Finding]:
    """One for each signature, except those that only follow from an earlier violation."""
    shown = [each for each in run.violations if is_about(scenario, each.signature)]
    # The scenario's own bug gets a finding even if another bug corrupted the state first.
    own = shown[0] if shown and not any(each.leads for each in shown) else None
    leading = (each for each in run.violations if each.leads or each is own)
    return [finding_of(each, run, scenario, target) for each in first_of_each(leading, _signature)]


def finding_of(violation: Violation, run: Run, scenario: Scenario, target: TargetSpec) -> Finding:
    """Its `also` has the violations that followed from it."""
    rest = run.violations[run.violations.index(violation) + 1 :]
    same_corruption = takewhile(lambda each: not each.leads, rest)
    also = first_of_each([violation, *same_corruption], _signature)[1:]
    return replace(untraced(violation, scenario, target), also=tuple(also), trace=tuple(run.trace))


def untraced(violation: Violation, scenario: Scenario, target: TargetSpec) -> Finding:
    """A finding as a search saw it, without a replay. Its scenario `shows` only this."""
    signature = violation.signature
    if scenario.shows and not is_about(scenario, signature):
        # Its title and cause describe another bug.
        scenario = Scenario(scenario.steps, scenario.setup)
    setup = scenario.setup.for_showing(signature.property)
    labelled = replace(scenario, setup=setup, shows=(str(signature),), found_on=target.kind)
    return Finding(violation=violation, scenario=labelled, trace=(), target=target)


def reproduce(target: TargetSpec, scenario: Scenario, signature: Signature) -> Finding | None:
    """Replays the text that will be saved, in a fresh process, as the user will."""
    saved = to_scenario(parse_document(dump_scenario(scenario)))
    with target.open() as fresh:
        run = try_play(fresh, saved, persist=True, record=True)
    violation = first_with(run, signature)
    return finding_of(violation, run, saved, target) if run and violation else None


def first_finding(target: TargetSpec, scenario: Scenario) -> Finding | None:
    """For a scenario that needs no shrinking."""
    with target.open() as opened:
        violations = play(opened, scenario, teardown=False).violations
    return reproduce(target, scenario, violations[0].signature) if violations else None
