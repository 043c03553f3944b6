"""Finding misspelt names in a claim that a metric or a REST path is absent, since a typo makes such a claim true."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import unquote

from ..scenario.operations import Expect
from .core_words import ANY, Words

Choice = tuple[str, str, Collection[str]]
"""A kind of name, the name that the claim gives, and the names of that kind that exist."""


def claims_absence(claim: Expect) -> bool:
    is_absent = "absent" in ((claim.state or "").lower(), claim.value)
    return (
        is_absent
        or claim.count == 0
        or (claim.status or 0) >= 400
        or bool(claim.metric and claim.value == "0")
    )


def choices_in(claim: Expect, core: Words, own: set[str]) -> Iterator[Choice]:
    """`own` has the names that the scenario introduces."""
    if claim.metric:
        yield from _in_a_metric(claim.metric, claim.labels or {}, core, own)
    if claim.rest:
        yield from _in_a_path(claim.rest.partition("?")[0].rstrip("/"), core, own)
    # Names may have dots themselves.
    parts = {part for name in own for part in name.split(".")} | core.fields
    yield from (
        ("field", each, parts) for each in (claim.field or "").split(".") if each and not each.isdigit()
    )


def _in_a_metric(name: str, labels: dict[str, str], core: Words, own: set[str]) -> Iterator[Choice]:
    spellings = {re.sub(r"[^\w:]", "_", each, flags=re.ASCII) for each in own}
    metrics = {form.replace(ANY, each): keys for form, keys in core.metrics.items() for each in spellings}
    yield "metric", name, metrics
    for label, value in labels.items():
        yield "label", label, metrics.get(name, ())
        # A queue is looked up as in any other claim.
        if label != "queue":
            yield "label value", value, core.label_values | own


def _in_a_path(path: str, core: Words, own: set[str]) -> Iterator[Choice]:
    written = path.split("/")
    routes = {
        "/".join(
            ours if part.startswith(":") else part for part, ours in zip(parts, written, strict=True)
        ): parts
        for parts in (route.split("/") for route in core.routes)
        if len(parts) == len(written)
    }
    yield "route", path, routes or core.routes
    for part, ours in zip(routes.get(path, ()), written, strict=False):
        if part.startswith(":") and part != ":state":
            yield part[1:], unquote(ours), own
