"""What the properties of this folder are given."""

from collections.abc import Iterator, Sequence
from urllib.parse import quote

from ...rm.meaning import meaning
from ...scenario import operations as ops
from ...scenario.outside import Outside
from ...scenario.scenario import Setup
from ...scenario.snapshot import Message
from ..registry import Transition


class Inspection(Transition, frozen=True, kw_only=True):
    """An idle scheduler, with its history and its REST API. `before` and `after` are the same state."""

    outside: Outside
    setup: Setup
    history: Sequence[Transition]
    """The first start, and every request since."""
    thorough: bool = True
    """If false, the costly calls whose answers hardly depend on the state are skipped."""

    @property
    def life(self) -> Sequence[Transition]:
        """The last start, and every request since."""
        return self.history[max(at for at, each in enumerate(self.history) if type(each.op) is ops.Restart) :]

    @property
    def partition_path(self) -> str:
        return f"/ws/v1/partition/{quote(self.rm.tree.partition, safe='')}"

    def heard(self, *kinds: str) -> Iterator[Message]:
        """The messages of these kinds that the RM has had since the last start."""
        return (message for step in self.life for message in step.messages if message.kind in kinds)

    def scheduler_metric(self, name: str, state: str) -> int:
        series = self.outside.metrics().get(f"yunikorn_scheduler_{name}", {})
        return int(series.get(frozenset({("state", state)}), 0))

    def setting(self, name: str, usual: int) -> list[int]:
        """Each value that a setting has had, in order. The core also takes one from a reload that it rejects."""
        given = [op.settings.get(name, "") for op in self._reloads]
        return [usual, *(int(text) if text else usual for text in given)]

    @property
    def tracking(self) -> list[bool]:
        """Whether events were tracked, at the start and after each reload."""
        return [True, *(op.settings.get("event.trackingEnabled") != "false" for op in self._reloads)]

    @property
    def _reloads(self) -> list[ops.Reload]:
        """With a shim, the settings are those that it was given."""
        steps = [step.op for step in self.life]
        given = [op.step for op in steps if type(op) is ops.Settled] or steps
        return [op for op in given if type(op) is ops.Reload]


def cause(step: Transition) -> str:
    return meaning(step.op, step.before, step.rm_before, step.messages)
