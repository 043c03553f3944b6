"""Replaces the cluster's own names in a rebuilt state. Only words that are known to be YuniKorn's stay."""

import re
from collections.abc import Callable, Iterable
from copy import copy
from typing import Any

from msgspec.structs import replace

from ...invariants.core.placement import RECOVERY_QUEUE
from ...scenario import operations as ops
from ...scenario.config import QUOTA_DELAYS, WILDCARD
from ...scenario.queue_settings import ROWS
from ...scenario.resources import from_tag, to_tag
from ...scenario.scenario import Scenario

_COMMON_TYPES = re.compile(r"memory|vcore|pods|ephemeral-storage|hugepages-\d+[KMG]i|(?:nvidia|amd)\.com/gpu")
_PROPERTY_VALUES = re.compile(
    r"[-+]?[\d.nsumh]+|fifo|fair|stateaware|enabled|disabled|default|fence", re.IGNORECASE
)
_KEPT = {
    "queue": ("root", "default", RECOVERY_QUEUE.removeprefix("root.")),
    "partition": ("default",),
    "tag": ("namespace",),
}
_OWN_FIELDS = {
    "app": "app", "key": "key", "node": "node", "required_node": "node", "task_group": "tasks", "user": "user",
}  # fmt: skip
_QUOTA_TAGS = ("namespace.resourcequota", "namespace.resourceguaranteed")
_COUNT_TAG = "namespace.resourcemaxapps"

Names = dict[str, dict[str, str]]
"""For each kind, what each name becomes."""


def anonymised(scenario: Scenario) -> tuple[Scenario, Names]:
    """Names of a kind keep their order, since that breaks ties."""
    seen: dict[str, set[str]] = {}

    def note(kind: str, name: str) -> str:
        seen.setdefault(kind, set()).add(name)
        return name

    _Renamer(note).scenario(scenario)
    names = {
        kind: {name: f"{kind}{number:0{len(str(len(own)))}}" for number, name in enumerate(sorted(own), 1)}
        for kind, own in seen.items()
    }
    return _Renamer(lambda kind, name: names[kind][name]).scenario(scenario), names


class _Renamer:
    def __init__(self, rename: Callable[[str, str], str]) -> None:
        self._rename = rename

    def scenario(self, scenario: Scenario) -> Scenario:
        setup = replace(scenario.setup, config=self._config(scenario.setup.config))
        return replace(scenario, steps=tuple(map(self._step, scenario.steps)), setup=setup)

    def _name(self, kind: str, name: str) -> str:
        # YuniKorn takes these in any case.
        name = name.lower() if kind in _KEPT else name
        common = kind == "resource" and _COMMON_TYPES.fullmatch(name)
        return name if common or name in ("", WILDCARD, *_KEPT.get(kind, ())) else self._rename(kind, name)

    def _names(self, kind: str, names: Iterable[str]) -> list[str]:
        return [self._name(kind, each) for each in names]

    def _path(self, path: str) -> str:
        return ".".join(self._names("queue", path.split(".")))

    def _amounts(self, amounts: dict[str, Any]) -> dict[str, Any]:
        return {self._name("resource", kind): each for kind, each in amounts.items()}

    def _step(self, op: ops.Op) -> ops.Op:
        if isinstance(op, ops.Reload):
            return ops.Reload(self._config(op.config))
        fields: dict[str, Any] = {
            field: self._name(kind, getattr(op, field))
            for field, kind in _OWN_FIELDS.items()
            if hasattr(op, field)
        }
        fields |= {
            field: self._amounts(getattr(op, field)) for field in ("size", "capacity") if hasattr(op, field)
        }
        if isinstance(op, ops.AddApp):
            fields["queue"] = self._path(op.queue)
            fields["groups"] = tuple(self._names("group", op.groups or (op.user,)))
            fields["gang"] = op.gang and replace(op.gang, size=self._amounts(op.gang.size))
            fields["tags"] = {
                name: to_tag(self._amounts(from_tag(op.tags[name])))
                for name in _QUOTA_TAGS
                if name in op.tags
            }
            fields["tags"] |= {name: text for name, text in op.tags.items() if name == _COUNT_TAG}
        return replace(op, **fields)

    def _config(self, config: ops.Config) -> ops.Config:
        return {"partitions": [self._part(each, "partition") for each in config["partitions"]]}

    def _part(self, written: dict[str, Any], kind: str) -> dict[str, Any]:
        """A partition, a queue, or a part of one. A field that is not known here is left out."""

        def inner(value: Any) -> Any:
            is_list = isinstance(value, list)
            return [self._part(each, "queue") for each in value] if is_list else self._part(value, "")

        readers: dict[str, Callable[[Any], Any]] = {
            **dict.fromkeys(("parent", "maxapplications", "enabled", "quotapreemptionenabled", "type"), copy),
            **dict.fromkeys(
                ("queues", "limits", "resources", "childtemplate", "preemption", "nodesortpolicy"), inner
            ),
            **dict.fromkeys(("max", "guaranteed", "maxresources", "resourceweights"), self._amounts),
            **dict.fromkeys(("submitacl", "adminacl"), self._acl),
            "name": lambda name: self._name(kind, name),
            "limit": lambda _: "limit",
            "users": lambda names: self._names("user", names),
            "groups": lambda names: self._names("group", names),
            "properties": _properties,
            "placementrules": lambda rules: list(map(self._rule, rules)),
        }
        return {field: readers[field](value) for field, value in written.items() if field in readers}

    def _acl(self, text: str) -> str:
        users, space, groups = text.partition(" ")
        return space.join(
            ",".join(self._names(kind, names.split(",")))
            for kind, names in (("user", users), ("group", groups))
        )

    def _rule(self, rule: dict[str, Any]) -> dict[str, Any]:
        renamed: dict[str, Any] = {field: rule[field] for field in ("name", "create") if field in rule}
        if value := rule.get("value"):
            renamed["value"] = (
                self._name("tag", value) if str(rule.get("name")).lower() == "tag" else self._path(value)
            )
        if "parent" in rule:
            renamed["parent"] = self._rule(rule["parent"])
        if "filter" in rule:
            # A pattern becomes a name that nobody has.
            renamed["filter"] = self._part(rule["filter"], "")
        return renamed


def _properties(written: dict[str, str]) -> dict[str, str]:
    return {
        name: text
        for name, text in written.items()
        if name in (*ROWS, *QUOTA_DELAYS) and _PROPERTY_VALUES.fullmatch(text)
    }
