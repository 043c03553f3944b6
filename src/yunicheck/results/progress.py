"""What a search tells of while it runs."""

from msgspec import Struct

from ..run.violation import Signature
from ..scenario.scenario import Scenario
from .result import Finding, Sample


class RawFinding(Struct, frozen=True):
    """A violation as the search met it: not yet shrunk or judged."""

    signature: Signature
    scenario: Scenario
    on_base: bool = False
    warning: bool = False
    diverged: bool = False
    """The base had already told the RM something else, so this may be only another path to an old bug."""

    def rank(self) -> tuple[bool, int]:
        """Lower is more telling."""
        return self.diverged, len(self.scenario.steps)


class SearchProgress(Struct, frozen=True):
    now: Sample
    quiet_s: float
    """The time since anything was new."""
    workers: int


class Listener:
    """Does nothing. The terminal report overrides it."""

    def progress(self, doing: str, fraction: float | None, detail: str) -> None: ...

    def batch_done(self, doing: str, fraction: float, progress: SearchProgress) -> None:
        """After each batch of search."""

    def suspected(self, raw: RawFinding) -> None:
        """Something that may be new, before it is shrunk."""

    def settled(self, finding: Finding) -> None: ...
