"""What the free runs of `--race` have shown."""

from msgspec import Struct, field

from ..run.violation import Signature, Violation
from ..scenario.scenario import Scenario


class FreeRuns(Struct):
    sequences: int = 0
    steps: int = 0
    placed: int = 0
    seen: dict[Signature, tuple[Violation, Scenario]] = field(default_factory=dict)
    """Each with the shortest scenario that was running at the time."""

    def note(self, violation: Violation, scenario: Scenario) -> None:
        before = self.seen.get(violation.signature)
        if before is None or len(scenario.steps) < len(before[1].steps):
            self.seen[violation.signature] = (violation, scenario)

    def absorb(self, other: "FreeRuns") -> None:
        self.sequences += other.sequences
        self.steps += other.steps
        self.placed += other.placed
        for violation, scenario in other.seen.values():
            self.note(violation, scenario)
