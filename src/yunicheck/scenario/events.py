"""YuniKorn's event records, with the numbers and names that the scheduler interface gives them."""

from collections.abc import Collection

from msgspec import Struct, field

from .resources import Resources, WireResource, pruned


def _numbered(first: int, names: str) -> dict[int, str]:
    return {number: name for number, name in enumerate(names.split(), first) if name != "-"}


TYPES = _numbered(1, "REQUEST APP NODE QUEUE USERGROUP")
CHANGES = _numbered(0, "NONE SET ADD REMOVE")
DETAILS = (
    _numbered(0, "DETAILS_NONE")
    | _numbered(100, "REQUEST_CANCEL REQUEST_ALLOC REQUEST_TIMEOUT")
    | _numbered(200, "APP_ALLOC APP_REQUEST APP_REJECT APP_NEW APP_ACCEPTED - APP_RUNNING APP_COMPLETING")
    | _numbered(208, "APP_COMPLETED APP_FAILING APP_FAILED APP_RESUMING APP_EXPIRED APP_CANNOTRUN_QUEUE")
    | _numbered(214, "APP_RUNNABLE_QUEUE APP_CANNOTRUN_QUOTA APP_RUNNABLE_QUOTA")
    | _numbered(
        300, "NODE_DECOMISSION - NODE_SCHEDULABLE NODE_ALLOC NODE_CAPACITY NODE_OCCUPIED NODE_RESERVATION"
    )
    | _numbered(400, "QUEUE_CONFIG QUEUE_DYNAMIC QUEUE_TYPE QUEUE_MAX QUEUE_GUARANTEED QUEUE_APP QUEUE_ALLOC")
    | _numbered(407, "QUEUE_PREEMPTION")
    | _numbered(500, "ALLOC_CANCEL ALLOC_PREEMPT ALLOC_TIMEOUT ALLOC_REPLACED ALLOC_NODEREMOVED")
    | _numbered(600, "UG_USER_LIMIT UG_GROUP_LIMIT UG_APP_LINK UG_USER_RESOURCE UG_GROUP_RESOURCE")
)
WORDS = (*TYPES.values(), *CHANGES.values(), *DETAILS.values())
# A detail starts with the name of its type. Those that start so may have this type too.
_OTHER_TYPE = {"REQUEST": "APP", "ALLOC": "APP", "UG": "USERGROUP"}


def can_be_one_event(words: Collection[str]) -> bool:
    types, changes, details = (set(words).intersection(each.values()) for each in (TYPES, CHANGES, DETAILS))
    starts = [detail.partition("_")[0] for detail in details - {"DETAILS_NONE"}]
    agree = all(kind in (start, _OTHER_TYPE.get(start)) for kind in types for start in starts)
    return agree and max(len(types), len(changes), len(details)) <= 1


class Event(Struct, frozen=True, gc=False):
    """As the REST API writes it."""

    type: int = 0
    change: int = field(default=0, name="eventChangeType")
    detail: int = field(default=0, name="eventChangeDetail")
    object: str = field(default="", name="objectID")
    reference: str = field(default="", name="referenceID")
    message: str = ""
    time_ns: int = field(default=0, name="timestampNano")
    resource: WireResource | None = None

    @property
    def words(self) -> tuple[str, str, str]:
        """Its type, its change and its detail. One that is newer than we are stays a number."""
        return (
            TYPES.get(self.type) or str(self.type),
            CHANGES.get(self.change) or str(self.change),
            DETAILS.get(self.detail) or str(self.detail),
        )

    @property
    def size(self) -> Resources:
        return pruned(self.resource.amounts()) if self.resource else {}

    def __str__(self) -> str:
        return " ".join(filter(None, (*self.words, self.object, self.reference)))
