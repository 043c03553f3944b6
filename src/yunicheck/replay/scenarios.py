"""`replay` and `shrink`: working on scenarios that the user names."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from ..catalogue.entries import Entry, built_in, look_up, scenario_files
from ..model.defects import DEFECTS
from ..results.findings import findings_of, is_about, reproduce
from ..results.replayed import Replayed
from ..results.result import INTERRUPTED, OLD, Finding, Result
from ..run.playing import play
from ..run.run import LacksOperation, PauseMissed, RequirementMissed, Run
from ..run.violation import EXPECTATION
from ..scenario.errors import BadInput, CannotRun, ConfigRejected, did_you_mean, one_line
from ..scenario.jira import jira_id
from ..scenario.operations import Config
from ..scenario.reader import load_scenario
from ..scenario.scenario import COSTLY, Costly, Scenario
from ..shrink.findings import keeps
from ..shrink.serializing import plainest
from ..shrink.shrinker import Accept, Shrinker
from ..targets.spec import TargetSpec
from ..targets.target import Target
from ..triage.differences import differences, of_defaults, one_for_each_cause
from ..triage.fixes import note_fixes
from ..triage.known_bugs import KnownBugs
from ..triage.rule import Rule
from .names import refuse_empty_claims
from .remarks import add_remarks, waiting_notes
from .unjudged import advice, refuse_pass_elsewhere, refuse_unjudged, unshown_notes


class NamedScenario(Struct, frozen=True):
    name: str
    scenario: Scenario
    from_catalogue: bool = False


def resolve(argument: str) -> list[NamedScenario]:
    """A file, a folder of files, a JIRA id or the name of a catalogue entry."""
    path = Path(argument)
    if argument and path.exists():
        return [
            NamedScenario(one_line(str(file)), load_scenario(file))
            for file in (scenario_files(path) if path.is_dir() else [path])
        ]
    entries = look_up(argument)
    if entries:
        return [NamedScenario(entry.name, entry.scenario, True) for entry in entries]
    if jira := jira_id(argument):
        raise BadInput(f"{jira} is not in the catalogue. `yunicheck list` shows what is.")
    hint = did_you_mean(argument, [entry.name for entry in built_in()])
    raise BadInput(f"{argument}: no such file or catalogue entry{hint}")


def target_for(named: NamedScenario, target: TargetSpec) -> TargetSpec:
    """On the model, a JIRA id also switches its defect on."""
    if target.driver or not named.from_catalogue:
        return target
    jira = named.scenario.jira
    if jira not in DEFECTS:
        raise CannotRun(
            f"The model has no defect for {jira or named.name}, so replaying it there would test nothing. "
            "Replay it on the real core, for example with --core v1.8.0."
        )
    return replace(target, defects=target.defects | {jira})


def run_named(named: NamedScenario, target: TargetSpec, inspect: tuple[Costly, ...] = ()) -> Run:
    """In a fresh process, with its trace. Errors name the file. `inspect` replaces the file's own."""
    setup = replace(named.scenario.setup, inspect=inspect or named.scenario.setup.inspect)
    with opened_for(named, target) as fresh:
        run = play(fresh, replace(named.scenario, setup=setup), persist=True, record=True)
    refuse_empty_claims(named.name, named.scenario, run.trace)
    refuse_pass_elsewhere(named.name, named.scenario, run, target)
    return run


@contextmanager
def opened_for(named: NamedScenario, target: TargetSpec) -> Iterator[Target]:
    """Opens the target, if it can judge the scenario. Errors from within get the names of the file and the target."""
    try:
        refuse_unjudged(named.name, named.scenario, target)
        with target.open() as fresh:
            yield fresh
    except ConfigRejected as error:
        raise ConfigRejected(
            f"{named.name}: config: {target.label} rejects it: {one_line(str(error))}"
        ) from error
    except (RequirementMissed, PauseMissed) as error:
        raise type(error)(f"{named.name}: {one_line(str(error))} ({target.label})") from error
    except LacksOperation as error:
        raise LacksOperation(
            f"{named.name}: {one_line(str(error))} ({target.label}). {advice(named.scenario, target)}"
        ) from error


def starting_point(named: NamedScenario, target: TargetSpec) -> tuple[Scenario, Config]:
    """For a search: the steps without their claims, and the configuration that they leave in force."""
    start = named.scenario.without_claims()
    with opened_for(replace(named, scenario=start), target) as fresh:
        return start, play(fresh, start, teardown=False).view.config


def replay(
    scenarios: Sequence[NamedScenario],
    targets: Sequence[TargetSpec],
    base: TargetSpec | None = None,
    catalogue: Sequence[Entry] = (),
    accepted: Mapping[str, str] | None = None,
) -> Result:
    result = Result(
        verb="replay", target=", ".join(each.label for each in targets), base=base.label if base else None
    )
    result.note(*(note for target in filter(None, [*targets, base]) for note in target.notes))
    try:
        if base:
            base.require_start("The base")
        for target in targets:
            # If the target cannot start, replaying the catalogue is useless, and slow if it hangs.
            entries = () if target.start_up_crash() else catalogue
            with KnownBugs(entries, target) as known, KnownBugs(entries, base or target) as before:
                known.unusable()
                rule = Rule(known, before if base else None, accepted or {})
                for named in scenarios:
                    run = _replay_one(named, rule, result, in_table=len(targets) > 1)
                    if run and len(scenarios) == len(targets) == 1:
                        result.notes += waiting_notes(run)
                if base and len(targets) == 1:
                    note_fixes(result, _bugs_in(scenarios, before), rule)
    except KeyboardInterrupt:
        result.inconclusive.append(INTERRUPTED)
    return result


def _bugs_in(scenarios: Sequence[NamedScenario], known: KnownBugs) -> list[Entry]:
    runs = ((each.name, known.played(each.scenario)) for each in scenarios)
    met = [known.bug_with(each, name) for name, run in runs if run for each in run.violations]
    return [
        entry for entry in known.entries if any(bug and bug.is_sure and bug.name == entry.name for bug in met)
    ]


def _replay_one(named: NamedScenario, rule: Rule, result: Result, *, in_table: bool) -> Run | None:
    known, before = rule.known, rule.before
    column = known.spec
    try:
        target = target_for(named, column)
        run = run_named(named, target, COSTLY)
    except (CannotRun, BadInput) as error:
        # With several versions, one that rejects the configuration or fails a `require` only leaves a gap.
        if isinstance(error, BadInput) and not in_table:
            raise
        result.replayed.append(Replayed(named.name, column.label, "not run", str(error)))
        result.inconclusive.append(str(error))
        return None
    add_remarks(result, named.name, named.scenario, run, column.label)
    # In a table, each cell says so.
    result.notes += [] if in_table else unshown_notes(named.name, named.scenario, run, target)
    result.steps += run.requests
    result.sequences += 1
    found = rule.judged_run(run, named.scenario, target, named.name)
    if named.scenario.jira in target.defects:
        found = [replace(each, jira=named.scenario.jira) for each in found]
    if any(_is_hidden(each, named.scenario) for each in found):
        note = "Known warnings about REST, metrics and events are hidden, unless the file's `inspect` names them."
        result.note(note)
    found = [each for each in found if not _is_hidden(each, named.scenario)]
    result.findings += found
    origin = f"{named.name} on {column.label}" if in_table else named.name
    if before:
        # A difference in defaults is stored without steps.
        unlike = [] if named.scenario.steps else of_defaults(known.target, before.target)
        unlike += differences(known.target, before.target, named.scenario)
        result.differences += [replace(each, origin=origin) for each in one_for_each_cause(unlike)]
    errors = [each for each in found if each.severity == "error"]
    broken = ", ".join(dict.fromkeys(each.signature.property for each in errors or found))
    result.replayed.append(
        Replayed(named.name, column.label, "fail" if errors else "warning" if found else "pass", broken)
    )
    return run


def _is_hidden(finding: Finding, scenario: Scenario) -> bool:
    """Nearly every scenario meets a known warning about a metric or an event, so `inspect` must ask for those."""
    unasked = finding.signature.property in set(COSTLY) - set(scenario.setup.inspect)
    return unasked and finding.status in OLD and finding.severity == "warning"


def main_finding(named: NamedScenario, target: TargetSpec) -> Finding:
    """What the file says that it shows, or else its first error."""
    found = findings_of(run_named(named, target), named.scenario, target)
    if not found:
        raise CannotRun(f"{named.name} breaks no property on {target.label}.")
    return min(found, key=lambda each: (not is_about(named.scenario, each.signature), each.severity))


def _without_needless_race(finding: Finding, named: NamedScenario, target: TargetSpec) -> Finding:
    """Shrinking keeps the signature, and with it a race that the bug may not need."""
    with target.open() as opened:
        run = play(opened, named.scenario)
        plain = plainest(opened, run)
    return finding if plain is run else main_finding(replace(named, scenario=plain.scenario()), target)


def shrink_until_interrupted(
    scenario: Scenario, accept: Accept, target: TargetSpec
) -> tuple[Scenario, Result]:
    """The result has no findings yet."""
    result = Result(verb="shrink", target=target.label, notes=[*target.notes], sequences=1)
    shrinker = Shrinker(scenario, accept)
    try:
        shrinker.run()
    except KeyboardInterrupt:
        result.inconclusive.append("The run was interrupted, so the scenario may shrink further.")
    return shrinker.best, result


def shrink_named(named: NamedScenario, target: TargetSpec, catalogue: Sequence[Entry] = ()) -> Result:
    target = target_for(named, target)
    finding = main_finding(named, target)
    if finding.signature.race:
        finding = _without_needless_race(finding, named, target)
    # The teardown's steps become the scenario's own, if the finding needs them.
    whole = named.scenario.with_steps(finding.shown_by().steps)
    with target.open() as opened:
        small, result = shrink_until_interrupted(whole, keeps(opened, finding.signature), target)
    if finding.signature.property == EXPECTATION:
        result.note("A claim depends on all the steps before it, so only the steps after it were dropped.")
    with KnownBugs(catalogue, target) as known:
        finding = Rule(known).judged(reproduce(target, small, finding.signature) or finding)
    result.steps = len(named.scenario.steps)
    result.findings.append(replace(finding, found_in_steps=result.steps))
    return result
