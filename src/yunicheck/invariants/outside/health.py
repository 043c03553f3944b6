"""The health check passes exactly when the state that it covers is right."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate

from ...scenario import operations as ops
from ...scenario.outside import HEALTH_INTERVAL, METRICS
from ...scenario.queue_settings import milliseconds
from ...scenario.resources import add, total
from ...scenario.snapshot import Snapshot
from ..core.preemptions import allocations_in
from ..mismatch import SCHEDULER, Mismatch
from ..registry import inspected
from .inspection import Inspection
from .routes import Call, Fields, Holds, judged, wrong

_PATH = "/ws/v1/scheduler/healthcheck"
# The driver does not run the health check during a longer `advance`.
_DAY_MS = 86_400_000


@inspected("rest", when="inspected-ever", warning=True, routes=(_PATH, METRICS))
def health_follows_the_state(look: Inspection) -> Iterator[Mismatch]:
    """Each part of the health check fails exactly when what it covers is wrong. The whole check fails if any part
    does.
    """
    shape = Fields(
        HealthChecks=Holds(lambda told: all(each["Name"] for each in told) and told, "named checks")
    )
    if mismatch := next(judged(look, [Call("health", _PATH, shape)]), None):
        yield mismatch
        return
    told = look.outside.answers[_PATH].json() or {"HealthChecks": [], "Healthy": True}
    failed = {each["Name"] for each in told["HealthChecks"] if not each.get("Succeeded")}
    if bool(told.get("Healthy")) == bool(failed):
        yield wrong(
            "health", _PATH, "wrong", f"has Healthy {told.get('Healthy')}, with {len(failed)} parts failed"
        )
    for name, fault in _faults(look).items():
        label = f"health check {name.lower()}"
        if name in failed and not fault:
            yield wrong(label, _PATH, "red", f"fails {name!r}, but nothing is wrong there")
        elif fault and name not in failed:
            yield wrong(label, _PATH, "green", f"passes {name!r}, although {fault}")


@inspected("rest", warning=True)
def health_is_checked_at_its_interval(look: Inspection) -> Iterator[Mismatch]:
    """The health check runs at the interval that the last reload set, and never if that is 0."""
    # The driver cannot see a health check while a lock is held, and a shim holds some across a jump in time.
    if look.rm.history:
        return
    intervals = health_intervals(look)
    ran = look.outside.leftovers().health_checks if any(each != "0" for each in intervals) else ()
    for step, text in zip(look.life, intervals, strict=True):
        span_ms = step.after.now_ms - step.before.now_ms
        if (
            type(step.op) is ops.Advance
            and 0 < span_ms < _DAY_MS
            and not (step.before.waiting or step.after.waiting)
        ):
            with suppress(ValueError):
                has_run = step.after.now_ms in ran
                if has_run if text == "0" else not has_run and span_ms >= milliseconds(text):
                    told = f"{'ran' if has_run else 'did not run'} in {span_ms / 1000:g} s, with an interval of {text}"
                    yield Mismatch(
                        SCHEDULER, "health check", "ignores its interval", f"The health check {told}."
                    )
                    return


def health_intervals(look: Inspection) -> list[str]:
    """The interval after each step since the last start. The driver starts with 0. A rejected reload sets it too."""
    given = (
        step.op.settings.get(HEALTH_INTERVAL, "0") if type(step.op) is ops.Reload else ""
        for step in look.life
    )
    return list(accumulate(given, lambda last, new: new or last, initial="0"))[1:]


def _faults(look: Inspection) -> dict[str, str]:
    """What is wrong for each part of the health check, under its name in YuniKorn's page api/scheduler."""
    state = look.after

    def counted(name: str, label: str) -> str:
        count = look.scheduler_metric(name, label)
        return f"the metrics count {count}" if count else ""

    nodes = state.nodes.values()
    amounts = [
        each for node in nodes for each in (node.capacity, node.allocated, node.occupied, node.available)
    ]
    amounts += [state.partition.capacity, state.queues["root"].allocated]
    adds_up = state.partition.capacity == total([node.capacity for node in nodes]) and all(
        node.capacity == add(add(node.allocated, node.occupied), node.available) for node in nodes
    )
    on_no_node = (
        f"{held.key} of {app.name} is on no node"
        for app, held in allocations_in(state)
        if held.node not in state.nodes or held.key not in state.nodes[held.node].allocations
    )
    return {
        "Scheduling errors": counted("container_allocation_attempt_total", "error"),
        "Failed nodes": counted("node", "failed"),
        "Negative resources": "a total is negative" * any(min(each.values()) < 0 for each in amounts if each),
        "Consistency of data": "the nodes do not add up" * (not adds_up),
        "Orphan allocation on node check": next(_orphans_on_nodes(state), ""),
        "Orphan allocation on app check": next(on_no_node, ""),
    }


def _orphans_on_nodes(state: Snapshot) -> Iterator[str]:
    for node in state.nodes.values():
        for key, held in node.allocations.items():
            app = state.apps.get(held.app)
            # The real ask of a replacement on another node is there before its application has it.
            replacing = app and key in app.requests and app.requests[key].partner in app.allocations
            if held.app and not (app and key in app.allocations) and not replacing:
                yield f"{key} is on {node.name} and in no application"
