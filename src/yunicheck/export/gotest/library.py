"""The declarations in go/, and which of them and which imports a test needs."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent / "go"
_FILES = ("books", "lifecycle", "decisions", "reloads", "claims", "reading", "rm")
_CORE = "github.com/apache/yunikorn-core/pkg"
_INTERFACE = "github.com/apache/yunikorn-scheduler-interface/lib/go"
_STANDARD = "cmp errors fmt maps net/http/httptest reflect runtime/debug slices strings sync sync/atomic"
_OF_THE_CORE = "common/configs common/resources common/security entrypoint events metrics metrics/history"
# In groups and in order, as gofmt and YuniKorn's linter want them.
_IMPORTS = (
    f"{_STANDARD} testing testing/synctest time unsafe".split(),
    ["github.com/julienschmidt/httprouter"],
    [
        *(f"{_CORE}/{each}" for each in _OF_THE_CORE.split()),
        *(
            f"{_CORE}/{each}"
            for each in ["mock", "scheduler", "scheduler/objects", "scheduler/ugm", "webservice"]
        ),
        f"{_INTERFACE}/common",
        f"{_INTERFACE}/si",
    ],
)
_DECLARED = re.compile(r"^(?:func (\(.*?\) )?|type |var )(\w+)", re.MULTILINE)
_NOT_CODE = re.compile(r'"(?:\\.|[^"\\])*"|`[^`]*`|//.*')


@cache
def declarations() -> dict[str, str]:
    """By name. A method's starts with a dot."""
    found = {}
    for file in _FILES:
        for source in re.split(r"\n\n(?=\S)", (_FOLDER / f"{file}.go.in").read_text("utf-8").strip()):
            declared = _DECLARED.search(source)
            assert declared, source
            found["." * bool(declared[1]) + declared[2]] = source
    return found


def needed_by(source: str) -> list[str]:
    known = declarations()
    # The core calls the exported methods.
    wanted = {name for name in known if name[0] == "." and name[1].isupper()}
    unread = [source, *(known[name] for name in wanted)]
    while unread:
        code = code_of(unread.pop())
        names = {*re.findall(r"\.\w+(?=\()", code), *re.findall(r"(?<![.\w])\w+", code)}
        unread += [known[name] for name in (names & known.keys()) - wanted]
        wanted |= names & known.keys()
    return [text for name, text in known.items() if name in wanted]


def code_of(source: str) -> str:
    """Without its strings and comments."""
    return _NOT_CODE.sub("", source)


def imports_of(source: str, known: Sequence[Sequence[str]] = _IMPORTS) -> str:
    used = set(re.findall(r"(?<![.\w])(\w+)\.[A-Z]", code_of(source)))
    groups = ["".join(_import(path, used, "\n//go:linkname" in source) for path in group) for group in known]
    return "import (\n" + "\n".join(filter(None, groups)) + ")"


def _import(path: str, used: set[str], links: bool) -> str:
    name = path.rpartition("/")[2]
    if name == "common":
        return f'\tsiCommon "{path}"\n' * ("siCommon" in used)
    if name in used:
        return f'\t"{path}"\n'
    return '\t_ "unsafe" // for go:linkname\n' * (name == "unsafe" and links)
