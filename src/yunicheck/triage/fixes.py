"""Which catalogued bugs a change fixes, wholly or in part. A bug that has only moved is not fixed."""

from collections.abc import Iterable, Iterator
from itertools import chain
from random import Random

from msgspec.structs import replace

from ..catalogue.entries import Entry, Way
from ..results.findings import is_about, reproduce
from ..results.result import Finding, PartlyFixed, Result, first_of_each
from ..run.pause_points import points_in
from ..run.playing import try_play
from ..run.run import Run
from ..run.violation import Signature, Violation
from ..scenario import operations as ops
from ..scenario.reader import can_be_saved
from ..scenario.scenario import Scenario
from ..shrink.renaming import names_in
from ..shrink.serializing import without_pauses
from ..strategies.choice import at_random
from ..strategies.inference import is_editable, universe_of
from ..strategies.moves import MOVES
from ..strategies.swarm import Scope
from ..targets.target import Target
from .comparison import compared
from .known_bugs import KnownBugs, Shown
from .rule import Rule

_SCENARIOS_SEARCHED, _DRAWS = 2, 3
_AN_HOUR = ops.Advance(3600)


def note_fixes(result: Result, entries: Iterable[Entry], rule: Rule) -> None:
    """For a result that has its findings."""
    after, before = rule.known, rule.before
    assert before
    new = {each.signature for each in result.findings if each.status == "new"}
    for entry in entries:
        gone = [shown for way in entry.ways if (shown := _gone(entry, way, before, after, new))]
        if not gone:
            continue
        left = [str(way.path) for way in entry.ways if after.shown(entry, way)]
        left += [
            each.file
            for each in result.findings
            if entry.name in before.listing(each.signature) and not after.listing(each.signature)
        ]
        if not left and (near := _found_near(entry, gone[:_SCENARIOS_SEARCHED], rule)):
            result.findings += [near] * all(each.file != near.file for each in result.findings)
            left.append(near.file)
        name = ": ".join(filter(None, (entry.label, entry.scenario.title)))
        if left:
            result.partly_fixed.append(PartlyFixed(name, left[0]))
        else:
            result.fixed.append(name)


def _gone(entry: Entry, way: Way, before: KnownBugs, after: KnownBugs, new: set[Signature]) -> Shown | None:
    """As the base shows it, if the change does not."""
    is_shown = before.note(entry, way, before.played(way.scenario))
    # Trying every pause of every race that neither side has would take minutes.
    shown = before.shown(entry, way) if is_shown or way.path == entry.path else None
    if shown is None or after.shown(entry, way):
        return None
    theirs, ours = (try_play(each.target, shown.scenario, persist=True) for each in (before, after))
    old = _showing(theirs, shown.scenario)
    # A tie that breaks otherwise only takes these steps past the bug.
    if not (theirs and old) or compared(before.target, after.target, theirs, old[0]).on_base == "same":
        return None
    runs = (try_play(after.target, each, persist=True) for each in _retimed(after.target, shown.scenario))
    if any(_showing(run, shown.scenario) for run in runs):
        return None
    # A scenario that now fails in some other way may only have stopped short of its bug.
    same = {each.signature for each in theirs.violations}
    others = [each for each in (ours.violations if ours else ()) if each.leads and each.signature not in same]
    fails_otherwise = any(each.signature in new or not after.bug_with(each) for each in others)
    return shown if ours and not fails_otherwise else None


def _showing(run: Run | None, scenario: Scenario) -> list[Violation]:
    violations = run.violations if run else ()
    return [
        each for each in violations if (is_about(scenario, each.signature) if scenario.shows else each.leads)
    ]


def _retimed(target: Target, scenario: Scenario) -> Iterator[Scenario]:
    """With one of its waits longer, or just so long that the scenario ends as one of the target's timers fires."""
    steps = scenario.steps
    waits = {at: op.seconds for at, op in enumerate(steps) if isinstance(op, ops.Advance)}
    end_ms = 1000 * sum(waits.values())
    for at, seconds in waits.items():
        earlier = without_pauses(replace(scenario, steps=steps[:at]))
        run = try_play(target, earlier, persist=True, teardown=False)
        timers = first_of_each(points_in(run, [_AN_HOUR]) if run else (), lambda each: each.function)
        shifts = {(each.at_ms - end_ms) / 1000 for each in timers} | {seconds, _AN_HOUR.seconds}
        for shift in sorted(each for each in shifts if each and seconds + each > 0):
            yield replace(scenario, steps=(*steps[:at], ops.Advance(seconds + shift), *steps[at + 1 :]))


def _found_near(entry: Entry, gone: list[Shown], rule: Rule) -> Finding | None:
    """The bug's symptom on the change, by steps that differ from its own in one request."""
    after = rule.known
    assert rule.before
    symptoms = {(each.property, each.symptom()) for shown in gone for each in shown.signatures}
    starts = [each.scenario for each in gone]
    if after.target.abilities.defaults != rule.before.target.abilities.defaults:
        starts += [moved for each in gone for moved in _retimed(after.target, each.scenario)]
    for scenario in chain.from_iterable(_with_another_request(after.target, each) for each in starts):
        run = try_play(after.target, scenario)
        for each in run.violations if run else ():
            is_alike = each.leads and (each.signature.property, each.signature.symptom()) in symptoms
            if run and is_alike and not after.bug_with(each):
                on_base = compared(after.target, rule.before.target, run, each).on_base
                if finding := reproduce(after.spec, run.scenario(each), each.signature):
                    return rule.judged(finding.with_answer(on_base))
    return None


def _with_another_request(target: Target, scenario: Scenario) -> Iterator[Scenario]:
    """Replaces each request in turn by each other kind, if possible about the same node, application or key."""
    pick = at_random(Random(0))
    steps = tuple(op for op in scenario.steps if not isinstance(op, ops.Expect))
    # Many requests need a node.
    if not any(isinstance(op, ops.AddNode) for op in steps):
        steps = (ops.AddNode("n1", {"memory": 10}), *steps)
    start = Scenario(steps, scenario.setup)
    world = universe_of(start, Scope(target.abilities), pick)
    moves = [
        each
        for each in MOVES[world.front].values()
        if each.name in target.abilities.operations and each.actor == "handler"
    ]
    for at, op in enumerate(steps):
        earlier = without_pauses(replace(start, steps=steps[:at]))
        run = try_play(target, earlier, teardown=False) if op.traits.actor == "handler" else None
        if not run or run.over:
            continue
        for move in moves:
            if move.ready(world, run.state, run.view) and (
                move.name != "reload" or is_editable(run.view.config)
            ):
                drawn = [move.make(world, run.state, run.view, pick) for _ in range(_DRAWS)]
                other = max(drawn, key=lambda each: len({*names_in(each)} & {*names_in(op)}))
                if can_be_saved(near := (*steps[:at], other, *steps[at + 1 :])):
                    yield replace(start, steps=near)
