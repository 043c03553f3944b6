"""An audit in words, as cards that each report lays out in its own way. All text in them is still unescaped."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from ..results.audit import NAMES_FILE, STATE_FILE, Audit, Goroutines, Observation, Waiters
from ..scenario.snapshot import Frame
from .commands import Command
from .rightness import right_or_rule
from .wording import plural


class Line(Struct, frozen=True):
    kind: Literal["text", "strong", "right", "dim", "item", "code"]
    text: str


class Card(Struct, frozen=True):
    title: str
    parts: tuple[Line | Command, ...]
    severity: str = ""
    facts: str = ""


class Room(Struct, frozen=True):
    """How much of each kind a report tells."""

    findings: int
    others: int
    leads: int
    frames: int
    groups: int


SCREEN, PAGE = Room(5, 2, 3, 6, 6), Room(100, 20, 10, 50, 100)


def cards(audit: Audit, room: Room) -> Iterator[Card]:
    yield from (finding_card(each, room) for each in audit.observations[: room.findings])
    if rest := audit.observations[room.findings :]:
        lines = [
            Line("item", f"{_standing(each)} {each.severity}: {each.signature}")
            for each in rest[: 2 * room.groups]
        ]
        yield Card("Other findings", (*lines, *_more(len(rest) - len(lines))))
    if audit.goroutines:
        yield Card("Goroutines", tuple(_goroutines(audit.goroutines, room)))
    if audit.waiting is not None:
        yield Card("Why asks wait", tuple(_waiting(audit.waiting, room)))
    if audit.state:
        yield Card("The state as a scenario", tuple(_state(audit, room)))
    yield Card("What was read", (*(Line("item", each) for each in audit.files), *_judged(audit)))


def _more(count: int, noun: str = "") -> list[Line]:
    return [Line("dim", f"And {count:,} more{noun}, in result.json.")] * (count > 0)


def _standing(finding: Observation) -> str:
    names = {each.jira or each.bug for each in finding.leads if each.matches}
    if len(names) > 1:
        return f"known: {len(names)} bugs can cause this"
    return f"known: {names.pop()}" if names else "new"


def finding_card(finding: Observation, room: Room) -> Card:
    mismatch = finding.mismatch
    parts: list[Line | Command] = [Line("strong", mismatch.text)]
    if right := right_or_rule(mismatch, finding.rule):
        parts.append(Line("right", right))
    parts += [Line("code", _stack(each, room)) for each in mismatch.stacks]
    parts += [Line("text", finding.why)] * bool(finding.why)
    others = finding.others[: room.others]
    parts += [Line("item", each) for each in others]
    if (rest := finding.count - 1 - len(others)) > 0:
        parts.append(Line("dim", f"And {rest:,} more like it."))
    parts += _leads(finding, room)
    return Card(finding.property, tuple(parts), finding.severity, f"{_standing(finding)}   {finding.file}")


def _stack(frames: tuple[Frame, ...], room: Room) -> str:
    lines = [f"{each.function}  {each.place}".strip() for each in frames[: room.frames]]
    return "\n".join(
        lines + [f"and {plural(len(frames) - len(lines), 'more call')}"] * (len(frames) > len(lines))
    )


def _leads(finding: Observation, room: Room) -> Iterator[Line | Command]:
    matching = [each for each in finding.leads if each.matches]
    leads = matching or finding.leads
    if not finding.rule:
        heading = "Catalogued with this stack:" if matching else "No catalogued bug has this stack."
    else:
        heading = (
            "Catalogued bugs that can cause this in this release:"
            if matching
            else "No catalogued bug causes exactly this in this release."
        )
    yield Line("text", heading + " The nearest:" * bool(leads and not matching))
    for each in leads[: room.leads]:
        yield Line("item", f"{each.jira or each.bug}: {each.title} ({each.affects})")
        yield Command(each.command[0], "", each.command[1:])
    yield from _more(len(leads) - room.leads)


def _duration(seconds: int) -> str:
    for unit, length in (("d", 86_400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * length:
            return f"{seconds // length:,} {unit}"
    return f"{seconds} s"


def _goroutines(groups: list[Goroutines], room: Room) -> Iterator[Line]:
    several_files = len({each.file for each in groups}) > 1
    groups = sorted(groups, key=lambda each: not each.awaits)
    idle = [each for each in groups if not (each.awaits or each.state.startswith("run") or room is PAGE)]
    groups = [each for each in groups if each.awaits or each.state.startswith("run") or room is PAGE]
    for each in groups[: room.groups]:
        numbers = (
            ", ".join([*map(str, each.numbers[:3]), *["..."] * (each.count > 3)]) if each.numbers else ""
        )
        facts = [
            each.state,
            f"{'up to ' * (each.count > 1)}{each.minutes:,} min" * bool(each.minutes),
            each.file * several_files,
        ]
        head = plural(each.count, "goroutine") + f" ({numbers})" * bool(numbers)
        yield Line(
            "strong" if each.awaits else "text",
            ", ".join(filter(None, [head, *facts])) + f", in {each.frames[0].function}",
        )
        if each.awaits:
            yield Line("item", f"Waits for {each.awaits}.")
        if room is PAGE and (each.awaits or len(each.frames) > 1):
            yield Line("code", _stack(each.frames, room))
    yield from _more(len(groups) - room.groups, " kinds")
    if idle:
        yield Line("dim", f"Idle, as in a select: {plural(sum(each.count for each in idle), 'goroutine')}.")
    if not any(each.awaits for each in groups):
        yield Line("right", "None waits for a lock or for another goroutine.")


def _waiting(groups: list[Waiters], room: Room) -> Iterator[Line]:
    if not groups:
        yield Line("right", "No ask waits.")
    for each in groups[: room.groups]:
        since = (
            ""
            if each.longest_s is None
            else f", for {'up to ' * (each.count > 1)}{_duration(each.longest_s)}"
        )
        who = plural(each.count, "pod" if each.longest_s is None else "ask")
        who += f" of {each.applications:,} applications" * (each.applications > 1)
        yield Line("strong", f"{who}{since}, held by {each.reason}")
        yield Line("item", each.example)
        if room is PAGE and each.count > 1:
            yield Line("dim", f"Also: {', '.join(each.keys[1:])}{', ...' * (each.count > len(each.keys))}")
    yield from _more(len(groups) - room.groups, " reasons")


def _state(audit: Audit, room: Room) -> Iterator[Line | Command]:
    assert audit.state
    uses = f"To replay it, {'to shrink it while an ask waits, ' * bool(audit.stuck)}and to search from it:"
    yield Line(
        "text",
        f"{STATE_FILE} rebuilds {'a part of ' * audit.is_folded}it in {plural(len(audit.state.steps), 'step')}. {uses}",
    )
    yield Command("replay", STATE_FILE, audit.flags)
    if audit.stuck:
        yield Command("shrink", STATE_FILE, (f"--pending={audit.stuck}", *audit.flags))
    yield Command("check --from", STATE_FILE, (*audit.flags, "--max-time", "300"))
    if audit.names:
        yield Line(
            "strong",
            f"Only {STATE_FILE} has its names replaced. The reports and {NAMES_FILE} have the real ones.",
        )
    if room is PAGE:
        yield Line("text", "It does not carry over:")
        yield from (Line("item", each) for each in audit.not_carried)
    else:
        yield Line(
            "dim",
            "Its first lines say what it does not carry over, such as predicates, timers and any mismatch.",
        )


def _judged(audit: Audit) -> Iterator[Line]:
    partly = {name for names in audit.unjudged.values() for name in names}.intersection(audit.judged)
    if audit.judged:
        yield Line(
            "dim", f"Judged: {', '.join(name + ' (in part)' * (name in partly) for name in audit.judged)}."
        )
    for lack, names in audit.unjudged.items():
        yield Line(
            "dim",
            f"Not judged without {lack}: {', '.join('the rest of ' * (name in partly) + name for name in names)}.",
        )


def as_text(card: Card) -> str:
    return "\n".join(each.text if isinstance(each, Line) else each.anywhere() for each in card.parts)
