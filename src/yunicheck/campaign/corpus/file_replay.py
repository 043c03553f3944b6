"""Replaying corpus files on a worker, to learn what each reaches on this target."""

from itertools import takewhile
from random import Random

from msgspec.structs import replace

from ...run.run import PauseMissed
from ...scenario import operations as ops
from ...scenario.errors import ConfigRejected
from ...scenario.plain_yaml import parse_document
from ...scenario.reader import to_scenario
from ...scenario.scenario import Scenario
from ...search.batch import Batch, FileReplay
from ...search.features import abstract_state
from ...search.recorder import Recorder
from ...strategies.choice import at_random
from ...strategies.inference import features_of, universe_of
from ...strategies.swarm import Scope


def replay_files(batch: Batch, recorder: Recorder) -> None:
    for text in batch.files:
        if not recorder.steps_left():
            break
        read = read_file(text, batch.scope)
        recorder.result.replays.append(_replay(read, batch, recorder) if isinstance(read, Scenario) else read)
    # That count is meant only for generated configurations.
    recorder.result.rejected = 0


def read_file(text: str, scope: Scope) -> Scenario | FileReplay:
    """The scenario, or a FileReplay that says why it cannot be replayed."""
    try:
        written = to_scenario(parse_document(text))
    except ValueError as error:
        return FileReplay(damage=str(error))
    # An `expect` holds for one revision and these very steps, and the search is going to change them.
    steps = tuple(op for op in written.steps if not isinstance(op, ops.Expect))
    if misfit := why_unfit(replace(written, steps=steps), scope):
        return FileReplay(misfit=misfit)
    return Scenario(steps, replace(written.setup, keep_config=bool(scope.config)))


def _replay(scenario: Scenario, batch: Batch, recorder: Recorder) -> FileReplay:
    steps, setup = scenario.steps, scenario.setup
    try:
        run = recorder.begin(setup, recorder.watch)
        run.apply_all(steps)
        walked, sound = len(run.steps), steps[: max(len(run.steps) - run.over, 0)]
        states = frozenset(abstract_state(step) for step in run.history if step.messages)
        run.tear_down()
    except ConfigRejected:
        return FileReplay(misfit="the target rejects the configuration")
    except PauseMissed:
        return FileReplay(misfit="no goroutine of this target reaches its `pause`")
    # Once steps are changed, a pause may never fire, and a shortened channel could fill by accident.
    calm = () if setup.channel_capacity else takewhile(lambda op: not isinstance(op, ops.Pause), sound)
    start, blocks = Scenario(tuple(calm), setup), frozenset(recorder.finish(run))
    if batch.aimed.goals and start.steps:
        pick = at_random(Random(len(steps)))
        recorder.sight(universe_of(start, batch.scope, pick), run, len(start.steps), pick)
    return FileReplay(
        sound=start,
        whole=walked == len(steps),
        states=states,
        blocks=blocks,
        signatures=frozenset(each.signature for each in run.violations if each.leads),
    )


def why_unfit(scenario: Scenario, scope: Scope) -> str:
    """Why the search could not have made these steps. A finding in them would be out of scope."""
    if scope.config and scenario.setup.config != scope.config:
        return "the configuration is not the one of --config"
    if lacking := sorted({ops.name_of(op) for op in scenario.steps} - scope.operations):
        return f"this run has no `{lacking[0]}` operation"
    if not scope.config and (lacking := sorted(features_of(scenario) - scope.abilities.features)):
        return f"the configuration uses {lacking[0]}, which this target lacks"
    if scope.profile == "shim" and not scenario.shim:
        return "--profile shim takes only files that say `shim: true`"
    return ""
