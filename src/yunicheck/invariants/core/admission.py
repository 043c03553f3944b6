import re
from collections.abc import Iterator

from ...scenario import operations as ops
from ...scenario.resources import within
from ...scenario.snapshot import Acl, Snapshot, queue_paths
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_step

RECOVERY_QUEUE = "root.@recovery@"
# Narrower than what any release accepts. For other names, a rejection is not judged.
_PLAIN_USER = re.compile(r"[_a-zA-Z][\w.-]*", re.ASCII)


def _allows(acl: Acl, op: ops.AddApp) -> bool:
    return (
        acl.everyone or op.user in acl.users or any(group in acl.groups for group in op.groups or (op.user,))
    )


def _objection(op: ops.AddApp, path: str, state: Snapshot) -> str | None:
    """Why this queue must not take the application."""
    queue = state.settings.get(path)
    if queue is None or not queue.leaf:
        return "the queue is not a leaf"
    if queue.state != "Active":
        return "the queue is draining"
    line = [state.settings[each] for each in queue_paths(path)]
    if path == RECOVERY_QUEUE:
        return None if op.forced else "it was not forced"
    if not any(_allows(each.submit_acl, op) or _allows(each.admin_acl, op) for each in line):
        return "the user has no access"
    if op.gang and any(op.gang.size.values()):
        if queue.sort_policy != "fifo":
            return "a gang needs a FIFO queue"
        # Root's maximum is only the nodes that there are now.
        if not all(within(op.gang.size, each.max) for each in line[:-1]):
            return "the gang exceeds a maximum"
    return None


@each_step("admission", on=(ops.AddApp,))
def admission(step: Transition) -> Iterator[Mismatch]:
    """An application is accepted exactly when it lands in an active leaf that it may use, and its gang fits
    the maxima that are set.

    Placement rules decide where it lands, so with any, a rejection or another queue is not judged.
    """
    op = step.op
    if step.before.waiting or not isinstance(op, ops.AddApp):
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
    elif _must_land(op, step) and (app is None or app.queue != op.queue.lower()):
        fate = f"put in {app.queue}" if app else f"rejected ({answers[0].text})"
        text = f"{op.app} may use {op.queue}, but was {fate}."
        yield Mismatch(
            subject, "misplaced" if app else "rejected", "for no reason", text, "live queue", op.queue.lower()
        )


def _must_land(op: ops.AddApp, step: Transition) -> bool:
    return (
        not step.rm.tree.rules
        and op.app not in step.before.apps
        and bool(_PLAIN_USER.fullmatch(op.user))
        and op.queue.startswith("root.")
        and op.queue.lower() in step.rm.tree.queues
        and _objection(op, op.queue.lower(), step.before) is None
    )
