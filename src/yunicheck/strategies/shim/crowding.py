"""A full cluster in a few steps, with pods that are owed room. A random walk seldom comes to a preemption."""

from collections.abc import Iterator

from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.resources import fits, subtract, total
from ...scenario.snapshot import queue_paths
from ..choice import EITHER, USUALLY, Pick
from ..core.crowding import Now
from ..universe import Universe
from .moves import FAULTS
from .pod_moves import plain_pod

_MOST_PER_NODE = 4


def crowd(world: Universe, now: Now, pick: Pick) -> Iterator[ops.Op]:
    """For a cluster that has its nodes."""
    state = now()[0]
    leaves = sorted(path for path, settings in state.settings.items() if settings.leaf)
    owed = {
        leaf: max(sum(state.settings[path].guaranteed.values()) for path in queue_paths(leaf))
        for leaf in leaves
    }
    if len(leaves) < 2:
        return
    asker = pick([leaf for leaf in leaves if owed[leaf] == max(owed.values())])
    holder = pick([leaf for leaf in leaves if leaf != asker])

    def pod(app: str, queue: str) -> ops.AddPod:
        return replace(plain_pod(world, *now(), pick), app=app, queue=queue, gated=False, claim="")

    for node, offered in state.kubernetes.nodes.items():
        for _ in range(_MOST_PER_NODE):
            used = total(
                each.size for each in now()[0].kubernetes.pods.values() if each.live and each.node == node
            )
            if sizes := [size for size in world.sizes if fits(size, subtract(offered.capacity, used))]:
                yield replace(
                    pod("holder", holder), node=node, size=max(sizes, key=lambda size: sum(size.values()))
                )
    for _ in range(pick((1, 2))):
        yield pod("asker", asker)
    yield ops.Schedule(3)
    for fault in FAULTS:
        if fault.name in world.operations and fault.ready(world, *now()) and pick(EITHER):
            yield fault.make(world, *now(), pick)
    if pick(USUALLY):
        yield ops.Advance(now()[1].defaults.past("preemption_delay_ms"))
        yield ops.Schedule(pick((1, 2, 3)))
