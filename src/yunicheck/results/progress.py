"""What a search reports while it runs."""

from msgspec import Struct

from ..run.violation import OnBase, Signature, Violation
from ..scenario.scenario import Scenario
from .result import Finding, Sample


class RawFinding(Struct, frozen=True):
    """A faulty step as the search met it: not yet shrunk."""

    violations: tuple[Violation, ...]
    """Without a base, only the first. With one, all that have not yet been seen on the base too."""
    scenario: Scenario
    elsewhere: bool = False
    """It happened on generated queues, not on those of `--config`."""

    @property
    def signature(self) -> Signature:
        return self.violations[0].signature

    @property
    def key(self) -> "RawKey":
        """Of the raw findings with the same key, only the shortest is kept."""
        on_base = self.violations[0].on_base
        return tuple(each.signature for each in self.violations), on_base, self.elsewhere


RawKey = tuple[tuple[Signature, ...], OnBase | None, bool]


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
