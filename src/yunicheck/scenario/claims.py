"""The shape of `expect` and `require` steps: one subject, and what is claimed about it."""

import re

from .errors import suggestion
from .events import WORDS, can_be_one_event
from .operations import Expect

CLAIMABLE = {
    "message": ("app", "key", "node", "reason", "state", "count"),
    "key": ("state", "node", "size", "app"),
    "pod": ("phase", "node"),
    "user": ("tracked", "queue"),
    "group": ("tracked", "queue"),
    "app": ("state", "queue", "allocated", "placeholder", "pending", "sorted"),
    "node": ("state", "capacity", "allocated", "occupied", "available"),
    "queue": ("state", "allocated", "pending", "preempting"),
    "metric": ("labels", "value"),
    "event": ("object", "reference", "text", "size", "count"),
    "rest": ("status", "field", "value"),
}
FROM_OUTSIDE = ("metric", "event", "rest")
"""The subjects that only a real core has."""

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
    narrowing = {"labels", "field"} | ({"queue"} if kind in ("user", "group") else set())
    if kind not in ("message", "event", "rest") and not fields.keys() - narrowing:
        raise ValueError(f"it claims nothing about the {kind}; add one of {', '.join(CLAIMABLE[kind])}")
    if claim.state and claim.state.lower() not in _STATES[kind]:
        raise ValueError(f"unknown state {claim.state!r}; {suggestion(claim.state, _STATES[kind])}")
    if claim.event is not None:
        _validate_event(claim.event.upper().split())
    if claim.rest and not claim.rest.startswith("/ws/v1/"):
        raise ValueError("rest must be a path that starts with /ws/v1/")
    if claim.field and claim.value is None:
        raise ValueError("a field needs the `value` that it should have")
    if claim.metric and not re.fullmatch(r"yunikorn_[\w:]+", claim.metric):
        raise ValueError("a metric is a name that starts with yunikorn_; give its labels in `labels`")
    if claim.metric and re.search("^yunikorn_runtime_|_bucket$", claim.metric):
        raise ValueError("the figures of Go's runtime and the buckets of histograms are not read")
    if claim.metric and not re.fullmatch(r"absent|-?\d+", claim.value or ""):
        raise ValueError("the value of a metric is a whole number, or `absent`")


def _validate_event(words: list[str]) -> None:
    if not words:
        raise ValueError("event is empty")
    for word in words:
        if word not in WORDS:
            raise ValueError(
                f"no event has the type, change or detail {word!r}; {suggestion(word.lower(), map(str.lower, WORDS))}"
            )
    if not can_be_one_event(words):
        raise ValueError(f"no one event is {' '.join(words)}")
