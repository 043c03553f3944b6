"""Who wrote the wrong field or sent the wrong message in the failing step, or skipped the write."""

import re
from collections.abc import Collection, Iterator

from ..invariants.mismatch import Field, Kind
from ..results.result import Finding, Suspect
from .source import GoSource, is_accessor

# The core's names. A setting or a choice of victim is left out: it is written far from where it is worked out.
_FIELDS: dict[tuple[Kind, Field | None] | Field | None, str] = {
    "allocated": "allocatedResource",
    "placeholder": "allocatedPlaceholder",
    "pending": "pending",
    "preempting": "preemptingResource",
    "occupied": "occupiedResource",
    "available": "availableResource",
    "tracked": "resourceUsage",
    "running": "runningApplications",
    "starting": "allocatingAcceptedApps",
    "allocation count": "allocations",
    "placeholder count": "placeholderAllocations",
    "reservation count": "reservations",
    "live queue": "queuePath",
    "sorted": "sortedRequests",
    "reported": "scaleUpTriggered",
    "tried": "schedulingAttempted",
    "back-off": "backoffDeadline",
    ("application", "priority"): "askMaxPriority",
    ("node", "capacity"): "totalResource",
    ("partition", "capacity"): "totalPartitionResource",
    ("queue", "running"): "runningApps",
    ("queue", "reservation count"): "reservedApps",
}
_OWNERS = {
    "partition": "PartitionContext",
    "user": "QueueTracker",
    "group": "QueueTracker",
    "ask": "Allocation",
}
_WRITE = r"(\[.*\])?(, \w+)?\s*([-+]?=[^=]|\+\+|--|\.(AddTo|SubFrom|insert|remove)\()"
_WAY = re.compile(r"(?P<high>\+\+|\+=|\.(Add|(Try)?[Ii]nc))|(?P<low>--|-=|delete\(|\.(Sub|[Dd]ec))")

_Site = tuple[int, int, str]
"""A block, and the number and the text of one of its lines."""


def writers(finding: Finding, source: GoSource, ran: Collection[int]) -> Iterator[Suspect]:
    """`ran` has the blocks of the failing step. Where several functions did the same, none is named."""
    for why, found in _candidates(finding, source, ran):
        if len({source.name(block) for block, _, _ in found}) == 1:
            yield source.suspect(*found[0][:2], f"{why} in the failing step")
        if found:
            return


def _candidates(
    finding: Finding, source: GoSource, ran: Collection[int]
) -> Iterator[tuple[str, list[_Site]]]:
    mismatch, entered = finding.violation.mismatch, set(map(source.name, ran))
    kind = mismatch.subject.kind
    lines = [(block, *line) for block in range(len(source.blocks)) for line in source.code(block)]
    if field := _FIELDS.get((kind, mismatch.field)) or _FIELDS.get(mismatch.field):
        owner = _OWNERS.get(kind, kind.capitalize())
        write = re.compile(rf"\.{field}{_WRITE}|delete\(\w+\.{field},")
        direct = [
            each for each in lines if source.name(each[0]).startswith(f"{owner}.") and write.search(each[2])
        ]
        sites = [
            each for each in _through_accessors(direct, lines, source) if source.name(each[0]) in entered
        ]
        harmful = {
            each
            for each in sites
            if (way := _WAY.search(each[2])) and f"too {way.lastgroup}" in mismatch.direction
        }
        made = [each for each in sites if each[0] in ran]
        yield f"writes {owner}.{field}", [each for each in made if each in harmful] or made
        yield f"skips this write of {owner}.{field}", [each for each in sites if each not in harmful]
    elif (finding.signature.property, kind) == ("rm-view", "allocation"):
        sent = [each for each in lines if each[0] in ran and ".notifyRM" in each[2]]
        yield "sends the RM its message", [each for each in sent if not is_accessor(source.name(each[0]))]


def _through_accessors(found: list[_Site], lines: list[_Site], source: GoSource) -> list[_Site]:
    """Replaces each line in an accessor with the lines that call the accessor."""
    known: set[str] = set()
    while new := set(filter(is_accessor, (source.name(block) for block, _, _ in found))) - known:
        known |= new
        call = re.compile(rf"\.({'|'.join(name.rpartition('.')[2] for name in new)})\(")
        found = found + [each for each in lines if call.search(each[2])]
    return [each for each in found if source.name(each[0]) not in known]
