"""What the drain must leave. The ledgers are judged at each of its steps, so with nothing left they are zero."""

from collections.abc import Iterator

from .mismatch import Mismatch
from .registry import Transition, each_step


@each_step("drain", when="work-ended")
def applications_end(step: Transition) -> Iterator[Mismatch]:
    """Once all is answered, confirmed and released and the timers have fired, every application has ended,
    unless it is still waiting for its first work, as New or Accepted.
    """
    for name, app in step.after.apps.items():
        if app.state not in ("New", "Accepted"):
            text = f"{name} has nothing left and its timers have fired, but it stays {app.state}."
            yield Mismatch(
                f"application {name}", f"{app.state} application", "never ends", text, any_step=True
            )


@each_step("drain", when="emptied")
def nothing_is_left(step: Transition) -> Iterator[Mismatch]:
    """Once applications and nodes are removed too, none is left, nor any queue that is not configured."""
    state = step.after
    # Kubernetes has no way to remove an application or a queue.
    if state.cluster:
        return
    dropped = [path for path in state.settings if path not in step.rm.tree.queues]
    for kind, names in (("application", list(state.apps)), ("node", list(state.nodes)), ("queue", dropped)):
        for name in names:
            text = f"The {kind} {name} is still there after everything was removed."
            yield Mismatch(f"{kind} {name}", kind, "left over", text, any_step=True)
