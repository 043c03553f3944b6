"""The real core with the model following it, as one target."""

from collections import Counter
from typing import get_args

from msgspec.structs import replace

from ...model import machine
from ...rm.meaning import meaning
from ...rm.observe import observe
from ...rm.view import View, first_view
from ...scenario import operations as ops
from ...scenario.scenario import Setup
from ...scenario.snapshot import Snapshot, Step, Tracker
from ...targets.target import Target
from . import choices
from .comparison import Divergence, divergences

TOPICS: dict[str, tuple[object, ...]] = {
    "node change": get_args(ops.NodeOp),
    "application change": (ops.AddApp, ops.RemoveApp),
    "ask": (ops.Ask,),
    "recovery": (ops.Recover,),
    "resize": (ops.Resize,),
    "release": (ops.Release, ops.ReleaseAll),
    "foreign pod": (ops.Foreign,),
    "placement": (ops.Schedule,),
    "replacement": ("replaced",),
    "timeout release": ("timeout",),
    "preemption release": ("preempted",),
    "completion": ("Completed",),
    "reload": (ops.Reload,),
    "restart": (ops.Restart,),
    "held RM": ("waiting",),
}
"""What a run should have compared, each with its signs: operations, or the reasons in messages."""
_RESERVED = "the core placed a reserved ask where the model would not"
_OVERTAKEN = "handlers took requests in another order while the RM was held"
_REBOUND = "after a reload, the core bound an application to another group than the model did"
_ALLOCATION_WORK = (ops.AddApp, ops.RemoveApp, ops.ReleaseAll, ops.Ask, ops.Foreign, ops.Release)


class Shadowed(Target):
    """It reports the core's own steps, so the properties judge the core as they always do."""

    def __init__(self, core: Target, defects: frozenset[str]) -> None:
        self.abilities = core.abilities
        self.core, self.defects = core, defects
        self.divergence: Divergence | None = None
        self.compared = 0
        """Requests of this sequence after which the two agreed."""
        self.signs: Counter[object] = Counter()
        """Of `TOPICS`, in those requests."""

    def close(self) -> None:
        self.core.close()

    def reset(self, setup: Setup) -> Step:
        step = self.core.reset(setup)
        self._model = machine.start(setup, self.defects)
        self._before, self._view = step.snapshot, first_view(setup.config)
        self._agreed, self._overtaking = (Snapshot(), Snapshot()), False
        self.divergence, self.compared, self.signs = None, 0, Counter()
        return step

    def fresh_start(self, config: ops.Config) -> Step:
        return self.core.fresh_start(config)

    def apply(self, op: ops.Op) -> Step:
        step = self.core.apply(op)
        if self.divergence is None:
            self._overtaking |= self._may_overtake(op)
            if found := self._follow(op, step):
                cause = meaning(op, self._before, self._view, step.messages)
                self.divergence = replace(found, meaning=cause, omission=self._omission(found, step))
            else:
                self.compared += 1
                self._overtaking &= step.snapshot.waiting
                self.signs.update(_signs(op, step, self._view))
                self._before, self._view = step.snapshot, observe(self._view, op, self._before, step)
        return step

    def _follow(self, op: ops.Op, core: Step) -> Divergence | None:
        if core.crash:
            return Divergence("crash", "the scheduler", "running", core.crash.kind)
        model = self._model
        if isinstance(op, ops.Schedule):
            outcome = choices.cycle_outcome(self._before, core.snapshot)
            if illegal := choices.illegal_choice(model, outcome, self._before, core.snapshot):
                return illegal
            op = replace(op, outcome=outcome)
        elif isinstance(op, ops.RemoveNode):
            model = choices.in_eviction_order(model, op.node, core)
        self._model, messages = machine.step(model, op)
        ours = Step(self._model.snapshot(), messages)
        found = next(divergences(ours, core, self._agreed), None)
        if not core.snapshot.waiting:
            self._agreed = ours.snapshot, core.snapshot
        return found

    def _may_overtake(self, op: ops.Op) -> bool:
        """Which requests share a handler depends on the YuniKorn version, so these may be served in either order."""
        behind_removal = self._view.removing_node and isinstance(op, _ALLOCATION_WORK)
        return self._before.waiting and (behind_removal or isinstance(op, ops.Reload))

    def _omission(self, found: Divergence, core: Step) -> str:
        if self._overtaking:
            return _OVERTAKEN
        if found.field.startswith("groups") and self._view.reloaded:
            return _REBOUND if _bindings(self._model.users) != _bindings(core.snapshot.users) else ""
        outcome = choices.cycle_outcome(self._before, core.snapshot)
        was_reserved = any(outcome.key in app.reservations for app in self._before.apps.values())
        return _RESERVED if found.field == "choice" and was_reserved and not outcome.replaces else ""


def _bindings(users: dict[str, Tracker]) -> dict[str, str]:
    return {app: group for user in users.values() for app, group in user.groups.items()}


def _signs(op: ops.Op, step: Step, before: View) -> set[object]:
    signs: set[object] = {message.reason for message in step.messages}
    if isinstance(op, ops.Ask) and op.key in before.live and op.size != before.live[op.key].request.size:
        signs.add(ops.Resize)
    elif not isinstance(op, ops.Schedule) or any(message.kind == "placed" for message in step.messages):
        signs.add(type(op))
    return signs | {"waiting"} if step.snapshot.waiting else signs
