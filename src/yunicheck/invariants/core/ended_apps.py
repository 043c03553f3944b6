"""Apart from the rest of `app-state`, because it explains the ledgers that break along with it."""

from collections.abc import Iterator

from ...scenario.snapshot import ENDED_STATES, Snapshot
from ..mismatch import Mismatch, Subject
from ..registry import always


@always("app-state", reads=("ended",), any_step=True)
def ended_holds_nothing(state: Snapshot) -> Iterator[Mismatch]:
    """An application that has ended holds nothing, and only such a one is put aside as ended."""
    for name, app in state.ended.items():
        if app.state not in ENDED_STATES:
            text = f"{name} is {app.state}, but the partition has put it among the ended applications."
            yield Mismatch(Subject("application", name), "live application", "put aside as ended", text)
        # A failure answers the asks that were waiting. A completion does not.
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
