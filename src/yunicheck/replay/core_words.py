"""What a core's source calls its metrics, routes and fields.

A running core cannot list them: a series is made when it is first counted, and JSON leaves out what is empty.
"""

import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from ..scenario.events import Event

_TEXT = re.compile(r'"([^"\n]*)"')
_FIELD = re.compile(r'^\t([A-Z]\w*) +[\w\[\]*.]+(?: +`.*?json:"(\w*))?', re.MULTILINE)
_LABELS = re.compile(r"(?:\[\]string|Labels)\{.*?\}")
ANY = "%s"
"""Stands for a queue or a resource type in the name of a metric."""


class Words(Struct, frozen=True):
    metrics: dict[str, set[str]]
    """Each with its labels."""
    label_values: set[str]
    routes: list[str]
    fields: set[str]


@cache
def words_of(core: Path) -> Words:
    metrics, web = _source(core, "metrics/*.go"), _source(core, "webservice/**/*.go")
    structs = web + _source(core, "common/configs/config.go")
    # The health checks are a list, whose items go by their names.
    checks = _TEXT.findall(_source(core, "scheduler/health_checker.go"))
    return Words(
        _metrics(metrics),
        set(_TEXT.findall(metrics)),
        [each for each in _TEXT.findall(web) if each.startswith("/ws/v1/")],
        {*(tag or name for name, tag in _FIELD.findall(structs)), *checks, *Event.__struct_encode_fields__},
    )


def _source(core: Path, pattern: str) -> str:
    files = [each for each in sorted(core.glob(f"pkg/{pattern}")) if not each.name.endswith("_test.go")]
    return "\n".join(each.read_text("utf-8", "replace") for each in files)


def _metrics(source: str) -> dict[str, set[str]]:
    texts = dict(re.findall(r'(\w+) +:?= (?:fmt.Sprintf\()?"(.*?)"', source))
    found = {}
    for kind, options, rest in re.findall(r"prometheus\.(\w+)Opts\{(.*?)\n\s*\}(.*?)\n", source, re.DOTALL):
        parts = re.findall(r'\b(?:Namespace|Subsystem|Name): +(?:"(\w+)"|(\w+))', options)
        name = "_".join(text or texts.get(variable, ANY) for text, variable in parts)
        for ending in ("_sum", "_count") if kind in ("Histogram", "Summary") else ("",):
            found[name + ending] = set(_TEXT.findall("".join(_LABELS.findall(options + rest))))
    return found
