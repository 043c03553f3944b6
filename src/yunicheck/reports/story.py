"""A finding's steps, each with the few of its effects that matter. Every report shows these."""

from msgspec import Struct

from ..results.result import Finding
from ..run.trace import Moment
from ..scenario import operations as ops
from .changes import Change, changes, config_changes, facts, facts_about
from .kubernetes import placeholders_made, shims_doing, stalls
from .sides import newly_paused
from .wording import describe_message, describe_stop

_EVERYDAY = {("application", "pending"), ("application", "allocated"), ("node", "reserved for")}
_QUIET = ("node-accepted", "app-accepted", "reloaded")


class StoryStep(Struct, frozen=True):
    number: int
    moment: Moment
    is_bad: bool
    effects: list[str]
    changes: list[Change]
    at_fault: list[Change]
    """In the step that went wrong, those of the changes that the finding is about."""


def story(finding: Finding, most: int) -> list[StoryStep]:
    """The last steps up to the one that went wrong. Only `most` of them, since each needs two whole states compared."""
    last = finding.violation.step
    steps, config = [], finding.scenario.setup.config
    for number, moment in enumerate(finding.trace[:last], 1):
        if number > last - most:
            steps.append(_step(finding, number, config))
        if isinstance(moment.op, ops.Reload) and all(
            each.kind != "reload-rejected" for each in moment.messages
        ):
            config = moment.op.config
    return steps


def _step(finding: Finding, number: int, config: ops.Config) -> StoryStep:
    """`config` is the one in force before the step."""
    moment, is_bad = finding.trace[number - 1], number == finding.violation.step
    op, before, after = moment.op, moment.before, moment.after
    changed, wrong = changes(before, after), facts_about(finding.violation.mismatch, after)
    at_fault = [each for each in changed if (each.kind, each.name, each.field) in wrong]
    everyday = [each for each in changed if (each.kind, each.field) in _EVERYDAY and each not in at_fault]
    # A placement or a release already says what became of the amounts.
    if not is_bad and any(each.key for each in moment.messages):
        everyday = [each for each in everyday if each.kind == "node"]
    effects = config_changes(config, op.config) if isinstance(op, ops.Reload) else []
    effects += placeholders_made(moment)
    effects += [describe_message(each) for each in moment.messages if each.kind not in _QUIET]
    effects += [*shims_doing(moment), *map(str, everyday + at_fault), *stalls(moment)]
    if is_bad and not at_fault:
        effects += [f"{key[1]} {key[2]} stays {value}" for key, value in facts(after).items() if key in wrong]
    effects += map(describe_stop, newly_paused(moment))
    if after.waiting and not before.waiting and not after.paused:
        effects.append("the core waits for the RM")
    return StoryStep(number, moment, is_bad, effects, changed, at_fault if is_bad else [])
