"""A finding's steps, each with the few of its effects that matter. Every report shows these lines."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from msgspec import Struct

from ..results.differences import Difference
from ..results.result import Finding
from ..run.trace import Moment
from ..scenario import operations as ops
from ..scenario.quantities import show_resources
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Frame
from .changes import changes, config_changes, facts, facts_about, steps_in_words, unusual_settings
from .kubernetes import placeholders_made, shims_doing, stalls
from .sides import sides, stack_titles
from .text import visible
from .wording import describe_message, describe_stop, first, where_it_parts

_EVERYDAY = {("application", "pending"), ("application", "allocated"), ("node", "reserved for")}
_QUIET = ("node-accepted", "app-accepted", "reloaded")
FRAMES_SHOWN = 20
_SETTINGS_SHOWN = 8


class StoryStep(Struct, frozen=True):
    number: int
    action: str
    effects: tuple[str, ...]
    is_bad: bool
    tearing_down: bool
    """A step of the teardown, not of the scenario."""


def story(finding: Finding, most: int) -> list[StoryStep]:
    """The last steps up to the one that went wrong. Only `most` of them, since each needs two whole states compared."""
    last = finding.violation.step
    lines, config = [], finding.scenario.setup.config
    for number, moment in enumerate(finding.trace[:last], 1):
        op = moment.op
        if number > last - most:
            effects = config_changes(config, op.config) if isinstance(op, ops.Reload) else []
            effects += _effects(moment, finding, is_bad=number == last)
            lines.append(
                StoryStep(number, op.describe(), tuple(effects), number == last, moment.tearing_down)
            )
        if isinstance(op, ops.Reload) and all(each.kind != "reload-rejected" for each in moment.messages):
            config = op.config
    return lines


def story_rows(finding: Finding, most: int) -> list[tuple[StoryStep, str, str, str]]:
    """For a fixed-width font: each line with its number, its action and its effects."""
    width = len(str(finding.violation.step))
    return [
        (
            line,
            f"{'>' if line.is_bad else ' '} {line.number:>{width}}",
            visible("teardown: " * line.tearing_down + line.action),
            visible("; ".join(line.effects)),
        )
        for line in story(finding, most)
    ]


def earlier_steps(finding: Finding, most: int) -> list[str]:
    skipped = finding.violation.step - most
    return [f"  ({skipped:,} earlier steps)"] * (skipped > 0)


def evidence(finding: Finding, frames: int = FRAMES_SHOWN) -> Iterator[list[str]]:
    """The blocks of lines that follow the steps: the wrong sum, the sides of a race, and the stacks."""
    mismatch = finding.violation.mismatch
    if mismatch.sum and len(mismatch.sum.parts) > 1:
        parts = " + ".join(f"{name} ({show_resources(size)})" for name, size in mismatch.sum.parts)
        yield [f"{parts} = {show_resources(mismatch.sum.expected)}"]
    if parties := sides(finding):
        yield ["Side by side:", *(f"  {each}" for each in parties)]
    stacks = mismatch.stacks[:3]
    for title, stack in zip(stack_titles(finding), stacks, strict=False):
        yield [f"{title}:", *stack_lines(stack, frames if len(stacks) == 1 else frames * 2 // 3)]


def stack_lines(stack: Sequence[Frame], most: int) -> list[str]:
    width = max((len(frame.function) for frame in stack[:most]), default=0)
    return [
        f"  {each}"
        for each in first([f"{frame.function:<{width}}  {frame.place}".rstrip() for frame in stack], most)
    ]


def settings_lines(scenario: Scenario) -> list[str]:
    lines = first(unusual_settings(scenario.setup.config), _SETTINGS_SHOWN)
    return ["Settings that differ from the default:", *(f"  {each}" for each in lines)] if lines else []


def step_lines(finding: Finding, most: int) -> list[str]:
    rows = story_rows(finding, most)
    width = min(60, max((len(action) for _, _, action, _ in rows), default=0))
    steps = (f"{number}  {action:<{width}}  {effects}".rstrip() for _, number, action, effects in rows)
    return [*earlier_steps(finding, most), *steps]


def story_text(finding: Finding, most: int = 40) -> str:
    return "\n\n".join(
        "\n".join(map(visible, each)) for each in (step_lines(finding, most), *evidence(finding))
    )


def side_by_side(difference: Difference) -> list[tuple[str, str]]:
    """What the change and the base did, with equal lines in the same row."""
    ours, theirs = difference.change, difference.base
    rows: list[tuple[str, str]] = []
    for _, start, end, since, until in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        rows += zip_longest(ours[start:end], theirs[since:until], fillvalue="-")
    return rows


def difference_lines(difference: Difference) -> list[str]:
    numbered = enumerate(steps_in_words(difference.scenario), 1)
    steps = [f"{'>' if number == difference.step else ' '} {number}  {step}" for number, step in numbered]
    rows = [(visible(ours), visible(theirs)) for ours, theirs in side_by_side(difference)]
    width = max(len("change"), *(len(ours) for ours, _ in rows))
    both = [f"{' ' if ours == theirs else '>'} {ours:<{width}}  {theirs}" for ours, theirs in rows]
    opening = (where_it_parts(difference), *settings_lines(difference.scenario), *steps)
    return [*opening, "", f"  {'change':<{width}}  base", *both]


def _effects(moment: Moment, finding: Finding, *, is_bad: bool) -> list[str]:
    effects = [*placeholders_made(moment.before, moment.after)]
    effects += [describe_message(each) for each in moment.messages if each.kind not in _QUIET]
    changed = changes(moment.before, moment.after)
    wrong = facts_about(finding.violation.mismatch, moment.after)
    at_fault = [each for each in changed if (each.kind, each.name, each.field) in wrong]
    everyday = [each for each in changed if (each.kind, each.field) in _EVERYDAY and each not in at_fault]
    # A placement or a release already says what became of the amounts.
    if not is_bad and any(each.key for each in moment.messages):
        everyday = [each for each in everyday if each.kind == "node"]
    effects += shims_doing(moment.before, moment.after, moment.op)
    effects += [*map(str, everyday + at_fault), *stalls(moment)]
    if is_bad and not at_fault:
        now = facts(moment.after)
        effects += [f"{key[1]} {key[2]} stays {value}" for key, value in now.items() if key in wrong]
    effects += [describe_stop(each) for each in moment.after.paused if each not in moment.before.paused]
    if moment.after.waiting and not moment.before.waiting and not moment.after.paused:
        effects.append("the core waits for the RM")
    return effects
