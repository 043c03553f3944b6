"""Where the placement rules put an application, by YuniKorn's pages placement_rules and acls."""

import re
from typing import Any

from ...model.validator import NAMES, QUEUE_NAME
from ...scenario import operations as ops
from ...scenario.config import WILDCARD, QueueTree
from ...scenario.defaults import RELEASED
from ...scenario.queue_settings import Acl
from ...scenario.snapshot import Snapshot, queue_paths

RECOVERY_QUEUE = "root.@recovery@"
_NOBODY = ops.AddApp("nobody", "", "-")
# A filter's entry that is a valid user name and group name is not a regular expression.
_LITERAL = re.compile(r"[_a-zA-Z][\w:.-]*", re.ASCII)
# The regular expressions that mean the same in Python and in Go.
_PLAIN_PATTERN = re.compile(r"\^?(?:(?:[\w.]|\[[\w-]+\])[*+?]?)+\$?", re.ASCII)


class Undocumented(Exception):
    """The documentation does not say what happens here."""


def queue_by_the_rules(
    op: ops.AddApp, tree: QueueTree, state: Snapshot, default: str = RELEASED.placement_queue
) -> str | None:
    """None if the application is to be rejected. Raises Undocumented."""
    if op.user == WILDCARD or not NAMES["user"].fullmatch(op.user) or any(map(_is_broken, tree.rules)):
        raise Undocumented
    for rule in tree.rules or ({"name": "provided"},):
        path = _generated(rule, op, state)
        if path and _matches(path, op, state):
            return path
    if op.forced:
        return RECOVERY_QUEUE
    return default if default in state.settings and _matches(default, op, state) else None


def names_a_queue_beneath_a_leaf(op: ops.AddApp, tree: QueueTree, state: Snapshot) -> bool:
    """Whether some rule gives a queue beneath a leaf."""
    paths = filter(None, (_generated(rule | {"create": True}, op, state) for rule in tree.rules))
    return any(
        each in state.settings and state.settings[each].leaf
        for path in paths
        for each in queue_paths(path)[1:]
    )


def has_documented_rules(tree: QueueTree) -> bool:
    """Whether the documentation defines each rule, and each name in its filter."""
    rules = list(tree.rules)
    for rule in rules:
        rules += filter(None, [rule.get("parent")])
        value = str(rule.get("value") or "").lower()
        fixed = str(rule.get("name")).lower() == "fixed"
        if fixed and not all(QUEUE_NAME.fullmatch(each) for each in value.split(".")):
            return False
        try:
            _passes(rule.get("filter") or {}, _NOBODY)
        except Undocumented:
            return False
    return not any(map(_is_broken, tree.rules))


def _is_broken(rule: dict[str, Any]) -> bool:
    """One broken rule makes the core ignore all the rules."""
    kind, value, parent = str(rule.get("name")).lower(), str(rule.get("value") or ""), rule.get("parent")
    if kind not in ("provided", "user", "fixed", "tag") or (kind in ("fixed", "tag") and not value):
        return True
    return bool(parent) and ((kind == "fixed" and _is_qualified(value)) or _is_broken(rule["parent"]))


def _is_qualified(name: str) -> bool:
    return name.lower().partition(".")[0] == "root"


def may_submit(op: ops.AddApp, path: str, state: Snapshot) -> bool:
    line = [state.settings[each] for each in queue_paths(path) if each in state.settings]
    return any(_allows(each.submit_acl, op) or _allows(each.admin_acl, op) for each in line)


def _allows(acl: Acl, op: ops.AddApp) -> bool:
    return (
        acl.everyone or op.user in acl.users or any(group in acl.groups for group in op.groups or (op.user,))
    )


def _matches(path: str, op: ops.AddApp, state: Snapshot) -> bool:
    nearest = next(each for each in queue_paths(path) if each in state.settings)
    queue = state.settings[nearest]
    if nearest != path and queue.state != "Active" and not queue.leaf:
        raise Undocumented
    return queue.leaf == (nearest == path) and queue.state == "Active" and may_submit(op, path, state)


def _generated(rule: dict[str, Any], op: ops.AddApp, state: Snapshot) -> str | None:
    kind, value = str(rule.get("name")).lower(), str(rule.get("value") or "")
    tags = {name.lower(): text for name, text in op.tags.items()}
    name = {"provided": op.queue, "user": op.user, "fixed": value, "tag": tags.get(value.lower(), "")}[kind]
    if _is_qualified(name) and not name.startswith("root."):
        raise Undocumented
    if not name or not _passes(rule.get("filter") or {}, op):
        return None
    if kind == "user" or not name.startswith("root."):
        parent = _generated(rule["parent"], op, state) if rule.get("parent") else "root"
        if parent is None:
            return None
        name = f"{parent}.{name if kind == 'fixed' else name.replace('.', '_dot_')}"
    if not all(map(QUEUE_NAME.fullmatch, name.split("."))) or RECOVERY_QUEUE in queue_paths(name.lower()):
        raise Undocumented
    return name.lower() if rule.get("create") or name.lower() in state.settings else None


def _passes(written: dict[str, Any], op: ops.AddApp) -> bool:
    users, groups = ([str(each) for each in written.get(key) or ()] for key in ("users", "groups"))
    kind = written.get("type") or "allow"
    if kind not in ("allow", "deny") or (kind == "deny" and not (users or groups)):
        raise Undocumented
    named = _names(users, (op.user,)) or _names(groups, op.groups or (op.user,))
    return not (users or groups) or named == (kind == "allow")


def _names(entries: list[str], names: tuple[str, ...]) -> bool:
    if all(map(_LITERAL.fullmatch, entries)):
        return any(name in entries for name in names)
    if len(entries) > 1 or not _PLAIN_PATTERN.fullmatch(entries[0]) or len(entries[0]) > 24:
        raise Undocumented
    # Without these characters, it may be a user name that ends in a dollar, or an invalid name.
    if not set(entries[0]) & set("^*+?["):
        raise Undocumented
    try:
        return any(re.search(entries[0], name) for name in names)
    except re.error as error:
        raise Undocumented from error
