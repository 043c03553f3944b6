"""Who waits for whom, from the driver's notes on locks."""

from collections.abc import Sequence

from msgspec import Struct

from ...scenario.snapshot import Wait


class Hold(Struct):
    """A lock that a goroutine holds, or waits for."""

    function: str
    lock: int
    goroutine: int
    write: bool = False


def waits_for(holds: Sequence[Hold], waits: Sequence[Hold]) -> tuple[Wait, ...]:
    awaited = {wait.lock for wait in waits}
    return tuple(
        Wait(hold.function, wait.function, wait.lock == hold.lock)
        for wait in waits
        for hold in holds
        if hold.goroutine == wait.goroutine and hold.lock in awaited
    )


def wait_chain(holds: Sequence[Hold], waits: Sequence[Hold]) -> str:
    """A sentence for each waiting goroutine that blocks another. The other waiters are left out."""
    awaited = {wait.lock for wait in waits}
    culprits = {hold.goroutine for hold in holds if hold.lock in awaited}
    # A writer that waits keeps new readers out, although it holds nothing.
    involved = [
        wait
        for wait in waits
        if wait.goroutine in culprits
        or (wait.write and any(not other.write and other.lock == wait.lock for other in waits))
    ]
    return ". ".join(dict.fromkeys(_sentence(wait, holds) for wait in involved or waits))


def _sentence(wait: Hold, holds: Sequence[Hold]) -> str:
    holders = [
        f"{'its own caller ' * (hold.goroutine == wait.goroutine)}{hold.function} has {_mode(hold)}-locked"
        for hold in holds
        if hold.lock == wait.lock
    ]
    held = " and ".join(holders) or "nobody has locked"
    return f"{wait.function} waits for the {_mode(wait)} lock of an object that {held}"


def _mode(hold: Hold) -> str:
    return "write" if hold.write else "read"
