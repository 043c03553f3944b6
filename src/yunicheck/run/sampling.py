"""When the costly properties are judged."""

from msgspec import Struct

from ..scenario.operations import Front
from ..scenario.scenario import COSTLY, Costly
from ..scenario.snapshot import Snapshot

AT_AN_INSPECT_STEP: tuple[Costly, ...] = ("rest", "metrics", "events", "user-cache")
JUDGED_AT: dict[Front, tuple[Costly, ...]] = {"core": COSTLY, "shim": ("rest", "metrics")}
"""The others need each request to be a step."""
_MOST_STEPS, _MOST_RECORDS = 200, 100


class Sample(Struct, frozen=True):
    before: tuple[Costly, ...] = ()
    """Those judged before the teardown, when the state is fullest."""
    after: tuple[Costly, ...] = ()
    thorough: bool = True


def is_cheap_to_inspect(steps: int, state: Snapshot) -> bool:
    """An inspection grows with the history and the state. Past these sizes, there is only one, at the end."""
    if steps > _MOST_STEPS:
        return False
    asks = sum(len(app.requests) for app in state.apps.values())
    return len(state.queues) + len(state.nodes) + len(state.apps) + asks <= _MOST_RECORDS


def sampled(length: int) -> Sample:
    """For a search. It goes by the length of the sequence, so that a base is judged as the change was."""
    before: list[Costly] = ["rest", "metrics", "user-cache"]
    after: list[Costly] = ["events"]
    if length % 2:
        after += ["metrics", "leaks"]
    elif length % 4:
        before.append("batches")
    elif length % 8:
        before.append("partitions")
    return Sample(tuple(before), tuple(after), thorough=length % 8 == 0)
