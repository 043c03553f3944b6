"""A queue's settings, and the one table of the properties that set them.

The driver, the generator, the properties, the differences and the exporter all read these rows.
"""

import re
from typing import Annotated, Any, Literal, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from .resources import Resources

MS_PER_UNIT = {"ms": 1, "s": 1000, "m": 60_000, "h": 3_600_000}


class Row(Struct, frozen=True):
    key: str
    go: str
    """The field of `objects.Queue`, as Go declares it."""
    values: tuple[str, ...] = ()
    """Those to generate. For a policy, all that we know."""
    rest: str = ""
    """Its name in the REST API, if it stands there as it is."""
    inherited: bool | None = None
    """Whether a child takes it over. None where the pages do not say."""
    bears_on: tuple[Literal["order", "preemption"], ...] = ()
    for_leaves: bool = False
    in_every_core: bool = True
    field: str = ""
    """It is filled in from the class."""

    def read(self, text: str) -> Any:
        """Raises ValueError for a text that we do not know."""
        kind = self.go.split()[1]
        if kind == "time.Duration":
            return milliseconds(text)
        if "int" in kind:
            return whole_number(text, 0 if kind.startswith("u") else -(2**31))
        if (word := _FORMERLY.get((self.key, text.lower()), text.lower())) not in self.values:
            raise ValueError(text)
        return word in ("enabled", "true") if kind == "bool" else word

    def write(self, value: object) -> str:
        if isinstance(value, bool):
            return next(text for text in self.values if self.read(text) == value)
        return f"{value}{'ms' * self.field.endswith('_ms')}"


_FORMERLY = {("application.sort.policy", "stateaware"): "fifo"}


def milliseconds(text: str) -> int:
    parts = re.findall(r"(\d+)(ms|s|m|h)", text)
    length = sum(int(count) * MS_PER_UNIT[unit] for count, unit in parts)
    if "".join(map("".join, parts)) != text or not 0 < length < 2**40:
        raise ValueError(text)
    return length


def whole_number(text: str, lowest: int) -> int:
    if not lowest <= int(text) < 2**31:
        raise ValueError(text)
    return int(text)


class Acl(Struct, frozen=True, omit_defaults=True, gc=False):
    everyone: bool = False
    users: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()


# fmt: off
class QueueSettings(Struct, frozen=True, omit_defaults=True, gc=False):
    leaf: bool = False
    managed: bool = True
    state: str = "Active"
    max: Resources = {}
    """For root, the sum of the nodes."""
    guaranteed: Resources = {}
    max_apps: int = 0
    submit_acl: Acl = Acl()
    admin_acl: Acl = Acl()

    preemption_policy: Annotated[str, Row(
        "preemption.policy", "preemptionPolicy policies.PreemptionPolicy", ("disabled", "fence", "default"),
        bears_on=("preemption",))] = "default"
    preemption_delay_ms: Annotated[int, Row(
        "preemption.delay", "preemptionDelay time.Duration", ("1s", "5s"), "preemptionDelay",
        inherited=True, bears_on=("preemption",), for_leaves=True)] = 30_000
    sort_policy: Annotated[str, Row(
        "application.sort.policy", "sortType policies.SortPolicy", ("fair", "fifo"), "sortingPolicy",
        bears_on=("order",), for_leaves=True)] = "fifo"
    sort_by_priority: Annotated[bool, Row(
        "application.sort.priority", "prioritySortEnabled bool", ("disabled", "enabled"), "prioritySorting",
        inherited=True, bears_on=("order",))] = True
    priority_policy: Annotated[str, Row(
        "priority.policy", "priorityPolicy policies.PriorityPolicy", ("fence", "default"),
        inherited=False, bears_on=("order", "preemption"))] = "default"
    priority_offset: Annotated[int, Row(
        "priority.offset", "priorityOffset int32", ("5", "-5"), "priorityOffset",
        inherited=False, bears_on=("order", "preemption"))] = 0
    # These work only together with others, so the generator has edits of their own for them.
    backoff_asks: Annotated[int, Row(
        "application.unschedasks.backoff", "unschedAskBackoff uint64", in_every_core=False)] = 0
    backoff_delay_ms: Annotated[int, Row(
        "application.unschedasks.backoff.delay", "askBackoffDelay time.Duration", in_every_core=False)] = 30_000
    quota_delay_ms: Annotated[int, Row(
        "quota.preemption.delay", "quotaPreemptionDelay time.Duration", in_every_core=False)] = 0
# fmt: on


ROWS = {
    row.key: replace(row, field=field)
    for field, kind in get_type_hints(QueueSettings, include_extras=True).items()
    for row in get_args(kind)
    if isinstance(row, Row)
}
"""By the property's key."""
