"""The model together with the RM that talks to it, as one pure value. `Run` does the same with mutable state."""

from msgspec import Struct

from ..invariants.judge import Judge
from ..invariants.registry import Transition
from ..model import machine
from ..model.state import State
from ..rm.observe import observe
from ..rm.requests import requests_for
from ..rm.view import View, first_view
from ..scenario.operations import Config, Op
from ..scenario.resources import Resources
from ..scenario.scenario import Setup
from ..scenario.snapshot import Snapshot, Step
from ..targets.model import ModelTarget

JUDGE = Judge(ModelTarget.abilities.features)


class World(Struct, frozen=True, gc=False):
    model: State
    snapshot: Snapshot
    rm: View
    arrival: tuple[Transition, ...] = ()
    """The requests of the step that led here, for the properties to judge."""

    def breaks_a_property(self, judge: Judge = JUDGE) -> bool:
        return any(map(judge.step, self.arrival))


def first_world(setup: Setup, defects: frozenset[str]) -> World:
    model = machine.start(setup, defects)
    return World(model, model.snapshot(), first_view(setup.config))


def next_world(world: World, op: Op) -> World:
    model, before, known = world.model, world.snapshot, world.rm
    arrival: tuple[Transition, ...] = ()
    for request in requests_for(op, before, known):
        model, messages = machine.step(model, request)
        after = model.snapshot()
        rm = observe(known, request, before, Step(after, messages))
        arrival += (Transition(request, before, after, messages, known, rm),)
        before, known = after, rm
    return World(model, before, known, arrival)


def config_with(group_limit: Resources, queues: list[Config]) -> Config:
    """The queues are root's children, and the limit is for the group of the default user."""
    limit = {"groups": ["user1"], "maxresources": group_limit}
    root = {"name": "root", "submitacl": "*", "limits": [limit], "queues": queues}
    return {"partitions": [{"name": "default", "queues": [root]}]}
