"""Which files of an output folder we wrote. It shows in their content, so a folder may be moved or downloaded."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from ..results.audit import NAMES_FILE, STATE_FILE
from ..scenario.files import is_input

_SEAL = "# Written by yunicheck, which will not replace it once it is edited: "
# How each file begins, in every release so far.
_BEGINNINGS = {
    "result.json": rb'\{\s*"format": \d+,\s*"verdict": "\w+",\s*"verb": ',
    "junit.xml": rb'<\?xml .*\s*<testsuites [^>]*name="yunicheck"',
    "report.html": rb"(?s)\s*<!doctype html>.*<title>[A-Z]+: yunicheck ",
    "report.md": rb"## yunicheck \w+: [A-Z]+\r?\n",
    STATE_FILE: rb"(?ms).*^(# Not carried over from the dump:|%s)" % _SEAL.encode(),
    NAMES_FILE: rb'\{\s*"(\w+)": \{\s*".*": "\1\d+"',
}


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        # Reading a pipe would wait for ever.
        return path.read_bytes() if path.is_file() else None
    return None


def is_ours(path: Path) -> bool:
    """For a file with a fixed name. An empty one is a report that we emptied in a read-only folder."""
    content = _content(path)
    return content is not None and (not content or bool(re.match(_BEGINNINGS[path.name], content)))


def sealed(text: str) -> str:
    """A scenario's text, with a last line that shows any later edit."""
    return f"{text}{_SEAL}{hashlib.sha256(text.encode(errors='backslashreplace')).hexdigest()[:12]}\n"


def holds(path: Path, text: str) -> bool:
    return _content(path) in [each.encode(errors="backslashreplace") for each in (text, sealed(text))]


def is_replaceable(path: Path) -> bool:
    """For a scenario: it is absent, or as we wrote it and no input of this run."""
    if not os.path.lexists(path):
        return True
    text = (_content(path) or b"").decode(errors="replace")
    return text == sealed(text.rpartition(_SEAL)[0]) and not is_input(path)
