"""How one step changes what the RM believes. Pure: unchanged tables stay the same objects."""

from collections.abc import Callable

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.config import read_tree
from ..scenario.resources import add, pruned
from ..scenario.snapshot import Message, Snapshot, Step
from ..scenario.tables import patched
from .cycle_history import remembered
from .history import ClusterHistory, remember
from .view import Live, NodeSource, View


def observe(earlier: View, op: ops.Op, before: Snapshot, step: Step) -> View:
    after = step.snapshot
    view = said = _after_saying(earlier, op, before, after)
    for message in step.messages:
        view = _after_hearing(view, message, earlier)
    reloaded = view.tree is not earlier.tree
    if view.history or type(op) is ops.Settled:
        reconfigured = reloaded and view.config != earlier.config
        history = remember(view.history or ClusterHistory(), op, before, step, said.live, reconfigured)
        # A shim's predicates answer anew in each cycle.
        refused = step.refused if type(op) is ops.Schedule else view.refused
        view = replace(view, history=history, refused=refused)
    cycles = remembered(view.cycles, op, before, step, reloaded=reloaded)
    if cycles is not view.cycles:
        view = replace(view, cycles=cycles)
    if not after.waiting:
        if before.waiting:
            view = _settled(view, after)
        if len(view.apps) != len(after.apps):
            view = replace(view, apps={name: app for name, app in view.apps.items() if name in after.apps})
    return view


def _after_saying(view: View, op: ops.Op, before: Snapshot, after: Snapshot) -> View:
    unsure = before.waiting or after.waiting
    match op:
        case ops.Ask() | ops.Foreign():
            return _sent(view, op, unsure=unsure)
        case ops.Release(key=key) if key in view.live:
            return _with_key(view, key, None)
        case ops.RollBack(key=key) if key in view.live:
            return _with_key(view, key, replace(view.live[key], node="", unsure=unsure))
        case ops.AddApp(app=app) if app not in view.apps:
            return replace(view, apps=patched(view.apps, {app: op}))
        case ops.RemoveApp(app=app) if app in view.apps:
            return _without(replace(view, apps=patched(view.apps, {app: None})), lambda each: each.app == app)
        case ops.RemoveApp(app=app) | ops.ReleaseAll(app=app):
            return _without(view, lambda each: each.app == app)
        case ops.AddNode(node=name):
            # The core rejects a second registration, and keeps the first.
            if name not in view.nodes:
                view = _with_node(view, name, NodeSource(pruned(op.capacity), not op.drained, op.attributes))
            return replace(view, unanswered=add(view.unanswered, {name: 1}))
        case ops.ResizeNode(node=name) if name in view.nodes:
            return _with_node(view, name, replace(view.nodes[name], capacity=pruned(op.capacity)))
        case ops.DrainNode(node=name) | ops.UndrainNode(node=name) if name in view.nodes:
            return _with_node(view, name, replace(view.nodes[name], schedulable=type(op) is ops.UndrainNode))
        case ops.RemoveNode(node=name) if name in view.nodes:
            # The core announces the end of its own allocations, but not of foreign ones.
            view = _without(view, lambda each: each.node == name and not (each.app or each.unsure))
            return replace(_with_node(view, name, None), removing_node=after.waiting)
        case ops.Refuse():
            return _refusing(view, op)
        case ops.HoldRm() | ops.ResumeRm():
            return replace(view, holding=type(op) is ops.HoldRm)
        case ops.Reload():
            return replace(view, reloads=(*view.reloads, op.config))
        case ops.Restart():
            new = View(view.config, view.tree, view.defaults)
            return replace(new, refused=view.refused, blockers=view.blockers, history=view.history)
    return view


def _after_hearing(view: View, message: Message, earlier: View) -> View:
    key, known = message.key, view.live.get(message.key)
    match message.kind:
        case "placed" if known and not known.unsure:
            return _with_key(view, key, replace(known, node=message.node))
        case "released" if known and not known.unsure:
            is_over = message.reason == "stopped"
            return _with_key(view, key, None if is_over else replace(known, owed=message.reason))
        case "ask-rejected" if known and not known.unsure:
            # A rejected resize leaves the key as it was.
            return _with_key(view, key, earlier.live.get(key))
        case "app-state" if message.reason == "Failed":
            # An application's failure is the answer to all its waiting asks.
            return _without(view, lambda each: each.app == message.app and not (each.node or each.unsure))
        case "node-accepted" | "node-rejected":
            return replace(view, unanswered=add(view.unanswered, {message.node: -1}))
        case "outstanding":
            others = view.announced_unsure - {key}
            unsure = others | {key} if known and known.unsure else others
            return replace(view, announced=view.announced | {key}, announced_unsure=unsure)
        case "withdrawn":
            return replace(view, announced=view.announced - {key})
        case "reloaded":
            config, later = view.reloads[0], view.reloads[1:]
            return replace(view, reloads=later, config=config, tree=read_tree(config), reloaded=True)
        case "reload-rejected":
            return replace(view, reloads=view.reloads[1:])
    return view


def _with_key(view: View, key: str, live: Live | None) -> View:
    return replace(view, live=patched(view.live, {key: live}))


def _without(view: View, is_over: Callable[[Live], bool]) -> View:
    over = {key: None for key, each in view.live.items() if is_over(each)}
    return replace(view, live=patched(view.live, over))


def _with_node(view: View, name: str, node: NodeSource | None) -> View:
    return replace(view, nodes=patched(view.nodes, {name: node}))


def _sent(view: View, op: ops.Ask | ops.Foreign, *, unsure: bool) -> View:
    known = view.live.get(op.key)
    # The core forgets a pending ask when it times it out, so that one starts a new life.
    if known and (known.node or not known.owed):
        # Of a key sent again, only the size counts.
        resized = replace(known.request, size=op.size)
        return _with_key(view, op.key, replace(known, request=resized, unsure=unsure))
    if op.key in view.announced:
        view = replace(view, announced=view.announced - {op.key})
    return _with_key(view, op.key, Live(op, op.node if isinstance(op, ops.Foreign) else "", unsure=unsure))


def _refusing(view: View, op: ops.Refuse) -> View:
    pair = op.key, op.node
    if op.lifted:
        blockers = {other: keys for other, keys in view.blockers.items() if other != pair}
        return replace(view, refused=view.refused - {pair}, blockers=blockers)
    if op.blocker:
        return replace(view, blockers=view.blockers | {pair: (*view.blockers.get(pair, ()), op.blocker)})
    return replace(view, refused=view.refused | {pair})


def _settled(view: View, state: Snapshot) -> View:
    """Takes the core's word for the keys whose messages may have crossed."""
    checked = {key: _as_held(key, each, state) if each.unsure else each for key, each in view.live.items()}
    return replace(view, live={key: each for key, each in checked.items() if each}, removing_node=False)


def _as_held(key: str, sent: Live, state: Snapshot) -> Live | None:
    if isinstance(sent.request, ops.Foreign):
        for node in state.nodes.values():
            if key in node.allocations:
                return Live(replace(sent.request, node=node.name, size=node.allocations[key].size), node.name)
        return None
    app = state.apps.get(sent.app)
    held = app and (app.allocations.get(key) or app.requests.get(key))
    if not app or not held:
        return None
    request = replace(sent.request, size=held.size)
    if key not in app.allocations:
        return Live(request) if not held.allocated or held.partner in app.allocations else None
    released = ("replaced" if held.partner else "timeout") if held.released else ""
    return Live(request, held.node, "preempted" if held.preempted else released)
