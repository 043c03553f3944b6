"""An audit as cards."""

from collections.abc import Iterator

from ..results.audit import NAMES_FILE, STATE_FILE, Audit, Goroutines, Observation, Waiters
from .cards import FULL, Card, Code, Limits, Line, Part, more, stack_lines
from .commands import Command
from .rightness import right_or_rule
from .wording import duration, plural

_IN_JSON = ", in result.json"


def cards(audit: Audit | None, limits: Limits) -> Iterator[Card]:
    if audit is None:
        return
    yield from (finding_card(each, limits) for each in audit.observations[: limits.findings])
    if rest := audit.observations[limits.findings :]:
        lines = [Line(f"{_standing(each)} {each.severity}: {each.signature}", "item") for each in rest]
        yield Card("Other findings", [*lines[: limits.rows], *more(len(rest) - limits.rows, _IN_JSON)])
    if audit.goroutines:
        yield Card("Goroutines", [*_goroutines(audit.goroutines, limits)])
    if audit.waiting is not None:
        yield Card("Why asks wait", [*_waiting(audit.waiting, limits)])
    if audit.state:
        yield Card("The state as a scenario", [*_state(audit, limits)])
    yield Card("What was read", [*(Line(each, "item") for each in audit.files), *_checked(audit)])


def _standing(finding: Observation) -> str:
    names = {each.jira or each.bug for each in finding.leads if each.matches}
    if len(names) > 1:
        return f"known: {len(names)} bugs can cause this"
    return f"known: {names.pop()}" if names else "new"


def finding_card(finding: Observation, limits: Limits) -> Card:
    mismatch, others = finding.mismatch, finding.others[: limits.others]
    parts: list[Part] = [Line(mismatch.text, "strong")]
    if right := right_or_rule(mismatch, finding.rule):
        parts.append(Line(right, "right"))
    parts += [Code(stack_lines(each, limits.frames)) for each in mismatch.stacks]
    parts += [Line(finding.why)] * bool(finding.why)
    parts += [*(Line(each, "item") for each in others), *more(finding.count - 1 - len(others), " like it")]
    parts += _leads(finding, limits)
    return Card(finding.property, parts, finding.severity, (_standing(finding), finding.file))


def _leads(finding: Observation, limits: Limits) -> Iterator[Part]:
    matching = [each for each in finding.leads if each.matches]
    leads = matching or finding.leads
    if not finding.rule:
        heading = "Catalogued with this stack:" if matching else "No catalogued bug has this stack."
    elif matching:
        heading = "Catalogued bugs that can cause this in this release:"
    else:
        heading = "No catalogued bug causes exactly this in this release."
    yield Line(heading + " The nearest:" * bool(leads and not matching))
    for each in leads[: limits.leads]:
        yield Line(f"{each.jira or each.bug}: {each.title} ({each.affects})", "item")
        yield Command(each.command[0], "", each.command[1:])
    yield from more(len(leads) - limits.leads, _IN_JSON)


def _goroutines(every: list[Goroutines], limits: Limits) -> Iterator[Part]:
    several_files = len({each.file for each in every}) > 1
    groups = [each for each in every if each.awaits or each.state.startswith("run") or limits is FULL]
    for each in sorted(groups, key=lambda each: not each.awaits)[: limits.groups]:
        numbers = ", ".join([*map(str, each.numbers[:3]), *["..."] * (each.count > 3)])
        facts = [
            plural(each.count, "goroutine") + f" ({numbers})" * bool(each.numbers),
            each.state,
            f"{'up to ' * (each.count > 1)}{each.minutes:,} min" * bool(each.minutes),
            each.file * several_files,
            f"in {each.frames[0].function}",
        ]
        yield Line(", ".join(filter(None, facts)), "strong" if each.awaits else "text")
        if each.awaits:
            yield Line(f"Waits for {each.awaits}.", "item")
        if limits is FULL and (each.awaits or len(each.frames) > 1):
            yield Code(stack_lines(each.frames, limits.frames))
    yield from more(len(groups) - limits.groups, f" kinds{_IN_JSON}")
    if idle := sum(each.count for each in every) - sum(each.count for each in groups):
        yield Line(f"Idle, as in a select: {plural(idle, 'goroutine')}.", "dim")
    if not any(each.awaits for each in groups):
        yield Line("None waits for a lock or for another goroutine.", "right")


def _waiting(groups: list[Waiters], limits: Limits) -> Iterator[Line]:
    if not groups:
        yield Line("No ask waits.", "right")
    for each in groups[: limits.groups]:
        who = plural(each.count, "pod" if each.longest_s is None else "ask")
        who += f" of {each.applications:,} applications" * (each.applications > 1)
        if each.longest_s is not None:
            who += f", for {'up to ' * (each.count > 1)}{duration(each.longest_s)}"
        yield Line(f"{who}, held by {each.reason}", "strong")
        yield Line(each.example, "item")
        if limits is FULL and each.count > 1:
            yield Line(f"Also: {', '.join(each.keys[1:])}{', ...' * (each.count > len(each.keys))}", "dim")
    yield from more(len(groups) - limits.groups, f" reasons{_IN_JSON}")


def _state(audit: Audit, limits: Limits) -> Iterator[Part]:
    assert audit.state
    steps = plural(len(audit.state.steps), "step")
    uses = f"To replay it, {'to shrink it while an ask waits, ' * bool(audit.stuck)}and to search from it:"
    yield Line(f"{STATE_FILE} rebuilds {'a part of ' * audit.is_folded}it in {steps}. {uses}")
    yield Command("replay", STATE_FILE, audit.flags)
    if audit.stuck:
        yield Command("shrink", STATE_FILE, (f"--pending={audit.stuck}", *audit.flags))
    yield Command("check --from", STATE_FILE, (*audit.flags, "--max-time", "300"))
    if audit.names:
        real = f"The reports and {NAMES_FILE} have the real ones."
        yield Line(f"Only {STATE_FILE} has its names replaced. {real}", "strong")
    if limits is FULL:
        yield Line("It does not carry over:")
        yield from (Line(each, "item") for each in audit.not_carried)
    else:
        yield Line("Its first lines say what it omits, such as predicates, timers and wrong totals.", "dim")


def _checked(audit: Audit) -> Iterator[Line]:
    partly = {name for names in audit.unjudged.values() for name in names}.intersection(audit.judged)
    if checked := ", ".join(name + " (in part)" * (name in partly) for name in audit.judged):
        yield Line(f"Checked: {checked}.", "dim")
    for lack, names in audit.unjudged.items():
        unchecked = ", ".join("the rest of " * (name in partly) + name for name in names)
        yield Line(f"Not checked without {lack}: {unchecked}.", "dim")
