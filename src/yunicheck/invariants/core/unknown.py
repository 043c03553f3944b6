"""Settings that the core under test has and yunicheck does not know. Properties that they may affect are skipped."""

from collections.abc import Iterator

from msgspec import Struct

from ...model.config_schema import FIELDS, SECTIONS
from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.config import QUOTA_DELAYS
from ...scenario.novelties import NODE_POLICY, RULE, sections
from ...scenario.queue_settings import ROWS, Row
from ...scenario.snapshot import Snapshot, queue_paths
from ..mismatch import Subject
from ..registry import Transition

KNOWN_KEYS = frozenset({*ROWS, *QUOTA_DELAYS})
# For a key whose value names a policy or a rule, those that we know.
_NAMES = {"type": ("fair", "binpacking"), "name": ("provided", "user", "tag", "fixed", "recovery", "test")}
_PREEMPTION = ("preemption-useful", "preemption-due")
POLICIES = ("settings", "admission", "limits", "order", *_PREEMPTION, "autoscaling")
"""The properties that a new key may affect. Those about totals, locks, crashes and progress hold for any feature."""
_BEARS_ON = {"order": ("order",), "preemption": _PREEMPTION, "type": ("order",), "name": ("admission",)}


class Unknown(Struct, frozen=True):
    queue: str
    setting: str
    bears_on: tuple[str, ...] = POLICIES

    def __str__(self) -> str:
        return (
            f"`{self.setting}` of {self.queue} is new to yunicheck. While that queue has applications, "
            f"these are not judged: {', '.join(self.bears_on)}."
        )


def is_known_value(key: str, text: str) -> bool:
    if key in _NAMES:
        return text.lower() in _NAMES[key]
    try:
        ROWS[key].read(text)
    except (KeyError, ValueError):
        return False
    return True


def new_names(view: View) -> Iterator[Unknown]:
    """The node sort policies and placement rules that we do not know."""
    for place, section, _ in sections(view.config):
        key = {NODE_POLICY: "type", RULE: "name"}.get(place, "")
        name = str(section.get(key))
        if key and key in section and name in view.defaults.values and not is_known_value(key, name):
            yield Unknown("root", f"{place.rpartition('.')[2]}: {name}", _BEARS_ON[key])


def new_values(state: Snapshot) -> Iterator[tuple[str, Row, str]]:
    """The queue policies that we do not know: each queue's path, the property's row, and the value."""
    for path, settings in state.settings.items():
        for row in ROWS.values():
            # The core calls a value that it could not read undefined.
            value = getattr(settings, row.field)
            if isinstance(value, str) and value not in ("undefined", *row.values):
                yield path, row, value


def unknown_in(state: Snapshot, view: View) -> Iterator[Unknown]:
    for path, row, value in new_values(state):
        yield Unknown(
            path, f"{row.key}: {value}", tuple(name for each in row.bears_on for name in _BEARS_ON[each])
        )
    yield from new_names(view)
    # A core rejects a field that it does not know, and ignores such a property or tag.
    new_keys = view.defaults.keys - KNOWN_KEYS
    for place, section, path in sections(view.config):
        for key in section:
            if (
                key in new_keys
                if place.endswith(".properties")
                else place in SECTIONS and (place, key) not in FIELDS
            ):
                yield Unknown(path, key)
    asks = (each.request for each in view.live.values() if isinstance(each.request, ops.Ask))
    tagged: list[ops.AddApp | ops.Ask] = [*view.apps.values(), *asks]
    for op in tagged:
        if app := state.apps.get(op.app):
            yield from (Unknown(app.queue, key) for key in op.tags if key in new_keys)


def is_unjudged(name: str, subject: Subject, step: Transition) -> bool:
    """One queue's policy also affects what other queues get, so any queue that is in use counts."""
    if name not in POLICIES:
        return False
    sides = ((step.before, step.rm_before), (step.after, step.rm))
    queues = {app.queue for state, _ in sides for app in state.apps.values()}
    queues |= {subject.name if subject.kind == "queue" else subject.queue, getattr(step.op, "queue", "")}
    used = {path for queue in queues if queue for path in queue_paths(queue.lower())}
    return any(name in each.bears_on and each.queue in used for side in sides for each in unknown_in(*side))
