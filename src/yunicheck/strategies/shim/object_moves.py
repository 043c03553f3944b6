"""What may happen to Kubernetes' other objects, and to a node's labels and taints."""

from typing import Any

from ...rm.view import View
from ...scenario import operations as ops
from ...scenario.constraints import Labels
from ...scenario.snapshot import Snapshot
from ..choice import EITHER, SOMETIMES, USUALLY, Pick
from ..core.node_moves import nodes
from ..universe import Universe

# There are few of each, so that pods match them.
ZONES: tuple[Labels, ...] = ({"zone": "a"}, {"zone": "b"})
TAINT = "dedicated"
NAMESPACES = ("default", "a", "b")
CLASSES = ("high", "low")
CLAIMS = ("data1", "data2")
# The longest outlasts the ten minutes for which the shim waits by default.
_VOLUME_SECONDS = (0, 0, 20, 700)


def label_node(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.LabelNode(pick(nodes(world, state, rm) or world.nodes), pick((*ZONES, *ZONES, {})))


def taint_node(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    name = pick(nodes(world, state, rm))
    return ops.TaintNode(name, () if state.kubernetes.nodes[name].taints else (TAINT,))


def missing_claims(world: Universe, state: Snapshot, rm: View) -> list[str]:
    cluster = state.kubernetes
    wanted = [pod.claim for pod in cluster.pods.values() if pod.live and pod.claim]
    return [path for path in (*wanted, f"{ops.DEFAULT_NAMESPACE}/{CLAIMS[0]}") if path not in cluster.claims]


def add_claim(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    namespace, _, name = pick(missing_claims(world, state, rm)).partition("/")
    return ops.AddClaim(name, namespace, pick(_VOLUME_SECONDS))


def configure_shim(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    return ops.ConfigureShim(pick((0, 10)), pick(SOMETIMES))


def put_namespace(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    amounts = {kind: unit * pick((4, 2)) for kind, unit in world.units.items()}
    settings: dict[str, Any] = {
        "quota": amounts,
        "guaranteed": amounts,
        "max_apps": 1,
        "parent_queue": "root.p",
    }
    given = {name: value for name, value in settings.items() if pick(EITHER)}
    enabled = pick(USUALLY) if "admission" in world.traits and pick(SOMETIMES) else None
    return ops.PutNamespace(pick(NAMESPACES), **given, enabled=enabled)


def own_classes(world: Universe, state: Snapshot, rm: View) -> list[str]:
    return [name for name in CLASSES if name in state.kubernetes.classes]


def put_class(world: Universe, state: Snapshot, rm: View, pick: Pick) -> ops.Op:
    """Of a class, only the annotations may change."""
    name = pick(CLASSES)
    high = name == CLASSES[0]
    return ops.PutPriorityClass(name, 5 if high else -5, high, pick((None, False, False, True)))
