"""A whole scenario on one target."""

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.errors import BadInput, ConfigRejected, suggestion
from ..scenario.novelties import without
from ..scenario.outside import HEALTH_INTERVAL
from ..scenario.reader import EVENT_SETTINGS
from ..scenario.scenario import Scenario
from ..targets.target import Target
from .run import LacksOperation, RequirementMissed, Run
from .violation import Signature, Violation


class UnknownSetting(BadInput):
    """Of the service. Most are misspelt."""


def refuse_lacking(target: Target, scenario: Scenario) -> None:
    for number, op in enumerate(scenario.steps, 1):
        if not isinstance(op, ops.Expect) and ops.name_of(op) not in target.abilities.operations:
            raise LacksOperation(f"step {number}: this target has no `{ops.name_of(op)}` operation")
        for key in op.settings if isinstance(op, ops.Reload) else ():
            learned = (each.key for each in target.news.learned)
            if key not in (*EVENT_SETTINGS, HEALTH_INTERVAL, *target.abilities.defaults.keys, *learned):
                raise UnknownSetting(
                    f"step {number}: unknown setting {key!r}; {suggestion(key, EVENT_SETTINGS)}"
                )


def play(target: Target, scenario: Scenario, *, teardown: bool = True, **how: bool) -> Run:
    """Runs a whole scenario, and the teardown after it. `how` has the switches of `Run`."""
    given = scenario.steps
    if (news := target.news).rejected or news.operations:
        scenario = without(scenario, news.rejected, news.operations)
    refuse_lacking(target, scenario)
    run = Run(target, scenario.setup, watch=None, **how)
    run.apply_all(scenario.steps)
    run.inspect(scenario.setup.inspect, finished=True)
    if teardown:
        run.tear_down()
    if given is not scenario.steps:
        # To a base it is the same step, though it got less of it.
        whole = {
            id(sent): op for sent, op in zip(scenario.steps, given, strict=True) if isinstance(op, ops.Reload)
        }
        run.violations = [
            replace(each, request=whole.get(id(each.request), each.request)) for each in run.violations
        ]
    return run


def try_play(target: Target, scenario: Scenario, **how: bool) -> Run | None:
    """None where this target cannot run this scenario."""
    try:
        return play(target, scenario, **how)
    except (ConfigRejected, RequirementMissed, LacksOperation, UnknownSetting):
        return None


def first_with(run: Run | None, signature: Signature) -> Violation | None:
    """Unless an earlier step had corrupted the books."""
    violations = run.violations if run else ()
    return next((each for each in violations if not each.follows and each.signature == signature), None)
