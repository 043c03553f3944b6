"""Learning a change's new settings from its source and its tests. Each guess is tried on the change."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import chain, cycle
from typing import Any, TypeVar

import yaml
from msgspec.structs import replace

from ..invariants.core.unknown import KNOWN_KEYS, is_known_value
from ..model.config_schema import FIELDS, SECTIONS
from ..scenario import operations as ops
from ..scenario.config import main_partition
from ..scenario.errors import ConfigRejected
from ..scenario.novelties import APP_TAG, ASK_TAG, NODE_POLICY, PROPERTY, RULE, SERVICE, Novelty, sections
from ..scenario.queue_settings import ROWS
from ..scenario.scenario import DEFAULT_CONFIG, Setup
from ..strategies.novelties import configure, sent_with
from ..targets.driver import vocabulary
from ..targets.driver.process import retry_if_killed
from ..targets.spec import TargetSpec
from ..targets.target import News, Target

T = TypeVar("T")

_USUAL_TEXTS = ("true", "false", "1", "2", "50", "5s")
_NONSENSE = "odd"
_MOST_GUESSES, _MOST_VALUES = 40, 10
_NAME = re.compile(r"[A-Za-z][\w-]*")
_EMBEDDED = re.compile(r"`([^`]*partitions:[^`]*)`")
_NAMED = (
    *(Novelty(PROPERTY, key) for key in ROWS),
    Novelty(NODE_POLICY, "type", usual="fair"),
    Novelty(RULE, "name", usual="provided"),
)
_PROBE = (
    ops.AddNode("n1", {"memory": 2}),
    ops.AddApp("app1", "root.a"),
    ops.Ask("app1", "k1", {"memory": 1}),
    ops.Ask("app1", "k2", {"memory": 2}, age=60),
    *[ops.Schedule()] * 2,
    ops.Release("k1"),
    ops.Schedule(),
    ops.RemoveApp("app1"),
)

Trace = frozenset[int] | None
"""The blocks that ran, or None if the configuration was rejected."""


def with_news(base: TargetSpec, change: TargetSpec) -> TargetSpec:
    """The base, knowing what the change has and it may lack."""
    return replace(base, news=retry_if_killed(_news, change, base)) if change.kind == "core" else base


def _news(change: TargetSpec, base: TargetSpec) -> News:
    with change.open() as ours, base.open() as theirs:
        probe = _SettingsProbe(ours, change, base)
        # Some code runs only once in a process. Nothing can be learned from a change that does not start.
        learned = tuple(probe.novelties()) if _trace(ours, []) else ()
        rejected = [
            each for each in learned if _trace(theirs, [replace(each, values=each.values[:1])]) is None
        ]
        return News(
            learned,
            (*rejected, *(Novelty(*each) for each in probe.added_fields if each in FIELDS)),
            ours.abilities.operations - theirs.abilities.operations,
            tuple(probe.unread_fields()),
        )


def _second(choices: Sequence[T], /) -> T:
    """A `pick` whose choice is always yes, and always the queue that the probe uses."""
    return choices[:2][-1]


def _trace(target: Target, settings: Sequence[Novelty]) -> Trace:
    """Each setting has one value."""
    config = deepcopy(DEFAULT_CONFIG)
    for each in (each for each in settings if each.is_configured):
        configure(main_partition(config), each, _second)
    # The core skips a reload that changes nothing.
    reload = ops.Reload({"partitions": [{"limits": []} | main_partition(config)]})
    steps = [sent_with(op, settings, _second) for op in (reload, *_PROBE)]
    try:
        if target.reset(Setup(config)).crash:
            return frozenset()
        list(target.apply_all(steps))
    except ConfigRejected:
        return None
    return frozenset(target.just_run())


class _SettingsProbe:
    def __init__(self, target: Target, change: TargetSpec, base: TargetSpec) -> None:
        assert change.driver and base.driver
        self._target, self._read = target, change.driver.description().fields
        self._old_keys = base.driver.description().defaults.keys
        new, old = change.driver.source.folder, base.driver.source.folder
        self._new, self._old = vocabulary.texts(new), vocabulary.texts(old)
        tests, old_tests = vocabulary.texts(new, tests=True), vocabulary.texts(old, tests=True)
        self._words, self._test_words = _added(self._new, self._old), _added(tests, old_tests)
        self._examples: dict[tuple[str, str], list[Any]] = {}
        for file, text in tests.items():
            for written in _EMBEDDED.findall(text) if text != old_tests.get(file) else ():
                with suppress(yaml.YAMLError):
                    for place, section, _ in sections(yaml.safe_load(written)):
                        for key, value in section.items():
                            self._examples.setdefault((place, key), []).append(value)
        self._structs, before = (
            vocabulary.structs_in(each, "configs", as_yaml=True) for each in (self._new, self._old)
        )
        self._fields = vocabulary.config_fields(self._structs)
        self.added_fields = sorted(self._fields.keys() - vocabulary.config_fields(before).keys())

    def novelties(self) -> Iterator[Novelty]:
        return filter(lambda each: each.values, chain(self._new_fields(), self._values(), self._keys()))

    def _runs(self, setting: Novelty, value: object) -> Trace:
        return _trace(self._target, [replace(setting, values=(value,))])

    def _new_fields(self) -> Iterator[Novelty]:
        for (place, key), kind in self._fields.items():
            if place and place in SECTIONS and (place, key) not in FIELDS:
                guesses = [*self._examples.get((place, key), ()), *self._samples(kind, ())]
                yield self._understood(Novelty(place, key), guesses, is_text=kind.lstrip("*") == "string")

    def _samples(self, kind: str, within: tuple[str, ...]) -> list[Any]:
        kind = kind.lstrip("*")
        if kind.startswith(("[]", "map[")):
            inner = self._samples(kind.partition("]")[2], within)
            return [[each] if kind[0] == "[" else {"memory": each} for each in inner]
        if kind in self._structs:
            fields = self._structs[kind].items() if kind not in within else ()
            columns = {
                key: cycle(own) for key, each in fields if (own := self._samples(each, (*within, kind)))
            }
            return [{key: next(own) for key, own in columns.items()} for _ in range(_MOST_VALUES)]
        if kind == "bool":
            return [True, False]
        return [1, 2, 50] if re.match(r"u?int|float", kind) else [*self._words, *_USUAL_TEXTS]

    def _understood(self, setting: Novelty, guesses: Iterable[Any], *, is_text: bool = True) -> Novelty:
        """Those that it takes otherwise than nonsense, or if there are none, all that it takes."""
        # An address could make the scheduler open a connection.
        distinct = {repr(each): each for each in guesses if not re.search(r"\w:[\d/]", repr(each))}
        traces = [(each, self._runs(setting, each)) for each in list(distinct.values())[:_MOST_GUESSES]]
        taken = [(value, trace) for value, trace in traces if trace is not None]
        nonsense = self._runs(setting, _NONSENSE) if is_text else None
        values = [value for value, trace in taken if trace != nonsense] or [value for value, _ in taken]
        return replace(setting, values=tuple(values[:_MOST_VALUES]))

    def _values(self) -> Iterator[Novelty]:
        names = sorted(self._target.abilities.defaults.values)
        for setting in _NAMED:
            # A policy or a rule that is none of these names would be judged as a mistake.
            guesses = dict.fromkeys([*names, *(self._words if setting.place == PROPERTY else ())])
            unknown = [
                each for each in guesses if _NAME.fullmatch(each) and not is_known_value(setting.key, each)
            ]
            nonsense = self._runs(setting, _NONSENSE)
            live = (
                each for each in unknown[:_MOST_GUESSES] if self._runs(setting, each) not in (None, nonsense)
            )
            yield replace(setting, values=tuple(live), usual=setting.usual or "")

    def _keys(self) -> Iterator[Novelty]:
        keys = self._target.abilities.defaults.keys - KNOWN_KEYS
        added = keys - self._old_keys
        texts = [*(each for each in self._words if each not in keys or "." not in each), *_USUAL_TEXTS]
        found = set()
        for place in (PROPERTY, APP_TAG, ASK_TAG, SERVICE):
            # We know the services that the base has, or leave them alone.
            for key in self._live(place, sorted(added if place == SERVICE else keys), texts):
                found.add(key)
                examples = map(str, self._examples.get((place, key), ()))
                yield self._understood(Novelty(place, key), [*examples, *texts, *self._test_words])
        # What is read only in a rare state does not show in so few steps.
        for key in sorted(added - found):
            for place in self._places_by_its_uses(key):
                examples = map(str, self._examples.get((place, key), ()))
                yield self._understood(
                    Novelty(place, key), [*examples, *(each for each in texts if each != key)]
                )

    def _live(self, place: str, keys: list[str], texts: Sequence[str]) -> list[str]:
        """Those that make other code run than nonsense does. Halving finds the few among many."""
        idle = self._runs(Novelty(place, _NONSENSE), _NONSENSE) if keys else None
        together = ([Novelty(place, key, (text,)) for key in keys] for text in texts[-_MOST_GUESSES:])
        if not keys or all(_trace(self._target, each) == idle for each in together):
            return []
        half = len(keys) // 2
        return self._live(place, keys[:half], texts) + self._live(place, keys[half:], texts) if half else keys

    def _places_by_its_uses(self, key: str) -> list[str]:
        """From the lines that have the key, or the constant that stands for it."""
        own = [line for text in self._new.values() for word, line in vocabulary.words(text) if word == key]
        names = [name for line in own for name in re.findall(r"^\s*(?:const )?(\w+) += ", line)]
        uses = [
            use.lower()
            for text in self._new.values()
            for spelt in (*names, f'{key.removeprefix("yunikorn.apache.org/")}"')
            for use in re.findall(rf"(\w+)(?:\(\))?[(\[][\w.+ \"/]*{re.escape(spelt)}[)\]]", text)
        ]
        kinds = {PROPERTY: "propert", APP_TAG: "tag", ASK_TAG: "tag", SERVICE: "configmap"}
        return [place for place, sign in kinds.items() if any(sign in use for use in uses)]

    def unread_fields(self) -> Iterator[str]:
        """Those added to the objects that the driver reads."""
        for owner in dict.fromkeys(key.rpartition(".")[0] for key in self._read if key.count(".") == 2):
            package, name = owner.split(".")
            new, old = (vocabulary.structs_in(each, package).get(name, {}) for each in (self._new, self._old))
            # One that takes another's place may be read under its new name.
            replaced = {kind for field, kind in old.items() if field not in new}
            for field, kind in new.items():
                if old and field not in old and kind not in replaced and f"{owner}.{field}" not in self._read:
                    yield f"{name}.{field}"


def _added(new: dict[str, str], old: dict[str, str]) -> list[str]:
    found: dict[str, None] = {}
    for file, text in new.items():
        if text != old.get(file):
            before = {word for word, _ in vocabulary.words(old.get(file, ""))}
            found |= {word: None for word, _ in vocabulary.words(text) if word not in before}
    return list(found)
