"""A scenario that brings a new scheduler to the state of a dump."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from msgspec.structs import replace

from ...invariants.core import promised
from ...invariants.core.admission import objection_to_gang
from ...invariants.core.placement import RECOVERY_QUEUE, Undocumented, queue_by_the_rules
from ...scenario import limits
from ...scenario import operations as ops
from ...scenario.config import QueueTree, main_partition, root_queue, walk_queues
from ...scenario.quantities import write_quantity
from ...scenario.resources import subtract, to_tag, total, within
from ...scenario.scenario import Scenario, Setup
from ...scenario.snapshot import Allocation, App, Node, Snapshot, queue_paths
from .books import Books

_TITLE = "The state of a dump, rebuilt"
_ALWAYS_LOST = (
    "What led to the state. The scheduler computes its totals again, so a wrong total in the dump is not reproduced.",
    "Predicates, such as affinities, taints and volumes: every node accepts every ask.",
    "Whether a pod may preempt or be preempted, and a gang's style and timeout. A dump does not have them.",
    "Timers and back-offs, which start again, and applications that have ended.",
)


def rebuild(books: Books, state: Snapshot, *, by_the_rules: bool = True) -> tuple[Scenario, list[str]]:
    """Also returns what the scenario leaves out. Without `by_the_rules`, placement rules are bypassed."""
    tree = books.view.tree
    apps = [app for app in state.apps.values() if app.queue in state.settings]
    submissions = [_submission(app, books) for app in apps]
    config, reload = books.config, []
    # A core may give up at a parent rule that fails, where the documentation has it try the next rule.
    is_unsure = (tree.rules and not by_the_rules) or any("parent" in rule for rule in tree.rules[:-1])
    needs_help = is_unsure or not all(_lands(op, tree, state) for op in submissions)
    if needs_help:
        config, reload = _open_to_all(books.config, state, apps), [ops.Reload(books.config)]
    on_node: dict[str, list[ops.Op]] = {name: [] for name in state.nodes}
    asks = []
    for app in apps:
        for each in app.requests.values():
            if each.key not in app.allocations:
                asks.append((each.created_ms, ops.Ask(**_fields(app, each, state))))
            elif each.node in on_node:
                on_node[each.node].append(ops.Recover(**_fields(app, each, state), node=each.node))
    steps: list[ops.Op] = [*submissions]
    for node in state.nodes.values():
        steps += [*_node(node, books.has_foreign_pods), *on_node[node.name]]
    steps += [ask for _, ask in sorted(asks, key=lambda each: each[0])]
    steps += [*_earlier_runs(apps, state), *reload]
    lost = [*_losses(books, state, helped=bool(needs_help)), *_ALWAYS_LOST]
    return Scenario(tuple(steps), Setup(config), _TITLE), lost


def _fields(app: App, ask: Allocation, state: Snapshot) -> dict[str, Any]:
    return {
        "app": app.name,
        "key": ask.key,
        "size": ask.size,
        "priority": ask.priority,
        "task_group": ask.task_group,
        "placeholder": ask.placeholder,
        "required_node": ask.required_node,
        "originator": ask.originator,
        "age": min(max(0, state.now_ms - ask.created_ms) // 1000, limits.VIRTUAL_SECONDS),
    }


def _node(node: Node, has_foreign_pods: bool) -> Iterator[ops.Op]:
    if not has_foreign_pods:
        left = subtract(node.capacity, node.occupied)
        yield ops.AddNode(
            node.name, {kind: max(0, each) for kind, each in left.items()}, not node.schedulable
        )
        return
    yield ops.AddNode(node.name, node.capacity, not node.schedulable)
    yield from (
        ops.Foreign(key, node.name, each.size) for key, each in node.allocations.items() if not each.app
    )


def _earlier_runs(apps: Sequence[App], state: Snapshot) -> Iterator[ops.Op]:
    """An application is Running once it has had an allocation, and no application limit then holds it back."""
    for node in list(state.nodes)[:1]:
        for app in apps:
            if app.state in ("Running", "Completing") and all(
                each.placeholder for each in app.allocations.values()
            ):
                key = f"{app.name}-earlier"
                yield from (ops.Recover(app.name, key, {"memory": 1}, node=node), ops.Release(key))


def _submission(app: App, books: Books) -> ops.AddApp:
    state, tree = books.state, books.view.tree
    groups = () if app.groups == (app.user,) else app.groups
    tags = dict.fromkeys(_tags_read(tree.rules), app.queue.rpartition(".")[2]) | _quota_tags(
        app.queue, state, tree
    )
    if app.queue == RECOVERY_QUEUE:
        return ops.AddApp(app.name, "", app.user or ops.DEFAULT_USER, groups, _gang(app, state), forced=True)
    return ops.AddApp(app.name, app.queue, app.user or ops.DEFAULT_USER, groups, _gang(app, state), tags=tags)


def _tags_read(rules: Sequence[dict[str, Any]]) -> list[str]:
    """The tags that placement rules read. A dump lacks their values, so the caller uses the queue's name."""
    return [str(rule.get("value")) for rule in rules if str(rule.get("name")).lower() == "tag"]


def _quota_tags(path: str, state: Snapshot, tree: QueueTree) -> dict[str, str]:
    """As the shim passes on a namespace's annotations."""
    queue = state.settings[path]
    if queue.managed:
        return {}
    promise = promised.of_a_new_dynamic_leaf(path, tree)

    tags = {}
    if [queue.max] != promise["max"] or [queue.guaranteed] != promise["guaranteed"]:
        sent = (("quota", queue.max), ("guaranteed", queue.guaranteed))
        tags = {name: to_tag(amounts) for name, amounts in sent if amounts}
    if queue.max_apps and [queue.max_apps] != promise["max_apps"]:
        tags["maxapps"] = str(queue.max_apps)
    return {f"namespace.resource{name}": text for name, text in tags.items()}


def _gang(app: App, state: Snapshot) -> ops.Gang | None:
    """Its size is that of the remaining placeholders. None if a reload means that its queue would now reject a
    gang.
    """
    size = total(each.size for each in app.requests.values() if each.placeholder)
    return ops.Gang(size) if size and not objection_to_gang(size, app.queue, state) else None


def _lands(op: ops.AddApp, tree: QueueTree, state: Snapshot) -> bool:
    """Whether a new scheduler would put it where it is."""
    if not tree.rules and op.queue not in tree.queues and not op.forced:
        return False
    wanted = op.queue or RECOVERY_QUEUE
    fresh = {path: state.settings[path] for path in tree.queues if path in state.settings}
    try:
        return queue_by_the_rules(op, tree, replace(state, settings=fresh)) == wanted and not _was_dropped(
            wanted, tree, state
        )
    except (Undocumented, StopIteration):
        return False


def _was_dropped(path: str, tree: QueueTree, state: Snapshot) -> bool:
    return any(state.settings[each].managed and each not in tree.queues for each in queue_paths(path))


def _open_to_all(config: ops.Config, state: Snapshot, apps: Sequence[App]) -> ops.Config:
    """A configuration in which any application may name its queue. It also has the queues that are still draining."""
    config = deepcopy(config)
    partition = main_partition(config)
    root = root_queue(partition) | {"submitacl": "*"}
    partition |= {"placementrules": [{"name": "provided", "create": True}], "queues": [root]}
    written = dict(walk_queues(root))
    for path in sorted({path for app in apps for path in queue_paths(app.queue)}):
        parent, _, name = path.rpartition(".")
        if state.settings[path].managed and path not in written and parent in written:
            most = state.settings[path].max
            fits = most and all(within(most, state.settings[each].max) for each in queue_paths(parent)[:-1])
            quantities = {kind: str(write_quantity(kind, amount)) for kind, amount in most.items()}
            written[path] = {"name": name} | ({"resources": {"max": quantities}} if fits else {})
            written[parent].setdefault("queues", []).append(written[path])
    return config


def _losses(books: Books, state: Snapshot, *, helped: bool) -> Iterator[str]:
    apps, nodes = state.apps.values(), state.nodes.values()
    asks = [(app, each) for app in apps for each in app.requests.values()]
    counts = {
        "Reservations, which the next cycles may make again": sum(len(app.reservations) for app in apps),
        "Preemptions under way, whose victims simply run": sum(each.preempted for _, each in asks),
        "Replacements under way, whose asks wait again": sum(
            bool(each.partner) and not each.placeholder for _, each in asks
        ),
        "Applications whose queue is gone": sum(app.queue not in state.settings for app in apps),
        "Allocations whose node is gone": sum(
            each.key in app.allocations and each.node not in state.nodes for app, each in asks
        ),
        "Applications that are Failing or Resuming, and now are not": sum(
            app.state in ("Failing", "Resuming") for app in apps
        ),
        "Nodes with foreign pods, which this release does not list, so that those nodes are made smaller": sum(
            bool(node.occupied) and not books.has_foreign_pods for node in nodes
        ),
        "Draining queues, which keep no setting but their maximum": sum(
            each.state != "Active" for each in state.settings.values()
        ),
        "Other partitions, which stay empty": len(books.written.partitions) - 1,
    }
    yield from (f"{what}: {count:,}." for what, count in counts.items() if count)
    if helped:
        yield "How applications were placed. They name their queues, and the last step loads the real configuration."
