"""Writing a scenario file that reads like one written by hand, and loads back the same."""

from typing import Any

import msgspec
import yaml
from msgspec.structs import asdict

from .go_scalars import go_number
from .operations import Op
from .quantities import write_quantity
from .scenario import DEFAULT_CONFIG, FORMAT, Scenario

# A corpus names its files by their text, so this order must stay.
_HEAD = (
    "title", "jira", "see_also", "cause", "root_cause", "function", "harm", "affects", "fixed", "shim", "shows",
    "found_on", "map_order", "channel_capacity", "keep_config", "inspect",
)  # fmt: skip


class _Inline(dict[str, Any]):
    """Written on one line."""


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def _text(dumper: _Dumper, text: str) -> yaml.Node:
    # Go takes more for a number than PyYAML does, such as 1e3.
    quoted = go_number(text) is not None
    style = "'" if quoted else None if text.isprintable() else '"'
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _text)
_Dumper.add_representer(
    _Inline, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True)
)


def dump_scenario(scenario: Scenario) -> str:
    setup = scenario.setup
    fields = asdict(scenario) | asdict(setup)
    head = {
        name.replace("_", "-"): fields[name] if name == "shim" else fields[name] or None for name in _HEAD
    }
    document = {
        "format": FORMAT,
        **head,
        "config": None if setup.config == DEFAULT_CONFIG else _laid_out(setup.config),
        "start-only": True if not scenario.steps else None,
        "steps": [_step(op) for op in scenario.steps],
    }
    return _dump({name: value for name, value in document.items() if value is not None})


def dump_config(config: dict[str, Any]) -> str:
    return _dump(_laid_out(config))


def _dump(document: object) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**6)


def _step(op: Op) -> dict[str, Any]:
    fields = _as_written(msgspec.json.decode(msgspec.json.encode(op)))
    return fields | {"config": _laid_out(fields["config"])} if "config" in fields else _Inline(fields)


def _as_written(fields: dict[str, Any]) -> dict[str, Any]:
    for name, value in fields.items():
        if (
            isinstance(value, dict)
            and all(type(amount) is int for amount in value.values())
            and name != "config"
        ):
            fields[name] = {kind: write_quantity(kind, amount) for kind, amount in value.items()}
        elif name == "gang":
            for group in (value, *value.get("others", ())):
                _as_written(group)
        elif isinstance(value, float) and value.is_integer():
            fields[name] = int(value)
    return fields


def _laid_out(value: Any) -> Any:
    """A line for each leaf queue, and an outline above them."""
    if isinstance(value, list):
        return [_laid_out(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "queues" in value or "partitions" in value:
        children_last = sorted(value, key=lambda name: name == "queues")
        return {name: _laid_out(value[name]) for name in children_last}
    return _Inline(value)
