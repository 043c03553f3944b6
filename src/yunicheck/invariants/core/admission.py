from collections.abc import Iterator

from msgspec.structs import replace

from ...scenario import operations as ops
from ...scenario.resources import Resources, within
from ...scenario.snapshot import Snapshot, queue_paths
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_step
from .placement import RECOVERY_QUEUE, Undocumented, may_submit, queue_by_the_rules


def _as_resolved(step: Transition) -> ops.AddApp | None:
    """The submission, with the groups that the core resolved if it had none. `user-cache` checks those."""
    op = step.op
    if not isinstance(op, ops.AddApp):
        return None
    app = op.resolve and (step.after.apps.get(op.app) or step.after.ended.get(op.app))
    return replace(op, groups=app.groups) if app else op


def _objection(op: ops.AddApp, path: str, state: Snapshot) -> str | None:
    """Why this queue must not take the application."""
    queue = state.settings.get(path)
    if queue is None or not queue.leaf:
        return "the queue is not a leaf"
    if queue.state != "Active":
        return "the queue is draining"
    if path == RECOVERY_QUEUE:
        return None if op.forced else "it was not forced"
    if not may_submit(op, path, state):
        return "the user has no access"
    return objection_to_gang(op.gang.size, path, state) if op.gang and any(op.gang.size.values()) else None


def objection_to_gang(size: Resources, path: str, state: Snapshot) -> str | None:
    if state.settings[path].sort_policy != "fifo":
        return "a gang needs a FIFO queue"
    # Root's maximum is only the nodes that there are now.
    fits = all(within(size, state.settings[each].max) for each in queue_paths(path)[:-1])
    return None if fits else "the gang exceeds a maximum"


@each_step("admission", on=(ops.AddApp,))
def admission(step: Transition) -> Iterator[Mismatch]:
    """An application is accepted exactly when it may use an active leaf queue, and its gang fits the queues'
    maxima. It goes to the queue that it names, or else to root.default or, if it is forced, to the recovery
    queue.
    """
    op = _as_resolved(step)
    if step.before.waiting or not op:
        return
    subject = Subject("application", op.app)
    answers = [message for message in step.messages if message.kind in ("app-accepted", "app-rejected")]
    app = None if op.app in step.before.apps else step.after.apps.get(op.app)
    if [message.kind for message in answers] != ["app-accepted" if app else "app-rejected"]:
        text = f"{op.app} was {'added' if app else 'not added'}, and the RM heard {[each.kind for each in answers]}."
        yield Mismatch(subject, "answer", "wrong", text, "answers")
    elif app and (objection := _objection(op, app.queue, step.after)):
        text = f"{op.app} was accepted into {app.queue}, although {objection}."
        yield Mismatch(subject, "accepted", objection, text, "live queue", Not(app.queue))
    elif op.app not in step.before.apps and not step.rm.tree.rules:
        yield from _lands_by_the_rules(op, step)


@each_step("admission", on=(ops.AddApp,), needs="placement-rules")
def placement_rules(step: Transition) -> Iterator[Mismatch]:
    """With placement rules, an application goes to the first active leaf queue that a rule gives, that the rule's
    filter allows, and that the user may submit to.
    """
    op = _as_resolved(step)
    if op and step.rm.tree.rules and op.app not in step.before.apps:
        yield from () if step.before.waiting or any(admission(step)) else _lands_by_the_rules(op, step)


@each_step("admission", on=(ops.Ask, ops.Recover, ops.Foreign), contained=True)
def a_valid_ask_is_taken(step: Transition) -> Iterator[Mismatch]:
    """The core rejects no ask, allocation or foreign pod that has a new key and a size, and whose application and
    node it has.
    """
    op, state = step.op, step.before
    refusals = [each.text for each in step.messages if each.kind == "ask-rejected"]
    if not refusals or state.waiting or not isinstance(op, ops.Ask | ops.Foreign):
        return
    app = state.apps.get(op.app) if isinstance(op, ops.Ask) else None
    has_app = isinstance(op, ops.Foreign) or (app and app.state in ("New", "Accepted", "Running"))
    has_node = not isinstance(op, ops.Recover | ops.Foreign) or op.node in state.nodes
    is_new = op.key not in step.rm_before.live and not any(
        op.key in each.requests for each in state.apps.values()
    )
    lacks_group = isinstance(op, ops.Ask) and op.placeholder and not op.task_group
    if not lacks_group and has_app and has_node and is_new and op.size and min(op.size.values()) > 0:
        text = f"{op.key} is valid, but was rejected ({refusals[0]})."
        yield Mismatch(Subject("ask", op.key), "ask rejected", "for no reason", text)


def _lands_by_the_rules(op: ops.AddApp, step: Transition) -> Iterator[Mismatch]:
    try:
        path = queue_by_the_rules(op, step.rm.tree, step.before, step.rm.defaults.placement_queue)
    except Undocumented:
        return
    subject, app = Subject("application", op.app), step.after.apps.get(op.app)
    refusal = "".join(each.text for each in step.messages if each.kind == "app-rejected")
    if app and path is None:
        text = f"{op.app} was accepted into {app.queue}, although no rule gives it a queue."
        yield Mismatch(subject, "accepted", "no rule matches", text, "live queue", Not(app.queue))
    elif path and not (app and app.queue == path):
        # The core creates the queue first, and only then checks that the gang fits it.
        if not app and op.gang and path in step.after.settings and _objection(op, path, step.after):
            return
        fate = f"put in {app.queue}" if app else f"rejected ({refusal})"
        text = f"{op.app} belongs in {path}, but was {fate}."
        label = "misplaced" if app else "rejected"
        yield Mismatch(subject, label, "for no reason", text, "live queue", path, contained=True)
