"""Is it new?

Against a base, a finding is pre-existing if the base shows it too, and otherwise new: the catalogue only names
it. Without a base, it is known if a catalogue entry that still fails on this target stands for it, and
otherwise new. What a defect of the model causes is new unless an entry of the user's own stands for it.
"""

from collections.abc import Sequence
from itertools import chain

from msgspec.structs import replace

from ..results.progress import RawFinding
from ..results.result import Finding
from ..run.pause_points import aimed_elsewhere
from ..run.run import Run, try_play
from ..run.violation import EXPECTATION, Signature, Violation
from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message
from ..shrink.serializing import serial_orders
from ..targets.spec import TargetSpec
from ..targets.target import Target
from .comparison import shows_at_any_point, shows_in_any_order
from .known_bugs import KnownBugs
from .neighbours import neighbours

# For a race, the first few are tried at each of this many pause points.
_AIMED, _AIMS = 20, 300


def judged(finding: Finding, known: KnownBugs, on_base: bool | None = None) -> Finding:
    """With its status, and the name of its bug. `on_base` is None without a base."""
    entry = known.entry_for(finding.signature)
    if entry:
        about, own = entry.scenario, finding.scenario
        # What is new against the base has the signature of a known bug, which does not make that its cause.
        told = own if on_base is False else replace(own, cause=about.cause, title=own.title or about.title)
        finding = replace(finding, bug=entry.name, jira=about.jira, scenario=told)
    return replace(
        finding, status="pre-existing" if on_base else "known" if entry and on_base is None else "new"
    )


def is_plainly_old(raw: RawFinding, known: KnownBugs, *, has_base: bool) -> bool:
    """Before any shrinking."""
    return raw.on_base if has_base else known.entry_for(raw.signature) is not None


def is_old(
    change: Target, base: Target, scenario: Scenario, signature: Signature, seen_on_base: frozenset[Signature]
) -> bool:
    """A changed tie-break leads the same steps down another path, perhaps to an old bug. So where the paths
    part, the signature anywhere near on the base is enough. Where they do not, the change itself went wrong,
    whatever else the base may have under that signature.
    """
    ours = try_play(change, scenario, persist=True, record=True)
    violation = (
        next((each for each in ours.violations if each.signature == signature), None) if ours else None
    )
    if ours is None or violation is None:
        return False
    if shows_in_any_order(base, scenario, violation) or shows_at_any_point(base, scenario, violation):
        return True
    # A claim is about these very steps, and would be false of most others.
    if signature.property == EXPECTATION:
        return False
    if signature.race:
        if _same_course(change, base, scenario):
            return False
    elif theirs := try_play(base, scenario, persist=True, record=True):
        if _same_path(ours, theirs, violation):
            return False
        # A shim breaks no ties, and its faults show only steps after its state has gone wrong. So unless the
        # core chose otherwise, what the base does far from this scenario is no excuse.
        if ours.state.cluster and set(_choices(ours.messages)) <= set(_choices(theirs.messages)):
            seen_on_base = frozenset()
    steer_by = ours.messages if "refuse" in base.abilities.operations else ()
    return not {signature, signature.serial()}.isdisjoint(seen_on_base) or any(
        _has(try_play(base, aimed, persist=True), signature)
        for number, neighbour in enumerate(neighbours(scenario, steer_by))
        for aimed in chain([neighbour], aimed_elsewhere(base, neighbour, _AIMS if number < _AIMED else 0))
    )


def _same_course(change: Target, base: Target, scenario: Scenario) -> bool:
    """Whether both decide alike on a race's steps, in each order that needs no pause."""
    for serial in serial_orders(scenario):
        ours, theirs = (try_play(each, serial, persist=True, teardown=False) for each in (change, base))
        if not ours or not theirs or ours.messages != theirs.messages or ours.state != theirs.state:
            return False
    return True


def _has(run: Run | None, signature: Signature) -> bool:
    # The change may have renamed a function as well, so one in common will do.
    return run is not None and any(
        replace(each.signature.serial(), where=signature.where) == signature.serial()
        and (not signature.where or not set(signature.where).isdisjoint(each.signature.where))
        for each in run.violations
    )


def _choices(messages: Sequence[Message]) -> list[Message]:
    return [each for each in messages if each.kind == "placed" or each.reason in ("preempted", "replaced")]


def _same_path(ours: Run, theirs: Run, violation: Violation) -> bool:
    if not 0 < violation.step <= len(theirs.trace):
        return False
    mine, other = ours.trace[: violation.step], theirs.trace[: violation.step]
    if any(one.before != two.before or one.op != two.op for one, two in zip(mine, other, strict=True)):
        return False
    # Goroutines race while the core catches up, and a harmless change can shift the winner.
    if mine[-1].before.waiting and not mine[-1].after.waiting:
        return False
    if not isinstance(mine[-1].op, ops.Schedule):
        return True
    # The last cycle may itself have broken a tie. A greedy search that comes up empty is such a case, and
    # so is a crash before the choice was announced. Leaving an ask that fits is not.
    chosen = _choices(mine[-1].messages)
    return violation.signature.property == "progress" or (
        bool(chosen) and chosen == _choices(other[-1].messages)
    )


def judged_replay(finding: Finding, known: KnownBugs, base: TargetSpec | None) -> list[Finding]:
    """For a scenario that is not shrunk. An old corruption must not hide what the change does after it."""
    if finding.target.defects:
        jira = finding.scenario.jira
        return [
            replace(
                judged(finding, known), status="new", jira=jira if jira in finding.target.defects else None
            )
        ]
    if base is None:
        return [judged(finding, known)]
    with finding.target.open() as change, base.open() as before:

        def is_new(violation: Violation) -> bool:
            return not is_old(change, before, finding.scenario, violation.signature, frozenset())

        if is_new(finding.violation):
            return [judged(finding, known, on_base=False)]
        later = next((each for each in finding.also if each.severity == "error" and is_new(each)), None)
    return [
        judged(finding, known, on_base=True),
        *([replace(finding, violation=later, also=())] if later else []),
    ]
