"""Each gauge equals a recount, and each counter the number of times that something happened.

The sources are YuniKorn's pages metrics/scheduler and metrics/queue, and each metric's help text. A missing
series counts as zero.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import wraps

from msgspec import Struct

from ...scenario import operations as ops
from ...scenario.outside import METRICS, series_name
from ...scenario.resources import total
from ..mismatch import Mismatch, Subject
from ..registry import Transition, inspected
from .answers import bucket_of
from .inspection import Inspection

_SCHEDULER = "yunikorn_scheduler_"
_LIVE_STATES = ("running", "resuming", "failing", "completing")
_FINAL_STATES = ("completed", "failed")
_NOT_IN_A_NAME = re.compile(r"[^\w:]", re.ASCII)
# A signature leaves out the values of these labels.
_NAMED = ("queue", "resource", "range")


class _Series(Struct, frozen=True, gc=False):
    """A series, and the range that its value should be in."""

    name: str
    labels: dict[str, str]
    least: float
    most: float | None = None
    """Unless set, the same as `least`."""
    called: str = ""
    """Its name in a signature, if the real one has a queue or a resource in it."""


def _metrics_check(expected_by: Callable[[Inspection], Iterator[_Series]]) -> object:
    """Makes a `metrics` property of a function that yields series."""

    @wraps(expected_by)
    def check(look: Inspection) -> Iterator[Mismatch]:
        metrics = look.outside.metrics()
        for each in expected_by(look):
            key, least = frozenset(each.labels.items()), each.least
            actual, most = metrics.get(each.name, {}).get(key, 0), least if each.most is None else each.most
            if not float(least) <= actual <= float(most):
                right = f"{least:.0f}" if least == most else f"{least:.0f} to {most:.0f}"
                series = series_name(each.name, key)
                text = f"{series} is {actual:.0f}, but should be {right.replace(' to inf', ' or more')}."
                name = each.called or each.name.removeprefix(_SCHEDULER).removeprefix("yunikorn_")
                label = " ".join([name, *(value for tag, value in each.labels.items() if tag not in _NAMED)])
                direction = "too high" if actual > most else "too low"
                yield Mismatch(Subject("metric", series), label, direction, text)

    return inspected("metrics", warning=True, routes=(METRICS,))(check)


@_metrics_check
def applications_are_counted(look: Inspection) -> Iterator[_Series]:
    """The metrics count the applications in each state, and those that were submitted, accepted and rejected."""
    live = Counter(app.state.lower() for app in look.after.apps.values())
    entered = Counter(each.reason.lower() for each in look.heard("app-state"))
    for state in (*_LIVE_STATES, *_FINAL_STATES):
        count = entered[state] if state in _FINAL_STATES else live[state]
        yield _Series(f"{_SCHEDULER}application_total", {"state": state}, count)
    answers = Counter(each.kind for each in look.heard("app-accepted", "app-rejected"))
    name = f"{_SCHEDULER}application_submission_total"
    yield _Series(name, {"result": "new"}, answers["app-accepted"])
    yield _Series(name, {"result": "rejected"}, answers["app-rejected"])
    # The pages do not say whether a gang that resumes is accepted a second time.
    yield _Series(
        name, {"result": "accepted"}, entered["accepted"] - entered["resuming"], entered["accepted"]
    )


@_metrics_check
def containers_are_counted(look: Inspection) -> Iterator[_Series]:
    """The metric of allocation attempts counts the placements, releases and rejections that the RM was sent."""
    name = f"{_SCHEDULER}container_allocation_attempt_total"
    heard = Counter[str](each.kind for each in look.heard("placed", "released", "ask-rejected"))
    for state, kind in (("allocated", "placed"), ("released", "released"), ("rejected", "ask-rejected")):
        yield _Series(name, {"state": state}, heard[kind])
    # No page says which rejections are errors as well.
    yield _Series(name, {"state": "error"}, 0, heard["ask-rejected"])


@_metrics_check
def cycles_are_timed(look: Inspection) -> Iterator[_Series]:
    """Once a cycle has chosen a node for an ask, each scheduling latency metric has at least one measurement."""
    metrics = look.outside.metrics()
    cycles = [step for step in look.life if type(step.op) is ops.Schedule]
    chose = any(
        message.kind == "placed" and app and message.key not in app.reservations and not ask.required_node
        for step in cycles
        for message in step.messages
        if not step.before.waiting and (app := step.before.apps.get(message.app))
        if (ask := app.requests.get(message.key))
    )
    for name in ("scheduling_latency", "scheduling_cycle", "trynode_latency", "trynode_evaluation"):
        # Not every version has all four.
        if (series := f"{_SCHEDULER}{name}_milliseconds_count") in metrics:
            yield _Series(series, {}, chose, float("inf") if cycles else 0)
    for level in ("app", "queue"):
        series = f"{_SCHEDULER}node_sorting_latency_milliseconds_count"
        yield _Series(series, {"level": level}, chose, float("inf"))


@_metrics_check
def nodes_are_counted(look: Inspection) -> Iterator[_Series]:
    """The metrics count the active, drained and removed nodes, and the nodes in each 10% bucket of usage."""
    metrics, nodes = look.outside.metrics(), look.after.nodes.values()
    accepted = sum(1 for _ in look.heard("node-accepted"))
    counts = {
        "active": len(nodes),
        "draining": sum(not node.schedulable for node in nodes),
        "decommissioned": accepted - len(nodes),
    }
    for state, count in counts.items():
        yield _Series(f"{_SCHEDULER}node", {"state": state}, count)
    yield _Series(f"{_SCHEDULER}node", {"state": "failed"}, 0, sum(1 for _ in look.heard("node-rejected")))
    for kind in total([node.capacity for node in nodes]):
        name = f"{_SCHEDULER}{_NOT_IN_A_NAME.sub('_', kind)}_node_usage_total"
        used = [
            100 * node.allocated.get(kind, 0) / node.capacity[kind] for node in nodes if kind in node.capacity
        ]
        # The core computes in floats, so a node on a bound may fall either way.
        places = [{bucket_of(each - 1e-9), bucket_of(each + 1e-9)} for each in used]
        for labels in sorted(metrics.get(name, ()), key=sorted) or [frozenset({("range", "[0,10%]")})]:
            bounds = dict(labels).get("range", "")
            at = int(f"0{''.join(re.findall('[0-9]+', bounds)[:1])}") // 10
            least, most = sum(each == {at} for each in places), sum(at in each for each in places)
            if kind[:1].isalpha():
                fewest = least if name in metrics else len(used)
                yield _Series(name, {"range": bounds}, fewest, most, called="node usage")


@_metrics_check
def queue_resources_are_exported(look: Inspection) -> Iterator[_Series]:
    """Each queue's gauges have its maximum, guarantee, application limit and totals."""
    metrics, state, name = look.outside.metrics(), look.after, "yunikorn_queue_resource"
    series = [dict(labels) for labels in metrics.get(name, ())]
    has_limits = any(each.get("state") == "maxRunningApps" for each in series)
    kinds = {each.get("resource", "") for each in series if each.get("state") != "maxRunningApps"}
    for path, queue in state.queues.items():
        settings = state.settings[path]
        amounts = {"max": settings.max, "guaranteed": settings.guaranteed, "allocated": queue.allocated}
        for label, amount in (amounts | {"pending": queue.pending, "preempting": queue.preempting}).items():
            for kind in sorted(kinds | amount.keys()):
                yield _Series(name, {"queue": path, "state": label, "resource": kind}, amount.get(kind, 0))
        if has_limits:
            yield _Series(
                name, {"queue": path, "state": "maxRunningApps", "resource": "apps"}, settings.max_apps
            )


@_metrics_check
def queue_applications_are_counted(look: Inspection) -> Iterator[_Series]:
    """Each queue's metrics count its applications in each state, and its allocated and released containers."""
    metrics, state = look.outside.metrics(), look.after
    live = Counter((app.queue, app.state.lower()) for app in state.apps.values())
    for path in state.queues:
        for each in ("new", "accepted", *_LIVE_STATES):
            yield _Series("yunikorn_queue_app", {"queue": path, "state": each}, live[path, each])
    # After the RM was held, a message cannot be traced to its application's queue.
    if any(step.after.waiting for step in look.life):
        return
    lasting, current = _tallies(look.life)
    for path in state.queues:
        for each in _FINAL_STATES:
            yield _Series("yunikorn_queue_app", {"queue": path, "state": each}, current[path, each])
            if "yunikorn_queue_app_total" in metrics:
                yield _Series("yunikorn_queue_app_total", {"queue": path, "state": each}, lasting[path, each])
        spelt = _NOT_IN_A_NAME.sub("_", path)
        if any(other != path and _NOT_IN_A_NAME.sub("_", other) == spelt for other, _ in lasting):
            # Another queue's counters have the same name.
            continue
        name, called = f"yunikorn_{spelt}_queue_container", "queue_container"
        yield _Series(name, {"state": "allocated"}, current[path, "allocated"], called=called)
        yield _Series(
            name, {"state": "released"}, current[path, "released"], current[path, "gone"], called=called
        )


def _tallies(life: Sequence[Transition]) -> tuple[Counter[tuple[str, str]], Counter[tuple[str, str]]]:
    """Counts by queue: since the scheduler started, and since the queue was last created."""
    lasting: Counter[tuple[str, str]] = Counter()
    current: Counter[tuple[str, str]] = Counter()
    for step in life:
        before, after = step.before, step.after
        now: Counter[tuple[str, str]] = Counter()
        for message in step.messages:
            if app := before.apps.get(message.app):
                now[app.queue, "allocated" if message.kind == "placed" else message.reason.lower()] += 1
        for name, app in before.apps.items() if before.apps is not after.apps else ():
            if app.allocations and after.apps.get(name) is not app:
                kept = after.apps[name].allocations if name in after.apps else {}
                gone = [each for key, each in app.allocations.items() if key not in kept]
                now[app.queue, "gone"] += len(gone)
                # It is not documented whether replaced placeholders count, or those of a removed application.
                now[app.queue, "released"] += sum(not each.partner for each in gone) * (name in after.apps)
        if now:
            lasting.update(now)
            current.update(now)
        if before.settings is not after.settings:
            current = Counter({key: count for key, count in current.items() if key[0] in after.settings})
    return lasting, current


@inspected("metrics", warning=True, routes=(METRICS,))
def series_go_with_their_queue(look: Inspection) -> Iterator[Mismatch]:
    """A queue's gauges exist only while the queue does (YUNIKORN-2908)."""
    if len(look.rm.config["partitions"]) > 1:
        return
    ever = {path for step in look.life for path in step.after.settings}
    for name in ("yunikorn_queue_app", "yunikorn_queue_resource"):
        for labels in sorted(look.outside.metrics().get(name, ()), key=sorted):
            if (path := dict(labels).get("queue", "")) not in look.after.queues:
                series = series_name(name, labels)
                what = "removed queue" if path in ever else "queue that never was"
                text = f"{series} is still exported, but there is no queue {path!r}."
                yield Mismatch(Subject("metric", series), f"series of a {what}", "left over", text)
