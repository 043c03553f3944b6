"""Settings that a change adds, and how to remove them from a scenario for a base that lacks them."""

from collections.abc import Collection, Iterator, Sequence
from copy import deepcopy
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from . import operations as ops
from .plain_yaml import as_text
from .scenario import Scenario

QUEUE, RULE = "partitions.queues", "partitions.placementrules"
PROPERTY, NODE_POLICY = f"{QUEUE}.properties", "partitions.nodesortpolicy"
APP_TAG, ASK_TAG, SERVICE = "application tag", "ask tag", "service setting"
# These can be nested to any depth.
_NESTED = {f"{QUEUE}.queues": QUEUE, f"{RULE}.parent": RULE}
_WORDS = {PROPERTY: "queue property", QUEUE: "queue field", RULE: "placement rule"}


class Novelty(Struct, frozen=True):
    place: str
    """A path in the configuration, or one of the kinds that are sent with a request."""
    key: str
    values: tuple[Any, ...] = ()
    usual: str | None = None
    """If only the values are new, one that every version takes, or empty to leave the key out."""

    def __hash__(self) -> int:
        # A value may be a list or a mapping.
        return hash((self.place, self.key))

    @property
    def is_configured(self) -> bool:
        return self.place.startswith("partitions")

    def __str__(self) -> str:
        place = _WORDS.get(self.place, self.place.replace("partitions", "partition"))
        return f"{place} `{self.key}: {', '.join(map(_written, self.values))}`"


def _written(value: object) -> str:
    """As in a configuration, on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_written(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(_written, value))}]" if isinstance(value, list) else as_text(value)


def place_of(above: str, key: str) -> str:
    place = f"{above}.{key}".lstrip(".")
    return _NESTED.get(place, place)


def sections(part: Any, place: str = "", queue: str = "") -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each mapping in a configuration, with its place and the queue that it is about."""
    for each in part if isinstance(part, list) else [part]:
        if isinstance(each, dict):
            path = f"{queue}.{each.get('name')}".lstrip(".").lower() if place == QUEUE else queue
            yield place, each, path if path.partition(".")[0] == "root" else f"root.{path}".rstrip(".")
            for key, inner in list(each.items()):
                yield from sections(inner, place_of(place, key), path)


def config_without(config: ops.Config, settings: Sequence[Novelty]) -> ops.Config:
    copy = deepcopy(config)
    for place, section, _ in sections(copy):
        for each in (each for each in settings if each.place == place and each.key in section):
            if each.usual and section[each.key] in each.values:
                section[each.key] = each.usual
            elif each.usual is None or section[each.key] in each.values:
                del section[each.key]
    return copy


def without(scenario: Scenario, settings: Sequence[Novelty], operations: Collection[str] = ()) -> Scenario:
    """A removed step becomes `advance 0`, so that the others keep their numbers."""
    gone = {op.key for op in scenario.steps if isinstance(op, ops.Foreign) and "foreign" in operations}

    def step(op: ops.Op) -> ops.Op:
        if ops.name_of(op) in operations or (isinstance(op, ops.Release | ops.Resize) and op.key in gone):
            return ops.Advance(0)
        return replace(op, config=config_without(op.config, settings)) if isinstance(op, ops.Reload) else op

    config = config_without(scenario.setup.config, settings)
    return scenario.with_steps(map(step, scenario.steps)).with_config(config)
