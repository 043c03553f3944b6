from typing import Any

from msgspec.structs import replace

from ...rm.requests import as_it_stands
from ...rm.view import Live, View
from ...scenario import operations as ops
from ...scenario.snapshot import Snapshot
from ..choice import RARELY, SELDOM, SOMETIMES, Pick, one_in
from ..novelties import sent_with
from ..universe import Universe

_UNASKED: tuple[ops.Reason, ...] = ("replaced", "timeout", "preempted")
_OFTEN = (True, True, True, False)


def free_keys(world: Universe, rm: View, app: str) -> list[str]:
    return [key for suffix in world.keys if (key := f"{app}-{suffix}") not in rm.live]


def can_ask(world: Universe, state: Snapshot, rm: View) -> bool:
    return any(f"{app}-{suffix}" not in rm.live for app in rm.apps for suffix in world.keys)


def ask(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    if rm.live and "repeats" in world.traits and pick(SELDOM):
        live = rm.live[pick(list(rm.live))]
        return as_it_stands(live) if world.profile == "shim" or pick(SOMETIMES) else live.request
    return _any_new_ask(world, state, rm, pick)


def _some_node(world: Universe, rm: View, pick: Pick) -> str:
    """By mistake, it may be one that is gone or yet to come."""
    return pick(world.nodes if "mistakes" in world.traits and pick(SELDOM) else list(rm.nodes))


def can_recover(world: Universe, state: Snapshot, rm: View) -> object:
    return rm.nodes and can_ask(world, state, rm)


def recover(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    node = _some_node(world, rm, pick)
    waiting = (
        [each.request for each in rm.live.values() if not each.node] if "repeats" in world.traits else []
    )
    if len(waiting) > 0 and pick(SOMETIMES):
        # Something else bound a pod that was waiting.
        return as_it_stands(Live(pick(waiting), node))
    return placed_on(node, _any_new_ask(world, state, rm, pick))


def placed_on(node: str, ask: ops.Ask) -> ops.Op:
    return as_it_stands(Live(replace(ask, required_node=node) if ask.required_node else ask, node))


def _any_new_ask(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Ask:
    app = pick(list(rm.apps))
    if not free_keys(world, rm, app):
        app = next(app for app in rm.apps if free_keys(world, rm, app))
    return new_ask(app, world, state, rm, pick)


def new_ask(app: str, world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Ask:
    """For an application that has a free key."""
    keys = free_keys(world, rm, app)
    # A key that the core still lists comes back only when a node or a gang does.
    listed = state.apps[app].requests if app in state.apps else {}
    unlisted = [key for key in keys if key not in listed]
    key = pick(keys) if not unlisted or ("repeats" in world.traits and pick(SOMETIMES)) else unlisted[0]
    new = ops.Ask(app, key, pick(world.sizes), pick(world.priorities), age=pick(world.ages))
    new = sent_with(new, world.novelties, pick)
    if gang := rm.apps[app].gang:
        new = replace(new, **_gang_fields(world, gang, app, rm, pick))
    elif "required-nodes" in world.traits and pick(SELDOM if "contention" in world.traits else SOMETIMES):
        new = replace(new, required_node=pick(world.nodes))
    if "preemption-flags" in world.traits:
        new = replace(new, originator=pick(SOMETIMES), may_preempt=pick(_OFTEN), preemptible=pick(_OFTEN))
    return replace(new, size={}) if "mistakes" in world.traits and pick(RARELY) else new


def _gang_fields(world: Universe, gang: ops.Gang, app: str, rm: View, pick: Pick) -> dict[str, Any]:
    """A gang sends its placeholders first and then its members, with the odd one out of turn."""
    kind, each = next(iter(world.member.items()))
    members = gang.size.get(kind, 0) // each
    sent = [live.request for live in rm.live.values() if live.app == app]
    in_turn = len(sent) < members and all(isinstance(each, ops.Ask) and each.placeholder for each in sent)
    group = pick(world.task_groups)
    if in_turn != pick(one_in(12)):
        return {"size": world.member, "task_group": group, "placeholder": True}
    if pick(SELDOM):
        return {}
    return {"task_group": group} | ({"size": world.member} if pick((True, False)) else {})


def release(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    key = pick(list(rm.live))
    live = rm.live[key]
    # The shim confirms with the last reason that it heard.
    if world.profile == "shim" and live.owed:
        return ops.Confirm(key)
    if world.profile == "si" and "mistakes" in world.traits and live.app and live.node and pick(SELDOM):
        return ops.Release(key, pick(_UNASKED))
    return ops.Release(key)


def can_confirm(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [key for key, live in rm.live.items() if live.owed]


def can_refuse(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [key for key, live in rm.live.items() if not live.node] if rm.nodes else []


def _is_member(live: Live) -> bool:
    return (
        isinstance(live.request, ops.Ask) and bool(live.request.task_group) and not live.request.placeholder
    )


def refuse(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    waiting = can_refuse(world, state, rm)
    # A gang's member has one node to go to, its placeholder's, so there a refusal matters most.
    members = [key for key in waiting if _is_member(rm.live[key])]
    key = pick(waiting + members * 4)
    # Refusing the node where the application already is, as anti-affinity does, changes most.
    near = [each.node for each in rm.live.values() if each.app == rm.live[key].app and each.node in rm.nodes]
    node = pick([*rm.nodes, *near, *near])
    there = [name for name, each in rm.live.items() if each.node == node and "blockers" in world.traits]
    return ops.Refuse(key, node, pick(["", *there]))


def schedule(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.Schedule(map_order=pick((0, 0, 1, 1, 2, 3)) if "map-orders" in world.traits else 0)


def can_schedule(world: Universe, state: Snapshot, rm: View) -> bool:
    return bool(rm.live) and (
        state.partition.quota_preemption or any(not each.node for each in rm.live.values())
    )


def can_add_foreign(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [key for key in world.foreign_keys if key not in rm.live] if rm.nodes else []


def add_foreign(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.Foreign(
        pick(can_add_foreign(world, state, rm)), _some_node(world, rm, pick), pick(world.sizes)
    )
