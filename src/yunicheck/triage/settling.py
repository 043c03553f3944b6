"""Shrinks a raw finding, and asks the base about it."""

from msgspec import Struct
from msgspec.structs import replace

from ..results.progress import RawFinding
from ..results.result import Finding
from ..rm.meaning import CATCHING_UP
from ..run.run import leading, try_play
from ..run.violation import EXPECTATION, Signature
from ..scenario.scenario import Scenario
from ..shrink.findings import keeps, shrink_finding
from ..shrink.shrinker import BRIEF, THOROUGH, Accept
from ..shrink.unqueueing import one_at_a_time
from ..targets.spec import TargetSpec
from ..targets.target import Target
from .comparison import also_shows, shows_in_any_order
from .known_bugs import KnownBugs
from .rule import is_old, judged


class TriageTask(Struct, frozen=True):
    raw: RawFinding
    target: TargetSpec
    base: TargetSpec | None = None
    seen_on_base: frozenset[Signature] = frozenset()
    tries: int = THOROUGH


def settled(task: TriageTask, target: Target, base: Target | None) -> Finding | None:
    """None if it does not happen again. Only what is new is worth the full effort."""
    small, signature, old = task.raw.scenario, task.raw.signature, task.raw.on_base
    accept, efforts = keeps(target, signature), [task.tries]
    if base and not old:
        efforts.insert(0, min(task.tries, BRIEF))
        violation = leading(try_play(target, small), signature)
        old = violation is not None and shows_in_any_order(base, small, violation)
        # A base that cannot even run the scenario says nothing yet. It may run the shrunk one.
        if not old and signature.property != EXPECTATION and try_play(base, small, teardown=False):
            accept = _keeps_new(target, base, signature)
    for tries in efforts:
        finding = shrink_finding(task.target, small, signature, accept, tries)
        if finding is None:
            return None
        small = replace(finding.scenario, shows=())
        if old := old or bool(base and is_old(target, base, small, signature, task.seen_on_base)):
            break
    if signature.meaning == CATCHING_UP and (plainer := one_at_a_time(target, small, signature)):
        return settled(replace(task, raw=replace(plainer, on_base=old)), target, base)
    return finding and replace(judged(finding, KnownBugs(), old), found_in_steps=len(task.raw.scenario.steps))


def _keeps_new(target: Target, base: Target, signature: Signature) -> Accept:
    """Shrinking must not slide from a new bug into an old one with the same signature."""

    def shown(scenario: Scenario) -> Scenario | None:
        run = try_play(target, scenario, teardown=signature.property == "drain")
        violation = leading(run, signature)
        if run is None or violation is None:
            return None
        cut = run.scenario(violation)
        theirs = try_play(base, cut, persist=True, teardown=signature.property == "drain")
        if theirs is None or also_shows(theirs, violation):
            return None
        # Nor into one that only the luck of a map order hides on the base.
        return None if shows_in_any_order(base, cut, violation) else cut

    return shown
