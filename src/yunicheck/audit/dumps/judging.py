"""Runs on a dump the properties that it has enough data for. That is found from their declarations, and by trying."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any, cast

from msgspec import Struct
from msgspec.structs import replace

from ...invariants.core.placement import RECOVERY_QUEUE
from ...invariants.mismatch import Mismatch
from ...invariants.registry import CHECKS, Check, Transition
from ...scenario import operations as ops
from ...scenario.queue_settings import QueueSettings
from ...scenario.snapshot import App, Snapshot
from .books import Books
from .lacking import A_LIVE_RUN, History, Lacking, NotInDump, Silence, SomeStep

# One operation on a large cluster can cause this many, and more would tell nothing new.
_MOST_MISMATCHES = 2000

_USAGE, _SHIM = "the usage answers", "the shim's part or a live shim"
_WORK_ENDED = "work-ended"
# An application is Completing for 30 s. The rest allows for a core that is very busy.
_LONGEST_ENDING_S = 90
_OF_EVERY_DUMP = ("partition", "nodes", "queues", "settings", "apps", "ended")


class Found(Struct, frozen=True):
    check: Check
    mismatch: Mismatch

    @property
    def mark(self) -> str:
        """A signature, as far as a dump can give one."""
        return f"{self.check.property}: {self.mismatch.label} {self.mismatch.direction}".strip()


class Verdict(Struct, frozen=True):
    found: list[Found]
    judged: list[Check]
    unjudged: list[tuple[Check, str]]
    """Each with the data that it would need."""


def judge(books: Books, unhindered: Sequence[App] = ()) -> Verdict:
    """`unhindered` has applications with only those asks that nothing is seen to hold back."""
    verdict = Verdict([], [], [])
    history = History()
    steps = _steps(books, unhindered, history)
    for check in CHECKS:
        history.was_asked = False
        try:
            mismatches = islice(_run(check, _step_for(check, steps, books)), _MOST_MISMATCHES)
            found = [Found(check, replace(each, **check.flags)) for each in mismatches]
            if history.was_asked and not found:
                raise NotInDump(A_LIVE_RUN)
        except NotInDump as lack:
            verdict.unjudged.append((check, str(lack)))
        else:
            verdict.found.extend(found)
            verdict.judged.append(check)
    return verdict


def _step_for(check: Check, steps: dict[object, Transition], books: Books) -> Transition:
    """Raises NotInDump if what the check declares shows that it needs more."""
    declared = (each for kind, each in steps.items() if kind in (*check.on, check.when, check.property))
    step = steps[ops.Reload] if check.reads else next(declared, None)
    # Every release has the feature `policies`, but a dump is enough only for the checks of settings.
    of_settings = step is not None and isinstance(step.op, ops.Reload | ops.AddApp)
    promised = check.needs is None or (check.needs == "policies" and of_settings)
    if check.when not in ("idle", _WORK_ENDED) or not promised:
        raise NotInDump(A_LIVE_RUN)
    present = {"trackers": books.has_usage, "caches": books.state.cluster}
    for table in check.reads:
        if table not in _OF_EVERY_DUMP and not present.get(table):
            raise NotInDump({"trackers": _USAGE, "caches": _SHIM}.get(table, A_LIVE_RUN))
    if step is None:
        raise NotInDump(_SHIM if ops.Settled in check.on else A_LIVE_RUN)
    return step


def _run(check: Check, step: Transition) -> Iterator[Mismatch]:
    if check.takes == "app":
        return chain.from_iterable(map(check.function, step.after.apps.values()))
    return iter(check.function(step if check.takes == "step" else step.after))


def _steps(books: Books, unhindered: Sequence[App], of_the_shim: History) -> dict[object, Transition]:
    """Made-up steps that lead to the dump's state. An idle scheduler has loaded its configuration, finds nothing
    to do in a cycle, has ended the applications that ran out of work, and agrees with its shim. Each check gets
    the first of these steps that it is declared for.
    """
    whole, silence, history = books.state, cast(Any, Silence()), cast(Any, Lacking())
    unsorted = cast(Any, Lacking("the sorted lists, which no REST answer has"))
    state = replace(whole, apps={name: replace(app, sorted=unsorted) for name, app in whole.apps.items()})
    if not books.has_usage:
        state = replace(state, users=cast(Any, Lacking(_USAGE)), groups=cast(Any, Lacking(_USAGE)))
    view = replace(books.view, apps=history, live=history, cycles=history)
    # With `waiting` set, the checks skip nothing as unchanged.
    before = Snapshot(waiting=True)
    configured = {path: whole.settings.get(path, QueueSettings()) for path in view.tree.queues}
    loaded = replace(whole, settings=configured)
    idle = replace(whole, apps={app.name: app for app in unhindered})
    # These have no requests, and have been in their state for longer than any timer takes.
    recent = {app.name for app in books.written.changed_within(_LONGEST_ENDING_S)}
    out_of_work = {name: app for name, app in whole.apps.items() if not app.requests and name not in recent}
    steps: dict[object, Transition] = {
        ops.Reload: Transition(
            ops.Reload(view.config), before, state, silence, view, view, fresh=loaded, fresh_refusal=history
        ),
        ops.Schedule: Transition(ops.Schedule(), idle, idle, silence, view, view),
        _WORK_ENDED: Transition(
            ops.Schedule(), before, replace(whole, apps=out_of_work), silence, view, view
        ),
    }
    # Any other dynamic queue may have its settings from tags or from an earlier configuration.
    # No other property is given this step, since all else about the submission is made up.
    if app := next((each for each in whole.apps.values() if each.queue == RECOVERY_QUEUE), None):
        made = ops.AddApp(app.name, "", app.user, forced=True)
        steps["settings"] = Transition(made, Snapshot(), state, silence, view, view)
    if whole.cluster:
        served = replace(view, history=cast(Any, of_the_shim))
        settled, earlier = ops.Settled(cast(Any, SomeStep())), replace(before, cluster=history)
        steps[ops.Settled] = Transition(settled, earlier, state, silence, served, served)
    return steps
