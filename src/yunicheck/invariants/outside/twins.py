"""A second scheduler gets the same requests in another form, and must reach the same state."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import takewhile
from typing import get_args

from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.config import main_partition, partition_names
from ...scenario.snapshot import ENDED_STATES, Message, Step
from ..mismatch import SCHEDULER, Mismatch
from ..registry import Transition, inspected
from .inspection import Inspection

# The call that carries each request, and which list of that call. The core handles the lists in order.
_PLACES: dict[type, tuple[str, int]] = {
    **dict.fromkeys(get_args(ops.NodeOp), ("nodes", 0)),
    ops.AddApp: ("applications", 0),
    ops.RemoveApp: ("applications", 1),
    **dict.fromkeys((ops.Ask, ops.Recover, ops.Foreign), ("allocations", 0)),
    **dict.fromkeys((ops.Release, ops.ReleaseAll), ("allocations", 1)),
}
_OF_A_PARTITION = ("partition", "nodes", "queues", "settings", "apps", "ended")
_SECOND, _NOWHERE = "second", "nowhere"
_REJECTIONS: dict[type, ops.MessageKind] = {
    ops.AddNode: "node-rejected",
    ops.AddApp: "app-rejected",
    **dict.fromkeys((ops.Ask, ops.Recover, ops.Foreign), "ask-rejected"),
}


def _before_any_wait(look: Inspection) -> list[Transition]:
    """The steps before the first hold, pause or inspection. Requests that wait may be handled in any order."""
    steps = look.history[1:]
    return list(takewhile(lambda step: type(step.op) not in (ops.HoldRm, ops.Pause, ops.Inspect), steps))


def _ends_an_app(step: Transition) -> bool:
    """A goroutine then moves the application to the ended ones, at no fixed point."""
    return any(each.reason in ENDED_STATES for each in step.messages)


def _batches(steps: Sequence[Transition]) -> list[list[Transition]]:
    batches: list[list[Transition]] = []
    for step in steps:
        last = batches[-1][-1] if batches else None
        ours, theirs = _PLACES.get(type(step.op)), last and _PLACES.get(type(last.op))
        if last and ours and theirs and ours[0] == theirs[0] and ours >= theirs and not _ends_an_app(last):
            batches[-1].append(step)
        else:
            batches.append([step])
    return batches


def _in_any_order(messages: Iterable[Message]) -> Counter[Message]:
    return Counter(replace(each, text="") for each in messages)


def _difference(twin: Step, step: Transition, tables: Sequence[str]) -> str:
    if twin.crash:
        return f"a {twin.crash.kind}"
    unlike = (name for name in tables if getattr(twin.snapshot, name) != getattr(step.after, name))
    return next((f"other {name}" for name in unlike), "")


@inspected("batches", when="finished")
def a_batch_does_what_its_parts_do(look: Inspection) -> Iterator[Mismatch]:
    """A request with several nodes, applications, asks or releases has the same effect as sending them one at a
    time. Leaving out optional fields that have their default values changes nothing either.
    """
    batches = _batches(_before_any_wait(look))
    requests = [
        ops.Together(tuple(step.op for step in each), sparse=True)
        if type(each[0].op) in _PLACES
        else each[0].op
        for each in batches
    ]
    for batch, twin in zip(batches, look.outside.twin(look.setup, requests), strict=False):
        heard = _in_any_order(each for step in batch for each in step.messages)
        unlike = _difference(twin, batch[-1], (*_OF_A_PARTITION, "users", "groups"))
        if unlike := unlike or "other messages" * (_in_any_order(twin.messages) != heard):
            what = "; ".join(step.op.describe() for step in batch)
            label = f"request for {_PLACES.get(type(batch[0].op), ('nothing',))[0]}"
            text = f"Sent as one request, without default values, these steps give {unlike}: {what}."
            yield Mismatch(SCHEDULER, label, f"gives {unlike}", text)
            return


@inspected("partitions", when="finished")
def a_second_partition_works_alike(look: Inspection) -> Iterator[Mismatch]:
    """A second partition with the same queues, which is sent the same requests, ends in the same state."""
    steps = list(takewhile(_can_be_mirrored, _before_any_wait(look)))
    if not steps or not _can_be_mirrored(look.history[0]):
        return
    requests = [
        replace(op, config=_doubled(op.config)) if type(op := each.op) is ops.Reload else op for each in steps
    ]
    twins = look.outside.twin(replace(look.setup, config=_doubled(look.setup.config)), requests, _SECOND)
    for step, twin in zip(steps, twins, strict=False):
        if unlike := _difference(twin, step, _OF_A_PARTITION):
            text = f"In a second partition, this gives {unlike}: {step.op.describe()}."
            yield Mismatch(SCHEDULER, "second partition", f"has {unlike}", text)
            return


@inspected("partitions", when="finished")
def an_unknown_partition_is_refused(look: Inspection) -> Iterator[Mismatch]:
    """A request for an unknown partition is rejected, and does not change the other messages that the RM gets."""
    if any(_NOWHERE in partition_names(step.rm.config) for step in look.history):
        return
    # The RM's predicates would look for a blocker there.
    steps = list(takewhile(lambda step: not getattr(step.op, "blocker", ""), _before_any_wait(look)))
    for step, twin in zip(
        steps, look.outside.twin(look.setup, [each.op for each in steps], _NOWHERE), strict=False
    ):
        right = [*(each.kind for each in step.messages), *filter(None, [_REJECTIONS.get(type(step.op))])]
        if twin.crash or sorted(each.kind for each in twin.messages) != sorted(right):
            told = f"a {twin.crash.kind}" if twin.crash else str([each.kind for each in twin.messages])
            text = (
                f"Sent for an unknown partition too, this gives {told} and not {right}: {step.op.describe()}."
            )
            yield Mismatch(SCHEDULER, "unknown partition", "not refused", text)
            return


def _can_be_mirrored(step: Transition) -> bool:
    """Users and groups are tracked for the whole scheduler, and the RM's predicates know nothing of partitions."""
    op, tree = step.op, step.rm.tree
    limited = any(queue.users or queue.groups for queue in tree.queues.values())
    rejected = any(each.kind == "reload-rejected" for each in step.messages)
    alone = len(partition_names(step.rm.config)) == 1 and tree.partition != _SECOND
    return alone and not (limited or rejected or (type(op) is ops.Refuse and op.blocker))


def _doubled(config: ops.Config) -> ops.Config:
    ours = main_partition(config)
    return config | {"partitions": [ours, deepcopy(ours) | {"name": _SECOND}]}
