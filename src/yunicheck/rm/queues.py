"""The ways into the core. What comes by one of them is served in order, by one goroutine."""

from ..scenario import operations as ops

# The clock, the cycle, reloads and readers each have their own.
_APART = ops.Advance | ops.Schedule | ops.Reload | ops.Scan | ops.Inspect


def queue_of(op: ops.Op) -> str:
    """Up to v1.8.0, nodes and allocations are one."""
    if isinstance(op, ops.NodeOp):
        return "nodes"
    return ops.name_of(op) if isinstance(op, _APART) else "allocations"
