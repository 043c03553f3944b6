"""`explore` on the model: safety in all scopes, then liveness."""

from collections.abc import Sequence

from msgspec.structs import replace

from ...invariants.mismatch import Mismatch, Subject
from ...results.findings import first_finding
from ...results.result import Finding, Result
from ...run.playing import play
from ...run.violation import Signature, Violation
from ...scenario.operations import Op
from ...scenario.scenario import Scenario
from ...targets.spec import TargetSpec
from . import diagrams
from .bounds import Bounds
from .fairness import Lasso
from .limits import LimitReached, Watch, why_stopped
from .liveness import BROKEN, LivenessSearch, Obligation
from .safety import SafetySearch

_FIRST_ANALYSIS = 1000
# Wrong totals may drift without end, so after a failure liveness gets only this many states.
_LIVENESS_AFTER_FAILURE = 16_000


def explore(scopes: Sequence[Bounds], target: TargetSpec, watch: Watch, *, symmetry: bool = True) -> Result:
    result = Result(verb="explore", target=target.label)
    safety = [SafetySearch(bounds, target.defects, symmetry=symmetry) for bounds in scopes]
    liveness: list[LivenessSearch] = []
    try:
        _check_safety(safety, target, watch, result)
        most = _LIVENESS_AFTER_FAILURE if result.findings else None
        for bounds in [bounds for bounds in scopes if bounds.liveness]:
            liveness.append(LivenessSearch(bounds, target.defects))
            _check_liveness(liveness[-1], most, target, watch, result)
    except (LimitReached, KeyboardInterrupt) as stop:
        result.inconclusive.append(why_stopped(stop))
    searches: list[SafetySearch | LivenessSearch] = [*safety, *liveness]
    result.tables["scopes"] = [*map(_row, searches)]
    result.steps = sum(each.search.transitions for each in searches)
    if result.verdict == "pass":
        result.notes.append(_pass_note(safety, liveness, symmetry))
        result.diagrams.append(diagrams.opening(safety[0].search.space, f"The {scopes[0].name} scope"))
    return result


def _check_safety(searches: list[SafetySearch], target: TargetSpec, watch: Watch, result: Result) -> None:
    """All scopes go one step deeper in turn, so the first counterexample is a shortest in any of them."""
    depth = 0
    while unfinished := [each for each in searches if not each.search.complete]:
        depth += 1
        for each in unfinished:
            for _ in range(each.search.states - each.search.expanded):
                states = sum(scope.search.states for scope in searches)
                done = sum(scope.search.expanded for scope in searches)
                watch.check(
                    "Exploring",
                    done,
                    states,
                    f"depth {depth}, {states:,} states, {states - done:,} to expand",
                )
                each.expand()
                if each.counterexample:
                    _report_violation(each, each.counterexample, target, result)
                    return


def _report_violation(search: SafetySearch, steps: list[Op], target: TargetSpec, result: Result) -> None:
    finding = first_finding(target, Scenario(tuple(steps), search.bounds.setup))
    if finding is None:
        result.inconclusive.append("A counterexample did not fail again on replay.")
        return
    result.findings.append(finding)
    result.notes.append(f"No scope has a counterexample of fewer than {len(steps)} steps.")
    result.diagrams.append(
        diagrams.along(search.search.space, f"The steps that break {finding.signature.property}", steps)
    )


def _check_liveness(
    each: LivenessSearch, most: int | None, target: TargetSpec, watch: Watch, result: Result
) -> None:
    """The graph is analysed whenever it has doubled, so that a shallow fault is reported soon."""
    search, size = each.search, _FIRST_ANALYSIS
    while not search.complete and (most is None or size <= most):
        while not search.complete and search.expanded < size:
            detail = f"{each.bounds.name}, {search.states:,} states"
            watch.check("Checking liveness", search.expanded, search.states, detail)
            each.expand()
        if lassos := each.broken():
            for lasso in lassos:
                _report_lasso(each, lasso, target, result)
            return
        size *= 2


def _report_lasso(
    each: LivenessSearch, lasso: Lasso[Op, Obligation], target: TargetSpec, result: Result
) -> None:
    kind, name = lasso.obligation
    signature = Signature("liveness", kind, BROKEN[kind], "")
    if any(finding.signature == signature for finding in result.findings):
        return
    prefix = each.search.path(lasso.entry)
    scenario = Scenario(
        (*prefix, *lasso.loop), each.bounds.setup, title=_lasso_title(len(prefix), len(lasso.loop))
    )
    with target.open() as model:
        trace = tuple(play(model, scenario, persist=True, record=True).trace)
    subject = f"{kind} {name}" if kind == "application" else f"{kind} of {name}"
    text = f"The {subject} {'' if kind == 'application' else 'is '}{BROKEN[kind]}."
    violation = Violation(
        signature,
        Mismatch(
            Subject("node" if kind == "node registration" else "application", name), kind, BROKEN[kind], text
        ),
        len(scenario.steps),
    )
    result.findings.append(Finding(violation=violation, scenario=scenario, trace=trace, target=target))
    result.diagrams.append(diagrams.along(each.search.space, text.removesuffix("."), prefix, lasso.loop))
    if cycle := diagrams.wait_for(each.search.state(lasso.entry)):
        result.diagrams.append(replace(cycle, title=f"{cycle.title}: {signature.summary()}"))


def _lasso_title(prefix: int, loop: int) -> str:
    if loop:
        return f"Steps {prefix + 1} to {prefix + loop} can repeat for ever, even though the RM answers and time passes"
    return f"Stuck after step {prefix}: answers, confirmations, cycles and time change nothing"


def _row(each: SafetySearch | LivenessSearch) -> dict[str, str | int | float]:
    bounds, search = each.bounds, each.search
    return {
        "scope": bounds.name,
        "check": "safety" if isinstance(each, SafetySearch) else "liveness",
        "nodes": bounds.nodes,
        "apps": bounds.apps,
        "asks": bounds.asks,
        "queue capacity": bounds.queue_capacity if bounds.holds_rm else "-",
        "states": search.states,
        "transitions": search.transitions,
        "search": "complete" if search.complete else "stopped",
    }


def _pass_note(safety: list[SafetySearch], liveness: list[LivenessSearch], symmetry: bool) -> str:
    states = sum(each.search.states for each in safety)
    text = f"The search was complete: every property holds in all {states:,} states"
    text += ", counted up to renaming." if symmetry else "."
    if liveness:
        text += f" Liveness holds in the {sum(each.owing for each in liveness):,} states that have unfinished work."
    return text
