"""Telling what a file holds: state dumps, usage answers, stacks, or several of these amid other text."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct, field

from ..scenario.errors import BadInput
from ..scenario.files import read_limited
from .dumps import dao
from .dumps.trackers import UsageAnswer
from .stacks.pasted import Stack, read_stacks

MOST_BYTES = 512 * 2**20
"""Of one file, once unpacked."""

WHAT_TO_FETCH = (
    "Fetch a state dump with `curl -sS -o dump.json localhost:9080/debug/fullstatedump`, and for a hang the "
    "stacks from /debug/stack. Before v1.7.0, the paths are /ws/v1/fullstatedump and /ws/v1/stack."
)

# With `2>&1`, curl's progress meter and the notes of `-v` land anywhere in the answer, even inside a word.
_CURLS_OWN = re.compile(
    rb"  % Total +% Received.*\n.*Speed\r?\n|\r[ \d]{3} [ \d.:kMGTPdh-]{74}(?:\r?\n)?"
    rb"|[{}] \[\d+ bytes data\]\r?\n|\* (?:Connection #\d+ to host .*|Closing connection.*)\n"
)
_LISTS = rb"partitions|applications|appHistory|nodes|clusterInfo|containerHistory|queues|placementRules|eventStreams"
_TABLES = rb"config|rmDiagnostics"
# Its keys may be in any order. A line of a JSON log may start with a timestamp or a level too.
_DUMP = re.compile(
    rb'\{\s*(?:(?:"(?:timestamp|logLevel)"\s*:[^,{]{1,40},\s*){1,2}"(?:%b|%b)"|"(?:%b)"\s*:\s*\[\s*\{|"(?:%b)"\s*:\s*\{)'
    % (_LISTS, _TABLES, _LISTS, _TABLES)
)
_USAGE = re.compile(rb'(?:\[\s*)?\{\s*"(?:userName|groupName|groups|queues|applications)"\s*:')
_NO_USAGE = re.compile(rb"\W{0,3}\s*(?:\[\s*\]|null)\s*")
# Only a dump has these, and it keeps them however it has been quoted, escaped or reformatted.
_REST_OF_A_DUMP = re.compile(
    rb"timestamp.{1,40}?\d{18}.{1,80}?partitions|clusterInfo.{1,400}?rmBuildInformation",
    re.DOTALL,
)
_AT_BYTE = re.compile(r" \(byte (\d+)\)")
_HINTS = (
    (
        rb"Moved Permanently",
        "It is a redirect. From v1.7.0 on, ask for /debug/fullstatedump or /debug/stack.",
    ),
    (rb'"status_code"\s*:', "It is an error from the REST API."),
    (rb"(?m)^curl: \(\d+\)", "It is an error from curl."),
    (rb"\A\W*\Z", "It is empty."),
    (rb"\APK\x03\x04|\A.{257}ustar|\ABZh|\A\xfd7zXZ", "It is an archive. Unpack it first."),
    (rb"\x00", "It is not UTF-8 text. Save it as UTF-8."),
    (rb"(?m)^steps:", "It looks like a scenario, which is for `replay`."),
    (rb"(?m)^\s*partitions:", "It looks like a queue configuration, which is for `check --config`."),
    (rb"goroutine \d+ \[", "It has goroutines, but none of them is in YuniKorn's code."),
    (
        rb'LAST SEEN +TYPE|Type +Reason +Age|kind"?: *"?Event|"EventRecords"|"eventChangeType"',
        f"It looks like events, which do not tell the scheduler's state. {WHAT_TO_FETCH}",
    ),
    (
        rb'(?m)^[ \t"-]*apiVersion"?:|\{"apiVersion":',
        f"It looks like a Kubernetes manifest, which does not tell the scheduler's state. {WHAT_TO_FETCH}",
    ),
    (
        rb'\d:\d\d\S*\s+(?:DEBUG|INFO|WARN|ERROR)\b|"level": *"|\b[IWE]\d{4} \d\d:\d\d',
        "It looks like a log. If the scheduler crashed, the stack is in `kubectl logs --previous`. "
        + WHAT_TO_FETCH,
    ),
    (rb"(?i)<html|<!doctype", f"It is a web page. {WHAT_TO_FETCH}"),
    (rb"\A\W*[\[{]\s*[\"{]", f"It is other JSON. {WHAT_TO_FETCH}"),
)
_HINT_BYTES = 2**16


class Material(Struct):
    """Each with the name of its file."""

    dumps: list[tuple[str, dao.StateDump]] = field(default_factory=list)
    usage: list[tuple[str, UsageAnswer]] = field(default_factory=list)
    stacks: list[tuple[str, list[Stack]]] = field(default_factory=list)


def read_files(paths: Sequence[Path]) -> Material:
    """Raises BadInput, naming the file and the cause."""
    material = Material()
    for path in dict.fromkeys(paths):
        try:
            _read(str(path), read_limited(path, MOST_BYTES), material)
        except ValueError as error:
            raise BadInput(f"{path}: {error}") from error
    return material


def _read(name: str, content: bytes, material: Material) -> None:
    if b"% Received" in content or b" bytes data]" in content:
        content = _CURLS_OWN.sub(b"", content)
    dumps, content = _cut_out(content, _DUMP, [b'"clusterId"'], dao.StateDump, "the state dump")
    answers, content = _cut_out(
        content, _USAGE, [b'"queues"', b'"queuePath"'], list[dao.Usage] | dao.Usage, "the usage answer"
    )
    if _REST_OF_A_DUMP.search(content):
        raise ValueError(
            "the state dump is cut off, or a browser, a mail program or a log viewer has rewritten it. "
            + WHAT_TO_FETCH
        )
    if not dumps and _NO_USAGE.fullmatch(content):
        answers.append([])
    stacks = read_stacks(content.decode("utf-8-sig", "replace"))
    if not (dumps or answers or stacks):
        start = content[:_HINT_BYTES]
        hint = next((words for sign, words in _HINTS if re.search(sign, start, re.DOTALL)), WHAT_TO_FETCH)
        raise ValueError(f"it has no state dump, no usage answer and no YuniKorn stack trace. {hint}")
    material.dumps += [(name, each) for each in dumps]
    material.usage += [(name, UsageAnswer.of(each)) for each in answers]
    material.stacks += [(name, stacks)] * bool(stacks)


def _cut_out(
    content: bytes, opening: re.Pattern[bytes], signs: Sequence[bytes], kind: Any, noun: str
) -> tuple[list[Any], bytes]:
    """The JSON documents that match `opening`, anywhere in a line, and the text around them.

    A log has objects that start in the same way. So a match counts only if it has all the `signs`, or starts the
    file.
    """
    documents, around, done, at = [], [], 0, 0
    first = len(content) - len(content.lstrip())
    while found := opening.search(content, at):
        start, at = found.span()
        end, fault = _extent(content, start, noun)
        if start != first and any(content.find(sign, start, end) < 0 for sign in signs):
            continue
        if fault:
            line = content.count(b"\n", 0, end) + 1
            raise ValueError(f"{noun} is cut off or damaged at line {line:,}: {fault}. {WHAT_TO_FETCH}")
        documents.append(_decode(memoryview(content)[start:end], kind, noun))
        around.append(content[done:start])
        done = at = end
    return documents, b"\n".join([*around, content[done:]]) if documents else content


def _extent(content: bytes, start: int, noun: str) -> tuple[int, str]:
    """Where the JSON that starts here ends, and what is wrong there unless it is whole."""
    try:
        msgspec.json.decode(memoryview(content)[start:], type=msgspec.Raw)
    except RecursionError as error:
        raise ValueError(f"{noun} is nested too deeply") from error
    except msgspec.DecodeError as error:
        fault, at = _AT_BYTE.sub("", str(error)), _AT_BYTE.search(str(error))
        if at and "trailing characters" in fault:
            return start + int(at[1]) - 1, ""
        return start + int(at[1]) if at else len(content), fault
    return len(content), ""


def _decode(document: memoryview, kind: Any, noun: str) -> Any:
    try:
        return msgspec.json.decode(document, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(f"{noun} is not as YuniKorn writes it since v1.6.0: {error}") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"{noun} is not UTF-8 text. Save it as UTF-8") from error
