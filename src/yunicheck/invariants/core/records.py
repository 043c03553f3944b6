"""The policies go by the core's records of asks and applications, so those must say what the RM said."""

from collections.abc import Iterator

from ...scenario import operations as ops
from ..mismatch import Mismatch, Subject
from ..registry import Transition, each_step

_AS_SENT = (
    "priority",
    "placeholder",
    "task_group",
    "required_node",
    "originator",
    "may_preempt",
    "preemptible",
)


@each_step("order", on=(ops.AddApp, ops.Ask, ops.Recover), needs="policies", contained=True, any_step=True)
def records_are_as_sent(step: Transition) -> Iterator[Mismatch]:
    """A new ask has the priority, the flags and the age that it was sent with. An application is as old as its
    submission, or as its oldest pod.
    """
    op, now_ms = step.op, step.after.now_ms
    if step.before.waiting or not isinstance(op, ops.AddApp | ops.Ask) or op.app not in step.after.apps:
        return
    app, earlier = step.after.apps[op.app], step.before.apps.get(op.app)
    latest = earliest = earlier.created_ms if earlier else now_ms
    ask = app.requests.get(op.key) if isinstance(op, ops.Ask) else None
    if ask and earlier and isinstance(op, ops.Ask):
        earliest = min(earliest, ask.created_ms)
        if ask.key not in earlier.requests:
            sent = {name: getattr(op, name) for name in _AS_SENT}
            # A real shim gives the time of its own pod.
            sent |= {} if step.rm.history else {"created_ms": op.created_ms(now_ms)}
            for name, value in sent.items():
                if getattr(ask, name) != value:
                    what = name.removesuffix("_ms").replace("_", " ")
                    text = (
                        f"{op.key} was sent with {name} {value}, but is recorded with {getattr(ask, name)}."
                    )
                    subject, right = Subject("ask", op.key), None if name == "created_ms" else value
                    yield Mismatch(
                        subject, f"ask {what}", "not as sent", text, "setting", right, setting=name
                    )
    if not earliest <= app.created_ms <= latest:
        text = f"{app.name} is recorded as created at {app.created_ms} ms, which nothing that was sent says."
        yield Mismatch(Subject("application", app.name), "application age", "not as sent", text)
