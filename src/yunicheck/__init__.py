"""A model checker and fuzz harness for the Apache YuniKorn scheduler.

The public API is the names here and a few of the model's, all described in docs/python.md.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.machine import PropertyViolated as PropertyViolated
    from .api.machine import SchedulerMachine as SchedulerMachine
    from .invariants.own import always as always
    from .invariants.own import each_step as each_step
    from .invariants.own import for_each_app as for_each_app
    from .invariants.registry import Transition as Transition
    from .scenario import operations as operations
    from .scenario.errors import BadInput as BadInput
    from .scenario.errors import CannotRun as CannotRun
    from .scenario.snapshot import Snapshot as Snapshot
    from .targets.spec import open_target as open_target

# Loaded on first use: importing Hypothesis would slow every command, and every pytest run of the user's.
_HOMES = {
    "BadInput": ".scenario.errors",
    "CannotRun": ".scenario.errors",
    "PropertyViolated": ".api.machine",
    "SchedulerMachine": ".api.machine",
    "Snapshot": ".scenario.snapshot",
    "Transition": ".invariants.registry",
    "always": ".invariants.own",
    "each_step": ".invariants.own",
    "for_each_app": ".invariants.own",
    "open_target": ".targets.spec",
}

__all__ = [*_HOMES, "operations"]


def __getattr__(name: str) -> Any:
    if name == "operations":
        return import_module(".scenario.operations", __name__)
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
