"""The RM proxy: one queue of replies, handed to the RM one callback at a time."""

from ..scenario.snapshot import HeldLock, Message
from .defects import NOTIFY_UNDER_LOCK
from .state import Core, Draft, Reply, Sender, held_locks


def tell(core: Draft, message: Message) -> None:
    """Sends a reply that nobody waits for."""
    if core.held:
        _enqueue(core, Reply((message,)))
    else:
        core.delivered.append(message)


def notify(core: Draft, messages: list[Message], lock: HeldLock | None = None) -> None:
    """Sends placements or releases. The sender waits until the RM has answered."""
    if not core.held:
        core.delivered += messages
    elif messages:
        _enqueue(core, Reply(tuple(messages), core.sender, lock))


def notify_from_app(core: Draft, app: str, function: str, messages: list[Message]) -> None:
    """Sends releases that `function` collected under the application's lock."""
    locked = NOTIFY_UNDER_LOCK in core.defects
    notify(core, messages, HeldLock("application", app, function) if locked else None)


def _enqueue(core: Draft, reply: Reply) -> None:
    if not core.replies:
        core.delivered += reply.messages
    # The first reply has left the queue. A sender without a lock can retry until there is room, and
    # its reply keeps its place in line; a sender with one cannot afford to.
    if reply.lock and core.channel_capacity is not None and len(core.replies) > core.channel_capacity:
        core.lost += (reply,)
    else:
        core.replies += (reply,)


def answer(core: Draft, *, resuming: bool) -> None:
    """The RM returns from its callback, and gets the next. One that resumes gets all, and is no longer held."""
    core.replies = core.replies[1:]
    for reply in core.replies if resuming else core.replies[:1]:
        core.delivered += reply.messages
    if resuming:
        core.replies, core.held = (), False


def is_blocked(core: Core, sender: Sender) -> bool:
    return any(reply.waiter == sender for reply in core.replies + core.lost)


def locked_apps(core: Core) -> list[str]:
    return [lock.owner for lock in held_locks(core)]
