"""Where a change decides otherwise than its base, rightly or not."""

from collections.abc import Callable, Sequence
from typing import Literal

from ..results.result import Difference
from ..run.run import Run, try_play
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message
from ..shrink.shrinker import shrink
from ..targets.target import Target

Aspect = Literal["placements", "victims", "application states"]

_ANSWERS = {"app-accepted": "accepted", "app-rejected": "rejected", "app-state": ""}
_TOLD: dict[Aspect, Callable[[Message], str | None]] = {
    "placements": lambda m: f"{m.key} on {m.node}" if m.kind == "placed" else None,
    "victims": lambda m: m.key if m.kind == "released" and m.reason == "preempted" else None,
    "application states": lambda m: f"{m.app} {m.reason or _ANSWERS[m.kind]}" if m.kind in _ANSWERS else None,
}
_TRIES = 800


def _decisions(aspect: Aspect, messages: Sequence[Message]) -> list[str]:
    # Only placements come one a cycle. The order within a batch of the others means nothing.
    in_order = messages if aspect == "placements" else sorted(messages, key=lambda each: each.key or each.app)
    return [text for message in in_order if (text := _TOLD[aspect](message))]


def differing(ours: Run, theirs: Run) -> list[Aspect]:
    """Both must have taken the same steps to the end."""
    if ours.steps != theirs.steps or any(
        each.signature.property == "no-crash" for each in (*ours.violations, *theirs.violations)
    ):
        return []
    if ours.messages == theirs.messages:
        return []
    return [each for each in _TOLD if _decisions(each, ours.messages) != _decisions(each, theirs.messages)]


def shortest(change: Target, base: Target, scenario: Scenario, aspect: Aspect) -> Difference | None:
    def both(candidate: Scenario) -> tuple[Run, Run] | None:
        ours, theirs = (try_play(each, candidate, persist=True, teardown=False) for each in (change, base))
        return (ours, theirs) if ours and theirs and aspect in differing(ours, theirs) else None

    small = shrink(scenario, lambda candidate: candidate if both(candidate) else None, _TRIES)
    runs = both(small)
    if runs is None:
        return None
    ours, theirs = (tuple(_decisions(aspect, run.messages)) for run in runs)
    return Difference(aspect, small, ours, theirs)
