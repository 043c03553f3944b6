"""Runs the properties that a step can have broken."""

from collections.abc import Container
from typing import get_args

from msgspec.structs import replace

from ..rm.teardown import Stage
from ..scenario.property_file import PropertyFile
from ..scenario.tables import changed
from .mismatch import Mismatch
from .own import own_checks
from .registry import CHECKS, Check, Look, Table, Transition, with_circumstances

_BIT = {table: 1 << position for position, table in enumerate(get_args(Table))}
_EVERYTHING = sum(_BIT.values())

Verdict = list[tuple[Check, Mismatch]]
"""Checks with what they found, in order of precedence."""


class Judge:
    """Has no state but a cache. A table that is the same object as before the step is not checked again."""

    def __init__(self, features: frozenset[str], own: PropertyFile | None = None) -> None:
        self._checks = [check for check in CHECKS if check.needs is None or check.needs in features]
        self._checks += own_checks(own) if own else ()
        self._plans: dict[tuple[int, type, bool], list[Check]] = {}

    def step(self, step: Transition) -> Verdict:
        before, after = step.before, step.after
        if step.crash:
            return self._run([check for check in self._checks if check.property == "no-crash"], step, False)
        catching_up = before.waiting and not after.waiting
        key = (_EVERYTHING if catching_up else _changes(step), type(step.op), after.waiting)
        plan = self._plans.get(key)
        if plan is None:
            plan = self._plans[key] = self._plan(*key)
        return self._run(plan, step, catching_up)

    def stage(self, when: Stage, step: Transition) -> Verdict:
        return self._run([check for check in self._checks if check.when == when], step, False)

    def inspect(self, names: Container[str], looks: Container[Look], look: Transition) -> Verdict:
        due = [check for check in self._checks if check.property in names and check.when in looks]
        served = [check for check in due if all(map(look.rm.defaults.serves, check.routes))]
        return self._run(served, look, False)

    def _plan(self, changes: int, operation: type, waiting: bool) -> list[Check]:
        def due(check: Check) -> bool:
            touched = any(changes & _BIT[table] for table in check.reads)
            return touched or operation in check.on or not (check.reads or check.on)

        times = ("ever",) if waiting else ("ever", "idle")
        return [
            check
            for check in self._checks
            if check.when in times and check.property != "no-crash" and due(check)
        ]

    @staticmethod
    def _run(checks: list[Check], step: Transition, all_apps: bool) -> Verdict:
        found: Verdict = []
        after = step.after
        apps = None
        for check in checks:
            if check.takes == "app":
                if apps is None:
                    apps = changed({} if all_apps else step.before.apps, after.apps)
                for app in apps:
                    for mismatch in check.function(app):
                        found.append((check, mismatch))
            else:
                for mismatch in check.function(step if check.takes == "step" else after):
                    found.append((check, mismatch))
        return found and [
            (check, with_circumstances(check.function, replace(each, **check.flags), step))
            for check, each in found
        ]


def _changes(step: Transition) -> int:
    """The bits follow the order of `Table`. Written out, because this runs at every step."""
    before, after = step.before, step.after
    return (
        (before.partition is not after.partition)
        | (before.nodes is not after.nodes) << 1
        | (before.queues is not after.queues) << 2
        | (before.settings is not after.settings) << 3
        | (before.apps is not after.apps) << 4
        | (before.ended is not after.ended) << 5
        | (before.users is not after.users or before.groups is not after.groups) << 6
        | (before.caches is not after.caches) << 7
        | (step.rm_before.live is not step.rm.live or bool(step.messages)) << 8
        | bool(after.locks) << 9
    )
