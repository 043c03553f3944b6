"""Reads the core's choices from its snapshots, and hands them to the model."""

from msgspec.structs import replace

from ...model import cycle
from ...model.state import State
from ...scenario.outcome import Outcome
from ...scenario.snapshot import Snapshot, Step


def cycle_outcome(before: Snapshot, after: Snapshot) -> Outcome:
    """What the cycle did. It is read from the snapshots, since the messages may still be queued."""
    outcome = Outcome()
    for name, app in after.apps.items():
        earlier = before.apps.get(name, app)
        for key, ask in app.requests.items() if earlier is not app else ():
            was = earlier.requests.get(key, ask)
            if ask.allocated and not was.allocated:
                outcome = replace(outcome, key=key, node=ask.node, replaces=ask.partner)
            if ask.triggered and not was.triggered:
                outcome = replace(outcome, preemptors=(*outcome.preemptors, key))
        for key, held in app.allocations.items() if earlier is not app else ():
            was = earlier.allocations.get(key, held)
            if held.preempted and not was.preempted:
                outcome = replace(outcome, victims=(*outcome.victims, key))
            if held.released and not was.released and not held.partner:
                outcome = replace(outcome, cancelled=(*outcome.cancelled, key))
    return outcome


def missed_placement(model: State, before: Snapshot, after: Snapshot) -> Outcome | None:
    """For a cycle in which the core did nothing: what it should have done, on a node not reserved for others."""
    reserved = {name: node.reservations for name, node in before.nodes.items()}
    if reserved != {name: node.reservations for name, node in after.nodes.items()}:
        return None
    for outcome in cycle.outcomes(model):
        is_open = outcome.key and (not reserved[outcome.node] or outcome.key in reserved[outcome.node])
        if is_open or outcome.cancelled:
            return outcome
    return None


def in_eviction_order(model: State, name: str, core: Step) -> State:
    """The core empties a node in map order, which shows in the order of its releases."""
    node = model.nodes.get(name)
    if node is None:
        return model
    order = [message.key for message in core.messages if message.kind == "released"]
    held = {key: node.allocations[key] for key in order if key in node.allocations} | node.allocations
    return replace(model, nodes=model.nodes | {name: replace(node, allocations=held)})
