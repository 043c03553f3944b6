"""The REST API reports the scheduler's state, which the other properties have checked, and its applications' past."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from ...model.validator import NAMES
from ...scenario import operations as ops
from ...scenario.config import WILDCARD, partition_names
from ...scenario.resources import Resources, add, fits, total
from ...scenario.snapshot import Allocation, App, Snapshot, Tracker
from ..core.placement import has_documented_rules
from ..core.trackers import trackers_by_kind
from ..registry import Transition
from . import answers
from .inspection import Inspection
from .routes import Call, Fields, Holds, IfThere, Keyed, escaped, rest_check

_ENDED = {"completed": ("Completed", "Failed", "Expired"), "rejected": ("Rejected", "Expired")}
# The route for one user or group is called for only a few. The route that lists them covers the rest.
_FEW = 3


@rest_check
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


@rest_check
def rest_gives_queues(look: Inspection) -> Iterator[Call]:
    """Each REST route for queues gives their totals, settings and headroom, and their children only when asked."""
    state, here = look.after, look.partition_path
    queues = answers.queues(state, look.rm)
    yield Call("queues", f"{here}/queues", Fields(queues["root"], partition=look.rm.tree.partition))
    for path, spelt in [*escaped([*queues])][-1:]:
        parent, above = (each.rpartition(".")[0] or each for each in (path, spelt))
        alone = Fields(queues[path], children=Keyed("queuename", {}))
        below = Keyed("queuename", dict.fromkeys(queues[parent]["childNames"], Fields()))
        # The page queue_config says that names are not case sensitive.
        yield Call("queue", f"{here}/queue/{spelt.upper()}", alone)
        yield Call("queue", f"{here}/queue/{above}", Fields(queuename=parent, children=[]))
        yield Call("subtree", f"{here}/queue/{above}?subtree", Fields(queuename=parent, children=below))
    if has_documented_rules(look.rm.tree):
        yield Call("placement rules", f"{here}/placementrules", answers.rules(look.rm.tree))


@rest_check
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


@rest_check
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


@rest_check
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


class _Past(Struct):
    """Of one application, since its submission. A snapshot has none of it."""

    states: list[Fields] = []
    placed_ms: dict[str, int] = {}
    replacements: set[str] = set()
    used: dict[str, Resources] = {}
    """Size times seconds of the allocations that it has released, by REST field."""
    peaks: list[Resources] = []


def _field_for(held: Allocation) -> str:
    if held.preempted:
        return "preemptedResource"
    return "placeholderResource" if held.placeholder else "resourceUsage"


def _note(past: _Past, old: App, new: App, step: Transition) -> None:
    now_ms = step.after.now_ms
    for key in old.allocations.keys() - new.allocations.keys():
        held, seconds = old.allocations[key], (now_ms - past.placed_ms.pop(key, now_ms)) // 1000
        spent = {kind: amount * seconds for kind, amount in held.size.items() if seconds}
        past.used[_field_for(held)] = add(past.used.get(_field_for(held), {}), spent)
        past.replacements.discard(key)
    for key in new.allocations.keys() - old.allocations.keys():
        past.placed_ms[key] = now_ms
        past.peaks.append(new.placeholder if new.allocations[key].placeholder else new.allocated)
        if key in old.requests and old.requests[key].partner:
            past.replacements.add(key)


def _pasts(look: Inspection) -> dict[str, _Past]:
    pasts: dict[str, _Past] = {}
    for step in look.life:
        before, after = step.before.apps, step.after.apps
        for name, app in after.items() if before is not after else ():
            if name not in before:
                pasts[name] = _Past()
            elif before[name].allocations.keys() != app.allocations.keys():
                _note(pasts[name], before[name], app, step)
        for each in step.messages:
            if each.kind == "app-state" and each.app in after:
                pasts[each.app].states.append(Fields(applicationState=each.reason))
    return pasts


def _spent(amounts: Resources) -> Holds:
    def test(by_type: dict[str, Resources] | None) -> bool:
        # The core cannot report an amount that overflows 64 bits.
        return max(amounts.values(), default=0) >= 2**63 or amounts == total((by_type or {}).values())

    return Holds(test, f"{amounts} in all, as amounts times seconds")


def _expected(app: App, past: _Past) -> Fields:
    history = {
        name: _spent(past.used.get(name, {}))
        for name in ("resourceUsage", "placeholderResource", "preemptedResource")
    }
    return Fields(
        stateLog=past.states,
        maxUsedResource=Holds(
            lambda answer: all(fits(each, answer) for each in past.peaks), "the most that it has had"
        ),
        allocations=Keyed(
            "allocationKey",
            {key: Fields(placeholderUsed=key in past.replacements) for key in app.allocations},
        ),
        resourceHistory=IfThere(Fields(history)),
    )


@partial(rest_check, warning=True)
def rest_gives_application_history(look: Inspection) -> Iterator[Call]:
    """The REST API gives each application's log of states, its peak usage, and its usage over time."""
    # The time at which a queued request was handled is not known.
    if any(step.after.waiting for step in look.life):
        return
    pasts = _pasts(look)
    apps = {name: _expected(app, pasts[name]) for name, app in look.after.apps.items()}
    path = f"{look.partition_path}/applications/active"
    yield Call("applications", path, Keyed("applicationID", apps))


@partial(rest_check, warning=True)
def rest_lists_ended_applications(look: Inspection) -> Iterator[Call]:
    """The REST API lists a rejected or ended application until it expires, with its end time and why it was
    rejected.
    """
    due: dict[str, set[str]] = {"rejected": set(), "completed": set()}
    kept_ms = look.rm.defaults.ended_app_expiry_ms
    for step in look.life:
        if look.after.now_ms - step.before.now_ms < kept_ms and not step.before.waiting:
            for each in step.messages:
                if each.kind == "app-rejected":
                    due["rejected"].add(each.app)
                # One that the RM removes is not kept.
                elif each.reason in ("Completed", "Failed") and type(step.op) is not ops.RemoveApp:
                    due["completed"].add(each.app)
    times = range(answers.nanoseconds(0), answers.nanoseconds(look.after.now_ms) + 1)

    def has_all(names: set[str]) -> Holds:
        def test(apps: list[dict[str, object]]) -> bool:
            return names <= {each["applicationID"] for each in apps} and all(
                int(str(each["finishedTime"])) in times
                and (each["applicationState"] != "Rejected" or each["rejectedMessage"])
                for each in apps
            )

        return Holds(test, f"{', '.join(sorted(names)) or 'each'}, with a time and any reason")

    for topic, names in due.items():
        yield Call(f"{topic} applications", f"{look.partition_path}/applications/{topic}", has_all(names))
