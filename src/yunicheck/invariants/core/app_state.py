from collections.abc import Iterator

from ...scenario.snapshot import ENDED_STATES, App
from ...scenario.tables import narrowed
from ..mismatch import Mismatch, Not, Subject
from ..registry import Transition, each_step, for_each_app

# From pkg/scheduler/objects/application_state.go.
_NEXT = {
    "New": {"Accepted", "Rejected", "Failing", "Resuming"},
    "Accepted": {"Running", "Completing", "Failing", "Resuming"},
    "Running": {"Completing", "Failing"},
    "Completing": {"Running", "Completed"},
    "Failing": {"Failed"},
    "Resuming": {"Accepted"},
}


@for_each_app("app-state")
def completing_has_no_work(app: App) -> Iterator[Mismatch]:
    """An application with a real allocation or a pending ask is not Completing, and one that has ended is not
    active.
    """
    subject = Subject("application", app.name)
    if app.state == "Completing" and (app.allocated or app.pending):
        work = "an allocation" if app.allocated else "a pending ask"
        text = f"{app.name} is Completing, but has {work}."
        yield Mismatch(subject, "Completing", f"with {work}", text, "state", Not(app.state))
    elif app.state in ENDED_STATES:
        text = f"{app.name} is {app.state}, but is still among the active applications."
        yield Mismatch(subject, "ended application", "still listed", text, "live queue", "")


@each_step("app-state", reads=("rm", "apps"))
def transitions_follow_the_table(step: Transition) -> Iterator[Mismatch]:
    """State changes follow YuniKorn's state table, and the RM is told of each."""
    if step.before.waiting:
        return
    earlier = step.before.apps
    told: dict[str, str] = {}
    for message in step.messages:
        name = message.app
        # An ended application may expire after a new one has taken its name.
        if message.kind != "app-state" or message.reason == "Expired" or name not in earlier:
            continue
        last = told.get(name) or earlier[name].state
        if message.reason not in _NEXT.get(last, ()):
            text = f"{name} went from {last} to {message.reason}."
            yield Mismatch(Subject("application", name), "state change", f"{last} to {message.reason}", text)
        told[name] = message.reason
    apps = narrowed([earlier], [step.after.apps])[0]
    for name in dict.fromkeys([*apps, *filter(step.after.apps.__contains__, told)]) if told else apps:
        app = step.after.apps[name]
        known = told.get(name) or (earlier[name].state if name in earlier else "New")
        if app.state != known:
            text = f"{name} is {app.state}, but the RM last heard {known}."
            yield Mismatch(Subject("application", name), "state change", "not announced", text)
