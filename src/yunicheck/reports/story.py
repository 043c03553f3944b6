"""A finding told as a story: each step, and the few of its effects that matter."""

from msgspec import Struct

from ..run.trace import Moment
from ..scenario import operations as ops
from ..search.result import Finding
from .changes import changes, config_changes, facts
from .cluster import shims_doing, stalls
from .wording import describe_message, describe_step, describe_stop

_EVERYDAY = {("application", "pending"), ("application", "allocated"), ("node", "reserved for")}
_QUIET = ("node-accepted", "app-accepted", "reloaded")


class Line(Struct, frozen=True):
    number: int
    action: str
    effects: tuple[str, ...]
    is_bad: bool
    draining: bool
    """A step of the drain, not of the scenario."""


def story(finding: Finding) -> list[Line]:
    """Up to the step that went wrong."""
    last = finding.violation.step
    lines, config = [], finding.scenario.setup.config
    for number, moment in enumerate(finding.trace[:last], 1):
        effects = _effects(moment, finding, is_bad=number == last)
        if isinstance(moment.op, ops.Reload):
            effects = config_changes(config, moment.op.config) + effects
            config = (
                config
                if any(each.kind == "reload-rejected" for each in moment.messages)
                else moment.op.config
            )
        lines.append(Line(number, describe_step(moment.op), tuple(effects), number == last, moment.draining))
    return lines


def _is_at_fault(kind: str, name: str, field: str, finding: Finding) -> bool:
    """Whether this is the fact that the finding says is wrong."""
    mismatch = finding.violation.mismatch
    words, subject = mismatch.field.split(), mismatch.subject.replace(",", "").split()
    if words[0] in ("sorted", "task-group"):
        return kind == "application" and name in subject and field.split()[-1] in (words[0], words[-1])
    if words[0] == "capacity":
        return field.endswith(("capacity", "allocatable"))
    return kind == words[0] and name in subject and field.split()[0] in words[1:]


def _effects(moment: Moment, finding: Finding, *, is_bad: bool) -> list[str]:
    told = [describe_message(each) for each in moment.messages if each.kind not in _QUIET]
    changed = changes(moment.before, moment.after)
    at_fault = [each for each in changed if _is_at_fault(each.kind, each.name, each.field, finding)]
    everyday = [each for each in changed if (each.kind, each.field) in _EVERYDAY and each not in at_fault]
    # A placement or a release already says what became of the amounts.
    if not is_bad and any(each.key for each in moment.messages):
        everyday = [each for each in everyday if each.kind == "node"]
    told += shims_doing(moment.before, moment.after, moment.op)
    told += [*map(str, everyday + at_fault), *stalls(moment)]
    if is_bad and not at_fault:
        now = facts(moment.after)
        told += [
            f"{key[1]} {key[2]} stays {value}" for key, value in now.items() if _is_at_fault(*key, finding)
        ]
    told += [describe_stop(each) for each in moment.after.paused if each not in moment.before.paused]
    if moment.after.waiting and not moment.before.waiting and not moment.after.paused:
        told.append("the core waits for the RM")
    return told
