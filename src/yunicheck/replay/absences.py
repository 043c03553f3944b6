"""Finding misspelt names in a claim that a metric or a REST path is absent, since a typo makes such a claim true.

The names are read from the core's source. A running core cannot list them: a series is made when it is first
counted, and JSON leaves out what is empty.
"""

import re
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from ..scenario.events import Event
from ..scenario.operations import Expect

_WEB = "webservice/**/*.go"
_TEXT = re.compile(r'"([^"\n]*)"')
_FIELD = re.compile(r'^\t([A-Z]\w*) +[\w\[\]*.]+(?: +`.*?json:"(\w*))?', re.MULTILINE)
_LABELS = re.compile(r"(?:\[\]string|Labels)\{.*?\}")
_ANY = "%s"
"""Stands for a queue or a resource type in the name of a metric."""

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


def choices_in(claim: Expect, core: Path, own: set[str]) -> Iterator[Choice]:
    """`own` has the names that the scenario introduces."""
    if claim.metric:
        yield from _in_a_metric(claim.metric, claim.labels or {}, _source(core, "metrics/*.go"), own)
    if claim.rest:
        yield from _in_a_path(claim.rest.partition("?")[0].rstrip("/"), _source(core, _WEB), own)
    if claim.field:
        structs = _source(core, _WEB) + _source(core, "common/configs/config.go")
        fields = {tag or name for name, tag in _FIELD.findall(structs)}
        # The health checks are a list, whose items go by their names.
        fields.update(_TEXT.findall(_source(core, "scheduler/health_checker.go")))
        # Names may have dots themselves.
        fields.update(Event.__struct_encode_fields__, *(name.split(".") for name in own))
        yield from (("field", each, fields) for each in claim.field.split(".") if each and not each.isdigit())


def _in_a_metric(name: str, labels: dict[str, str], source: str, own: set[str]) -> Iterator[Choice]:
    spellings = {re.sub(r"[^\w:]", "_", each, flags=re.ASCII) for each in own}
    metrics = {form.replace(_ANY, each): keys for form, keys in _metrics(source) for each in spellings}
    yield "metric", name, metrics
    for label, value in labels.items():
        yield "label", label, metrics.get(name, ())
        # A queue is looked up as in any other claim.
        if label != "queue":
            yield "label value", value, own.union(_TEXT.findall(source))


def _in_a_path(path: str, source: str, own: set[str]) -> Iterator[Choice]:
    routes = [each for each in _TEXT.findall(source) if each.startswith("/ws/v1/")]
    written, filled_in = path.split("/"), {}
    for route in routes:
        if route.count("/") == path.count("/"):
            pairs = list(zip(route.split("/"), written, strict=True))
            filled_in["/".join(ours if part.startswith(":") else part for part, ours in pairs)] = pairs
    yield "route", path, filled_in or routes
    for part, ours in filled_in.get(path, ()):
        if part.startswith(":") and part != ":state":
            yield part[1:], unquote(ours), own


@cache
def _source(core: Path, pattern: str) -> str:
    files = [each for each in sorted(core.glob(f"pkg/{pattern}")) if not each.name.endswith("_test.go")]
    return "\n".join(each.read_text("utf-8", "replace") for each in files)


def _metrics(source: str) -> Iterator[tuple[str, set[str]]]:
    """Each with its labels."""
    texts = dict(re.findall(r'(\w+) +:?= (?:fmt.Sprintf\()?"(.*?)"', source))
    for kind, options, rest in re.findall(r"prometheus\.(\w+)Opts\{(.*?)\n\s*\}(.*?)\n", source, re.DOTALL):
        parts = re.findall(r'\b(?:Namespace|Subsystem|Name): +(?:"(\w+)"|(\w+))', options)
        name = "_".join(text or texts.get(variable, _ANY) for text, variable in parts)
        for ending in ("_sum", "_count") if kind in ("Histogram", "Summary") else ("",):
            yield name + ending, set(_TEXT.findall("".join(_LABELS.findall(options + rest))))
