"""How one step changes what the RM believes. Pure: unchanged tables stay the same objects."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from ..scenario import operations as ops
from ..scenario.config import read_tree
from ..scenario.resources import pruned
from ..scenario.snapshot import Message, Snapshot, Step
from ..scenario.tables import patched
from .cycle_history import remembered
from .disruptions import disruptions
from .history import ClusterHistory, remember
from .view import Live, NodeSource, View


def observe(view: View, op: ops.Op, before: Snapshot, step: Step) -> View:
    after = step.snapshot
    earlier = view
    said = _SAID.get(type(op))
    if said:
        view = said(view, op, before, after)
    if view.history:
        view = _under_a_shim(view, view.history, op, before, step)
    for message in step.messages:
        heard = _HEARD.get(message.kind)
        if heard:
            view = heard(view, message, earlier)
    if view.history and view.tree is not earlier.tree and view.config != earlier.config:
        placed = view.history.reconfigured | {*before.apps, *view.history.before_restart}
        view = replace(view, history=replace(view.history, reconfigured=placed))
    cycles = remembered(view.cycles, op, before, step, reloaded=view.tree is not earlier.tree)
    if cycles is not view.cycles:
        view = replace(view, cycles=cycles)
    if not after.waiting:
        if before.waiting:
            view = _settled(view, after)
        if len(view.apps) != len(after.apps):
            view = replace(view, apps={name: app for name, app in view.apps.items() if name in after.apps})
    return view


def _under_a_shim(view: View, history: ClusterHistory, op: ops.Op, before: Snapshot, step: Step) -> View:
    for key, disruption in disruptions(op, before, step, view.live):
        if key not in history.disruptions:
            history = replace(history, disruptions=history.disruptions | {key: disruption})
    # Its predicates answer anew in each cycle.
    refused = step.refused if type(op) is ops.Schedule else view.refused
    return (
        view
        if history is view.history and refused is view.refused
        else replace(view, history=history, refused=refused)
    )


def _unless(live: dict[str, Live], is_over: Callable[[Live], bool]) -> dict[str, Live]:
    return patched(live, {key: None for key, each in live.items() if is_over(each)})


def _counted(counts: dict[str, int], name: str, change: int) -> dict[str, int]:
    return pruned(counts | {name: counts.get(name, 0) + change})


def _add_node(view: View, op: ops.AddNode, before: Snapshot, after: Snapshot) -> View:
    # The core rejects a second registration, and keeps the first.
    nodes = view.nodes
    if op.node not in nodes:
        nodes = patched(nodes, {op.node: NodeSource(pruned(op.capacity), not op.drained, op.attributes)})
    return replace(view, nodes=nodes, unanswered=_counted(view.unanswered, op.node, 1))


def _change_node(
    view: View, op: ops.ResizeNode | ops.DrainNode | ops.UndrainNode, before: Snapshot, after: Snapshot
) -> View:
    node = view.nodes.get(op.node)
    if node is None:
        return view
    if isinstance(op, ops.ResizeNode):
        node = replace(node, capacity=pruned(op.capacity))
    else:
        node = replace(node, schedulable=isinstance(op, ops.UndrainNode))
    return replace(view, nodes=patched(view.nodes, {op.node: node}))


def _remove_node(view: View, op: ops.RemoveNode, before: Snapshot, after: Snapshot) -> View:
    if op.node not in view.nodes:
        return view
    # The core announces the end of its own allocations, but not of foreign ones.
    live = _unless(view.live, lambda each: each.node == op.node and not (each.app or each.unsure))
    return replace(view, nodes=patched(view.nodes, {op.node: None}), live=live, removing_node=after.waiting)


def _add_app(view: View, op: ops.AddApp, before: Snapshot, after: Snapshot) -> View:
    return view if op.app in view.apps else replace(view, apps=patched(view.apps, {op.app: op}))


def _end_work(view: View, op: ops.RemoveApp | ops.ReleaseAll, before: Snapshot, after: Snapshot) -> View:
    if isinstance(op, ops.RemoveApp) and op.app in view.apps:
        view = replace(view, apps=patched(view.apps, {op.app: None}))
    return replace(view, live=_unless(view.live, lambda each: each.app == op.app))


def _send(view: View, op: ops.Ask | ops.Foreign, before: Snapshot, after: Snapshot) -> View:
    known = view.live.get(op.key)
    unsure = before.waiting or after.waiting
    # The core forgets a pending ask when it times it out, so that one starts a new life.
    if known and (known.node or not known.owed):
        # Of a key sent again, only the size counts.
        sent = replace(known, request=replace(known.request, size=op.size), unsure=unsure)
    else:
        sent = Live(op, op.node if isinstance(op, ops.Foreign) else "", unsure=unsure)
        if op.key in view.announced:
            view = replace(view, announced=view.announced - {op.key})
    return replace(view, live=patched(view.live, {op.key: sent}))


def _release(view: View, op: ops.Release, before: Snapshot, after: Snapshot) -> View:
    return replace(view, live=patched(view.live, {op.key: None})) if op.key in view.live else view


def _roll_back(view: View, op: ops.RollBack, before: Snapshot, after: Snapshot) -> View:
    known = view.live.get(op.key)
    if known is None:
        return view
    waiting = replace(known, node="", unsure=before.waiting or after.waiting)
    return replace(view, live=patched(view.live, {op.key: waiting}))


def _refuse(view: View, op: ops.Refuse, before: Snapshot, after: Snapshot) -> View:
    pair = op.key, op.node
    if op.lifted:
        blockers = {other: keys for other, keys in view.blockers.items() if other != pair}
        return replace(view, refused=view.refused - {pair}, blockers=blockers)
    if op.blocker:
        return replace(view, blockers=view.blockers | {pair: (*view.blockers.get(pair, ()), op.blocker)})
    return replace(view, refused=view.refused | {pair})


def _restart(view: View, op: ops.Restart, before: Snapshot, after: Snapshot) -> View:
    history = view.history and replace(view.history, before_restart=before.apps, quiet=False, emptied={})
    return View(
        view.config, view.tree, view.defaults, refused=view.refused, blockers=view.blockers, history=history
    )


def _settle(view: View, op: ops.Settled, before: Snapshot, after: Snapshot) -> View:
    history = remember(view.history or ClusterHistory(), op.step, before, after)
    return view if history is view.history else replace(view, history=history)


_SAID: dict[type, Callable[[View, Any, Snapshot, Snapshot], View]] = {
    ops.AddNode: _add_node,
    ops.ResizeNode: _change_node,
    ops.DrainNode: _change_node,
    ops.UndrainNode: _change_node,
    ops.RemoveNode: _remove_node,
    ops.AddApp: _add_app,
    ops.RemoveApp: _end_work,
    ops.ReleaseAll: _end_work,
    ops.Ask: _send,
    ops.Recover: _send,
    ops.Foreign: _send,
    ops.Release: _release,
    ops.RollBack: _roll_back,
    ops.Refuse: _refuse,
    ops.HoldRm: lambda view, *_: replace(view, holding=True),
    ops.ResumeRm: lambda view, *_: replace(view, holding=False),
    ops.Reload: lambda view, op, *_: replace(view, reloads=(*view.reloads, op.config)),
    ops.Restart: _restart,
    ops.Settled: _settle,
}


def _node_answered(view: View, message: Message, earlier: View) -> View:
    return replace(view, unanswered=_counted(view.unanswered, message.node, -1))


def _placed(view: View, message: Message, earlier: View) -> View:
    known = view.live.get(message.key)
    if known is None or known.unsure:
        return view
    return replace(view, live=patched(view.live, {message.key: replace(known, node=message.node)}))


def _released(view: View, message: Message, earlier: View) -> View:
    known = view.live.get(message.key)
    if known is None or known.unsure:
        return view
    if message.reason == "stopped":
        return replace(view, live=patched(view.live, {message.key: None}))
    return replace(view, live=patched(view.live, {message.key: replace(known, owed=message.reason)}))


def _ask_rejected(view: View, message: Message, earlier: View) -> View:
    known = view.live.get(message.key)
    if known is None or known.unsure:
        return view
    # A rejected resize leaves the key as it was.
    was = earlier.live.get(message.key)
    return replace(view, live=patched(view.live, {message.key: was}))


def _app_state(view: View, message: Message, earlier: View) -> View:
    if message.reason == "Resuming" and view.history:
        return replace(view, history=replace(view.history, resumed=view.history.resumed | {message.app}))
    if message.reason != "Failed":
        return view
    # An application's failure is the answer to all its waiting asks.
    live = _unless(view.live, lambda each: each.app == message.app and not (each.node or each.unsure))
    return replace(view, live=live)


def _reported(view: View, message: Message, earlier: View) -> View:
    key, live = {message.key}, view.live.get(message.key)
    unsure = view.announced_unsure | key if live and live.unsure else view.announced_unsure - key
    return replace(view, announced=view.announced | key, announced_unsure=unsure)


def _reload_answered(view: View, message: Message, earlier: View) -> View:
    config, later = view.reloads[0], view.reloads[1:]
    if message.kind == "reload-rejected":
        return replace(view, reloads=later)
    return replace(view, reloads=later, config=config, tree=read_tree(config), reloaded=True)


_HEARD: dict[str, Callable[[View, Message, View], View]] = {
    "node-accepted": _node_answered,
    "node-rejected": _node_answered,
    "placed": _placed,
    "released": _released,
    "ask-rejected": _ask_rejected,
    "outstanding": _reported,
    "withdrawn": lambda view, message, _: replace(view, announced=view.announced - {message.key}),
    "app-state": _app_state,
    "reloaded": _reload_answered,
    "reload-rejected": _reload_answered,
}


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
