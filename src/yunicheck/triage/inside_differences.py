"""The first step at which a change tells the RM, or keeps in its books, what its base does not."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from ..invariants.registry import Transition
from ..results.differences import ASPECTS, Aspect, Difference
from ..run.run import Run
from ..scenario.quantities import show_resources
from ..scenario.queue_settings import ROWS
from ..scenario.scenario import Scenario
from ..scenario.snapshot import Message, Snapshot

_Fact = tuple[str, str, str]
"""A kind of thing, its name and a field."""

_ANSWERS = {"app-accepted": "accepted", "app-rejected": "rejected", "app-state": ""}
_DOING: dict[Aspect, tuple[str, str]] = {
    "placements": ("The scheduler", "places"),
    "victims": ("The scheduler", "preempts"),
}
# What the REST API shows of each. Other fields are internal, and may differ.
_SHOWN = {
    "settings": (
        "queue",
        "leaf managed state max guaranteed max_apps "
        + " ".join(row.field for row in ROWS.values() if row.in_every_core or row.rest),
    ),
    "apps": ("application", "queue state pending allocated placeholder task_groups reservations priority"),
    "ended": ("ended application", "state"),
    "nodes": ("node", "capacity allocated occupied available schedulable reservations"),
    "queues": ("queue", "allocated pending preempting running starting"),
    "users": ("user", "usage apps max max_apps"),
    "groups": ("group", "usage apps max max_apps"),
}
_KEYS = {row.field: row.key for row in ROWS.values()}


def _in_step(ours: Run, theirs: Run) -> Iterator[tuple[int, Sequence[Transition], Sequence[Transition]]]:
    """For each step after which both are idle, what each has done since the last such step."""
    left: list[Transition] = []
    right: list[Transition] = []
    for number, (one, other) in enumerate(zip(ours.by_step(), theirs.by_step(), strict=False)):
        left, right = left + one, right + other
        if any(each.crash for each in left + right):
            return
        if left and right and not (left[-1].after.waiting or right[-1].after.waiting):
            yield number, left, right
            left, right = [], []


def _said(steps: Sequence[Transition]) -> list[Message]:
    return [message for step in steps for message in step.messages]


def in_decisions(ours: Run, theirs: Run) -> list[Difference]:
    """At most one."""
    ignored: set[_Fact] = set()
    last = Snapshot(), Snapshot()
    for number, left, right in _in_step(ours, theirs):
        scenario = Scenario(tuple(ours.steps[:number]), ours.setup)
        if _said(left) != _said(right) and (found := _in_messages(scenario, _said(left), _said(right))):
            return [found]
        states = left[-1].after, right[-1].after
        now, was = _unlike_books(states, last)
        last = states
        facts = [each for each in now | was if now.get(each) != was.get(each) and each not in ignored]
        if facts and not number and ours.view.defaults != theirs.view.defaults:
            # That is reported once, and must not hide other differences.
            ignored.update(facts)
        elif facts:
            kind, name, field = first = facts[0]
            told = f"{kind.capitalize()} {name} now has {field} {now.get(first, 'none')}"
            told += f"; on the base it has {was.get(first, 'none')}."
            change, base = (
                tuple(f"{' '.join(each)} {side.get(each, 'none')}" for each in facts) for side in (now, was)
            )
            return [Difference("books", scenario, change, base, told, number, f"{kind} {field}")]
    return []


def _in_messages(scenario: Scenario, ours: list[Message], theirs: list[Message]) -> Difference | None:
    """The order within one step means nothing, but for placements, which come one a cycle."""
    for aspect in ASPECTS:
        now, was = ([text for kind, text in map(_told, side) if kind == aspect] for side in (ours, theirs))
        if aspect != "placements":
            now, was = sorted(now), sorted(was)
        if now != was:
            who, does = _DOING.get(aspect, ("The RM", "hears"))
            extra, missing = Counter(now) - Counter(was), Counter(was) - Counter(now)
            only = (extra.elements(), missing.elements()) if extra or missing else (now, was)
            ours_only, theirs_only = map(", ".join, only)
            instead = f"{does} {theirs_only}" if theirs_only else "does not"
            told = (
                f"{who} now {does} {ours_only}; on the base it {instead}."
                if ours_only
                else f"{who} no longer {does} {theirs_only}, as it does on the base."
            )
            return Difference(aspect, scenario, tuple(now), tuple(was), told, len(scenario.steps))
    return None


def in_words(ours: Run, theirs: Run) -> Iterator[Difference]:
    """For runs that are alike in their decisions: the first message with another text."""
    for number, left, right in _in_step(ours, theirs):
        now, was = ({replace(each, text=""): each.text for each in _said(side)} for side in (left, right))
        for message in (each for each in now if now[each] != was.get(each, now[each])):
            about, texts = _told(message)[1], (now[message], was[message])
            told = f'With {about}, the RM now hears "{texts[0]}"; on the base it hears "{texts[1]}".'
            scenario = Scenario(tuple(ours.steps[:number]), ours.setup)
            what = f"{message.kind} text"
            yield Difference("other messages", scenario, texts[:1], texts[1:], told, number, what)
            return


def _told(message: Message) -> tuple[Aspect, str]:
    if message.kind == "placed":
        return "placements", f"{message.key} on {message.node}"
    if message.reason == "preempted":
        return "victims", message.key
    if message.kind in _ANSWERS:
        return "application states", f"{message.app} {message.reason or _ANSWERS[message.kind]}"
    words = message.key or message.node, message.kind, message.reason
    return "other messages", " ".join(filter(None, words))


def _unlike_books(states: Sequence[Snapshot], last: Sequence[Snapshot]) -> list[dict[_Fact, str]]:
    """For each side, the facts of the tables that have changed and are not the other side's."""
    facts: list[dict[_Fact, str]] = [{}, {}]
    for table, (kind, fields) in _SHOWN.items():
        ours, theirs, our_last, their_last = (getattr(each, table) for each in (*states, *last))
        if (ours is our_last and theirs is their_last) or ours == theirs:
            continue
        for side, state in zip(facts, states, strict=True):
            for (name, record), field in product(_records(state, table).items(), fields.split()):
                if (value := getattr(record, field)) not in ({}, (), None):
                    side[kind, name, _KEYS.get(field, field.replace("_", " "))] = _shown(value, field)
    return facts


def _records(state: Snapshot, table: str) -> Mapping[str, Any]:
    records: Mapping[str, Any] = getattr(state, table)
    if table not in ("users", "groups"):
        return records
    # A tracker is made whenever a cycle happens to look, so only those in use count.
    return {
        f"{name} in {path}": each
        for name, tracker in records.items()
        for path, each in tracker.queues.items()
        if each.usage or each.apps
    }


def _shown(value: object, field: str = "") -> str:
    if isinstance(value, int) and field.endswith("_ms"):
        return f"{value / 1000:g} s"
    if isinstance(value, Struct):
        value = {name.replace("_", " "): _shown(each) for name, each in asdict(value).items() if each}
    if isinstance(value, dict):
        if all(type(each) is int for each in value.values()):
            return show_resources(value)
        return ", ".join(f"{key} {_shown(each)}" for key, each in value.items())
    return ", ".join(value) if isinstance(value, tuple) else str(value)
