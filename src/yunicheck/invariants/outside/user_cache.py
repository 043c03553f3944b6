from collections.abc import Iterator

from ...scenario import operations as ops
from ..mismatch import Mismatch, Subject
from ..registry import inspected
from .inspection import Inspection


@inspected("user-cache")
def groups_are_sent_or_resolved(look: Inspection) -> Iterator[Mismatch]:
    """An application has the groups that it was sent with. Without any, it has its user's cached groups, or else
    what the default resolver gives: one group with the user's name.
    """
    cached: dict[str, tuple[tuple[str, ...], int]] = {}
    # The core counts in whole seconds.
    kept_ms = look.rm.defaults.user_cache_ms + 1000
    for step in look.life:
        op, now_ms = step.op, step.after.now_ms
        if step.after.waiting:
            return
        if type(op) is not ops.AddApp:
            continue
        right = [(op.user,) if op.resolve else op.groups or (op.user,)]
        if op.resolve and op.user in cached and now_ms - cached[op.user][1] <= kept_ms:
            right.append(cached[op.user][0])
        app = step.after.apps.get(op.app) if op.app not in step.before.apps else None
        if app and app.groups not in right:
            text = f"{op.app} is in the groups {', '.join(app.groups)}, and not in {', '.join(right[0])}."
            yield Mismatch(
                Subject("application", op.app), "groups", "stale" if op.resolve else "not as sent", text
            )
        if not op.resolve:
            cached[op.user] = right[0], now_ms
