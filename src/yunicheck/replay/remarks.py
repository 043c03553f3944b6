"""What a replay tells besides findings: the signs that a scenario did less than its author meant."""

from ..results.result import Rejection, Result
from ..run.run import Run
from ..scenario.scenario import Scenario
from .names import unknown_names

_REJECTED = {
    "app-rejected": "application",
    "ask-rejected": "ask",
    "node-rejected": "node",
    "reload-rejected": "reload",
}


def add_remarks(result: Result, name: str, scenario: Scenario, run: Run, target: str) -> None:
    result.unknown_names = list(
        dict.fromkeys(result.unknown_names + unknown_names(name, scenario, run.trace))
    )
    result.rejected += [
        Rejection(name, target, number, _REJECTED[each.kind], each.key or each.app or each.node, each.text)
        for number, moment in enumerate(run.trace[: len(scenario.steps)], 1)
        for each in moment.messages
        if each.kind in _REJECTED
    ]
