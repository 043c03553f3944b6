"""The settings that a queue should have, by YuniKorn's pages queue_config, acls and resource_quota_mgmt.

A setting has several right values where the pages allow several, and is left out where they say nothing.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

import msgspec

from ...scenario.config import QUOTA_DELAYS, QueueTree, Template
from ...scenario.defaults import RELEASED
from ...scenario.queue_settings import ROWS, Acl, QueueSettings, milliseconds, whole_number
from ...scenario.resources import from_tag
from ...scenario.snapshot import queue_paths

Promise = dict[str, list[object]]
"""By field of `QueueSettings`."""

_USER, _GROUP = r"[a-z_][\w:#/@.-]*\$?", r"[a-z_][\w:.-]*"
_ACL = re.compile(rf"({_USER}(?:,{_USER})*)?(?: ({_GROUP}(?:,{_GROUP})*)?)?", re.ASCII | re.IGNORECASE)


def as_properties(settings: QueueSettings) -> dict[str, str]:
    """The queue properties that would give a queue these settings."""
    texts = {key: row.write(getattr(settings, row.field)) for key, row in ROWS.items()}
    return texts | dict.fromkeys(QUOTA_DELAYS, texts[QUOTA_DELAYS[0]])


def of_a_configured_queue(path: str, tree: QueueTree, usual: QueueSettings = RELEASED.queue) -> Promise:
    queue = tree.queues[path]
    promise: Promise = {
        **_common_settings(queue, path, tree, usual, leaf=queue.leaf),
        "managed": [True],
        "state": ["Active"],
    }
    for field, text in (("submit_acl", queue.submit_acl), ("admin_acl", queue.admin_acl)):
        if acl := _acl(text):
            promise[field] = [acl]
    # Each version reads only one of the delay's two names, so it is checked only if both or neither are set.
    if all(name in queue.properties for name in QUOTA_DELAYS) or not any(
        name in tree.queues[each].properties for each in queue_paths(path) for name in QUOTA_DELAYS
    ):
        with suppress(ValueError):
            texts = [queue.properties.get(name) for name in QUOTA_DELAYS]
            promise["quota_delay_ms"] = [
                milliseconds(text) if text else usual.quota_delay_ms for text in texts
            ]
    if path == "root":
        # Root's maximum is the sum of the nodes.
        del promise["max"]
    return promise


def of_a_new_dynamic_leaf(path: str, tree: QueueTree, usual: QueueSettings = RELEASED.queue) -> Promise:
    templates = (tree.queues[each].template for each in queue_paths(path) if each in tree.queues)
    template = next(filter(None, templates), Template())
    return {
        **_common_settings(template, path, tree, usual, leaf=True),
        "managed": [False],
        "submit_acl": [Acl()],
        "admin_acl": [Acl()],
    }


def _common_settings(
    own: Template, path: str, tree: QueueTree, usual: QueueSettings, *, leaf: bool
) -> Promise:
    promise: Promise = {
        "leaf": [leaf],
        "max": [own.max],
        "guaranteed": [own.guaranteed],
        "max_apps": [own.max_apps],
    }
    above = [tree.queues[each].properties for each in queue_paths(path)[1:] if each in tree.queues]
    for name, row in ROWS.items():
        field, read, inherited = row.field, row.read, row.inherited
        if name in QUOTA_DELAYS or (row.for_leaves and not leaf):
            continue
        with suppress(ValueError):
            default = getattr(usual, field)
            nearest = next((read(each[name]) for each in above if name in each), default)
            if name in own.properties:
                promise[field] = [read(own.properties[name])]
            elif field == "preemption_policy":
                # A child inherits `disabled`, but not `fence`: the parent's fence already encloses it.
                promise[field] = [nearest if nearest == "disabled" else default]
            else:
                promise[field] = (
                    [nearest, default] if inherited is None else [nearest if inherited else default]
                )
    return promise


@lru_cache(maxsize=256)
def _acl(text: str) -> Acl | None:
    if text == "*":
        return Acl(everyone=True)
    written = _ACL.fullmatch(text)
    if not written:
        return None
    users, groups = (tuple(sorted(set(filter(None, (names or "").split(","))))) for names in written.groups())
    return Acl(False, users, groups)


def by_tags(tags: Mapping[str, str]) -> Promise:
    """The settings from an application's tags, in which the shim passes on a namespace's annotations."""
    promise: Promise = {}
    tags = {name.lower(): text for name, text in tags.items()}
    for field, tag in (("max", "quota"), ("guaranteed", "guaranteed")):
        with suppress(KeyError, msgspec.DecodeError):
            amounts = from_tag(tags[f"namespace.resource{tag}"])
            if any(amounts.values()) and min(amounts.values()) >= 0:
                promise[field] = [amounts]
    with suppress(KeyError, ValueError):
        promise["max_apps"] = [whole_number(tags["namespace.resourcemaxapps"], 1)]
    return promise
