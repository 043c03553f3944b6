"""Placeholders: the start of a replacement, and the timeouts."""

from collections.abc import Iterable

from msgspec.structs import replace

from ..scenario.snapshot import Allocation, Message, NodeAllocation
from . import asks, lifecycle, nodes
from .allocations import released
from .proxy import notify, notify_from_app
from .state import Draft

# Named as in YuniKorn, so that a held lock reads the same on the model and on the real core.
_PLACEHOLDER_TIMEOUT = "objects.(*Application).timeoutPlaceholderProcessing"
_STATE_TIMEOUT = "objects.(*Application).timeoutStateTimer"
_REPLACEMENT = "objects.(*Application).tryPlaceholderAllocate"


def is_leaving(allocation: Allocation) -> bool:
    return allocation.released or allocation.preempted


def start_replacement(core: Draft, name: str, ask: Allocation, placeholder: Allocation, node: str) -> None:
    asks.take(core, name, ask, node, placeholder.key)
    core.put_allocation(name, replace(placeholder, released=True, partner=ask.key))
    if node != placeholder.node:
        nodes.occupy(core, node, ask.key, NodeAllocation(name, ask.size))
    notify(core, [released(name, placeholder.key, "replaced")])


def cancel_placeholder(core: Draft, name: str, placeholder: Allocation) -> None:
    notify_from_app(core, name, _REPLACEMENT, _time_out(core, name, [placeholder]))


def placeholder_timeout(core: Draft, name: str) -> None:
    if core.apps[name].state in ("Running", "Completing"):
        notify_from_app(core, name, _PLACEHOLDER_TIMEOUT, _time_out_placeholders(core, name))
        return
    gang = core.gangs.get(name)
    lifecycle.fire(core, name, "fail" if gang and gang.style == "hard" else "resume")
    give_up(core, name)


def give_up(core: Draft, name: str) -> None:
    """Asks the RM to release all that the application holds, and drops all that it waits for."""
    app = core.apps[name]
    waiting = [ask for ask in app.requests.values() if not ask.allocated or asks.is_replacing(app, ask)]
    held = _time_out(core, name, app.allocations.values())
    asks.remove_asks(core, name, tuple(app.requests))
    notify_from_app(core, name, _PLACEHOLDER_TIMEOUT, held)
    notify_from_app(core, name, _PLACEHOLDER_TIMEOUT, [released(name, ask.key, "timeout") for ask in waiting])


def completing_timeout(core: Draft, name: str) -> None:
    if core.apps[name].placeholder:
        notify_from_app(core, name, _STATE_TIMEOUT, _time_out_placeholders(core, name))
    else:
        lifecycle.fire(core, name, "complete")


def _time_out_placeholders(core: Draft, name: str) -> list[Message]:
    return _time_out(core, name, [each for each in core.apps[name].allocations.values() if each.placeholder])


def _time_out(core: Draft, name: str, allocations: Iterable[Allocation]) -> list[Message]:
    staying = [allocation for allocation in allocations if not is_leaving(allocation)]
    for allocation in staying:
        core.put_allocation(name, replace(allocation, released=True))
    return [released(name, allocation.key, "timeout") for allocation in staying]
