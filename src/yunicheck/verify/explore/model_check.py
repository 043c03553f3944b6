"""`explore` on the model: safety in all scopes, then liveness."""

from collections.abc import Sequence
from math import inf

from msgspec.structs import replace

from ...invariants.judge import Judge
from ...invariants.mismatch import Kind, Mismatch, Subject
from ...results.findings import first_finding
from ...results.result import Finding, Result
from ...run.playing import play
from ...run.violation import Signature, Violation
from ...scenario.operations import Op
from ...scenario.scenario import Scenario
from ...targets.model import ModelTarget
from ...targets.spec import TargetSpec
from ..world import JUDGE
from . import diagrams
from .bounds import Bounds
from .fairness import Lasso
from .limits import LimitReached, Watch, why_stopped
from .liveness import LivenessSearch, Obligation
from .space import ScopeSearch

# Wrong totals may drift without end, so after a failure liveness gets only this many states.
_LIVENESS_AFTER_FAILURE = 16_000
# For each kind of obligation: whose it is, the end of its signature, and its message.
_BROKEN: dict[str, tuple[Kind, str, str]] = {
    "node registration": ("node", "never answered", "The node registration of {} is never answered"),
    "application lock": ("application", "never released", "The application lock of {} is never released"),
    "application": ("application", "never ends", "The application {} never ends"),
}


class _RevisitJudge(Judge):
    """For a step into a state that was judged before. It skips the properties that read only that state."""

    def __init__(self) -> None:
        super().__init__(ModelTarget.abilities.features)
        # A fingerprint does not cover the applications that have ended.
        self._checks = [check for check in self._checks if check.takes == "step" or "ended" in check.reads]


def explore(scopes: Sequence[Bounds], target: TargetSpec, watch: Watch, *, symmetry: bool = True) -> Result:
    result = Result(verb="explore", target=target.label)
    safety = [ScopeSearch(bounds, target.defects, symmetry=symmetry) for bounds in scopes]
    liveness: list[LivenessSearch] = []
    try:
        if counterexample := _first_counterexample(safety, watch):
            _report_violation(*counterexample, target, result)
        most_states = _LIVENESS_AFTER_FAILURE if result.findings else inf
        for search in (LivenessSearch(bounds, target.defects) for bounds in scopes if bounds.liveness):
            liveness.append(search)
            for lasso in search.broken(watch, most_states):
                _report_lasso(search, lasso, target, result)
    except (LimitReached, KeyboardInterrupt) as stop:
        result.inconclusive.append(why_stopped(stop))
    result.tables["scopes"] = [_row(each) for each in (*safety, *liveness)]
    result.steps = sum(each.transitions for each in (*safety, *liveness))
    if result.verdict == "pass":
        result.notes.append(_pass_note(safety, liveness, symmetry))
        result.diagrams.append(diagrams.opening(safety[0], f"The {scopes[0].name} scope"))
    return result


def _first_counterexample(searches: list[ScopeSearch], watch: Watch) -> tuple[ScopeSearch, list[Op]] | None:
    """All scopes go one step deeper in turn, so it is a shortest in any of them."""
    depth, revisit_judge = 0, _RevisitJudge()
    while unfinished := [each for each in searches if not each.complete]:
        depth += 1
        for search in unfinished:
            for source in range(search.expanded, search.states):
                states, done = sum(each.states for each in searches), sum(each.expanded for each in searches)
                detail = f"depth {depth}, {states:,} states, {states - done:,} to expand"
                watch.check("Exploring", done, states, detail)
                for op, after, _, is_new in search.expand():
                    if after.breaks_a_property(JUDGE if is_new or len(after.arrival) > 1 else revisit_judge):
                        return search, [*search.path(source), op]
    return None


def _report_violation(search: ScopeSearch, steps: list[Op], target: TargetSpec, result: Result) -> None:
    finding = first_finding(target, Scenario(tuple(steps), search.bounds.setup))
    if finding is None:
        result.inconclusive.append("A counterexample did not fail again on replay.")
        return
    result.findings.append(finding)
    result.notes.append(f"No scope has a counterexample of fewer than {len(steps)} steps.")
    result.diagrams.append(
        diagrams.along(search, f"The steps that break {finding.signature.property}", steps)
    )


def _report_lasso(
    search: ScopeSearch, lasso: Lasso[Op, Obligation], target: TargetSpec, result: Result
) -> None:
    """Only the first for each kind of obligation."""
    kind, name = lasso.obligation
    owner, fault, message = _BROKEN[kind]
    signature, text = Signature("liveness", kind, fault, ""), message.format(name)
    if any(finding.signature == signature for finding in result.findings):
        return
    prefix = search.path(lasso.entry)
    steps = (*prefix, *lasso.loop)
    title = (
        f"Steps {len(prefix) + 1} to {len(steps)} can repeat for ever, even though the RM answers and time passes"
        if lasso.loop
        else f"Stuck after step {len(prefix)}: answers, confirmations, cycles and time change nothing"
    )
    scenario = Scenario(steps, search.bounds.setup, title)
    trace = tuple(play(target.open(), scenario, persist=True, record=True).trace)
    violation = Violation(signature, Mismatch(Subject(owner, name), kind, fault, f"{text}."), len(steps))
    result.findings.append(Finding(violation=violation, scenario=scenario, trace=trace, target=target))
    result.diagrams.append(diagrams.along(search, text, prefix, lasso.loop))
    if cycle := diagrams.wait_for(search.state(lasso.entry)):
        result.diagrams.append(replace(cycle, title=f"{cycle.title}: {signature.summary()}"))


def _row(search: ScopeSearch) -> dict[str, str | int | float]:
    bounds = search.bounds
    return {
        "scope": bounds.name,
        "check": "liveness" if isinstance(search, LivenessSearch) else "safety",
        "nodes": bounds.nodes,
        "apps": bounds.apps,
        "asks": bounds.asks,
        "queue capacity": bounds.queue_capacity if bounds.holds_rm else "-",
        "states": search.states,
        "transitions": search.transitions,
        "search": "complete" if search.complete else "stopped",
    }


def _pass_note(safety: list[ScopeSearch], liveness: list[LivenessSearch], symmetry: bool) -> str:
    states = sum(each.states for each in safety)
    text = f"The search was complete: every property holds in all {states:,} states"
    text += ", counted up to renaming." if symmetry else "."
    if liveness:
        text += f" Liveness holds in the {sum(each.owing for each in liveness):,} states that have unfinished work."
    return text
