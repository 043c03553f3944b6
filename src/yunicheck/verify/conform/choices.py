"""Reads the core's choices from its snapshots, and checks that the model allows them."""

from msgspec.structs import replace

from ...model import cycle
from ...model.state import State
from ...scenario.outcome import Outcome
from ...scenario.snapshot import Snapshot, Step
from .comparison import Divergence


def cycle_outcome(before: Snapshot, after: Snapshot) -> Outcome:
    """What the cycle did. It is read from the snapshots, since the messages may still be queued."""
    outcome = Outcome()
    for name, app in after.apps.items():
        earlier = before.apps.get(name, app)
        for key, ask in app.requests.items():
            was = earlier.requests.get(key, ask)
            if ask.allocated and not was.allocated:
                outcome = replace(outcome, key=key, node=ask.node, replaces=ask.partner)
            if ask.triggered and not was.triggered:
                outcome = replace(outcome, preemptors=(*outcome.preemptors, key))
        for key, held in app.allocations.items():
            was = earlier.allocations.get(key, held)
            if held.preempted and not was.preempted:
                outcome = replace(outcome, victims=(*outcome.victims, key))
            if held.released and not was.released and not held.partner:
                outcome = replace(outcome, cancelled=(*outcome.cancelled, key))
    return outcome


def illegal_choice(model: State, outcome: Outcome, before: Snapshot, after: Snapshot) -> Divergence | None:
    """A cycle may do nothing only if all that it could place would go to a node that is reserved for others."""
    if objection := cycle.objection(model, outcome):
        return Divergence("choice", "the cycle's choice", f"illegal, as {objection}", _describe(outcome))
    reserved = {name: node.reservations for name, node in before.nodes.items()}
    if outcome != cycle.IDLE or reserved != {name: node.reservations for name, node in after.nodes.items()}:
        return None
    for due in cycle.outcomes(model):
        if due.cancelled or (due.key and (not reserved[due.node] or due.key in reserved[due.node])):
            keys = {due.key, *due.cancelled}
            apps = tuple(name for name, app in model.apps.items() if not keys.isdisjoint(app.requests))
            return Divergence("idle cycle", "the cycle's choice", _describe(due), "nothing", apps)
    return None


def _describe(outcome: Outcome) -> str:
    parts = [f"{outcome.key} on {outcome.node}"] if outcome.key else []
    parts += [f"replacing {outcome.replaces}"] if outcome.replaces else []
    parts += [f"cancelling {key}" for key in outcome.cancelled]
    return ", ".join([*parts, *(f"preempting {key}" for key in outcome.victims)])


def in_eviction_order(model: State, name: str, core: Step) -> State:
    """The core empties a node in map order, which shows in the order of its releases."""
    node = model.nodes.get(name)
    if node is None:
        return model
    order = [message.key for message in core.messages if message.kind == "released"]
    held = {key: node.allocations[key] for key in order if key in node.allocations} | node.allocations
    return replace(model, nodes=model.nodes | {name: replace(node, allocations=held)})
