"""What must hold after the teardown. The ledgers are checked at each of its steps, so they end at zero."""

from collections.abc import Iterable, Iterator

from ...scenario.snapshot import App
from ..mismatch import Kind, Mismatch, Not, Subject
from ..registry import Transition, each_step


def _never_ends(app: App, text: str) -> Mismatch:
    subject = Subject("application", app.name)
    return Mismatch(subject, f"{app.state} application", "never ends", text, "state", Not(app.state))


@each_step("drain", when="work-ended", any_step=True)
def applications_end(step: Transition) -> Iterator[Mismatch]:
    """Once everything is released and the timers have fired, every application has ended, unless it is New or
    Accepted.
    """
    for name, app in step.after.apps.items():
        if app.state not in ("New", "Accepted"):
            text = f"{name} has nothing left and its timers have fired, but it stays {app.state}."
            yield _never_ends(app, text)


@each_step("drain", when="work-ended", needs="policies", warning=True, contained=True, any_step=True)
def accepted_applications_end(step: Transition) -> Iterator[Mismatch]:
    """An Accepted application also ends once everything is released and the timers have fired.

    With a shim, `pods-progress` checks this.
    """
    for name, app in () if step.rm.history else step.after.apps.items():
        if app.state == "Accepted":
            text = f"{name} has had work and has none left, but it stays Accepted."
            yield _never_ends(app, text)


@each_step("drain", when="emptied", any_step=True)
def nothing_is_left(step: Transition) -> Iterator[Mismatch]:
    """Once the RM has removed all applications and nodes, none is left, and only configured queues remain."""
    state = step.after
    dropped = [path for path in state.settings if path not in step.rm.tree.queues]
    left: dict[Kind, Iterable[str]] = {"application": state.apps, "node": state.nodes, "queue": dropped}
    for kind, names in left.items():
        for name in names:
            text = f"The {kind} {name} is still there after everything was removed."
            yield Mismatch(Subject(kind, name), kind, "left over", text, "state", "absent")
