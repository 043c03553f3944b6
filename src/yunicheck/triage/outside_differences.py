"""Where a change's metrics, events or REST answers are not its base's."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import msgspec

from ..results.differences import Aspect, Difference
from ..run.run import Run
from ..scenario.outside import METRICS, Outside, series_name
from ..scenario.quantities import show_resources
from ..scenario.scenario import Scenario

Facts = dict[tuple[str, str], str]
"""By the kind of thing, and its name."""
SEEN_FROM_OUTSIDE: frozenset[Aspect] = frozenset({"metrics", "events", "REST answers"})

# These have a random id or Go's own figures in them, or are compared under another aspect.
_UNSTEADY = (METRICS, "/ws/v1/events", "/ws/v1/stack", "/ws/v1/fullstatedump", "/debug")
_MOST_TOLD = 20
_SENTENCES: dict[Aspect, tuple[str, str]] = {
    "metrics": ("The metric {} is now {}; on the base it is {}.", "0"),
    "events": ("The event {} now comes {}; on the base it comes {}.", "not at all"),
    "REST answers": ("GET {} is now {}; on the base it is {}.", "empty"),
}


def from_outside(ours: Run, theirs: Run) -> list[Difference]:
    """At the first inspection that shows any. It uses only what both runs have already read."""
    for length in (each for each in ours.looks if each in theirs.looks):
        scenario = Scenario(tuple(ours.steps[:length]), ours.setup)
        tables = _tables(ours.looks[length], theirs.looks[length])
        if found := [each for aspect, now, was in tables for each in _unlike(aspect, scenario, now, was)]:
            return found
    return []


def _tables(ours: Outside, theirs: Outside) -> Iterator[tuple[Aspect, Facts, Facts]]:
    if METRICS in ours.answers and METRICS in theirs.answers and ours.metrics() != theirs.metrics():
        yield "metrics", _metrics(ours), _metrics(theirs)
    if ours.log and theirs.log and ours.log.events != theirs.log.events:
        yield "events", _events(ours), _events(theirs)
    paths = [
        path
        for path, answer in ours.answers.items()
        if theirs.answers.get(path, answer) != answer and not path.startswith(_UNSTEADY)
    ]
    yield "REST answers", _answers(ours, paths), _answers(theirs, paths)


def _unlike(aspect: Aspect, scenario: Scenario, ours: Facts, theirs: Facts) -> Iterator[Difference]:
    """One for each kind of thing, since one that always differs must not hide the rest."""
    kinds: dict[str, list[tuple[str, str]]] = {}
    for fact in sorted(each for each in ours | theirs if ours.get(each) != theirs.get(each)):
        kinds.setdefault(fact[0], []).append(fact)
    sentence, lacking = _SENTENCES[aspect]
    for kind, facts in kinds.items():
        told = sentence.format(facts[0][1], *(side.get(facts[0], lacking) for side in (ours, theirs)))
        now, was = (
            tuple(f"{each[1]} {side.get(each, lacking)}" for each in facts[:_MOST_TOLD])
            for side in (ours, theirs)
        )
        yield Difference(aspect, scenario, now, was, told, len(scenario.steps), kind)


def _metrics(outside: Outside) -> Facts:
    """How often a latency is measured is internal, so latencies are left out."""
    return {
        (name, series_name(name, labels)): f"{value:.0f}"
        for name, series in outside.metrics().items()
        for labels, value in series.items()
        if value and "_milliseconds" not in name
    }


def _events(outside: Outside) -> Facts:
    """Many events come in the order of a Go map, so they are only counted."""
    told = Counter[tuple[str, str]]()
    for each in outside.event_log().events:
        size = f" ({show_resources(each.size)})" if each.size else ""
        message = f' "{each.message}"' if each.message else ""
        told[" ".join(each.words), f"{each}{size}{message}"] += 1
    return {event: "once" if count == 1 else f"{count} times" for event, count in told.items()}


def _answers(outside: Outside, paths: list[str]) -> Facts:
    facts: dict[str, str] = {}
    for path in paths:
        answer = outside.answers[path]
        facts[f"{path} status"] = str(answer.status)
        facts |= _flat(answer.json() if answer.status == 200 else None, path)
    return {(re.findall(r"\b[A-Za-z]+\b", place)[-1], place): text for place, text in facts.items()}


def _flat(value: Any, place: str) -> dict[str, str]:
    """Lists come in the order of a map too."""
    if isinstance(value, dict):
        return {
            name: text for key, each in value.items() for name, text in _flat(each, f"{place} {key}").items()
        }
    if isinstance(value, list):
        items = sorted(sorted(_flat(each, "").items()) for each in value)
        return {f"{place} {at}{name}": text for at, item in enumerate(items) for name, text in item}
    return {place: msgspec.json.encode(value).decode()} if value else {}
