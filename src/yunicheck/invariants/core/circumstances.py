"""The circumstances of the core's mismatches."""

from collections.abc import Iterator

from ...scenario.config import main_partition, root_queue, walk_queues
from ..circumstances import Circumstance, circumstance
from ..mismatch import Mismatch
from ..registry import Transition
from .headroom import is_reachable
from .limits import outstanding_requests_fit, placements_fit
from .progress import an_ask_that_fits_is_placed
from .trackers import group_of, tracker_usage


@circumstance(placements_fit)
def reused_name(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    if mismatch.field == "group" and mismatch.subject.name in step.after.ended:
        yield Circumstance(" for a name used before")


@circumstance(placements_fit, outstanding_requests_fit)
def ambiguous_paths(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    """The user manager finds limits by path as written, across all partitions."""
    config = step.rm.config
    if mismatch.subject.kind in ("user", "group") or mismatch.field == "group":
        names = [str(queue["name"]) for _, queue in walk_queues(root_queue(main_partition(config)))]
        if len(config["partitions"]) > 1:
            yield Circumstance(" beside another partition")
        elif any(name != name.lower() for name in names):
            yield Circumstance(" with capitals in a queue name")


@circumstance(tracker_usage)
def changed_binding(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    """Bindings are made and dropped in passing, by any step. A late one brings too little, and a dropped one
    leaves too much.
    """
    if mismatch.subject.kind != "group" or step.rm.tree is not step.rm_before.tree:
        return
    for name, app in step.after.apps.items():
        earlier = step.before.apps.get(name)
        if earlier and earlier.allocations and app.allocations:
            was, now = group_of(earlier, step.before), group_of(app, step.after)
            if was != now and mismatch.subject.name in (was, now):
                joined = now == mismatch.subject.name
                if joined == (mismatch.direction == "too low"):
                    yield Circumstance(
                        before=f", with a binding {'made late' if joined else 'dropped early'},",
                        decisive=True,
                    )
                return


@circumstance(an_ask_that_fits_is_placed)
def what_stands_in_the_way(mismatch: Mismatch, step: Transition) -> Iterator[Circumstance]:
    key, apps = mismatch.subject.name, step.after.apps
    if not is_reachable(apps[mismatch.subject.app], step.after):
        yield Circumstance(instead="ask in a queue that changed type")
    # Such an ask can take every cycle for itself.
    elif any(
        ask.required_node and not ask.allocated and ask.key != key
        for app in apps.values()
        for ask in app.requests.values()
    ):
        yield Circumstance(before=" beside one that requires a node")
