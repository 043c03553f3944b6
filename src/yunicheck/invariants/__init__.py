"""What must hold. Importing a file registers its properties."""

from importlib import import_module

# Of all that one step corrupts, the first in this order names the finding.
_IN_ORDER_OF_PRECEDENCE = (
    "crashes",
    "channel",
    "ended_apps",
    "trackers",
    "sorted_requests",
    "capacity",
    "ledgers",
    "references",
    "rm_view",
    "app_state",
    "counters",
    "admission",
    "reload",
    "limits",
    "progress",
    "preemption_useful",
    "preemption_due",
    "shim_agreement",
    "shim_progress",
    "drain",
)

for _name in _IN_ORDER_OF_PRECEDENCE:
    import_module(f".{_name}", __name__)
