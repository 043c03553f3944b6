"""A worker's part in starting from a corpus: what each file reaches on this target, today."""

from itertools import takewhile

from msgspec.structs import replace

from ..invariants.registry import Transition
from ..run.run import PauseMissed
from ..scenario import operations as ops
from ..scenario.errors import ConfigRejected
from ..scenario.plain_yaml import parse_document
from ..scenario.reader import to_scenario
from ..scenario.scenario import Scenario
from ..strategies.inference import features_of
from ..strategies.swarm import Scope
from .features import abstract_state
from .gathering import Gatherer
from .work import Reach, Unit


def replay_files(unit: Unit, gatherer: Gatherer) -> None:
    for text in unit.files:
        if not gatherer.steps_left():
            break
        gatherer.harvest.reaches.append(_replay(text, unit.scope, gatherer))
    # The count is of generated configurations.
    gatherer.harvest.rejected = 0


def _replay(text: str, scope: Scope, gatherer: Gatherer) -> Reach:
    try:
        written = to_scenario(parse_document(text))
    except ValueError as error:
        return Reach(damage=str(error))
    # A claim is about one revision, and about steps that the search is going to change.
    steps = tuple(op for op in written.steps if not isinstance(op, ops.Expect))
    if misfit := _misfit(replace(written, steps=steps), scope):
        return Reach(misfit=misfit)
    states: set[int] = set()
    draining = False

    def watch(step: Transition) -> None:
        gatherer.watch(step)
        if step.messages and not draining:
            states.add(abstract_state(step))

    try:
        run = gatherer.begin(written.setup, watch)
        run.apply_all(steps)
        walked, sound, draining = len(run.steps), not run.over, True
        run.drain()
    except ConfigRejected:
        return Reach(misfit="the target rejects the configuration")
    except PauseMissed:
        return Reach(misfit="no goroutine of this target comes to its pause")
    # Once steps are changed, a pause may never fire.
    calm = takewhile(
        lambda op: not isinstance(op, ops.Pause), steps[: walked if sound else max(walked - 1, 0)]
    )
    return Reach(
        sound=Scenario(tuple(calm), written.setup),
        whole=walked == len(steps),
        states=frozenset(states),
        blocks=frozenset(gatherer.finish(run)),
        signatures=frozenset(each.signature for each in run.violations if each.leads),
    )


def _misfit(scenario: Scenario, scope: Scope) -> str:
    """Why the search could not have made these steps. What they broke would be none of this run's business."""
    if scope.config and scenario.setup.config != scope.config:
        return "the configuration is not the one of --config"
    if lacking := sorted({ops.name_of(op) for op in scenario.steps} - scope.operations):
        return f"this run has no `{lacking[0]}` operation"
    if not scope.config and (lacking := sorted(features_of(scenario) - scope.abilities.features)):
        return f"the configuration uses {lacking[0]}, which this target lacks"
    if scope.profile == "shim" and not scenario.shim:
        return "--profile shim takes only files that say `shim: true`"
    return ""
