"""What the RM knows from the messages alone, compared with the core's state."""

from collections.abc import Collection, Iterable, Iterator

from ...rm.view import Live
from ...scenario import operations as ops
from ...scenario.resources import Resources, pruned
from ...scenario.snapshot import App, Snapshot
from ...scenario.tables import additive, among, differing
from ..mismatch import Kind, Mismatch, Subject, wrong_total
from ..registry import Transition, each_step
from .references import changed_keys, is_replacing
from .shortcuts import busy_apps, busy_nodes


@each_step("rm-view", reads=("rm",))
def messages_make_sense(step: Transition) -> Iterator[Mismatch]:
    """The core never places an ask that the RM has released, and never places one twice."""
    if step.before.waiting:
        return
    for message in step.messages:
        key = message.key
        live = step.rm_before.live.get(key)
        if message.kind == "placed":
            if key not in step.rm.live:
                text = f"The core bound {key} to {message.node} after the RM had released it."
                yield Mismatch(Subject("allocation", key), "binding", "after its release", text)
            elif live and live.node:
                text = f"The core bound {key} to {message.node}, having already bound it to {live.node}."
                yield Mismatch(Subject("allocation", key), "binding", "twice", text)


@each_step("rm-view", reads=("rm",), when="ever")
def no_second_release(step: Transition) -> Iterator[Mismatch]:
    """The core starts at most one release for each key."""
    owed: dict[str, str] = {}
    for message in (each for each in step.messages if each.kind == "released" and each.reason != "stopped"):
        key, live = message.key, step.rm_before.live.get(message.key)
        # A delayed message may be about an earlier ask with the same key.
        if step.before.waiting and (live is None or live.unsure):
            continue
        if first := owed.get(key) or (live.owed if live else ""):
            text = f"The core asked twice for the release of {key}: as {first}, then as {message.reason}."
            yield Mismatch(
                Subject("allocation", key), "second release", f"{first}, then {message.reason}", text
            )
        owed[key] = message.reason


@each_step("rm-view", on=(ops.RemoveApp, ops.ReleaseAll, ops.Release), contained=True)
def stops_are_confirmed(step: Transition) -> Iterator[Mismatch]:
    """The core confirms the release of each allocation that the RM stops, alone or with its application."""
    op, told = step.op, {each.key for each in step.messages if each.kind == "released"}
    if step.before.waiting or (isinstance(op, ops.Release) and op.reason != "stopped"):
        return
    live = step.rm_before.live.get(getattr(op, "key", ""))
    app = step.before.apps.get(live.app if live else getattr(op, "app", ""))
    for key in app.allocations if app else ():
        if app and key not in told and key == getattr(op, "key", key):
            text = f"The RM stopped {key} of {app.name}, but the core did not confirm the release."
            yield Mismatch(Subject("allocation", key), "release", "not confirmed", text)


@each_step("rm-view", reads=("rm", "apps", "nodes"))
def both_sides_agree(step: Transition) -> Iterator[Mismatch]:
    """The core holds exactly the allocations that the RM believes are placed. Every ask that the RM has sent and
    not released is pending, placed or rejected.
    """
    state, live = step.after, step.rm.live
    was_live, was = step.rm_before.live, {} if step.before.waiting else step.before.apps
    # A key needs another look only if the core's side or the RM's side of it changed.
    touched = set(live if step.before.waiting else differing(was_live, live))
    for name in differing(was, state.apps):
        touched.update(_touched_in(was.get(name), state.apps.get(name)))
    if state.nodes is not step.before.nodes or step.before.waiting or live is not was_live:
        touched.update(_foreign_keys(live))
    for key in among(live, touched):
        if mismatch := _check_key(key, live[key], state):
            yield mismatch
    for name, held in busy_apps(state.apps).items() if touched else ():
        for key in among(held.allocations, touched):
            if key not in live or not live[key].node:
                text = f"{name} holds {key}, which the RM does not believe is placed."
                yield Mismatch(Subject("allocation", key), "allocation", "unknown to the RM", text)
        for key in among(held.requests, touched) if held.pending else ():
            if not held.requests[key].allocated and (key not in live or live[key].node):
                text = f"{key} is pending in {name}, but the RM is not waiting for it."
                yield Mismatch(Subject("ask", key), "pending ask", "unknown to the RM", text)


@additive
def _foreign_keys(live: Collection[Live]) -> dict[str, int]:
    return {sent.request.key: 1 for sent in live if type(sent.request) is ops.Foreign}


def _touched_in(old: App | None, new: App | None) -> Iterable[str]:
    if old and new and bool(old.pending) == bool(new.pending):
        return changed_keys(old, new)
    return [key for app in (old, new) if app for key in (*app.requests, *app.allocations)]


@each_step("rm-view", reads=("rm", "nodes"), on=(ops.Release,))
def foreign_pods_are_live(step: Transition) -> Iterator[Mismatch]:
    """A node holds no foreign pod that the RM has released."""
    for name, node in busy_nodes(step.after.nodes).items():
        if node.occupied:
            for key, on_node in node.allocations.items():
                if not on_node.app and key not in step.rm.live:
                    text = f"Node {name} still holds the foreign pod {key}."
                    subject = Subject("foreign pod", key)
                    yield Mismatch(subject, "foreign pod", "unknown to the RM", text, "state", "absent")


def _check_key(key: str, sent: Live, state: Snapshot) -> Mismatch | None:
    size = _size_in_core(key, sent, state)
    if size is None:
        if sent.node:
            text = f"The RM believes that {key} runs on {sent.node}, but the core does not hold it there."
            kind: Kind = "allocation" if sent.app else "foreign pod"
            return Mismatch(Subject(kind, key), kind, "lost", text, "state", None if sent.app else "placed")
        # A pending placeholder is dropped as soon as its timeout is announced.
        if sent.owed:
            return None
        text = f"The RM waits for {key}, which is not pending, placed or rejected."
        return Mismatch(Subject("ask", key), "ask", "lost", text)
    if size != sent.request.size and size != (asked := pruned(sent.request.size)):
        return wrong_total(Subject("allocation", key), "size", size, asked, source="the RM gave")
    return None


def _size_in_core(key: str, sent: Live, state: Snapshot) -> Resources | None:
    if isinstance(sent.request, ops.Foreign):
        node = state.nodes.get(sent.node)
        return node.allocations[key].size if node and key in node.allocations else None
    app = state.apps.get(sent.request.app)
    if app is None:
        return None
    if sent.node:
        held = app.allocations.get(key)
        return held.size if held and held.node == sent.node else None
    request = app.requests.get(key)
    return request.size if request and (not request.allocated or is_replacing(app, key)) else None
