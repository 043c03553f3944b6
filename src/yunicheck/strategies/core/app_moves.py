from collections.abc import Iterable
from typing import Literal

import msgspec

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.config import with_parents
from ...scenario.snapshot import Snapshot
from ..choice import EITHER, SELDOM, SOMETIMES, THIRD, Pick
from ..novelties import sent_with
from ..universe import Universe

STYLES: tuple[Literal["soft", "hard"], ...] = ("soft", "hard")


def can_add(world: Universe, state: Snapshot, rm: View) -> bool:
    return len(rm.apps) < len(world.apps)


def add(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    again = "repeats" in world.traits and pick(SELDOM)
    name = pick([name for name in world.apps if again or name not in rm.apps])
    user = pick(world.users)
    gang = _gang(world, pick) if "gangs" in world.traits and pick(EITHER) else None
    forced = "mistakes" in world.traits and pick(SELDOM)
    queue = queue_for(world, state, rm, pick)
    resolve = "outside" in world.traits and pick(THIRD)
    groups, tags = () if resolve else user.groups, _tags(world, rm, queue, pick)
    # No user may have a space in its name.
    who = "no one" if world.traits >= {"mistakes", "outside"} and not resolve and pick(SELDOM) else user.name
    return sent_with(ops.AddApp(name, queue, who, groups, gang, forced, tags, resolve), world.novelties, pick)


def _gang(world: Universe, pick: Pick) -> ops.Gang:
    members = pick(world.members)
    size = {kind: amount * members for kind, amount in world.member.items()}
    return ops.Gang(size, pick(STYLES), pick(world.gang_timeouts))


def queue_for(world: Universe, state: Snapshot, rm: View, pick: Pick) -> str:
    leaves = world.queues or sorted(path for path, settings in state.settings.items() if settings.leaf)
    if not leaves or (pick(SOMETIMES) if rm.tree.rules else "mistakes" in world.traits and pick(SELDOM)):
        # A parent, or a queue that only a placement rule could make.
        path = pick(list(rm.tree.queues)) + pick((".new", ".new", "", ".new.deep"))
        return path.rpartition(".")[2] if rm.tree.rules and "." in path and pick(SOMETIMES) else path
    # Queues compete only if applications are spread over them.
    empty = [path for path in leaves if path in state.queues and not state.queues[path].apps]
    return pick([*leaves, *empty, *empty])


def _tags(world: Universe, rm: View, queue: str, pick: Pick) -> dict[str, str]:
    values = (queue.rpartition(".")[2],) * 4 + (queue, "p", "a.b", "")
    readers = [rule for rule in with_parents(rm.tree.rules) if str(rule.get("name")).lower() == "tag"]
    tags = {str(rule.get("value")): text for rule in readers if (text := pick(values))}
    if "tags" in world.traits and len(rm.tree.rules) > 0 and pick(EITHER):
        # The shim passes a namespace's annotations on in this way, for queues that rules create.
        amounts = {"resources": {kind: {"value": unit * pick((4, 2))} for kind, unit in world.units.items()}}
        setting, value = pick((("quota", amounts), ("guaranteed", amounts), ("maxapps", 1)))
        tags[f"namespace.resource{setting}"] = (
            "odd" if "mistakes" in world.traits and pick(SOMETIMES) else msgspec.json.encode(value).decode()
        )
    return tags


def can_remove(world: Universe, state: Snapshot, rm: View) -> Iterable[str]:
    # Today's shim removes only an application that has never asked. A mutation could put an ask ahead of such a
    # step, so idle applications are left to the teardown.
    return rm.apps if world.profile == "si" else ()


def can_release_all(world: Universe, state: Snapshot, rm: View) -> Iterable[str]:
    # Today's shim never sends it.
    return rm.apps if world.profile == "si" and rm.live else ()
