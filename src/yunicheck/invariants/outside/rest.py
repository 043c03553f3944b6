"""The REST API reports the scheduler's state. The other properties have checked that state."""

from collections.abc import Iterator

from ...model.validator import NAMES
from ...scenario.config import WILDCARD, partition_names
from ...scenario.snapshot import Snapshot, Tracker
from ..core.placement import has_documented_rules
from ..core.trackers import trackers_by_kind
from . import answers
from .inspection import Inspection
from .routes import Call, escaped, rest_check
from .shapes import Fields, Holds, Keyed

_ENDED = {"completed": ("Completed", "Failed", "Expired"), "rejected": ("Rejected", "Expired")}
# The route for one user or group is called for only a few. The route that lists them covers the rest.
_FEW = 3


@rest_check()
def rest_gives_applications(look: Inspection) -> Iterator[Call]:
    """Each REST route for applications lists the right ones, with their asks, allocations and totals."""
    state, here = look.after, look.partition_path
    apps = {name: answers.application(app, look.rm) for name, app in state.apps.items()}

    def those(queue: str = "", status: str = "") -> Keyed:
        chosen = (
            app for app in state.apps.values() if queue in ("", app.queue) and status in ("", app.state)
        )
        return Keyed("applicationID", {app.name: Fields() for app in chosen})

    active = f"{here}/applications/active"
    yield Call("applications", active, Keyed("applicationID", apps))
    # The first and the last, which are the likeliest to be in different states or queues.
    for name, spelt in escaped([*state.apps][:: max(len(apps) - 1, 1)]):
        app, brief = state.apps[name], Fields(applicationID=name, applicationState=state.apps[name].state)
        yield Call("application", f"{here}/application/{spelt}", apps[name])
        yield Call("applications by status", f"{active}?status={app.state}", those("", app.state))
        for _, path in escaped([app.queue]):
            queue, running = f"{here}/queue/{path}", those(app.queue, "Running")
            yield Call("queue's application", f"{queue}/application/{spelt}", brief)
            yield Call("queue's applications", f"{queue}/applications", those(app.queue))
            yield Call("queue's active applications", f"{queue}/applications/active", those(app.queue))
            yield Call(
                "queue's applications by status", f"{queue}/applications/active?status=RUNNING", running
            )
    for topic in _ENDED:
        yield Call(f"{topic} applications", f"{here}/applications/{topic}", _ended(topic, state))


def _ended(topic: str, state: Snapshot) -> Holds:
    """A snapshot keeps one ended application of each name, and the API keeps them all."""
    states = _ENDED[topic]
    ended = {(name, app.state) for name, app in state.ended.items() if app.state in states[:-1]}

    def test(apps: list[dict[str, str]]) -> bool:
        listed = {(each["applicationID"], each["applicationState"]) for each in apps}
        return ended <= listed and all(name in state.ended and status in states for name, status in listed)

    return Holds(test, f"those that are {topic}: {', '.join(sorted(name for name, _ in ended)) or 'none'}")


@rest_check()
def rest_gives_queues(look: Inspection) -> Iterator[Call]:
    """Each REST route for queues gives their totals, settings and headroom, and their children only when asked."""
    state, here = look.after, look.partition_path
    tree = answers.queue("root", state, look.rm, subtree=True)
    yield Call("queues", f"{here}/queues", Fields(tree, partition=look.rm.tree.partition))
    for path, spelt in [*escaped([*state.queues])][-1:]:
        parent, above = (each.rpartition(".")[0] or each for each in (path, spelt))
        below = Keyed(
            "queuename", {each: Fields() for each in state.queues if each.rpartition(".")[0] == parent}
        )
        # The page queue_config says that names are not case sensitive.
        yield Call(
            "queue", f"{here}/queue/{spelt.upper()}", answers.queue(path, state, look.rm, subtree=False)
        )
        yield Call("queue", f"{here}/queue/{above}", Fields(queuename=parent, children=[]))
        yield Call("subtree", f"{here}/queue/{above}?subtree", Fields(queuename=parent, children=below))
    if has_documented_rules(look.rm.tree):
        yield Call("placement rules", f"{here}/placementrules", answers.rules(look.rm.tree))


@rest_check()
def rest_gives_nodes(look: Inspection) -> Iterator[Call]:
    """Each REST route for nodes gives their attributes, totals, allocations and utilisation."""
    state, here = look.after, look.partition_path
    nodes = {
        name: answers.node(node, look.rm.nodes[name].attributes if name in look.rm.nodes else {})
        for name, node in state.nodes.items()
    }
    yield Call("nodes", f"{here}/nodes", Keyed("nodeID", nodes))
    for name, spelt in escaped([*nodes][-1:]):
        yield Call("node", f"{here}/node/{spelt}", nodes[name])
    used = _among_partitions(look, "partition", Fields(utilizations=answers.utilisations(state)))
    yield Call("utilisation", "/ws/v1/scheduler/node-utilizations", used)


@rest_check()
def rest_gives_usage(look: Inspection) -> Iterator[Call]:
    """Each REST route for users and groups gives what their trackers hold."""
    for kind, trackers in trackers_by_kind(look.after):
        usage = {name: _usage(kind, name, tracker) for name, tracker in trackers.items()}
        path = f"{look.partition_path}/usage/{kind}"
        yield Call(f"{kind}s", f"{path}s", Keyed(f"{kind}Name", usage))
        valid = [name for name in usage if name != WILDCARD and NAMES[kind].fullmatch(name)]
        for name, spelt in escaped(valid[:_FEW]):
            yield Call(kind, f"{path}/{spelt}", usage[name])


def _usage(kind: str, name: str, tracker: Tracker) -> Fields:
    told = Fields({f"{kind}Name": name}, queues=answers.usage(tracker))
    return Fields(told, groups=tracker.groups) if kind == "user" else told


@rest_check()
def rest_gives_partitions(look: Inspection) -> Iterator[Call]:
    """The REST routes for partitions and clusters give each partition, with its totals and policies."""
    lists = look.outside.get([f"{look.partition_path}/applications/{topic}" for topic in _ENDED])
    ended = [
        str(app.get("applicationState"))
        for answer in lists
        if type(apps := answer.json()) is list
        for app in apps
        if type(app) is dict
    ]

    cluster = Fields(
        startTime=answers.nanoseconds(look.life[0].after.now_ms),
        rmBuildInformation=Holds(lambda told: len(told) == 1 and told[0]["rmId"], "the one RM"),
    )
    partition = answers.partition(look.after, look.rm.tree, ended)
    yield Call("partitions", "/ws/v1/partitions", _among_partitions(look, "name", partition))
    yield Call("clusters", "/ws/v1/clusters", _among_partitions(look, "partition", cluster))


def _among_partitions(look: Inspection, field: str, ours: Fields) -> Keyed:
    names = partition_names(look.rm.config)
    return Keyed(field, {name: ours if name == look.rm.tree.partition else Fields() for name in names})
