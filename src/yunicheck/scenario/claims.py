"""The shape of `expect` and `require` steps: one subject, and what is claimed about it."""

from .errors import suggestion
from .operations import Expect

CLAIMABLE = {
    "message": ("app", "key", "node", "reason", "state", "count"),
    "key": ("state", "node", "size", "app"),
    "user": ("tracked", "queue"),
    "group": ("tracked", "queue"),
    "app": ("state", "queue", "allocated", "placeholder", "pending", "sorted"),
    "node": ("state", "capacity", "allocated", "occupied", "available"),
    "queue": ("state", "allocated", "pending", "preempting"),
}

_APP_STATES = "new accepted running completing completed failing failed resuming rejected expired".split()  # noqa: SIM905
_STATES = {
    "message": _APP_STATES,
    "key": ["pending", "reserved", "replacing", "placed", "released", "preempted", "absent"],
    "app": [*_APP_STATES, "absent"],
    "node": ["schedulable", "drained", "absent"],
    "queue": ["active", "draining", "absent"],
}


def validate(claim: Expect) -> None:
    """A claim that could not fail, or could not hold, raises ValueError."""
    kind, fields = claim.subject, claim.claimed()
    if not kind:
        raise ValueError(f"it needs a subject: one of {', '.join(CLAIMABLE)}")
    for field in fields:
        if field not in CLAIMABLE[kind]:
            raise ValueError(f"{field!r} cannot be claimed about a {kind}; use {', '.join(CLAIMABLE[kind])}")
    if kind != "message" and not fields.keys() - ({"queue"} if kind in ("user", "group") else set()):
        raise ValueError(f"it claims nothing about the {kind}; add one of {', '.join(CLAIMABLE[kind])}")
    if claim.state and claim.state.lower() not in _STATES[kind]:
        raise ValueError(f"unknown state {claim.state!r}; {suggestion(claim.state, _STATES[kind])}")
