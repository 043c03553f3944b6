"""`shrink --pending`: the fewest steps that keep an ask waiting for the same reasons."""

from msgspec.structs import replace

from ..invariants.core.waiting import unplaced_asks, why_waiting
from ..results.findings import findings_of
from ..results.result import Result
from ..run.playing import play, try_play
from ..run.run import Run
from ..run.violation import EXPECTATION
from ..scenario import limits
from ..scenario import operations as ops
from ..scenario.errors import BadInput, CannotRun, did_you_mean
from ..scenario.resources import fits
from ..scenario.scenario import Scenario
from ..targets.spec import TargetSpec
from .scenarios import NamedScenario, opened_for, run_named, shrink_until_interrupted

# Each ask may take a cycle to reserve a node, and one to be placed. The limit is for a scheduler that is never idle.
_CYCLES_PER_ASK, _MORE_CYCLES = 2, 5


def shrink_while_pending(named: NamedScenario, target: TargetSpec, key: str) -> Result:
    whole = named.scenario.without_claims()
    keys = [op.key for op in whole.steps if isinstance(op, ops.Ask | ops.AddPod)]
    if key not in keys:
        raise BadInput(f"--pending: {named.name} has no ask with the key {key!r}{did_you_mean(key, keys)}")
    with opened_for(replace(named, scenario=whole), target) as opened:
        run = play(opened, whole, teardown=False, persist=True)
        cycles = _schedule_until_idle(run)
        if (causes := _causes(run, key)) is None:
            raise CannotRun(
                f"{key} does not stay pending on {target.label}, so what held it back is not in {named.name}. "
                "Predicates and wrong totals are not carried over from a dump."
            )

        def still_waits(candidate: Scenario) -> Scenario | None:
            nonlocal cycles
            has_it = any(getattr(op, "key", None) == key for op in candidate.steps)
            run = try_play(opened, candidate, teardown=False, persist=True) if has_it else None
            added = _schedule_until_idle(run) if run else []
            if not run or _causes(run, key) != causes:
                return None
            cycles = added
            return candidate

        best, result = shrink_until_interrupted(whole, still_waits, target)
    result.steps = len(whole.steps)
    claim = ops.Expect(key=key, state="placed")
    small = Scenario((*best.steps, *cycles, claim), best.setup, f"{key} stays pending")
    run = run_named(NamedScenario(named.name, small), target)
    # Findings of the teardown have nothing to do with the waiting ask.
    found = [each for each in findings_of(run, small, target) if each.violation.step <= len(small.steps)]
    result.findings = [replace(each, found_in_steps=len(named.scenario.steps)) for each in found]
    if not any(each.signature.property == EXPECTATION for each in found):
        result.inconclusive.append(f"{key} did not stay pending when the shrunk steps were replayed.")
    return result


def _schedule_until_idle(run: Run) -> list[ops.Op]:
    """Cycles until one does nothing, and confirms what the core asks for, as a live cluster would."""
    steps: list[ops.Op] = []
    waiting = sum(1 for _ in unplaced_asks(run.state))
    for _ in range(min(_CYCLES_PER_ASK * waiting + _MORE_CYCLES, limits.CYCLES // 2)):
        before, heard = run.state, len(run.messages)
        may_confirm = "confirm" in run.target.abilities.operations
        owed = [ops.Confirm(name) for name, each in run.view.live.items() if each.owed and may_confirm]
        run.apply_all([*owed, ops.Schedule()])
        last = steps.pop() if steps and not owed else None
        steps += [*owed, ops.Schedule(last.cycles + 1 if isinstance(last, ops.Schedule) else 1)]
        if run.over or (len(run.messages) == heard and run.state.nodes == before.nodes):
            break
    return steps


def _causes(run: Run, key: str) -> frozenset[str] | None:
    """Why the ask waits. None if it does not."""
    state = run.state
    for app, ask in () if run.over else unplaced_asks(state):
        if ask.key == key:
            # In a full cluster every node is soon reserved. That is a cause only on a node where the ask fits.
            nodes = {
                name: node if fits(ask.size, node.available) else replace(node, reservations={})
                for name, node in state.nodes.items()
            }
            return frozenset(why_waiting(ask, app, replace(state, nodes=nodes), run.view).causes)
    return None
