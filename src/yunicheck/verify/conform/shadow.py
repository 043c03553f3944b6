"""The real core with the model following it, as one target."""

from collections import Counter
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from ...model import cycle, machine
from ...rm.meaning import meaning
from ...rm.observe import observe
from ...rm.view import View, first_view
from ...scenario import operations as ops
from ...scenario.outcome import Outcome
from ...scenario.scenario import Setup
from ...scenario.snapshot import Snapshot, Step, Tracker
from ...targets.model import ModelTarget
from ...targets.target import Target
from . import choices
from .comparison import Disagreement, first_disagreement

TOPICS = (
    "node change",
    "application change",
    "ask",
    "recovery",
    "resize",
    "release",
    "foreign pod",
    "placement",
    "replacement",
    "timeout release",
    "preemption release",
    "completion",
    "reload",
    "restart",
    "held RM",
)
"""What a run should have compared."""
RESERVED = "the core placed a reserved ask where the model would not"
OVERTAKEN = "handlers took requests in another order while the RM was held"
REBOUND = "after a reload, the core bound an application to another group than the model did"
_ALLOCATION_WORK = (ops.AddApp, ops.RemoveApp, ops.ReleaseAll, ops.Ask, ops.Foreign, ops.Release)


class Divergence(Struct, frozen=True):
    """The first request after which the two differ. Nothing later is compared."""

    disagreement: Disagreement
    meaning: str
    omission: str = ""
    """The part of YuniKorn, left out of the model, that explains it."""

    @property
    def kind(self) -> tuple[str, str]:
        return self.disagreement.field, self.meaning


class Shadowed(Target):
    """It reports the core's own steps, so the properties judge the core as they always do."""

    def __init__(self, core: Target, defects: frozenset[str] = frozenset()) -> None:
        self.abilities = core.abilities
        self.shared = core.abilities & ModelTarget.abilities
        self.core, self.defects = core, defects
        self.divergence: Divergence | None = None
        self.compared = 0
        """Requests of this sequence after which the two agreed."""
        self.topics: Counter[str] = Counter()

    def close(self) -> None:
        self.core.close()

    def reset(self, setup: Setup) -> Step:
        step = self.core.reset(setup)
        self._model = machine.start(setup, self.defects)
        self._before, self._view = step.snapshot, first_view(setup.config)
        self._agreed, self._overtaking = (Snapshot(), Snapshot()), False
        self.divergence, self.compared, self.topics = None, 0, Counter()
        return step

    def fresh_start(self, config: ops.Config) -> Step:
        return self.core.fresh_start(config)

    def apply(self, op: ops.Op) -> Step:
        step = self.core.apply(op)
        if self.divergence is None:
            self._overtaking |= self._may_overtake(op)
            found = self._follow(op, step)
            if found:
                cause = meaning(op, self._before, self._view, step.messages)
                self.divergence = Divergence(found, cause, self._omission(found, step))
            else:
                self.compared += 1
                self._overtaking &= step.snapshot.waiting
                self.topics.update(_topics(op, step, self._view))
                self._before, self._view = step.snapshot, observe(self._view, op, self._before, step)
        return step

    def _follow(self, op: ops.Op, core: Step) -> Disagreement | None:
        if core.crash:
            return Disagreement("crash", "the scheduler", "running", core.crash.kind)
        model = self._model
        if isinstance(op, ops.Schedule):
            outcome = choices.cycle_outcome(self._before, core.snapshot)
            if illegal := self._illegal_choice(outcome, core):
                return illegal
            op = replace(op, outcome=outcome)
        elif isinstance(op, ops.RemoveNode):
            model = choices.in_eviction_order(model, op.node, core)
        self._model, messages = machine.step(model, op)
        ours = Step(self._model.snapshot(), messages)
        found = first_disagreement(ours, core, self._agreed)
        if not core.snapshot.waiting:
            self._agreed = ours.snapshot, core.snapshot
        return found

    def _illegal_choice(self, outcome: Outcome, core: Step) -> Disagreement | None:
        if objection := cycle.objection(self._model, outcome):
            return Disagreement(
                "choice", "the cycle's choice", f"illegal, as {objection}", _describe_outcome(outcome)
            )
        if outcome == cycle.IDLE and (
            due := choices.missed_placement(self._model, self._before, core.snapshot)
        ):
            keys = {due.key, *due.cancelled}
            apps = tuple(name for name, app in self._model.apps.items() if not keys.isdisjoint(app.requests))
            return Disagreement("idle cycle", "the cycle's choice", _describe_outcome(due), "nothing", apps)
        return None

    def _may_overtake(self, op: ops.Op) -> bool:
        """Which requests share a handler depends on the YuniKorn version, so these may be served in either order."""
        behind_removal = self._view.removing_node and isinstance(op, _ALLOCATION_WORK)
        return self._before.waiting and (behind_removal or isinstance(op, ops.Reload))

    def _omission(self, found: Disagreement, core: Step) -> str:
        if self._overtaking:
            return OVERTAKEN
        if found.field.startswith("groups") and self._view.reloaded:
            return REBOUND if _bindings(self._model.users) != _bindings(core.snapshot.users) else ""
        outcome = choices.cycle_outcome(self._before, core.snapshot)
        was_reserved = any(outcome.key in app.reservations for app in self._before.apps.values())
        return RESERVED if found.field == "choice" and was_reserved and not outcome.replaces else ""


def _bindings(users: dict[str, Tracker]) -> dict[str, str]:
    return {app: group for user in users.values() for app, group in user.groups.items()}


_BY_OPERATION: dict[type, str] = dict.fromkeys(get_args(ops.NodeOp), "node change") | {
    ops.AddApp: "application change",
    ops.RemoveApp: "application change",
    ops.Ask: "ask",
    ops.Recover: "recovery",
    ops.Release: "release",
    ops.ReleaseAll: "release",
    ops.Foreign: "foreign pod",
    ops.Reload: "reload",
    ops.Restart: "restart",
}
_BY_REASON = {
    "replaced": "replacement",
    "timeout": "timeout release",
    "preempted": "preemption release",
    "Completed": "completion",
}


def _topics(op: ops.Op, step: Step, before: View) -> set[str]:
    topics = {_BY_REASON[message.reason] for message in step.messages if message.reason in _BY_REASON}
    if isinstance(op, ops.Ask) and op.key in before.live and op.size != before.live[op.key].request.size:
        topics.add("resize")
    elif type(op) in _BY_OPERATION:
        topics.add(_BY_OPERATION[type(op)])
    elif isinstance(op, ops.Schedule) and any(message.kind == "placed" for message in step.messages):
        topics.add("placement")
    return topics | {"held RM"} if step.snapshot.waiting else topics


def _describe_outcome(outcome: Outcome) -> str:
    parts = [f"{outcome.key} on {outcome.node}"] if outcome.key else []
    parts += [f"replacing {outcome.replaces}"] if outcome.replaces else []
    parts += [f"cancelling {key}" for key in outcome.cancelled]
    return ", ".join([*parts, *(f"preempting {key}" for key in outcome.victims)])
