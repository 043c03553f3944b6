"""What must hold. Importing a file registers its properties."""

from importlib import import_module

# If one step breaks several properties, the first in this order names the finding.
_IN_ORDER_OF_PRECEDENCE = (
    "core.crashes",
    "core.channel",
    "core.ended_apps",
    "core.trackers",
    "core.sorted_requests",
    "core.capacity",
    "core.ledgers",
    "core.references",
    "core.rm_view",
    "core.app_state",
    "core.counters",
    "core.admission",
    "core.reload",
    "core.settings",
    "core.limits",
    "core.progress",
    "core.order",
    "core.preemption_useful",
    "core.preemption_laws",
    "core.autoscaling",
    "core.preemption_due",
    "core.long_waits",
    "shim.fates",
    "shim.agreement",
    "shim.metadata",
    "shim.constraints",
    "shim.gangs",
    "shim.progress",
    "shim.pod_events",
    "core.teardown",
    "outside.rest",
    "outside.health",
    "outside.rest_edges",
    "outside.metrics",
    "outside.event_replay",
    "outside.event_notices",
    "outside.event_history",
    "outside.leaks",
    "outside.user_cache",
    "outside.twins",
)

for _name in (*_IN_ORDER_OF_PRECEDENCE, "core.circumstances", "shim.circumstances"):
    import_module(f".{_name}", __name__)
