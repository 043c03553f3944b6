"""Part of `app-state`. It is checked before the ledgers, because it explains the totals that break along with it."""

from collections.abc import Iterator

from ...scenario.snapshot import ENDED_STATES, Snapshot
from ..mismatch import Mismatch, Subject
from ..registry import always


@always("app-state", reads=("ended",), any_step=True)
def ended_holds_nothing(state: Snapshot) -> Iterator[Mismatch]:
    """An application that has ended holds nothing, and the partition lists no other application as ended."""
    for name, app in state.ended.items():
        if app.state not in ENDED_STATES:
            text = f"{name} is {app.state}, but the partition has put it among the ended applications."
            yield Mismatch(Subject("application", name), "live application", "put aside as ended", text)
        # Failing tells the RM that the pending asks will not be placed. Completing does not.
        waiting = [key for key, ask in app.requests.items() if not ask.allocated and app.state == "Completed"]
        for what, keys in (
            ("an allocation", app.allocations),
            ("a reservation", app.reservations),
            ("a pending ask", waiting),
        ):
            if keys:
                text = f"{name} is {app.state}, but still holds {what}: {', '.join(keys)}."
                subject = Subject("application", name)
                yield Mismatch(subject, f"{app.state} application", f"holds {what}", text)
