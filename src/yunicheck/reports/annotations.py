"""GitHub's annotations, which put a finding beside the changed line in a pull request."""

import re
from collections.abc import Iterator

from ..results.result import Result
from . import commands
from .rightness import what_is_right
from .wording import visible


def annotations(result: Result) -> Iterator[str]:
    """One for each slowdown, and one at the likeliest changed suspect of each failing finding."""
    for finding in filter(result.fails_on, result.shown_in_full()):
        if suspect := next((each for each in finding.suspects if each.changed), None):
            fields = {
                "file": suspect.place.rpartition(":")[0],
                "line": str(suspect.line),
                "title": f"yunicheck: {finding.signature.property}",
            }
            lines = (
                finding.violation.mismatch.text,
                what_is_right(finding),
                f"Suspect: {suspect.function}  {suspect.why}",
                commands.for_finding(finding).with_how(),
            )
            named = ",".join(f"{name}={_escaped(value, ':,')}" for name, value in fields.items())
            yield f"::error {named}::{'%0A'.join(map(_escaped, filter(None, lines)))}"
    for each in result.slowdowns:
        yield f"::warning file={_escaped(each.file, ':,')},title=yunicheck%3A slower::{_escaped(str(each))}"


def _escaped(text: str, also: str = "") -> str:
    """A line break would end the workflow command, and `##[` would start another."""
    spelt = re.sub(r"#(?=#\w*\[)", r"\\x23", visible(text))
    return re.sub(f"[%{also}]", lambda found: f"%{ord(found[0]):02X}", spelt)
