"""A full, contended cluster in a few steps. A random walk seldom gets there, and the policies matter only there."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from msgspec.structs import replace

from ...rm.requests import as_it_stands
from ...rm.view import Live, View
from ...scenario import operations as ops
from ...scenario.resources import fits
from ...scenario.snapshot import Snapshot, queue_paths
from ..choice import EITHER, SELDOM, SOMETIMES, THIRD, USUALLY, Pick, one_in
from ..configs import with_quota
from ..universe import Universe
from .ask_moves import free_keys, new_ask, placed_on

Now = Callable[[], tuple[Snapshot, View]]
"""Each step that is yielded has been applied by the time that the next is wanted."""

_MOST_PER_NODE = 8
_ROUNDS = 6
_MANY = 11


def crowd(world: Universe, now: Now, pick: Pick) -> Iterator[ops.Op]:
    """For a scheduler that has its nodes and applications."""
    state, rm = now()
    apps, nodes = [name for name in rm.apps if name in state.apps], list(rm.nodes)
    if not apps or not nodes:
        return
    if "rivalry" in world.traits:
        yield from _rivals(apps, nodes, world, now, pick)
        return
    if pick(THIRD if "policies" in world.traits else one_in(8)):
        # With room left, the question is who goes first.
        for node in nodes:
            yield from _filled(node, pick((0, 1, 2, 3)), apps, world, now, pick)
        for _ in range(pick((0, 1, 2))):
            yield from _waiting(apps, {}, world, now, pick)
            yield ops.Schedule(pick((2, 4)))
        yield from _waiting(apps, {}, world, now, pick)
    else:
        yield from _full(apps, nodes, world, now, pick)
    if not pick(SELDOM):
        yield ops.Schedule(pick((1, 2, 3)))
        if pick(USUALLY):
            yield from _steadily(now)
    if "quota-preemption" in world.traits and "reload" in world.operations:
        yield from _squeezed(world, now, pick)


def standing_still(rm: View) -> list[ops.Op]:
    """An hour in which the RM does nothing, with cycles before and after it."""
    hour = ops.Advance(max(3601, rm.defaults.past("reservation_timeout_ms")))
    return [ops.Schedule(2), hour, ops.Schedule(4 + len(rm.live) // 10)]


def _rivals(apps: list[str], nodes: list[str], world: Universe, now: Now, pick: Pick) -> Iterator[ops.Op]:
    """Applications that differ in usage, age and priority all ask at once, and all could be served."""
    for app in apps:
        for _ in range(pick((0, 1, 1, 2))):
            if ask := _ask_of([app], world, now, pick):
                yield placed_on(pick(nodes), ask)
    for _ in range(2):
        asked = [app for app in apps for _ in range(pick((1, 1, 2)))]
        for app in asked:
            if ask := _ask_of([app], world, now, pick):
                yield replace(ask, size=pick(world.sizes[:3]))
        yield ops.Schedule(max(len(asked) - 1, 1))


def _full(apps: list[str], nodes: list[str], world: Universe, now: Now, pick: Pick) -> Iterator[ops.Op]:
    """Some hold all, and those that are owed room ask for it, past their delay or on one particular node."""
    state = now()[0]
    lines = {name: queue_paths(state.apps[name].queue) for name in apps}
    owed = {
        name: [sum(state.settings[path].guaranteed.values()) for path in line] for name, line in lines.items()
    }
    asker = pick(apps + [name for name in apps if owed[name] == max(owed.values())] * 12)
    others = [name for name in apps if lines[name] != lines[asker]]
    siblings = [name for name in others if lines[name][1:2] == lines[asker][1:2]]
    holders = apps + (siblings if len(siblings) > 0 and pick(EITHER) else others) * 12
    pinned = "required-nodes" in world.traits and len(nodes) > 1 and pick(EITHER)
    if pinned:
        # The others stay empty, so that root has headroom.
        nodes = [max(nodes, key=lambda name: sum(state.nodes[name].capacity.values()))]
    for node in nodes:
        yield from _filled(node, _MOST_PER_NODE, holders, world, now, pick)
    wishes: dict[str, Any] = {"required_node": nodes[0]} if pinned else _overdue(now)
    if pick(USUALLY if pinned else EITHER):
        wishes["priority"] = max(world.priorities)
    if "large" in world.traits and pick(EITHER):
        # More asks than a cycle has attempts are ahead, and none of them can preempt.
        hindrance: dict[str, Any] = pick(
            ({"may_preempt": False}, {"age": 0}, {"size": dict.fromkeys(world.units, 99)})
        )
        for ask in filter(None, (_ask_of([asker], world, now, pick) for _ in range(_MANY))):
            yield replace(ask, **wishes | hindrance | {"priority": max(world.priorities) + 1})
    yield from _waiting(apps + [asker] * 2 * len(apps), wishes, world, now, pick)
    if pinned:
        # Such an ask first reserves its node.
        yield ops.Schedule(2)


def _overdue(now: Now) -> dict[str, Any]:
    return {"age": now()[1].defaults.past("preemption_delay_ms")}


def _filled(node: str, most: int, apps: list[str], world: Universe, now: Now, pick: Pick) -> Iterator[ops.Op]:
    # Small ones leave a choice of victims.
    offered = pick((world.sizes, world.sizes[:1] * 3 + world.sizes[:3]))
    for _ in range(most):
        sizes = [each for each in offered if fits(each, now()[0].nodes[node].available)]
        if sizes and (ask := _ask_of(apps, world, now, pick)):
            yield placed_on(node, ask if ask.placeholder else replace(ask, size=pick(sizes)))


def _waiting(
    apps: list[str], wishes: dict[str, Any], world: Universe, now: Now, pick: Pick
) -> Iterator[ops.Op]:
    for _ in range(pick((2, 3, 4, 5, 12 if len(world.keys) > 6 else 3))):
        if ask := _ask_of(apps, world, now, pick):
            yield ask if pick(SOMETIMES) else replace(ask, **wishes, size=pick(world.sizes[:3]))
            placed = [each for each in now()[1].live.values() if each.node]
            if placed and "blockers" in world.traits and pick(EITHER):
                blocker = pick(placed)
                yield ops.Refuse(ask.key, blocker.node, blocker.request.key)


def _ask_of(apps: list[str], world: Universe, now: Now, pick: Pick) -> ops.Ask | None:
    state, rm = now()
    able = [name for name in apps if name in rm.apps and free_keys(world, rm, name)]
    return new_ask(pick(able), world, state, rm, pick) if able else None


def _squeezed(world: Universe, now: Now, pick: Pick) -> Iterator[ops.Op]:
    """One queue's maximum is moved about near what it uses or far below, while its delay runs."""
    state, rm = now()
    busy = [
        path
        for path in rm.tree.queues
        if path != "root" and path in state.queues and state.queues[path].allocated
    ]
    # A placeholder is a victim that may be in the middle of its replacement.
    with_gangs = [app.queue for app in state.apps.values() if app.placeholder and app.queue in busy]
    path, delay = pick(busy + with_gangs * 4 or [""]), pick(("2s", "10s"))
    for _ in range(pick((1, 2, 3, 4)) if path else 0):
        state, rm = now()
        # A deep cut also takes the victims that go last, such as placeholders, which are the oldest.
        used = {} if pick(USUALLY if path in with_gangs else SELDOM) else state.queues[path].allocated
        most = {
            kind: max(used.get(kind, 0) + unit * pick((-1, -2, 1, 0, 2)), unit)
            for kind, unit in world.units.items()
        }
        yield ops.Reload(with_quota(rm.config, path, most, pick((delay, delay, delay, "5s"))))
        yield ops.Advance(pick((1, 3, 3, 11)))
        # The cycle that trims may have other work too, such as the replacement of a placeholder that is a victim.
        state = now()[0]
        is_due = path in state.queues and (state.queues[path].quota_start_ms or inf) <= state.now_ms
        for name, app in state.apps.items() if is_due else ():
            groups = [each.task_group for each in app.allocations.values() if each.placeholder]
            if len(groups) > 0 and (ask := _ask_of([name], world, now, pick)):
                yield replace(ask, size=world.member, placeholder=False, task_group=pick(groups))
        if not pick(SELDOM if is_due else THIRD):
            yield ops.Schedule()


def _steadily(now: Now) -> Iterator[ops.Op]:
    """As with replica sets: each victim goes at once, and another pod is asked for in its place."""
    for _ in range(_ROUNDS):
        victims = [each.request for each in now()[1].live.values() if each.owed == "preempted"]
        if not victims:
            return
        for victim in victims:
            yield ops.Confirm(victim.key)
            if isinstance(victim, ops.Ask):
                yield as_it_stands(Live(replace(victim, **_overdue(now))))
        yield ops.Schedule(3)
