"""What the REST API remembers of applications, compared with the run's history. A snapshot has none of it."""

from collections.abc import Iterator

from msgspec import Struct

from ...scenario import operations as ops
from ...scenario.resources import Resources, add, fits, total
from ...scenario.snapshot import Allocation, App
from ..registry import Transition
from .answers import nanoseconds
from .inspection import Inspection
from .routes import Call, rest_check
from .shapes import Fields, Holds, IfThere, Keyed


class _Past(Struct):
    """Of one application, since its submission."""

    states: list[Fields] = []
    placed_ms: dict[str, int] = {}
    replacements: set[str] = set()
    used: dict[str, Resources] = {}
    """Size times seconds of the allocations that it has released, by REST field."""
    peaks: list[Resources] = []


def _field_for(held: Allocation) -> str:
    if held.preempted:
        return "preemptedResource"
    return "placeholderResource" if held.placeholder else "resourceUsage"


def _note(past: _Past, old: App, new: App, step: Transition) -> None:
    now_ms = step.after.now_ms
    for key in old.allocations.keys() - new.allocations.keys():
        held, seconds = old.allocations[key], (now_ms - past.placed_ms.pop(key, now_ms)) // 1000
        spent = {kind: amount * seconds for kind, amount in held.size.items() if seconds}
        past.used[_field_for(held)] = add(past.used.get(_field_for(held), {}), spent)
        past.replacements.discard(key)
    for key in new.allocations.keys() - old.allocations.keys():
        past.placed_ms[key] = now_ms
        past.peaks.append(new.placeholder if new.allocations[key].placeholder else new.allocated)
        if key in old.requests and old.requests[key].partner:
            past.replacements.add(key)


def _pasts(look: Inspection) -> dict[str, _Past]:
    pasts: dict[str, _Past] = {}
    for step in look.life:
        before, after = step.before.apps, step.after.apps
        for name, app in after.items() if before is not after else ():
            if name not in before:
                pasts[name] = _Past()
            elif before[name].allocations.keys() != app.allocations.keys():
                _note(pasts[name], before[name], app, step)
        for each in step.messages:
            if each.kind == "app-state" and each.app in after:
                pasts[each.app].states.append(Fields(applicationState=each.reason))
    return pasts


def _spent(amounts: Resources) -> Holds:
    def test(by_type: dict[str, Resources] | None) -> bool:
        # The core cannot report an amount that overflows 64 bits.
        return max(amounts.values(), default=0) >= 2**63 or amounts == total((by_type or {}).values())

    return Holds(test, f"{amounts} in all, as amounts times seconds")


def _expected(app: App, past: _Past) -> Fields:
    history = {
        name: _spent(past.used.get(name, {}))
        for name in ("resourceUsage", "placeholderResource", "preemptedResource")
    }
    return Fields(
        stateLog=past.states,
        maxUsedResource=Holds(
            lambda answer: all(fits(each, answer) for each in past.peaks), "the most that it has had"
        ),
        allocations=Keyed(
            "allocationKey",
            {key: Fields(placeholderUsed=key in past.replacements) for key in app.allocations},
        ),
        resourceHistory=IfThere(Fields(history)),
    )


@rest_check(warning=True)
def rest_gives_application_history(look: Inspection) -> Iterator[Call]:
    """The REST API gives each application's log of states, its peak usage, and its usage over time."""
    # The time at which a queued request was handled is not known.
    if any(step.after.waiting for step in look.life):
        return
    pasts = _pasts(look)
    apps = {name: _expected(app, pasts[name]) for name, app in look.after.apps.items()}
    path = f"{look.partition_path}/applications/active"
    yield Call("applications", path, Keyed("applicationID", apps))


@rest_check(warning=True)
def rest_lists_ended_applications(look: Inspection) -> Iterator[Call]:
    """The REST API lists a rejected or ended application until it expires, with its end time and why it was
    rejected.
    """
    due: dict[str, set[str]] = {"rejected": set(), "completed": set()}
    kept_ms = look.rm.defaults.ended_app_expiry_ms
    for step in look.life:
        if look.after.now_ms - step.before.now_ms < kept_ms and not step.before.waiting:
            for each in step.messages:
                if each.kind == "app-rejected":
                    due["rejected"].add(each.app)
                # One that the RM removes is not kept.
                elif each.reason in ("Completed", "Failed") and type(step.op) is not ops.RemoveApp:
                    due["completed"].add(each.app)
    times = range(nanoseconds(0), nanoseconds(look.after.now_ms) + 1)

    def has_all(names: set[str]) -> Holds:
        def test(apps: list[dict[str, object]]) -> bool:
            return names <= {each["applicationID"] for each in apps} and all(
                int(str(each["finishedTime"])) in times
                and (each["applicationState"] != "Rejected" or each["rejectedMessage"])
                for each in apps
            )

        return Holds(test, f"{', '.join(sorted(names)) or 'each'}, with a time and any reason")

    for topic, names in due.items():
        yield Call(f"{topic} applications", f"{look.partition_path}/applications/{topic}", has_all(names))
