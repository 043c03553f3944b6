"""Steps that queue behind a held RM are judged in one lump, which hides which of them did the harm.

If they also fail one at a time, in some order that the core's queues could have given them, that is the
plainer finding.
"""

from collections.abc import Iterator
from itertools import islice, permutations

from msgspec.structs import replace

from ..results.progress import RawFinding
from ..run.run import try_play
from ..run.violation import Signature
from ..scenario import operations as ops
from ..scenario.scenario import Scenario
from ..targets.target import Target

_ORDERS = 720


def without_holding(scenario: Scenario) -> Scenario:
    return replace(scenario, steps=tuple(op for op in scenario.steps if not isinstance(op, ops.HoldOp)))


def one_at_a_time(target: Target, scenario: Scenario, signature: Signature) -> RawFinding | None:
    """For a scenario that is already shrunk."""
    for plain in islice(_orders(target, scenario), _ORDERS):
        run = try_play(target, plain, teardown=False)
        for each in run.violations if run else ():
            alike = (each.signature.property, each.signature.field) == (signature.property, signature.field)
            if run and each.leads and (alike or not each.mismatch.contained):
                return RawFinding(each.signature, run.scenario(each), warning=each.mismatch.warning)
    return None


def _orders(target: Target, scenario: Scenario) -> Iterator[Scenario]:
    yield without_holding(scenario)
    run = try_play(target, scenario, record=True, teardown=False)
    # As requests: what the RM sent must not change with the order.
    sent = [
        (moment.before.waiting, each) for moment in (run.trace if run else ()) for each in moment.requests
    ]
    last = max((at for at, (waiting, _) in enumerate(sent) if not waiting), default=-1) + 1
    before: list[ops.Op] = [each for _, each in sent[:last] if not isinstance(each, ops.HoldOp)]
    queued: list[ops.Op] = [each for _, each in sent[last:] if not isinstance(each, ops.HoldOp)]
    for order in islice(permutations(range(len(queued))), _ORDERS * 10):
        if _keeps_each_queue_in_order(queued, order):
            yield replace(scenario, steps=(*before, *(queued[at] for at in order)))


def _keeps_each_queue_in_order(queued: list[ops.Op], order: tuple[int, ...]) -> bool:
    return all(
        earlier < later or queued[earlier].traits.way != queued[later].traits.way
        for position, earlier in enumerate(order)
        for later in order[position + 1 :]
    )
