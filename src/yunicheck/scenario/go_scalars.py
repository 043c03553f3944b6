"""A queue configuration's values as the core reads them: go-yaml v3, decoding into typed fields.

The core gets JSON from us, so each value is given its type here. One that the core would refuse stays text,
and the target refuses it in its own words.
"""

import json
import math
import re
from typing import Any

from .config_sections import COUNTS, KEYS, SWITCHES, TABLES, WEIGHTS
from .plain_yaml import Unquoted, as_text

# go-yaml takes these for a switch even in quotes, and true and false only without.
_YES_OR_NO = {
    spelling: meaning
    for words, meaning in ((("y", "yes", "on"), True), (("n", "no", "off"), False))
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_TRUE_OR_FALSE = {"True": True, "TRUE": True, "False": False, "FALSE": False}
_OCTAL = re.compile(r"[-+]?0[0-7]{1,21}")
_WHOLE = re.compile(r"[-+]?(0x[0-9a-f]{1,16}|0o[0-7]{1,21}|0b[01]{1,64}|[1-9][0-9]{0,19})", re.IGNORECASE)
_DECIMAL = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)(e[-+]?[0-9]+)?", re.IGNORECASE)


def go_number(text: str) -> float | None:
    """What go-yaml makes of this text without quotes, if that is a finite number."""
    digits = text if text.startswith("_") else text.replace("_", "")
    if _OCTAL.fullmatch(digits):
        return int(digits, 8)
    if _WHOLE.fullmatch(digits):
        return int(digits, 0)
    return float(digits) if _DECIMAL.fullmatch(digits) and math.isfinite(float(digits)) else None


def as_the_core_reads(value: Any, field: str = "") -> Any:
    if field and field not in KEYS:
        # A newer core may have a field that we do not know, of any type. It only loses our own classes.
        return json.loads(json.dumps(value))
    if isinstance(value, list):
        # A stray dash makes an empty entry.
        return [as_the_core_reads(each) for each in value if each is not None]
    if isinstance(value, dict) and field in TABLES:
        read = _weight if field in WEIGHTS else _entry
        return {name: read(each) for name, each in value.items()}
    if isinstance(value, dict):
        return {name: as_the_core_reads(each, name) for name, each in value.items()}
    if field in SWITCHES:
        return _switch(value)
    if field in COUNTS:
        count = _number(value)
        return int(count) if isinstance(count, float) and 0 <= count < 2**64 else count
    return None if value is None else as_text(value)


def _entry(value: Any) -> Any:
    """A number stays one, as it is written back the same."""
    return "" if value is None else value if type(value) in (int, float) else as_the_core_reads(value)


def _switch(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return (_YES_OR_NO | _TRUE_OR_FALSE if isinstance(value, Unquoted) else _YES_OR_NO).get(value, str(value))


def _number(value: Any) -> Any:
    if isinstance(value, Unquoted):
        return str(value) if (number := go_number(value)) is None else number
    return as_the_core_reads(value) if isinstance(value, dict | list) else value


def _weight(value: Any) -> Any:
    return 0 if value is None else _number(value)
