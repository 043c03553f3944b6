"""Makes a scenario smaller for as long as it keeps showing what it showed."""

import time
from collections.abc import Callable, Iterable

import msgspec

from ..scenario.scenario import DEFAULT_CONFIG, Scenario
from . import reductions
from .renaming import tidy_names

Accept = Callable[[Scenario], Scenario | None]
"""Gives back the scenario, perhaps cut short, if it still shows what is wanted."""

THOROUGH = 4000
BRIEF = 250
"""Tries for what fails no run."""
# Tries bound the work, so that the result does not depend on the machine. This is for a target that hangs.
_GIVE_UP_S = 90
_LONG = 300


def _weight(scenario: Scenario) -> tuple[int, int, int]:
    """Fewer steps, then fewer settings, then smaller amounts."""
    config = scenario.setup.config
    text = msgspec.json.encode([scenario.steps, None if config == DEFAULT_CONFIG else config])
    return (
        len(scenario.steps),
        text.count(b":") + bool(scenario.setup.map_order),
        reductions.magnitude(scenario),
    )


class Shrinker:
    def __init__(self, scenario: Scenario, accept: Accept, tries: int = THOROUGH) -> None:
        self.best, self._weight = scenario, _weight(scenario)
        self._accept, self._tries = accept, tries
        self._deadline = time.monotonic() + _GIVE_UP_S
        self._tried: set[bytes] = set()

    def spent(self) -> bool:
        return len(self._tried) >= self._tries or time.monotonic() > self._deadline

    def improves(self, candidate: Scenario) -> bool:
        identity = msgspec.msgpack.encode([candidate.steps, candidate.setup])
        if (
            (self.best.setup.keep_config and candidate.setup.config != self.best.setup.config)
            or identity in self._tried
            or self.spent()
            or _weight(candidate) >= self._weight
        ):
            return False
        self._tried.add(identity)
        accepted = self._accept(candidate)
        if accepted is None:
            return False
        self.best, self._weight = accepted, _weight(accepted)
        return True

    def drop_stretches(self) -> None:
        length = len(self.best.steps)
        while length > 1:
            length = (length + 1) // 2 if length > 4 else length - 1
            # From the end, since later steps depend on earlier ones.
            end = len(self.best.steps)
            while end >= length and not self.spent():
                steps = self.best.steps
                dropped = self.improves(self.best.with_steps(steps[: end - length] + steps[end:]))
                end = min(end - (length if dropped or length > 3 else 1), len(self.best.steps))

    def exhaust(self, reduction: Callable[[Scenario], Iterable[Scenario]]) -> None:
        while not self.spent() and any(map(self.improves, reduction(self.best))):
            pass

    def run(self) -> Scenario:
        """It keeps the names. If it is interrupted, `best` is as far as it got."""
        last = None
        while self.best is not last and not self.spent():
            last = self.best
            # A rebuilt cluster has thousands of names, and most of it goes in a few stretches.
            if len(last.steps) > _LONG:
                self.drop_stretches()
            self.exhaust(reductions.without_one_name)
            self.drop_stretches()
            for reduction in reductions.CHEAP:
                self.exhaust(reduction)
            for reduction in reductions.COSTLY if self.best is last else ():
                self.exhaust(reduction)
        return self.best


def shrink(scenario: Scenario, accept: Accept, tries: int = THOROUGH) -> Scenario:
    best = Shrinker(scenario, accept, tries).run()
    # Names can decide a tie, so even this must be tried.
    return accept(tidy_names(best)) or best
