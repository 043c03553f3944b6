"""Whether a finding is the change's fault, or was in the base already."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, permutations
from random import Random

from msgspec.structs import replace

from ..run.run import Run
from ..run.violation import EXPECTATION, Signature, Violation
from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message
from ..strategies.swarm import MAP_ORDERS
from ..targets.target import Target
from .races.blame import serial_orders
from .races.points import aimed_elsewhere
from .renaming import all_names, renamed
from .replaying import try_play

_NEIGHBOURS = 400
# For a race, the first few are tried at each of this many pause points.
_AIMED, _AIMS = 20, 300


def also_shows(base_run: Run, violation: Violation) -> bool:
    """Whether the base, on the same steps, does no better."""
    # What comes after the base's crash cannot be worse than the crash.
    return any(
        is_same_bug(each, violation)
        or (each.signature.property == "no-crash" and each.step <= violation.step)
        for each in base_run.violations
    )


def is_same_bug(theirs: Violation, ours: Violation) -> bool:
    # Versions differ in which goroutine does what, so the name of a race may differ too.
    seen, wanted = theirs.signature.serial(), ours.signature.serial()
    # At the same step, a function may merely have been renamed.
    return seen == wanted or (theirs.step == ours.step and replace(seen, where=wanted.where) == wanted)


def _replayed(base: Target, scenario: Scenario, violation: Violation) -> Run | None:
    drains = violation.signature.property == "drain" or violation.step > len(scenario.steps)
    return try_play(base, scenario, persist=True, drain=drains)


def shows_on_base(base: Target, scenario: Scenario, violation: Violation) -> bool:
    run = _replayed(base, scenario, violation)
    return run is not None and also_shows(run, violation)


def other_aims(target: Target, scenario: Scenario, violation: Violation) -> Iterable[Scenario]:
    """A claim is about its own pause. At another it may well be false of a correct scheduler."""
    return () if violation.signature.property == EXPECTATION else aimed_elsewhere(target, scenario)


def shows_at_any_point(base: Target, scenario: Scenario, violation: Violation) -> bool:
    """Locks come and go between versions, so a race is the base's too if any pause in its step shows it."""
    runs = (_replayed(base, aimed, violation) for aimed in other_aims(base, scenario, violation))
    return any(is_same_bug(each, violation) for run in runs if run for each in run.violations)


def shows_in_any_order(base: Target, scenario: Scenario, violation: Violation) -> bool:
    return any(shows_on_base(base, each, violation) for each in in_each_order(scenario))


def in_each_order(scenario: Scenario) -> list[Scenario]:
    """Its own first."""
    return [
        _in_order(scenario, order) for order in dict.fromkeys([scenario.setup.map_order, *range(MAP_ORDERS)])
    ]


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
        for number, neighbour in enumerate(_neighbours(scenario, steer_by))
        for aimed in chain([neighbour], aimed_elsewhere(base, neighbour, _AIMS if number < _AIMED else 0))
    )


def _same_course(change: Target, base: Target, scenario: Scenario) -> bool:
    """Whether both decide alike on a race's steps, in each order that needs no pause."""
    for serial in serial_orders(scenario):
        ours, theirs = (try_play(each, serial, persist=True, drain=False) for each in (change, base))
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


def _in_order(scenario: Scenario, order: int) -> Scenario:
    return replace(scenario, setup=replace(scenario.setup, map_order=order))


def _neighbours(scenario: Scenario, messages: Sequence[Message]) -> Iterator[Scenario]:
    """The same story with its ties broken in other ways."""
    source = Random(0)
    starts = [scenario, _steered(scenario, messages)]
    yield starts[1]
    for _ in range(_NEIGHBOURS):
        near = _in_order(source.choice(starts), source.randrange(MAP_ORDERS))
        for _ in range(source.choice((1, 1, 2, 3))):
            near = source.choice((_swap_names, _move_step, _add_step))(near, source)
        yield near


def _steered(scenario: Scenario, messages: Sequence[Message]) -> Scenario:
    """Predicates leave the base only the nodes that the change chose."""
    nodes = [name for kind, name in all_names(scenario) if kind == "node"]
    chosen = {each.key: each.node for each in messages if each.kind == "placed"}
    refusals = [
        ops.Refuse(key, node)
        for key, node in ((key, node) for key in chosen for node in nodes)
        if chosen[key] != node
    ]
    return replace(scenario, steps=(*refusals, *scenario.steps))


def _swap_names(scenario: Scenario, source: Random) -> Scenario:
    pairs = [(one, two) for one, two in permutations(all_names(scenario), 2) if one[0] == two[0]]
    if not pairs:
        return scenario
    one, two = source.choice(pairs)
    swapped = renamed(scenario, {one: two[1], two: one[1]})
    # Swapped throughout, their names break the tie otherwise. Swapped from some step on, their roles do.
    keep = source.choice((0, source.randrange(len(scenario.steps))))
    return replace(scenario, steps=scenario.steps[:keep] + swapped.steps[keep:])


def _move_step(scenario: Scenario, source: Random) -> Scenario:
    steps = list(scenario.steps)
    at = source.randrange(len(steps))
    steps.insert(max(0, at + source.choice((-2, -1, 1, 2))), steps.pop(at))
    return replace(scenario, steps=tuple(steps))


def _add_step(scenario: Scenario, source: Random) -> Scenario:
    """Another cycle lets the loser of a tie have its turn, and a second breaks ties of age."""
    steps = list(scenario.steps)
    steps.insert(source.randrange(len(steps) + 1), source.choice((ops.Schedule(), ops.Advance(1))))
    return replace(scenario, steps=tuple(steps))
