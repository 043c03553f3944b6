"""Giving a scenario's nodes, applications and keys other names."""

from collections import Counter

from msgspec.structs import asdict, replace

from ..scenario import operations as ops
from ..scenario.outcome import Outcome
from ..scenario.scenario import Scenario

Name = tuple[str, str]
"""The kind of thing, and what it is called."""

_KIND_OF_FIELD = {"node": "node", "required_node": "node", "app": "app", "key": "key", "blocker": "key"}
_KIND_OF_FIELD |= {"pod": "key", "replaces": "key"}


def names_in(op: ops.Op) -> list[Name]:
    return [(kind, name) for field, kind in _KIND_OF_FIELD.items() if (name := getattr(op, field, None))]


def all_names(scenario: Scenario) -> list[Name]:
    """In order of appearance."""
    return list(dict.fromkeys(name for op in scenario.steps for name in names_in(op)))


def renamed(scenario: Scenario, names: dict[Name, str]) -> Scenario:
    def rename(op: ops.Op) -> ops.Op:
        if isinstance(op, ops.Schedule) and op.outcome:
            return replace(op, outcome=_outcome(op.outcome, names))
        old = {field: (kind, getattr(op, field, "")) for field, kind in _KIND_OF_FIELD.items()}
        return replace(op, **{field: names[name] for field, name in old.items() if name in names})

    return scenario.with_steps(map(rename, scenario.steps))


def _outcome(outcome: Outcome, names: dict[Name, str]) -> Outcome:
    def rename(field: str, value: str | tuple[str, ...]) -> object:
        if isinstance(value, tuple):
            return tuple(rename(field, each) for each in value)
        return names.get(("node" if field == "node" else "key", value), value)

    return replace(outcome, **{field: rename(field, value) for field, value in asdict(outcome).items()})


def tidy_names(scenario: Scenario) -> Scenario:
    """n1, app1, k1, p1, ph1 and f1, numbered as they appear."""
    prefixes = {op.key: "ph" for op in scenario.steps if isinstance(op, ops.Ask) and op.placeholder}
    prefixes |= {op.key: "f" for op in scenario.steps if isinstance(op, ops.Foreign)}
    prefixes |= {op.key: "p" if op.app else "f" for op in scenario.steps if isinstance(op, ops.AddPod)}
    counts: Counter[str] = Counter()
    names = {}
    through_shim = any(isinstance(op, ops.AddPod) for op in scenario.steps)
    for kind, name in all_names(scenario):
        if through_shim and kind == "key" and name not in prefixes:
            # A placeholder, which the driver names.
            continue
        prefix = {"node": "n", "app": "app"}.get(kind) or prefixes.get(name, "k")
        counts[prefix] += 1
        names[kind, name] = f"{prefix}{counts[prefix]}"
    return renamed(scenario, names)
