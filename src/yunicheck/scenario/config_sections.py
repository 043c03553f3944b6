"""The fields that a YuniKorn queue configuration may have, with their types in Go."""

from typing import Annotated, get_type_hints

from msgspec import Meta, Struct, field

Count = Annotated[int, Meta(ge=0)]


class Section(Struct, forbid_unknown_fields=True):
    pass


class Amounts(Section):
    guaranteed: dict[str, str] | None = None
    max: dict[str, str] | None = None


class LimitEntry(Section):
    limit: str = ""
    users: list[str] = []
    groups: list[str] = []
    maxresources: dict[str, str] = {}
    maxapplications: Count = 0


class Template(Section):
    maxapplications: Count = 0
    properties: dict[str, str] = {}
    resources: Amounts = field(default_factory=Amounts)


class QueueEntry(Template):
    name: str = ""
    parent: bool = False
    adminacl: str = ""
    submitacl: str = ""
    childtemplate: Template = field(default_factory=Template)
    queues: list["QueueEntry"] = []
    limits: list[LimitEntry] = []


class Filter(Section):
    type: str = ""
    users: list[str] = []
    groups: list[str] = []


class Rule(Section):
    name: str = ""
    create: bool = False
    filter: Filter = field(default_factory=Filter)
    parent: "Rule | None" = None
    value: str = ""


class Preemption(Section):
    enabled: bool = True
    quotapreemptionenabled: bool = False


class NodeSorting(Section):
    type: str = ""
    resourceweights: dict[str, Annotated[float, Meta(ge=0)]] = {}


class Resolver(Section):
    type: str = ""


class PartitionEntry(Section):
    queues: list[QueueEntry]
    name: str = ""
    placementrules: list[Rule] = []
    limits: list[LimitEntry] = []
    preemption: Preemption = field(default_factory=Preemption)
    nodesortpolicy: NodeSorting = field(default_factory=NodeSorting)
    usergroupresolver: Resolver = field(default_factory=Resolver)


class SchedulerEntry(Section):
    partitions: Annotated[list[PartitionEntry], Meta(min_length=1)]
    checksum: str = ""


def _keys_of(*kinds: object) -> frozenset[str]:
    """The keys that have one of these types in some section, or all keys."""
    fields = (
        each
        for section in (*Section.__subclasses__(), QueueEntry)
        for each in get_type_hints(section).items()
    )
    return frozenset(key for key, kind in fields if kind in kinds or not kinds)


KEYS, SWITCHES, COUNTS = _keys_of(), _keys_of(bool), _keys_of(int)
WEIGHTS = _keys_of(dict[str, float])
TABLES = WEIGHTS | _keys_of(dict[str, str], dict[str, str] | None)
"""The fields that are mappings whose keys the user chooses."""
