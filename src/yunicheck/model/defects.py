"""Real bugs that can be switched on. Each name is tested at the place where the bug was, and nowhere else."""

from msgspec import Struct

RELEASE_ALL_SKIPS_TRACKERS = "YUNIKORN-3380"
NOTIFY_UNDER_LOCK = "YUNIKORN-3411"
RESENT_ASK_IS_NEW = "YUNIKORN-2895"
RESIZE_MISSES_A_CACHE = "YUNIKORN-1091"
ONE_INBOUND_QUEUE = "YUNIKORN-3239"


class Defect(Struct, frozen=True):
    summary: str
    property: str
    """The headline property that it breaks."""


DEFECTS: dict[str, Defect] = {
    RELEASE_ALL_SKIPS_TRACKERS: Defect(
        "Release-all leaves the user and group charged while an ask is pending", "tracker-usage"
    ),
    NOTIFY_UNDER_LOCK: Defect(
        "An application keeps its lock while it waits for the RM to take a release", "no-lock-across-rm"
    ),
    RESENT_ASK_IS_NEW: Defect(
        "An ask sent again replaces the allocated one and is listed twice", "sorted-requests"
    ),
    RESIZE_MISSES_A_CACHE: Defect(
        "A resize updates one of the shim's two node caches, and a foreign pod undoes it",
        "node-capacity-agrees",
    ),
    ONE_INBOUND_QUEUE: Defect("Node requests wait in one queue with allocation work", "node-not-starved"),
}
