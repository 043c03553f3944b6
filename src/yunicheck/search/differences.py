"""Where a change decides otherwise than its base, rightly or not."""

from collections.abc import Callable, Sequence
from typing import Literal

from ..run.run import Run
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message
from ..targets.target import Target
from .replaying import try_play
from .result import Difference
from .shrink import shrink

Aspect = Literal["placements", "victims", "application states"]

_TOLD: dict[Aspect, Callable[[Message], str | None]] = {
    "placements": lambda m: f"{m.key} on {m.node}" if m.kind == "placed" else None,
    "victims": lambda m: m.key if m.kind == "released" and m.reason == "preempted" else None,
    "application states": lambda m: (
        f"{m.app} {m.reason or m.kind[4:]}" if m.kind.startswith("app-") else None
    ),
}
_TRIES = 800


def _decisions(aspect: Aspect, messages: Sequence[Message]) -> list[str]:
    told = [text for message in messages if (text := _TOLD[aspect](message))]
    # Only placements come one a cycle. The order within a batch of the others means nothing.
    return told if aspect == "placements" else sorted(told, key=lambda text: text.partition(" ")[0])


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
        ours, theirs = (try_play(each, candidate, persist=True, drain=False) for each in (change, base))
        return (ours, theirs) if ours and theirs and aspect in differing(ours, theirs) else None

    small = shrink(scenario, lambda candidate: candidate if both(candidate) else None, _TRIES)
    runs = both(small)
    if runs is None:
        return None
    ours, theirs = (tuple(_decisions(aspect, run.messages)) for run in runs)
    return Difference(aspect, small, ours, theirs)
