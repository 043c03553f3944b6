"""Placement rules of every kind, with filters and parents."""

from collections.abc import Sequence

from .choice import EITHER, SOMETIMES, THIRD, USUALLY, Pick
from .config_repair import Raw

_FILTERS: tuple[Raw, ...] = (
    {"type": "deny", "users": ["user2"]},
    {"type": "allow", "groups": ["group2", "group3"]},
    {"users": ["user[13]"]},
    {"users": ["user1", "user3"]},
    {"type": "deny", "groups": ["group[23]"]},
    {"groups": ["group1"]},
    {"type": "deny", "users": ["user1", "user2"], "groups": ["group3"]},
    {"type": "allow", "users": ["user3"], "groups": ["group2"]},
)


def placement_rules(pick: Pick, odd_names: Sequence[str] = ()) -> list[Raw]:
    rules = [_rule(pick, 0, odd_names) for _ in range(pick((1, 1, 2)))]
    # Or few applications would have a queue at all.
    return [*rules, {"name": "provided"}] if pick(EITHER) else rules


def _rule(pick: Pick, depth: int, odd_names: Sequence[str]) -> Raw:
    rule: Raw = {"name": pick(("provided", "user", "tag", "fixed", "provided")[depth > 0 :])}
    if rule["name"] == "tag":
        rule["value"] = "namespace"
    elif rule["name"] == "fixed":
        rule["value"] = pick([*(("x", "root.x") if depth else ("y", "root.z", "Y")), *odd_names])
    # The validator refuses a fixed queue that is not there and may not be made.
    if rule["name"] == "fixed" or pick(USUALLY):
        rule["create"] = True
    if pick(SOMETIMES if depth else THIRD):
        rule["filter"] = pick(_FILTERS)
    if depth < 2 and not rule.get("value", "").startswith("root.") and pick(SOMETIMES if depth else THIRD):
        rule["parent"] = _rule(pick, depth + 1, odd_names)
    return rule
