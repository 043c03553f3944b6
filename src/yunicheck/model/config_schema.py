"""Checking a queue configuration against the fields that it may have."""

from collections.abc import Iterator
from typing import Any, get_args, get_type_hints

import msgspec

from ..scenario.config_sections import COUNTS, SWITCHES, WEIGHTS, SchedulerEntry, Section
from ..scenario.operations import Config

_NOT_TEXT = SWITCHES | COUNTS


def _fields(section: Any, place: str) -> Iterator[tuple[str, str]]:
    for key, kind in get_type_hints(section).items():
        yield place, key
        for inner in get_args(kind) or [kind]:
            if isinstance(inner, type) and issubclass(inner, Section) and inner is not section:
                yield from _fields(inner, f"{place}.{key}".lstrip("."))


FIELDS = frozenset(_fields(SchedulerEntry, ""))
"""Each place in a configuration, with each key that it may have."""
SECTIONS = frozenset(place for place, _ in FIELDS)


def parse(config: Config) -> SchedulerEntry:
    """Raises ValueError, which names the place."""
    try:
        return msgspec.convert(_as_go_reads(config), SchedulerEntry)
    except msgspec.ValidationError as error:
        raise ValueError(str(error)) from error


def _as_go_reads(value: Any, text: bool = True) -> Any:
    """Go's YAML reader takes null for absent, and any scalar where it wants text."""
    if isinstance(value, dict):
        return {
            str(key): each if key in WEIGHTS else _as_go_reads(each, key not in _NOT_TEXT)
            for key, each in value.items()
            if each is not None
        }
    if isinstance(value, list):
        return [_as_go_reads(each, text) for each in value]
    if not text:
        return value
    return str(value).lower() if isinstance(value, bool) else str(value)
