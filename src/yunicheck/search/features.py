"""What counts as reaching something new."""

import zlib
from typing import NamedTuple

from ..invariants.core.headroom import placeholders_for
from ..invariants.core.preemptions import preemptors_of
from ..invariants.registry import Transition
from ..rm.meaning import backdrop, meaning
from ..scenario.queue_settings import QueueSettings
from ..scenario.snapshot import App, queue_paths


def abstract_state(step: Transition) -> int:
    """What the core just said, and the outline of the applications that it said it about."""
    said = sorted({message.kind + message.reason for message in step.messages})
    apps = step.before.apps
    outlines = sorted({_outline(apps[message.app]) for message in step.messages if message.app in apps})
    victims = [apps[each.app] for each in step.messages if each.reason == "preempted" and each.app in apps]
    outlines += [f"{len(victims)} from {_line(app, step)}" for app in victims[:1]]
    leaving = bool(step.before.queues and step.before.queues["root"].preempting)
    # Python's own hash of a string differs between processes.
    return zlib.crc32(f"{type(step.op).__name__}{said}{outlines}{leaving}".encode())


class StepKind(NamedTuple):
    """What a step did, without names or amounts."""

    action: str
    is_the_cores_own: bool


def kind_of_step(step: Transition) -> StepKind | None:
    """None if it did nothing."""
    before, after = step.before, step.after
    if step.crash or not (
        step.messages or after.apps is not before.apps or after.cluster is not before.cluster
    ):
        return None
    action = meaning(step.op, before, step.rm_before, step.messages) + backdrop(step.op, before)
    return StepKind(action + _release_started(step), step.op.traits.actor in ("cycle", "timer"))


def _release_started(step: Transition) -> str:
    """Why the core starts releases, and whether a replacement or a preemptor waits for any."""
    kinds = []
    for message in (each for each in step.messages if each.kind == "released" and each.reason != "stopped"):
        if (app := step.before.apps.get(message.app)) and (held := app.allocations.get(message.key)):
            waiting = (ask for ask in app.requests.values() if not ask.allocated)
            is_awaited = any(held in placeholders_for(ask, app) for ask in waiting)
            kinds.append((is_awaited, held.placeholder, message.reason))
    return f"{max(kinds)} {bool(preemptors_of(step))}" if kinds else ""


def _line(app: App, step: Transition) -> str:
    """Which of the queues above it have a guarantee, and which a maximum."""
    line = [step.before.settings.get(path, QueueSettings()) for path in queue_paths(app.queue)[:-1]]
    return "".join(str(bool(each.guaranteed) + 2 * bool(each.max)) for each in line)


def _outline(app: App) -> str:
    flags = (
        bool(app.pending) + 2 * bool(app.allocated) + 4 * bool(app.placeholder) + 8 * bool(app.reservations)
    )
    for each in app.allocations.values():
        flags |= 16 * each.preempted + 32 * each.released + 64 * bool(each.partner)
    return f"{app.state}{flags}"
