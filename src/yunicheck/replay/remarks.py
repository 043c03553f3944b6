"""What a replay reports besides findings: the signs that a scenario did less than its author meant."""

from ..invariants.core.unknown import unknown_in
from ..invariants.core.waiting import tell_why, unplaced_asks
from ..results.replayed import Rejection
from ..results.result import Result
from ..run.run import Run
from ..scenario.errors import one_line
from ..scenario.quantities import CPU
from ..scenario.scenario import Scenario
from .names import unknown_in_run

_REJECTED = {
    "app-rejected": "application",
    "ask-rejected": "ask",
    "node-rejected": "node",
    "reload-rejected": "reload",
}
_ASKS_SHOWN = 5


def add_remarks(result: Result, name: str, scenario: Scenario, run: Run, target: str) -> None:
    result.unknown_names = list(dict.fromkeys(result.unknown_names + unknown_in_run(name, scenario, run)))
    result.note(*unknown_notes(name, run))
    sizes = (getattr(op, field, None) or () for op in scenario.steps for field in ("size", "capacity"))
    if any("cpu" in each for each in sizes):
        result.note(f"{name}: `cpu` is a custom resource type to YuniKorn; did you mean `{CPU}`?")
    result.rejected += [
        Rejection(name, target, number, _REJECTED[each.kind], each.key or each.app or each.node, each.text)
        for number, moment in enumerate(run.trace[: len(scenario.steps)], 1)
        for each in moment.messages
        if each.kind in _REJECTED
    ]


def unknown_notes(name: str, run: Run) -> list[str]:
    met = (
        each
        for step in run.history
        if step.after.settings is not step.before.settings
        for each in unknown_in(step.after, step.rm)
    )
    return [one_line(f"{name}: {each}") for each in dict.fromkeys(met)]


def waiting_notes(run: Run) -> list[str]:
    """Why asks wait after the last step, unless a false claim has said so already."""
    if run.before_teardown is None:
        return []
    state, view = run.before_teardown
    return [
        f"After the last step: {sentence}"
        for sentence in tell_why(list(unplaced_asks(state)), state, view, _ASKS_SHOWN)
        if not any(sentence in each.mismatch.text for each in run.violations)
    ]
