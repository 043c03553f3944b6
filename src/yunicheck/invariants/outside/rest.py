"""The REST API tells what the books hold. The other properties have recounted those."""

from collections.abc import Iterator

from ...model.validator import NAMES
from ...scenario.config import WILDCARD, partition_names
from ...scenario.snapshot import Tracker
from ..core.placement import has_plain_rules
from ..mismatch import Mismatch
from ..registry import inspected
from . import answers
from .inspection import Inspection
from .routes import Call, escaped, judged
from .shapes import Fields, Holds, Keyed

_ENDED = {"completed": ("Completed", "Failed", "Expired"), "rejected": ("Rejected", "Expired")}
# Each route is called for a few things. Its list has them all.
_FEW = 3


@inspected("rest")
def applications_are_told(look: Inspection) -> Iterator[Mismatch]:
    """Each route for applications gives those that it should, with their asks, allocations and totals."""
    state, here = look.after, look.partition_path
    apps = {name: answers.application(app, look.rm) for name, app in state.apps.items()}

    def those(queue: str = "", status: str = "", *, whole: bool = False) -> Keyed:
        names = [
            name for name, app in state.apps.items() if queue in ("", app.queue) and status in ("", app.state)
        ]
        return Keyed("applicationID", {name: apps[name] if whole else Fields() for name in names})

    calls = [Call("applications", f"{here}/applications/active", those(whole=True))]
    # The last is the likeliest to be in another state or queue than the first.
    for name, spelt in escaped([*state.apps][:: max(len(apps) - 1, 1)]):
        app, brief = state.apps[name], Fields(applicationID=name, applicationState=state.apps[name].state)
        calls += [
            Call("application", f"{here}/application/{spelt}", apps[name]),
            Call(
                "applications by status",
                f"{here}/applications/active?status={app.state}",
                those("", app.state),
            ),
        ]
        for _, path in escaped([app.queue]):
            queue = f"{here}/queue/{path}"
            calls += [
                Call("queue's application", f"{queue}/application/{spelt}", brief),
                Call("queue's applications", f"{queue}/applications", those(app.queue)),
                Call("queue's active applications", f"{queue}/applications/active", those(app.queue)),
                Call(
                    "queue's applications by status",
                    f"{queue}/applications/active?status=RUNNING",
                    those(app.queue, "Running"),
                ),
            ]
    for topic, states in _ENDED.items():
        # The books keep one application of each name, and the API all.
        ended = {(name, app.state) for name, app in state.ended.items() if app.state in states[:-1]}
        listed = Holds(
            lambda told, ended=ended, states=states: (  # type: ignore[misc]
                ended <= {(each["applicationID"], each["applicationState"]) for each in told}
                and all(
                    each["applicationID"] in state.ended and each["applicationState"] in states
                    for each in told
                )
            ),
            f"those that are {topic}: {', '.join(sorted(name for name, _ in ended)) or 'none'}",
        )
        calls.append(Call(f"{topic} applications", f"{here}/applications/{topic}", listed))
    return judged(look, calls)


@inspected("rest")
def queues_are_told(look: Inspection) -> Iterator[Mismatch]:
    """Each route for queues gives their totals, settings and headroom, and their children only when asked."""
    state, here = look.after, look.partition_path
    tree = answers.queue("root", state, look.rm, subtree=True)
    calls = [Call("queues", f"{here}/queues", Fields(tree, partition=look.rm.tree.partition))]
    for path, spelt in [*escaped([*state.queues])][-1:]:
        parent, above = (each.rpartition(".")[0] or each for each in (path, spelt))
        below = Keyed(
            "queuename", {each: Fields() for each in state.queues if each.rpartition(".")[0] == parent}
        )
        calls += [
            # The page queue_config says that names are not case sensitive.
            Call(
                "queue", f"{here}/queue/{spelt.upper()}", answers.queue(path, state, look.rm, subtree=False)
            ),
            Call("queue", f"{here}/queue/{above}", Fields(queuename=parent, children=[])),
            Call("subtree", f"{here}/queue/{above}?subtree", Fields(queuename=parent, children=below)),
        ]
    if has_plain_rules(look.rm.tree):
        calls.append(Call("placement rules", f"{here}/placementrules", answers.rules(look.rm.tree)))
    return judged(look, calls)


@inspected("rest")
def nodes_are_told(look: Inspection) -> Iterator[Mismatch]:
    """Each route for nodes gives their attributes, totals, allocations and utilisation."""
    state, here = look.after, look.partition_path
    nodes = {
        name: answers.node(node, look.rm.nodes[name].attributes if name in look.rm.nodes else {})
        for name, node in state.nodes.items()
    }
    used = Fields(utilizations=answers.utilisations(state))
    return judged(
        look,
        [
            Call("nodes", f"{here}/nodes", Keyed("nodeID", nodes)),
            *(Call("node", f"{here}/node/{spelt}", nodes[name]) for name, spelt in escaped([*nodes][-1:])),
            Call(
                "utilisation",
                "/ws/v1/scheduler/node-utilizations",
                _among_partitions(look, "partition", used),
            ),
        ],
    )


@inspected("rest")
def usage_is_told(look: Inspection) -> Iterator[Mismatch]:
    """Each route for users and groups gives what their trackers hold."""
    state, calls = look.after, []
    for kind, trackers in (("user", state.users), ("group", state.groups)):
        told = {name: _usage(kind, name, tracker) for name, tracker in trackers.items()}
        path = f"{look.partition_path}/usage/{kind}"
        calls.append(Call(f"{kind}s", f"{path}s", Keyed(f"{kind}Name", told)))
        for name, spelt in escaped(
            [name for name in told if name != WILDCARD and NAMES[kind].fullmatch(name)][:_FEW]
        ):
            calls.append(Call(kind, f"{path}/{spelt}", told[name]))
    return judged(look, calls)


def _usage(kind: str, name: str, tracker: Tracker) -> Fields:
    told = Fields({f"{kind}Name": name}, queues=answers.usage(tracker))
    return Fields(told, groups=tracker.groups) if kind == "user" else told


@inspected("rest")
def the_cluster_is_told(look: Inspection) -> Iterator[Mismatch]:
    """The routes for partitions and clusters give each partition, with its totals and policies."""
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
    return judged(
        look,
        [
            Call("partitions", "/ws/v1/partitions", _among_partitions(look, "name", partition)),
            Call("clusters", "/ws/v1/clusters", _among_partitions(look, "partition", cluster)),
        ],
    )


def _among_partitions(look: Inspection, field: str, ours: Fields) -> Keyed:
    names = partition_names(look.rm.config)
    return Keyed(field, {name: ours if name == look.rm.tree.partition else Fields() for name in names})
